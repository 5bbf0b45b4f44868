"""How many splits a table gets. The costs are fixed estimates, never a clock, so that a seed gives one result."""

from dataclasses import dataclass

from leakgauge.auditing.case import ModelData
from leakgauge.auditing.holdouts import PARTS
from leakgauge.errors import InputError

MOST_COLUMN_SPLITS = 40
MOST_TABLE_SPLITS = 10
SMALL_TABLE_ROWS = 10_000
"""Below this five splits would detect too little."""
MOST_FEATURE_CELLS = 200_000_000
"""Each worker holds a few copies of the encoded table, at 8 bytes a cell."""
HONEST_EVERY = 3
"""The honest score is not tested, so about a third of the splits measure it."""


@dataclass(frozen=True)
class Effort:
    column_splits: int
    table_splits: int
    cpu_seconds: float
    """A rough estimate, to share the work out by."""

    @property
    def honest_splits(self) -> int:
        return _whole_turns(self.column_splits / HONEST_EVERY, PARTS, self.column_splits)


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
    # Equal rows collapse in a binary fit on one column.
    column_fit = 0.02 + 0.4e-6 * rows if data.task == "binary" else trees * (0.015 + 2.5e-6 * rows)
    column_split = columns * column_fit * (1 + 1 / HONEST_EVERY)
    table_split = pipelines * trees * (0.05 + rows * (4e-6 + 0.5e-6 * features))
    allowed = 32 * max(rows / 33_000, 1) ** 0.55
    least = 2 * PARTS if rows < SMALL_TABLE_ROWS else PARTS
    column_splits = splits or _whole_turns(0.6 * allowed / column_split, least, MOST_COLUMN_SPLITS)
    table_splits = splits or _whole_turns(0.4 * allowed / table_split, PARTS, MOST_TABLE_SPLITS)
    return Effort(column_splits, table_splits, column_splits * column_split + table_splits * table_split)


def _whole_turns(splits: float, least: int, most: int) -> int:
    return min(max(PARTS * round(splits / PARTS), least), most)
