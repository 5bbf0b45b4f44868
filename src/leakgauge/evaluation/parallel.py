"""A parallel map for the Python API, which must work from notebooks, unguarded scripts and with lambdas."""

import operator
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config

Answer = TypeVar("Answer")
ROWS_IN_FLIGHT = 2_000_000
"""Each job holds an encoded copy of the rows, so a long table gets fewer threads than a large machine has cores."""


def in_threads(jobs: Iterable[Callable[[], Answer]], rows: int) -> Iterator[Answer]:
    """For jobs that spend their time in NumPy or LightGBM. Unlike processes, threads share the table."""
    with ThreadPoolExecutor(min(cpu_count(), max(ROWS_IN_FLIGHT // rows, 2))) as pool:
        yield from pool.map(operator.call, jobs)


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
