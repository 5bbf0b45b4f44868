"""What the fits measured, and the same as plain values."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from leakgauge.auditing.case import Case
from leakgauge.auditing.inflation.counts import ColumnCounts
from leakgauge.auditing.inflation.effort import Effort

if TYPE_CHECKING:
    from leakgauge.auditing.inflation.verdicts import Judgement
    from leakgauge.evaluation.statistics import Interval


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
class Inflation:
    columns: Mapping[str, ColumnScores]
    table: TableScores
    effort: Effort
    seed: int


def column_records(case: Case, counts: Mapping[str, ColumnCounts], inflation: Inflation | None) -> list[dict[str, Any]]:
    """A row for each audited column."""
    records = []
    for name, counted in counts.items():
        record = {"name": name, "kind": case.table[name].kind, **asdict(counted)}
        if inflation is not None:
            scores = asdict(inflation.columns[name])
            judgement = scores.pop("judgement")
            record |= scores | judgement
        records.append(record)
    return records


def table_record(inflation: Inflation) -> dict[str, Any]:
    table = asdict(inflation.table)
    for name, scores in table.pop("pipelines").items():
        gap = scores.pop("gap")
        table[name] = scores | {"gap": gap["mean"], "gap_low": gap["low"], "gap_high": gap["high"]}
    effort = inflation.effort
    return {
        "table": table,
        "seed": inflation.seed,
        "splits": {"columns": effort.column_splits, "honest": effort.honest_splits, "table": effort.table_splits},
        "caveat": "A verdict of no clear inflation is not proof of safety: see each column's detectable_gap.",
    }
