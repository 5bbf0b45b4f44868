"""Warm worker processes for Snakemake's threads. Starting Python would cost twenty times a cell's own work.

Each worker has its own pipes, unlike those of a `ProcessPoolExecutor`, so one that dies takes only its own call.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress

from leakgauge.errors import InputError

ATTEMPTS = 3
WORKER_ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"),
    # OpenMP allocates and frees at every split of a tree; with these, glibc stops tidying up after each.
    "GLIBC_TUNABLES": "glibc.malloc.mxfast=0:glibc.malloc.tcache_count=1000",
}


class JobError(Exception):
    """A call that failed in a worker."""

    def __init__(self, message: str, details: str = "", *, is_input: bool = False) -> None:
        super().__init__(message)
        self.details = details or message
        self.is_input = is_input


class StoppedError(Exception):
    """A call that the end of the run cut short. It is no fault of its own."""


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """At most `size` workers, each started when first needed. Safe to call from many threads."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._closed = False
        # Last in, first out: a warm worker is preferred to an empty slot.
        self._idle: queue.LifoQueue[subprocess.Popen[bytes] | None] = queue.LifoQueue()
        self._workers: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.RLock()
        for _ in range(size):
            self._idle.put(None)

    def call(self, reference: str, *arguments: object) -> None:
        """Run the function that `reference` names in a worker, replacing a worker that dies."""
        worker = self._idle.get()
        try:
            for _ in range(ATTEMPTS):
                worker = worker or self._start()
                assert worker.stdin
                assert worker.stdout
                try:
                    pickle.dump((reference, pickle.dumps(arguments)), worker.stdin)
                    worker.stdin.flush()
                    failure = pickle.load(worker.stdout)
                except (EOFError, OSError, pickle.UnpicklingError):
                    status, worker = self._stop(worker), None
                    continue
                if failure:
                    is_input, message, details = failure
                    raise JobError(message, details, is_input=is_input)
                return
            raise JobError(f"its worker died {ATTEMPTS} times, last with status {status}; is memory short?")
        finally:
            self._idle.put(worker)

    def check(self, reference: str, *arguments: object) -> None:
        """As `call`, for a function whose failure means bad input."""
        try:
            self.call(reference, *arguments)
        except JobError as error:
            raise InputError(str(error) if error.is_input else error.details) from None

    def close(self) -> None:
        """Kill the workers. Calls in progress, and later ones, fail."""
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
                worker.wait()

    def _start(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise StoppedError
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "leakgauge.studies.engine.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | WORKER_ENVIRONMENT,
            )
            self._workers.add(worker)
            return worker

    def _stop(self, worker: "subprocess.Popen[bytes]") -> int:
        with self._lock:
            self._workers.discard(worker)
        worker.kill()
        with suppress(OSError):
            worker.communicate()
        return worker.wait()
