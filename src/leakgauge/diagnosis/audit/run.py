"""An audit from start to end."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from leakgauge.data.problem import Problem
from leakgauge.diagnosis.audit.counts import count_levels, level_codes
from leakgauge.diagnosis.audit.findings import Findings, Request
from leakgauge.diagnosis.audit.holdouts import strata_of, structured_split
from leakgauge.diagnosis.audit.reading import read_audited
from leakgauge.errors import InputError

Progress = Callable[[int, int], object]
"""Told the jobs done and the jobs in all."""


def audit_table(
    source: Any, request: Request, *, quick: bool, seed: int, splits: int | None, progress: Progress
) -> Findings:
    if seed < 0 or (splits is not None and splits < 3):
        raise InputError("the seed cannot be negative" if seed < 0 else "an interval needs at least 3 splits")
    setup, problem, structure = read_audited(source, request)
    problem = _without_text(problem)
    pa.default_memory_pool().release_unused()  # the text, before the workers need the room
    cut = None
    if structure is not None:
        split = structured_split(strata_of(problem.rows.y, False), structure, seed, matched_fold=False)
        cut = split.development, split.holdout
    counts = {name: count_levels(problem, name, cut) for name in setup.levels}
    if quick:
        return Findings(setup, dict(sorted(counts.items(), key=lambda item: -item[1].forecast)), None)

    # Only now, since a quick audit would spend half its time importing the learner.
    from leakgauge.diagnosis.audit.measure import measure

    measurement = measure(problem, structure, seed=seed, splits=splits, progress=progress)
    judged = {name: scores.judgement for name, scores in measurement.columns.items()}
    worst_first = sorted(counts, key=lambda name: (judged[name].gap_low <= 0, -judged[name].gap))
    return Findings(setup, {name: counts[name] for name in worst_first}, measurement)


def _without_text(problem: Problem) -> Problem:
    """Number the levels, so that no worker is sent a million strings."""
    numbered = {
        name: pd.Categorical.from_codes(level_codes(column), pd.RangeIndex(len(column.cat.categories) + 1))
        for name, column in problem.rows.levels.items()
    }
    return replace(problem, rows=replace(problem.rows, levels=pd.DataFrame(numbered)))
