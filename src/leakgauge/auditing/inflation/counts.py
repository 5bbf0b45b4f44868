"""What a column's level counts say before any model is fitted."""

from dataclasses import dataclass

import numpy as np

from leakgauge.auditing.case import LEAST_CLASS_ROWS, ModelData
from leakgauge.auditing.holdouts import PARTS
from leakgauge.auditing.inflation.forecast import chance_score, forecast_score
from leakgauge.data.sample import Indices


@dataclass(frozen=True)
class ColumnCounts:
    levels: int
    """Missing counts as one."""
    least_rows: int
    median_rows: float
    most_rows: int
    singleton_share: float
    """Of the levels, those with one row."""
    unseen_share: float
    """Of the holdout rows, those whose level no development row has."""
    forecast: float
    """The naive CV score of a noise column with these counts."""
    forecast_gap: float


def count_levels(data: ModelData, name: str, split: tuple[Indices, Indices] | None) -> ColumnCounts:
    """`split` is a development part and a holdout. Without one, the unseen share is that of an average random one."""
    codes = np.asarray(data.rows.levels[name].cat.codes, dtype=np.intp)
    counts = np.bincount(codes)
    if split is None:
        unseen = np.sum(counts * (1 / PARTS) ** np.maximum(counts - 1, 0)) / len(codes)
    else:
        unseen = np.mean(np.bincount(codes[split[0]], minlength=len(counts))[codes[split[1]]] == 0)
    counts = counts[counts > 0]
    scored = [rows for rows in data.class_rows if rows >= LEAST_CLASS_ROWS]
    forecast = forecast_score(counts, data.task, scored)
    return ColumnCounts(
        len(counts),
        int(counts.min()),
        float(np.median(counts)),
        int(counts.max()),
        float(np.mean(counts == 1)),
        float(unseen),
        forecast,
        forecast - chance_score(data.task),
    )
