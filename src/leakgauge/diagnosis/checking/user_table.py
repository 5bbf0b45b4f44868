"""A table file as the X and y that a user's own script would hand to their code."""

import os
from dataclasses import dataclass

import numpy as np
import pandas as pd

from leakgauge.data.column_types import Kind, read_numbers
from leakgauge.data.problem import Problem, read_problem
from leakgauge.data.sample import Indices
from leakgauge.data.table import layout_of, read_table
from leakgauge.data.task import Task

CODE = r"0\d|\d{16}"
"""Whole numbers stay text where a float would lose a leading zero or a digit."""


@dataclass(frozen=True)
class UserTable:
    X: pd.DataFrame
    y: pd.Series
    task: Task
    rows_without_target: int


def read_user_table(path: str | os.PathLike[str], target: str, task: Task | None) -> UserTable:
    table = read_table(path)
    problem = read_problem(table, target, task=task)
    columns = {name: _typed(table, name, kind, problem.kept) for name, kind in problem.kinds.items()}
    X = pd.DataFrame(columns, index=table.index[problem.kept])
    return UserTable(X, _labels(problem), problem.task, problem.rows_without_target)


def _typed(table: pd.DataFrame, name: str, kind: Kind, kept: Indices) -> pd.Series:
    cells = table[name].take(kept)
    stored = layout_of(table).dtypes.get(name, "")
    if stored.startswith("datetime"):
        return pd.to_datetime(cells, format="ISO8601", utc="," in stored)
    is_code = kind == "whole number" and cells.str.match(CODE).any()
    if kind in ("number", "whole number") and stored not in ("str", "string", "object") and not is_code:
        return _narrowed(pd.Series(read_numbers(table, name)[kept], cells.index))
    return cells.astype("category") if stored == "category" else _as_flags(cells)


def _labels(problem: Problem) -> pd.Series:
    if problem.task == "regression":
        return _narrowed(pd.Series(problem.rows.y, name=problem.target))
    labels = pd.Series(np.array(problem.classes)[problem.rows.y.astype(np.intp)], name=problem.target, dtype="str")
    try:
        return _narrowed(labels.astype(float))
    except ValueError:
        return _as_flags(labels)


def _narrowed(numbers: pd.Series) -> pd.Series:
    return numbers.astype(np.int64) if ((numbers % 1 == 0) & (numbers.abs() < 2**63)).all() else numbers


def _as_flags(cells: pd.Series) -> pd.Series:
    words = cells.str.lower()
    return words == "true" if words.isin(["true", "false"]).all() else cells
