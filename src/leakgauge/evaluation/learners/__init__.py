"""A learner is a function from a `Training` to a predictor. Each has a module, so that cells digest only theirs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.task import Task

DEFAULT_LEAF_ROWS = 20
"""LightGBM's default for the fewest rows in a leaf."""

Features: TypeAlias = Any
"""A two-dimensional float array, or a SciPy sparse matrix."""


@dataclass(frozen=True)
class Training:
    features: Features
    y: NDArray[Any]
    task: Task
    seed: int
    classes: int = 2
    """How many classes the whole table has: a rare one may be absent from these rows."""
    categories: int = 0
    """How many leading features are level codes, for a learner with its own handling of categories."""


Predictor: TypeAlias = Callable[[Features], NDArray[Any]]
"""Gives the positive class's score, a column per class, or the predicted number."""

Learner: TypeAlias = Callable[[Training], Predictor]


def for_every_class(shares: NDArray[Any], seen: NDArray[Any], classes: int) -> NDArray[np.float64]:
    """A column for each class, from those of the classes that a model has seen. The others get 0."""
    widened = np.zeros((len(shares), classes))
    widened[:, seen] = shares
    return widened


def on_seen_classes(training: Training) -> tuple[Training, Callable[[NDArray[Any]], NDArray[np.float64]]]:
    """With only the classes that its rows have, and a function that gives the predictions a column for every class."""
    seen, y = np.unique(training.y, return_inverse=True)

    def widen(found: NDArray[Any]) -> NDArray[np.float64]:
        shares = found if found.ndim == 2 else np.column_stack([1 - found, found])[:, : len(seen)]
        return for_every_class(shares, seen, training.classes)

    return replace(training, y=y, task="binary" if len(seen) <= 2 else "multiclass", classes=len(seen)), widen


def leaf_rows(rows: int) -> int:
    """The fewest rows in a leaf. Under the default a table of 60 rows grows no tree, and even an ID looks safe."""
    return min(DEFAULT_LEAF_ROWS, rows // 10)
