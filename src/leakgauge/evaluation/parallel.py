"""A parallel map for the Python API, which must work from notebooks, unguarded scripts and with lambdas."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config

Argument = TypeVar("Argument")
Answer = TypeVar("Answer")


def parallel_map(
    function: Callable[[Argument], Answer], items: Iterable[Argument], *, progress: Callable[[], object] | None = None
) -> list[Answer]:
    """Apply `function` on all usable cores, one thread each, and return the outcomes in order."""
    outcomes = []
    with parallel_config(backend="loky", inner_max_num_threads=1):
        for outcome in Parallel(n_jobs=-1, return_as="generator")(delayed(function)(item) for item in items):
            outcomes.append(outcome)
            if progress:
                progress()
    return outcomes
