"""The table under audit, as the options say to read it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from leakgauge.auditing.counting import Tally
from leakgauge.data.coded import BLANK_CODE, CodedColumn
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
    test: Any = None
    exclude: Sequence[str] = ()
    trust: Sequence[str] = ()
    metric: str | None = None
    model: Any = None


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
    """The columns on which target encoding is measured."""
    numbers: list[str]
    """The columns that stay numbers in that measurement."""
    structure: Structure | None
    """The groups and times that the options name."""
    test: Table | None

    @property
    def table(self) -> Table:
        return self.problem.table

    @property
    def task(self) -> Task:
        return self.problem.task

    @property
    def left_out(self) -> list[str]:
        used = {*self.levels, *self.numbers}
        return [name for name in self.problem.features if name not in used]

    @property
    def rows_without_time(self) -> int:
        return (
            0 if self.structure is None or self.structure.times is None else int(np.isnan(self.structure.times).sum())
        )

    @cached_property
    def coded(self) -> dict[str, CodedColumn]:
        """Every column but the target that can be counted, whether or not it is a feature."""
        columns = (self.table[name] for name in self.problem.features)
        return {column.name: CodedColumn.of(column) for column in columns if column.kind not in ("list", "empty")}

    @property
    def features(self) -> list[CodedColumn]:
        """The columns that a model is given."""
        used = {*self.levels, *self.numbers}
        return [column for name, column in self.coded.items() if name in used]

    @property
    def suspects(self) -> list[CodedColumn]:
        """The features that the user has not vouched for."""
        return [column for column in self.features if column.name not in self.options.trust]

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.problem.target)

    @cached_property
    def encoded(self) -> list[str]:
        """The features that the model takes as levels: text, and whole numbers that act as codes."""
        named = set(self.options.columns or ())
        return [
            column.name
            for column in self.features
            if column.numbers is None or column.name in named or (not named and self.tally.acts_as_code(column))
        ]

    @cached_property
    def stacked(self) -> dict[str, CodedColumn]:
        """The columns that the test table has too, with its rows below the training rows."""
        test = self.test
        names = [] if test is None else [name for name in test.names if name in self.coded]
        return {name: self.coded[name].above(self.table[name], test[name]) for name in names if test is not None}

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
        rows = self.problem.rows(self.levels, [])
        numbered = {
            name: pd.Categorical.from_codes(
                cells.cat.codes.astype(np.intp) + 1, pd.RangeIndex(len(cells.cat.categories) + 1)
            )
            for name, cells in rows.levels.items()
        }
        # LightGBM keeps seven digits of a label, which a large offset would use up. R² ignores the shift.
        y = rows.y - rows.y.mean() if self.task == "regression" else rows.y
        # Trees need only the order of numbers, and their codes take half the memory.
        ranks = [np.where(codes == BLANK_CODE, np.nan, codes) for codes in (self.coded[n].codes for n in self.numbers)]
        numbers: Any = np.array(ranks, np.float32).T if ranks else None
        return ModelData(
            Rows(pd.DataFrame(numbered, rows.levels.index), y, numbers), self.task, self.problem.target_name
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
    exclude, trust = ([table.find(name) for name in names] for names in (options.exclude, options.trust))
    problem = read_problem(table, options.target, options.task)
    if problem.target_name in (*exclude, *trust):
        raise InputError(f"{problem.target_name!r} is the target, so it cannot be excluded or trusted")
    levels, numbers = problem.roles(options.columns, ignore=exclude if time is None else [*exclude, time])
    levels = [name for name in levels if name not in exclude]
    _require_auditable(problem, [*levels, *numbers])
    structure = None if group is None and time is None else read_structure(problem, group=group, time=time)
    named = replace(options, target=problem.target_name, columns=options.columns and levels, group=group, time=time)
    test = None if options.test is None else _test_table(options.test, problem)
    return Case(replace(named, exclude=exclude, trust=trust), problem, levels, numbers, structure, test)


def _test_table(source: Any, problem: Problem) -> Table:
    """With its columns named as the training table names them."""
    test, names = open_table(source), {}
    for name in problem.table.names:
        with suppress(InputError):
            names[test.find(name)] = name
    if not len(test) or not set(names.values()) & set(problem.features):
        raise InputError("the test table has no rows" if not len(test) else "the test table has none of the features")
    return replace(test, cells=test.cells[list(names)].rename(columns=names))


def _require_auditable(problem: Problem, features: list[str]) -> None:
    name, classes = problem.target_name, problem.classes
    if len(problem.table) < LEAST_ROWS:
        raise InputError(f"too few rows: {len(problem.table)} have a target, and an audit needs {LEAST_ROWS}")
    if not features:
        raise InputError("there is no column to audit: all but the target are empty, hold lists or are excluded")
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
            + "; if it is an amount, set the task to regression"
            * (len(classes) > 2 and problem.table[name].holds_numbers)
        )
