"""How much of the label a model can recover from features, measured as a gap.

The learner reads one column, either by its order, as a linear model would, or by bins, as trees would. It is a
hundred times cheaper than boosting, which pays for the repeats.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.sample import Rows, Sample
from leakgauge.data.task import Task
from leakgauge.evaluation.gap import FOLDS, measure_gap
from leakgauge.evaluation.learners import Features, Predictor, Training
from leakgauge.evaluation.scopes import Encoding

BINS = 256
COARSE_BINS = 16
BIN_ROWS = 10
MAX_CLASSES = 20
"""With more classes, the commonest are scored."""


@dataclass(frozen=True)
class Recovery:
    gap: float
    column: int
    """The column that told most."""
    rows: NDArray[np.intp]
    told: NDArray[np.bool_]
    """For each of `rows`, whether it is in the class that the column told most about."""


@dataclass(frozen=True)
class _Reading:
    """For each class: the best column, the strength of its evidence, and a prediction for each of its bins."""

    columns: NDArray[np.intp]
    evidence: NDArray[np.float64]
    tables: NDArray[np.float64]


class _Identity:
    """The subject has already encoded the rows, before the split: its features arrive as `Rows.numbers`."""

    def fit_transform(self, levels: pd.DataFrame, y: Any = None) -> NDArray[np.float64]:
        return np.empty((len(levels), 0))

    transform = fit_transform


def scored_classes(task: Task, values: NDArray[Any]) -> NDArray[np.intp]:
    """Class codes from 0, or -1 for a class too rare to score. Numbers are split at their median."""
    if task == "regression":
        middle = np.median(values)
        return np.asarray(max(values > middle, values >= middle, key=np.var), dtype=np.intp)
    counts = np.bincount(values)
    common = np.sort(np.argsort(-counts, kind="stable")[: min(MAX_CLASSES, np.count_nonzero(counts >= FOLDS))])
    recode = np.full(len(counts), -1, dtype=np.intp)
    recode[common] = np.arange(len(common))
    return np.asarray(recode[values])


def recover(features: NDArray[np.float64], classes: NDArray[np.intp], seed: int) -> Recovery:
    rows = np.flatnonzero(classes >= 0)
    y, count = classes[rows], int(classes.max()) + 1
    bins = np.column_stack([_bins(column[rows]) for column in features.T])
    development = Rows(pd.DataFrame(index=range(len(y))), y, bins)
    # Noise says nothing about a new row, so the holdout's score is known: a row of each class, all alike, gives it.
    holdout = Rows(pd.DataFrame(index=range(count)), np.arange(count), np.zeros((count, bins.shape[1])))
    sample = Sample(development, holdout, "binary" if count == 2 else "multiclass")
    gap = measure_gap(sample, Encoding(_Identity(), "before_split"), _fit, seed=seed).gap
    reading = _read(bins, y, count)
    best = int(reading.evidence.argmax())
    return Recovery(gap, int(reading.columns[best]), rows, y == best)


def _bins(column: NDArray[np.float64]) -> NDArray[np.float64]:
    """Quantile bins from 0 to 255, drawn without the labels. Equal values share a bin, and so do missing ones."""
    _, inverse, counts = np.unique(column, return_inverse=True, return_counts=True)
    used = min(BINS, max(len(column) // BIN_ROWS, COARSE_BINS))
    middle = (np.cumsum(counts) - counts / 2) / len(column)
    return np.asarray(np.floor(np.floor(middle * used) * BINS / used)[inverse])


def _fit(training: Training) -> Predictor:
    reading = _read(training.features, training.y, training.classes)

    def predict(features: Features) -> NDArray[Any]:
        scores = reading.tables[np.arange(training.classes), features[:, reading.columns].astype(np.intp)]
        return np.asarray(scores[:, 1] if training.task == "binary" else scores)

    return predict


def _read(bins: NDArray[np.float64], y: NDArray[Any], classes: int) -> _Reading:
    width = bins.shape[1]
    cells = (bins.astype(np.intp) + np.arange(width) * BINS) * classes + y[:, None]
    hits = np.bincount(cells.ravel(), minlength=width * BINS * classes).reshape(width, BINS, classes)
    share = np.bincount(y, minlength=classes) / len(y)
    sizes = hits.sum(axis=2, keepdims=True)
    excess = (hits - sizes * share) / np.sqrt(share * (1 - share))
    fits = [_by_order(sizes, excess), _by_bins(sizes, excess, COARSE_BINS), _by_bins(sizes, excess, BINS)]
    evidence, tables = (np.concatenate(parts) for parts in zip(*fits, strict=True))
    best, each = evidence.argmax(axis=0), np.arange(classes)
    return _Reading(best % width, evidence[best, each], tables[best, :, each])


def _by_order(sizes: NDArray[Any], excess: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    position = np.arange(BINS)[:, None]
    centred = position - (sizes * position).sum(axis=1, keepdims=True) / sizes.sum(axis=1, keepdims=True)
    trend, spread = (centred * excess).sum(axis=1), (sizes * centred**2).sum(axis=1)
    return _beyond_chance(trend**2 / np.maximum(spread, 1e-9), 1), centred * np.sign(trend)[:, None]


def _by_bins(sizes: NDArray[Any], excess: NDArray[Any], bins: int) -> tuple[NDArray[Any], NDArray[Any]]:
    sizes, excess = (a.reshape(len(a), bins, BINS // bins, -1).sum(axis=2) for a in (sizes, excess))
    chi_square = (excess**2 / np.maximum(sizes, 1)).sum(axis=1)
    freedom = np.maximum(np.count_nonzero(sizes, axis=1) - 1, 1)
    return _beyond_chance(chi_square, freedom), np.repeat(excess / (sizes + 1), BINS // bins, axis=1)


def _beyond_chance(chi_square: NDArray[Any], freedom: Any) -> NDArray[Any]:
    """Less its mean and two deviations under noise, so that many bins do not win by chance."""
    return np.asarray(chi_square - freedom - 2 * np.sqrt(2 * freedom))
