"""What is measured of a table, for the detectors and the report to read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from leakgauge.auditing.case import Case
from leakgauge.auditing.holdouts import strata_of, structured_split
from leakgauge.auditing.inflation.counts import ColumnCounts, count_levels
from leakgauge.auditing.inflation.results import Inflation


@dataclass(frozen=True)
class Measurements:
    counts: Mapping[str, ColumnCounts]
    """Worst first."""
    inflation: Inflation | None
    """None in a quick audit."""


def take_measurements(case: Case, progress: Callable[[int, int], object]) -> Measurements:
    options, cut = case.options, None
    if case.structure is not None:
        split = structured_split(strata_of(case.data.rows.y, False), case.structure, options.seed, matched_fold=False)
        cut = split.development, split.holdout
    counts = {name: count_levels(case.data, name, cut) for name in case.levels}
    if options.quick:
        return Measurements(dict(sorted(counts.items(), key=lambda item: -item[1].forecast)), None)
    # Only now, since a quick audit would spend half its time importing the learner.
    from leakgauge.auditing.inflation.measure import measure

    inflation = measure(case.data, case.structure, seed=options.seed, splits=options.splits, progress=progress)
    judged = {name: scores.judgement for name, scores in inflation.columns.items()}
    worst_first = sorted(counts, key=lambda name: (judged[name].gap_low <= 0, -judged[name].gap))
    return Measurements({name: counts[name] for name in worst_first}, inflation)
