"""`read_table`: the one reader, for users' own code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from leakgauge.data.grammar.text import in_usual_dtype
from leakgauge.data.problem import Problem, read_problem
from leakgauge.data.reader.files import open_table
from leakgauge.data.task import Task


def read_table(
    source: Any,
    *,
    target: str | None = None,
    task: Task | None = None,
    text: Sequence[str] = (),
    times: Sequence[str] = (),
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table as leakgauge's commands do.

    Parameters
    ----------
    source : str, path-like or DataFrame
        A file in any format that leakgauge reads, or a pandas or polars frame.
    target : str, optional
        The column to predict. Rows without a value are left out, and each class gets one spelling.
    task : {"binary", "multiclass", "regression"}, optional
        How to read the target. Inferred by default.
    text : sequence of str, default=()
        Columns to return as text, such as codes that look like fractions.
    times : sequence of str, default=()
        Columns to return as dates, or as numbers, even if they are stored as text.
    sheet : str, optional
        The sheet of a workbook. By default, the visible one with the most cells.

    Returns
    -------
    pandas.DataFrame
        Numbers as numbers, dates as dates, and text and codes such as `0072` as text.

    Raises
    ------
    InputError
        If the table cannot be read whole.

    Examples
    --------
    >>> import pandas as pd
    >>> read_table(pd.DataFrame({"paid": ["yes", "Yes.", "yes", "no", "?"]}), target="paid")["paid"].tolist()
    ['yes', 'yes', 'yes', 'no']
    """
    table = open_table(source, sheet=sheet)
    problem = None if target is None else read_problem(table, target, task)
    table = table if problem is None else problem.table
    columns = {name: table[name].typed.reset_index(drop=True) for name in table.names}
    for column in (table[table.find(name)] for name in text):
        columns[column.name] = in_usual_dtype(pd.Series(column.levels))
    for column in (table[table.find(name)] for name in times):
        seconds = column.times()
        columns[column.name] = pd.Series(seconds if column.holds_numbers else column.moments)
    if problem is not None:
        columns[problem.target_name] = typed_labels(problem)
    return pd.DataFrame(columns)


def typed_labels(problem: Problem) -> pd.Series:
    """Each row's class as the table spells it, or its number."""
    values, classes = problem.target.values, problem.target.classes
    labels = pd.Series(pd.Index(classes).take(values) if classes else values, name=problem.target_name)
    is_whole = labels.dtype.kind == "f" and ((labels % 1 == 0) & (labels.abs() < 2**63)).all()
    return labels.astype(np.int64) if is_whole else labels
