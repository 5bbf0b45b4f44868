"""How many splits a table gets, and with which model."""

from dataclasses import dataclass
from typing import Any

from leakgauge.auditing.case import ModelData
from leakgauge.auditing.holdouts import PARTS
from leakgauge.auditing.sizing import fit_seconds, lightgbm_settings
from leakgauge.errors import InputError

MOST_COLUMN_SPLITS = 40
MOST_TABLE_SPLITS, LEAST_TABLE_SPLITS = 10, 3
SMALL_TABLE_ROWS = 10_000
"""Below this five splits would detect too little."""
MOST_FEATURE_CELLS = 200_000_000
"""Each worker holds a few copies of the encoded table, at 8 bytes a cell."""
MOST_COLUMN_SECONDS = 45


@dataclass(frozen=True)
class Effort:
    column_splits: int
    honest_splits: int
    """A column's cross-fitted score is not tested, so a few of the splits are enough to measure it."""
    table_splits: int
    counts_columns: bool
    """Whether single columns are scored by counting, because LightGBM would take minutes."""
    settings: dict[str, Any]
    """Changes to LightGBM's defaults for the whole table."""
    column_seconds: float
    cpu_seconds: float
    """Rough estimates, of one column's fit and of them all, to share the work out by."""


def plan_effort(data: ModelData, pipelines: int, splits: int | None = None) -> Effort:
    """A larger table gets more time but fewer splits: each of them is that much less noisy. Rows are never sampled."""
    rows, columns = data.rows.levels.shape
    trees = len(data.class_rows) if data.task == "multiclass" else 1
    features = columns * trees + (0 if data.rows.numbers is None else data.rows.numbers.shape[1])
    if rows * features > MOST_FEATURE_CELLS:
        raise InputError(
            f"{rows:,} rows of {features:,} encoded features are more than the limit of {MOST_FEATURE_CELLS:,} cells "
            "for a full audit; run a quick one, and then name the worst columns as the columns to audit"
        )
    allowed = 19 * max(rows / 33_000, 1) ** 0.4
    least = 2 * PARTS if rows < SMALL_TABLE_ROWS else PARTS
    # Equal rows collapse in a binary fit on one column.
    column_fit = 0.02 + 0.4e-6 * rows if data.task == "binary" else trees * (0.015 + 2.5e-6 * rows)
    counts_columns = (splits or least + PARTS) * columns * column_fit > MOST_COLUMN_SECONDS
    if counts_columns:
        column_fit = 0.003 + trees * (0.0003 + 0.15e-6 * rows)
    column_splits = splits or min(
        max(PARTS * round(0.8 * allowed / (columns * column_fit) / PARTS), least), MOST_COLUMN_SPLITS
    )
    honest_splits = min(column_splits, PARTS if columns * column_fit < 1 else 2)
    table_split = pipelines * fit_seconds(rows, features, trees)
    table_splits = splits or int(min(max(0.25 * allowed / table_split, LEAST_TABLE_SPLITS), MOST_TABLE_SPLITS))
    seconds = (column_splits + honest_splits) * columns * column_fit + table_splits * table_split
    settings = lightgbm_settings(rows, features, trees, sampled=False)
    return Effort(column_splits, honest_splits, table_splits, counts_columns, settings, column_fit, seconds)
