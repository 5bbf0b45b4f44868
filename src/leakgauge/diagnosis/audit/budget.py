"""How many splits a table gets. The costs are fixed estimates, never a clock, so that a seed gives one result."""

from dataclasses import dataclass

import numpy as np

from leakgauge.data.problem import Problem

COLUMN_SPLITS = (6, 40)
TABLE_SPLITS = (3, 12)
HONEST_EVERY = 3
"""The honest score is not tested, so only every third split measures it."""


@dataclass(frozen=True)
class Budget:
    column_splits: int
    table_splits: int
    cpu_seconds: float
    """A rough estimate, to share the work out by."""

    @property
    def honest_splits(self) -> int:
        return len(range(0, self.column_splits, HONEST_EVERY))


def plan_budget(problem: Problem, pipelines: int, splits: int | None = None) -> Budget:
    """A larger table gets more time but fewer splits: each of them is that much less noisy. Rows are never sampled."""
    rows, columns = problem.rows.levels.shape
    trees = len(problem.classes) if problem.task == "multiclass" else 1
    # Equal rows collapse in a binary fit on one column.
    column_fit = 0.02 + 0.4e-6 * rows if problem.task == "binary" else trees * (0.015 + 2.5e-6 * rows)
    column_split = columns * column_fit * (1 + 1 / HONEST_EVERY)
    table_split = pipelines * trees * (0.05 + rows * (4e-6 + 0.5e-6 * (columns * trees + len(problem.number_columns))))
    allowed = 32 * max(rows / 33_000, 1) ** 0.55
    column_splits = splits or int(np.clip(0.6 * allowed / column_split, *COLUMN_SPLITS))
    table_splits = splits or int(np.clip(0.4 * allowed / table_split, *TABLE_SPLITS))
    return Budget(column_splits, table_splits, column_splits * column_split + table_splits * table_split)
