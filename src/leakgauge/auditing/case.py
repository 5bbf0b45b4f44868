"""The table under audit, as the options say to read it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from leakgauge.data.names import listed
from leakgauge.data.problem import Problem, read_problem
from leakgauge.data.reader.files import open_table
from leakgauge.data.sample import Rows
from leakgauge.data.structure import Structure, read_structure
from leakgauge.data.table import Table
from leakgauge.data.task import Task
from leakgauge.errors import InputError

LEAST_ROWS = 30
MOST_CLASSES = 50
LEAST_CLASS_ROWS = 10
"""A rarer class is never scored: present in some parts and absent from others, it would pass for a gap."""


@dataclass(frozen=True)
class AuditOptions:
    target: str
    columns: Sequence[str] | None = None
    group: str | None = None
    time: str | None = None
    task: Task | None = None
    sheet: str | None = None
    quick: bool = False
    seed: int = 0
    splits: int | None = None


@dataclass(frozen=True)
class ModelData:
    """What fits need of a table. Its levels are numbered, so that no worker is sent a million strings."""

    rows: Rows
    task: Task
    target_name: str

    @cached_property
    def class_rows(self) -> tuple[int, ...]:
        return () if self.task == "regression" else tuple(np.bincount(self.rows.y.astype(np.intp)).tolist())


@dataclass(frozen=True)
class Case:
    options: AuditOptions
    """With every name as the table spells it."""
    problem: Problem
    levels: list[str]
    numbers: list[str]
    structure: Structure | None
    """The groups and times that the options name."""

    @property
    def table(self) -> Table:
        return self.problem.table

    @property
    def task(self) -> Task:
        return self.problem.task

    @property
    def left_out(self) -> list[str]:
        return [name for name in self.problem.features if name not in {*self.levels, *self.numbers}]

    @property
    def rows_without_time(self) -> int:
        return (
            0 if self.structure is None or self.structure.times is None else int(np.isnan(self.structure.times).sum())
        )

    @cached_property
    def unread_cells(self) -> dict[str, int]:
        """Of the numeric columns, those with cells that hold something else and count as blank."""
        columns = (self.table[name] for name in (*self.levels, *self.numbers))
        counts = {
            c.name: len(c.unread_rows(np.isnan(c.numbers))) for c in columns if c.kind in ("number", "whole number")
        }
        return {name: count for name, count in counts.items() if count}

    @cached_property
    def data(self) -> ModelData:
        rows = self.problem.rows(self.levels, self.numbers)
        numbered = {
            name: pd.Categorical.from_codes(
                cells.cat.codes.astype(np.intp) + 1, pd.RangeIndex(len(cells.cat.categories) + 1)
            )
            for name, cells in rows.levels.items()
        }
        # LightGBM keeps seven digits of a label, which a large offset would use up. R² ignores the shift.
        y = rows.y - rows.y.mean() if self.task == "regression" else rows.y
        return ModelData(
            Rows(pd.DataFrame(numbered, rows.levels.index), y, rows.numbers), self.task, self.problem.target_name
        )


def read_case(source: Any, options: AuditOptions) -> Case:
    if options.seed < 0:
        raise InputError("the seed cannot be negative")
    if options.splits is not None and options.splits < 3:
        raise InputError("an interval needs at least 3 splits")
    if options.columns is not None and not options.columns:
        raise InputError("the list of columns to audit is empty; name some, or leave it out to audit them all")
    table = open_table(source, sheet=options.sheet)
    group = None if options.group is None else table.find(options.group, "group column")
    time = None if options.time is None else table.find(options.time, "time column")
    problem = read_problem(table, options.target, options.task)
    levels, numbers = problem.roles(options.columns, ignore=[] if time is None else [time])
    _require_auditable(problem, levels)
    structure = None if group is None and time is None else read_structure(problem, group=group, time=time)
    named = replace(options, target=problem.target_name, columns=options.columns and levels, group=group, time=time)
    return Case(named, problem, levels, numbers, structure)


def _require_auditable(problem: Problem, levels: list[str]) -> None:
    name, classes = problem.target_name, problem.classes
    if len(problem.table) < LEAST_ROWS:
        raise InputError(f"too few rows: {len(problem.table)} have a target, and an audit needs {LEAST_ROWS}")
    if not levels:
        raise InputError(
            "there is no column to audit: none holds text, dates or whole numbers. "
            "To take other columns as levels, name them as the columns to audit"
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"the target {name!r} has {len(classes):,} classes, more than the limit of {MOST_CLASSES}; "
            "is it the right column?"
        )
    counts = np.bincount(problem.target.values).tolist() if classes else []
    rare = [label for label, rows in zip(classes, counts, strict=True) if rows < LEAST_CLASS_ROWS]
    if classes and len(classes) - len(rare) < 2:
        raise InputError(
            f"too few rows of class {listed(rare)} in the target {name!r}: "
            f"an audit needs two classes of at least {LEAST_CLASS_ROWS} rows"
        )
