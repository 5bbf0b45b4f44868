"""A parallel map for the Python API, which must work from notebooks, unguarded scripts and with lambdas."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config

Answer = TypeVar("Answer")


def in_processes(jobs: Iterable[Callable[[], Answer]]) -> Iterator[Answer]:
    """Run the jobs on all usable cores, one thread each, and yield their answers in order."""
    with parallel_config(backend="loky", inner_max_num_threads=1, initializer=_end_with, initargs=(os.getpid(),)):
        yield from Parallel(n_jobs=-1, return_as="generator", batch_size=1)(delayed(job)() for job in jobs)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for that."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
