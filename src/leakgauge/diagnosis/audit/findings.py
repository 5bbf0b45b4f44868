"""What an audit found. The measured parts are absent from a quick one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leakgauge.data.column_types import Kind
from leakgauge.data.table import Layout
from leakgauge.data.task import Task
from leakgauge.diagnosis.audit.budget import Budget
from leakgauge.diagnosis.audit.counts import ColumnCounts

if TYPE_CHECKING:
    from leakgauge.diagnosis.audit.verdicts import Judgement
    from leakgauge.evaluation.statistics import Interval


@dataclass(frozen=True)
class Request:
    target: str
    columns: tuple[str, ...] | None = None
    group: str | None = None
    time: str | None = None
    task: Task | None = None


@dataclass(frozen=True)
class Setup:
    """How the table was read."""

    request: Request
    """With every name as the table spells it."""
    task: Task
    classes: Mapping[str, int]
    """Rows by class. Of two, the second is positive."""
    rows: int
    rows_without_target: int
    rows_without_time: int
    kinds: Mapping[str, Kind]
    levels: tuple[str, ...]
    numbers: tuple[str, ...]
    unread: Mapping[str, int]
    """Of the numbers, the columns with cells that hold something else and count as blank."""
    layout: Layout

    @property
    def left_out(self) -> tuple[str, ...]:
        return tuple(name for name in self.kinds if name not in {*self.levels, *self.numbers})


@dataclass(frozen=True)
class ColumnScores:
    """One column alone, on random splits."""

    cv_score: float
    holdout_score: float
    """These two are under naive encoding."""
    honest_score: float
    """Cross-fitted, on rows that neither the encoder nor the model has seen."""
    judgement: "Judgement"


@dataclass(frozen=True)
class PipelineScores:
    cv_score: float
    holdout_score: float
    gap: "Interval"


@dataclass(frozen=True)
class TableScores:
    pipelines: Mapping[str, PipelineScores]
    """`naive`, `in_fold` and `recommended`; with a group or a time also `random_cv`, which cross-fits at random."""
    harm: "Interval"
    """The holdout score that in-fold encoding loses against cross-fitting."""
    from_encoding: "Interval | None"
    from_split: "Interval | None"
    """With a group or a time, the two parts of the naive gap. They add up to it."""


@dataclass(frozen=True)
class Measurement:
    columns: Mapping[str, ColumnScores]
    table: TableScores
    budget: Budget
    seed: int


@dataclass(frozen=True)
class Findings:
    setup: Setup
    counts: Mapping[str, ColumnCounts]
    """Worst first."""
    measurement: Measurement | None
