"""From a table and a request to the rows that an audit works on."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from leakgauge.data.column_types import count_unread
from leakgauge.data.names import find_column, listed
from leakgauge.data.problem import Problem, read_problem
from leakgauge.data.structure import Structure, read_structure
from leakgauge.data.table import layout_of, read_table
from leakgauge.diagnosis.audit.counts import class_rows
from leakgauge.diagnosis.audit.findings import Request, Setup
from leakgauge.diagnosis.audit.holdouts import LEAST_CLASS_ROWS
from leakgauge.errors import InputError

LEAST_ROWS = 30
MOST_CLASSES = 50


def read_audited(source: Any, request: Request) -> tuple[Setup, Problem, Structure | None]:
    if request.columns == ():
        raise InputError("the list of columns to audit is empty; name some, or leave it out to audit them all")
    table = read_table(source)
    group, time = (
        None if name is None else find_column(name, table.columns, role)
        for name, role in [(request.group, "group column"), (request.time, "time column")]
    )
    ignore = [] if time is None else [time]
    problem = read_problem(table, request.target, columns=request.columns, task=request.task, ignore=ignore)
    _require_auditable(problem)
    if problem.task == "regression":
        # LightGBM keeps seven digits of a label, which a large offset would use up. R² ignores the shift.
        problem = replace(problem, rows=replace(problem.rows, y=problem.rows.y - problem.rows.y.mean()))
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
        _unread(table, problem),
        layout_of(table),
    )
    return setup, problem, structure


def _unread(table: pd.DataFrame, problem: Problem) -> dict[str, int]:
    if problem.rows.numbers is None:
        return {}
    columns = zip(problem.number_columns, problem.rows.numbers.T, strict=True)
    return {name: cells for name, read in columns if (cells := count_unread(table[name].iloc[problem.kept], read))}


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
