"""Smoothed quantiles of the target for each level."""

from collections.abc import Iterator

import numpy as np

from leakgauge.data.levels import Codes, Factor
from leakgauge.data.sample import Floats
from leakgauge.encoders.core.folds import Folds
from leakgauge.encoders.core.labels import Labels, Selection
from leakgauge.encoders.core.means import estimate_smoothing


def quantile_tables(
    factor: Factor, labels: Labels, folds: Folds, smoothing: float | None, quantile: float, chosen: list[float]
) -> Iterator[Floats]:
    """(count × the level's quantile + m × the overall quantile) / (count + m), for all rows and for each fold."""
    values, codes, size = labels.target.values, factor.codes, len(factor.levels) + 1
    weights = np.ones(len(values)) if labels.weights is None else labels.weights
    by_value = values.argsort()
    by_level = by_value[codes[by_value].argsort(kind="stable")]

    def among(order: Codes, seen: Selection) -> Codes:
        kept = np.zeros(len(values), dtype=bool)
        kept[seen] = True
        return order[(kept & (weights > 0))[order]]

    for position, seen in enumerate(folds.all_then_each()):
        tally = labels.take(seen).tally(codes[seen], size)
        if position == 0 or folds.forward:
            rows = among(by_value, seen)
            prior = _quantiles(values[rows], weights[rows], np.zeros_like(rows), 1, quantile)[0]
            weight = estimate_smoothing(tally, labels.take(seen)) if smoothing is None else smoothing
        if position == 0:
            chosen.append(weight)
        rows, counts = among(by_level, seen), tally[:, 0]
        own = _quantiles(values[rows], weights[rows], codes[rows], size, quantile)
        if weight:
            own = (counts * own + weight * prior) / (counts + weight)
        yield np.where(counts > 0, own, prior)[:, None]


def _quantiles(values: Floats, weights: Floats, codes: Codes, size: int, quantile: float) -> Floats:
    """Interpolated quantiles of rows sorted by code and then by value. A weight of 2 counts as two rows."""
    result = np.zeros(size)
    if len(values) == 0:
        return result
    first = np.flatnonzero(np.diff(codes, prepend=-1))
    last = np.append(first[1:], len(values)) - 1
    ends = (weights / min(weights.min(), 1)).cumsum()
    before = np.append(0, ends)[first]
    whole, fraction = np.divmod(quantile * (ends[last] - before - 1), 1)
    low, high = (values[ends.searchsorted(before + whole + step).clip(first, last)] for step in (0.5, 1.5))
    result[codes[first]] = low + fraction * (high - low)
    return result
