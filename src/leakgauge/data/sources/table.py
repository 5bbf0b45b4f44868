"""A user's table, or a cached PMLB file, as a data source."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from leakgauge.data.problem import read_problem
from leakgauge.data.reader.files import open_table
from leakgauge.data.sample import Rows, Sample
from leakgauge.data.sources.real import split_real
from leakgauge.data.task import Task
from leakgauge.errors import InputError


def table(
    seed: int,
    *,
    path: str,
    sheet: str | None = None,
    target: str | None = None,
    positive: object = None,
    task: Task | None = None,
    columns: Sequence[str] | None = None,
    numbers: Sequence[str] = (),
    **changes: Any,
) -> Sample:
    """Encode `columns` (by default all that hold levels), and pass `numbers` to the learner as they are."""
    if target is None:
        raise InputError(f"target: name the column of {path} to predict")
    rows, task = _rows(path, sheet, target, positive, task, None if columns is None else tuple(columns), tuple(numbers))
    return split_real(rows, task, seed, **changes)


def pmlb(seed: int, **settings: Any) -> Sample:
    return table(seed, target="target", **settings)


@lru_cache(maxsize=2)
def _rows(
    path: str,
    sheet: str | None,
    target: str,
    positive: object,
    task: Task | None,
    columns: tuple[str, ...] | None,
    numbers: tuple[str, ...],
) -> tuple[Rows, Task]:
    problem = read_problem(open_table(path, sheet=sheet), target, task)
    numeric = [problem.table.find(name) for name in numbers]
    levels, usable = problem.roles(problem.roles(ignore=numeric)[0] if columns is None else columns)
    if others := [name for name in numeric if name not in usable]:
        raise InputError(f"numbers: {others[0]!r} does not hold numbers, or is also the target or a column to encode")
    rows = problem.rows(levels, numeric)
    if positive is not None:
        classes = [name.casefold() for name in problem.classes]
        if problem.task != "binary" or str(positive).casefold() not in classes:
            raise InputError(f"positive: {positive!r} is not one of two classes; the target has {problem.classes}")
        rows = replace(rows, y=(rows.y == classes.index(str(positive).casefold())).astype(int))
    return rows, problem.task
