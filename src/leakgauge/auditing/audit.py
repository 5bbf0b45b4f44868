"""`audit`: read the table, measure it, run the detectors and report."""

import operator
import os
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from leakgauge.auditing.case import AuditOptions, read_case
from leakgauge.auditing.detectors import DETECTORS
from leakgauge.auditing.measurements import take_measurements
from leakgauge.auditing.recipe import recipe
from leakgauge.auditing.report import AuditReport
from leakgauge.data.task import Task
from leakgauge.findings.terminal import progress_bar


def audit(
    frame: Any,
    target: str,
    *,
    columns: Sequence[str] | None = None,
    group: str | None = None,
    time: str | None = None,
    task: Task | None = None,
    sheet: str | None = None,
    quick: bool = False,
    seed: int = 0,
    splits: int | None = None,
    progress: bool = True,
) -> AuditReport:
    """Measure how far naive target encoding inflates a CV score, for each column and for the whole table.

    Parameters
    ----------
    frame : DataFrame, str or path-like
        A pandas or polars frame, or a file.
    target : str
        The column to predict. Rows without a value are counted and left out.
    columns : sequence of str, optional
        Audit exactly these, as levels. By default: text, boolean, categorical, date and whole-number columns.
    group, time : str, optional
        Hold out whole groups of this column, or the latest rows by it.
    task : {"binary", "multiclass", "regression"}, optional
        Inferred by default.
    sheet : str, optional
        The sheet of a workbook. By default, the visible one with the most cells.
    quick : bool, default=False
        Fit no model.
    seed : int, default=0
        The same seed gives the same report.
    splits : int, optional
        How many splits to measure. By default it depends on the size of the table.
    progress : bool, default=True
        Show progress on standard error.

    Returns
    -------
    Report
        Beside `findings` and `leaks`, it has the DataFrames `columns` and `table`, and a script in `code`.

    Raises
    ------
    InputError
        If the table cannot be read or is too small.

    Examples
    --------
    >>> from leakgauge.data.adult import load_adult
    >>> audit(load_adult(), "income", quick=True).columns.index[0]
    'fnlwgt'
    """
    named = None if columns is None else (columns,) if isinstance(columns, str) else tuple(columns)
    # A NumPy integer would reach the JSON and the recommended code.
    seed, splits = operator.index(seed), None if splits is None else operator.index(splits)
    case = read_case(frame, AuditOptions(target, named, group, time, task, sheet, quick, seed, splits))
    with progress_bar() if progress else nullcontext(lambda done, total: None) as advance:
        measured = take_measurements(case, advance)
    findings = [finding for detect in DETECTORS for finding in detect(case, measured)]
    path = os.fspath(frame) if isinstance(frame, str | os.PathLike) else None
    return AuditReport(case, measured, findings, recipe(case, path))
