"""Made-up tables of one column, where it is known what the column says about the target."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from leakgauge.data.sample import Rows, Sample
from leakgauge.data.task import Task

HOLDOUT_ROWS = 4000
PREVALENCE = 0.3
CLASSES = 3

RowMaker = Callable[[int], tuple[NDArray[Any], NDArray[Any]]]
"""From a number of rows to their level codes and their target."""


def noise(
    seed: int, *, rows: int, levels: int, skew: float = 0, equal_counts: bool = False, task: Task = "binary"
) -> Sample:
    """A column that says nothing. With `skew`, level k is drawn in proportion to k to the power of −skew."""
    generator = np.random.default_rng(seed)

    def draw(count: int) -> tuple[NDArray[Any], NDArray[Any]]:
        y = _target(generator, count, task)
        if equal_counts:
            return generator.permutation(count) % levels, y
        return _codes(generator, count, levels, skew), y

    return _sample(draw, rows, levels, task)


def informative(seed: int, *, rows: int) -> Sample:
    """The label plus normal noise, cut into ten levels of about equal size."""
    generator = np.random.default_rng(seed)
    deciles = [NormalDist(PREVALENCE, 1.1).inv_cdf(tenth / 10) for tenth in range(1, 10)]

    def draw(count: int) -> tuple[NDArray[Any], NDArray[Any]]:
        y = _target(generator, count, "binary")
        return np.digitize(y + generator.normal(size=count), deciles), y

    return _sample(draw, rows, 10, "binary")


def level_effects(seed: int, *, rows: int, levels: int, skew: float = 0) -> Sample:
    """Each level shifts the log odds of the label by its own standard normal draw."""
    generator = np.random.default_rng(seed)
    log_odds = np.log(PREVALENCE / (1 - PREVALENCE)) + generator.normal(size=levels)

    def draw(count: int) -> tuple[NDArray[Any], NDArray[Any]]:
        codes = _codes(generator, count, levels, skew)
        return codes, (generator.logistic(size=count) < log_odds[codes]).astype(np.int64)

    return _sample(draw, rows, levels, "binary")


def _target(generator: Generator, count: int, task: Task) -> NDArray[Any]:
    if task == "regression":
        return generator.normal(size=count)
    if task == "multiclass":
        return generator.integers(0, CLASSES, count)
    return (generator.random(count) < PREVALENCE).astype(np.int64)


def _codes(generator: Generator, count: int, levels: int, skew: float) -> NDArray[Any]:
    if not skew:
        return generator.integers(0, levels, count)
    weights = np.arange(1.0, levels + 1) ** -skew
    return generator.choice(levels, count, p=weights / weights.sum())


def _sample(draw: RowMaker, rows: int, levels: int, task: Task) -> Sample:
    def part(count: int) -> Rows:
        codes, y = draw(count)
        return Rows(pd.DataFrame({"level": pd.Categorical.from_codes(codes, pd.RangeIndex(levels))}), y)

    return Sample(part(rows), part(HOLDOUT_ROWS), task)
