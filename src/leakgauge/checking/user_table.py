"""A table file as the X and y that a user's own script would hand to their code."""

import os
from dataclasses import dataclass

import pandas as pd

from leakgauge.data.column import DATE_KINDS, Column
from leakgauge.data.grammar.text import in_usual_dtype
from leakgauge.data.problem import read_problem
from leakgauge.data.reader.files import open_table
from leakgauge.data.task import Task
from leakgauge.data.typed_frame import typed_labels


@dataclass(frozen=True)
class UserTable:
    X: pd.DataFrame
    y: pd.Series
    task: Task
    rows_without_target: int


def read_user_table(
    path: str | os.PathLike[str], target: str, task: Task | None, sheet: str | None = None
) -> UserTable:
    problem = read_problem(open_table(path, sheet=sheet), target, task)
    X = pd.DataFrame({name: _as_loaded(problem.table[name]) for name in problem.features})
    return UserTable(X, _as_flags(typed_labels(problem)), problem.task, problem.rows_without_target)


def _as_loaded(column: Column) -> pd.Series:
    """`pandas.read_csv` leaves dates as text, and reads `True` and `False`."""
    if column.inference == "none":
        return column.typed
    return in_usual_dtype(column.cells) if column.kind in DATE_KINDS else _as_flags(column.typed)


def _as_flags(cells: pd.Series) -> pd.Series:
    if not pd.api.types.is_string_dtype(cells):
        return cells
    words = cells.str.lower()
    return words == "true" if words.isin(["true", "false"]).all() else cells
