"""An audit from start to end."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from leakgauge.data.names import find_column, listed
from leakgauge.data.problem import Problem, read_problem
from leakgauge.data.structure import Structure, read_structure
from leakgauge.data.table import layout_of, read_table
from leakgauge.diagnosis.audit.counts import class_rows, count_levels, level_codes
from leakgauge.diagnosis.audit.findings import Findings, Request, Setup
from leakgauge.diagnosis.audit.holdouts import LEAST_CLASS_ROWS, strata_of, structured_split
from leakgauge.errors import InputError

LEAST_ROWS = 30
MOST_CLASSES = 50

Progress = Callable[[int, int], object]
"""Told the jobs done and the jobs in all."""


def audit_table(
    source: Any, request: Request, *, quick: bool, seed: int, splits: int | None, progress: Progress
) -> Findings:
    if seed < 0 or (splits is not None and splits < 3):
        raise InputError("the seed cannot be negative" if seed < 0 else "an interval needs at least 3 splits")
    setup, problem, structure = _read(source, request)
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


def _read(source: Any, request: Request) -> tuple[Setup, Problem, Structure | None]:
    table = read_table(source)
    group, time = (
        None if name is None else find_column(name, table.columns, role)
        for name, role in [(request.group, "group column"), (request.time, "time column")]
    )
    ignore = [] if time is None else [time]
    problem = read_problem(table, request.target, columns=request.columns, task=request.task, ignore=ignore)
    _require_auditable(problem)
    structure = None if group is None and time is None else read_structure(table, problem, group=group, time=time)
    levels = tuple(problem.rows.levels.columns)
    setup = Setup(
        Request(problem.target, None if request.columns is None else levels, group, time, request.task),
        problem.task,
        dict(zip(problem.classes, class_rows(problem), strict=True)),
        len(problem.kept),
        problem.rows_without_target,
        0 if structure is None or structure.times is None else int(np.isnan(structure.times).sum()),
        problem.kinds,
        levels,
        problem.number_columns,
        layout_of(table).sheet,
    )
    return setup, _without_text(problem), structure


def _without_text(problem: Problem) -> Problem:
    """Number the levels, so that no worker is sent a million strings."""
    numbered = {
        name: pd.Categorical.from_codes(level_codes(column), pd.RangeIndex(len(column.cat.categories) + 1))
        for name, column in problem.rows.levels.items()
    }
    return replace(problem, rows=replace(problem.rows, levels=pd.DataFrame(numbered)))


def _require_auditable(problem: Problem) -> None:
    if len(problem.kept) < LEAST_ROWS:
        raise InputError(f"too few rows: {len(problem.kept)} have a target, and an audit needs {LEAST_ROWS}")
    if problem.rows.levels.columns.empty:
        raise InputError(
            "there is no column to audit: none holds text, dates or whole numbers. "
            "To take other columns as levels, name them as the columns to audit"
        )
    if len(problem.classes) > MOST_CLASSES:
        raise InputError(
            f"the target {problem.target!r} has {len(problem.classes):,} classes, more than the limit of "
            f"{MOST_CLASSES}; is it the right column?"
        )
    rare = [name for name, rows in zip(problem.classes, class_rows(problem), strict=True) if rows < LEAST_CLASS_ROWS]
    if problem.classes and len(problem.classes) - len(rare) < 2:
        raise InputError(
            f"too few rows of class {listed(rare)} in the target {problem.target!r}: "
            f"an audit needs two classes of at least {LEAST_CLASS_ROWS} rows"
        )
