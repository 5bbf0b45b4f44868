"""`audit`: read the table, measure it, run the detectors and report."""

import operator
import os
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from leakgauge.auditing.case import AuditOptions, read_case
from leakgauge.auditing.recipe import recipe
from leakgauge.auditing.report import AuditReport
from leakgauge.auditing.run import run_audit
from leakgauge.data.task import Task
from leakgauge.findings.terminal import progress_line


def audit(
    frame: Any,
    target: str,
    *,
    test: Any = None,
    exclude: Sequence[str] = (),
    trust: Sequence[str] = (),
    metric: str | None = None,
    model: Any = None,
    columns: Sequence[str] | None = None,
    group: str | None = None,
    time: str | None = None,
    task: Task | None = None,
    sheet: str | None = None,
    quick: bool = False,
    strict: bool = False,
    seed: int = 0,
    splits: int | None = None,
    progress: bool = True,
) -> AuditReport:
    """Find the leaks in a table, measure what each is worth, and give the score that is left.

    Parameters
    ----------
    frame : DataFrame, str or path-like
        A pandas or polars frame, or a file.
    target : str
        The column to predict. Rows without a value are counted and left out.
    test : DataFrame, str or path-like, optional
        A test table to compare with. It need not have the target.
    exclude : sequence of str, default=()
        Columns to leave out of the model.
    trust : sequence of str, default=()
        Columns that you know to be sound. No finding questions them.
    metric : str, optional
        The name of a scikit-learn scorer. By default AUC, or R² for a numeric target.
    model : estimator or str, optional
        Your own scikit-learn estimator or Pipeline, or `"file.py:name"`. By default LightGBM.
    columns : sequence of str, optional
        Take exactly these as levels. The other numeric columns are numbers, and the rest are left out.
    group, time : str, optional
        Hold out whole groups of this column, or validate forward along it. By default both are looked for.
    task : {"binary", "multiclass", "regression"}, optional
        Inferred by default.
    sheet : str, optional
        The sheet of a workbook. By default, the visible one with the most cells.
    quick : bool, default=False
        Only count. No model is fitted, so there are no scores.
    strict : bool, default=False
        Make the report's `exit_status` 1 if it has more than notes.
    seed : int, default=0
        The same seed gives the same report.
    splits : int, optional
        How many splits measure target encoding. By default it depends on the size of the table.
    progress : bool, default=True
        Show progress on standard error.

    Returns
    -------
    Report
        Beside `findings` and `leaks`, it has `apparent_score`, `honest_score` and `honest_interval`, a script in
        `code`, and the figures on target encoding in the DataFrames `columns` and `table`.

    Raises
    ------
    InputError
        If a table cannot be read or is too small, or if the model or the metric does not suit it.

    See Also
    --------
    check : Test code, where this tests a table.

    Examples
    --------
    >>> from leakgauge.data.adult import load_adult
    >>> people = load_adult()[:500].assign(bracket=lambda rows: rows["income"].str.len())
    >>> worst = audit(people, "income", quick=True).findings[0]
    >>> worst.kind, worst.columns
    ('proxy', ('bracket',))
    """
    options = AuditOptions(
        target,
        None if columns is None else _names(columns),
        group,
        time,
        task,
        sheet,
        quick,
        # A NumPy integer would reach the JSON and the script.
        operator.index(seed),
        None if splits is None else operator.index(splits),
        test,
        _names(exclude),
        _names(trust),
        metric and metric.strip().lower(),
        model,
    )
    case = read_case(frame, options)
    with progress_line() if progress and not quick else nullcontext(lambda text: None) as advance:
        measured, findings = run_audit(case, advance)
    code = recipe(case, measured, os.fspath(frame) if isinstance(frame, str | os.PathLike) else None)
    report = AuditReport(case, measured, findings, code)
    report.exit_status = int(strict and report.leaks)
    return report


def _names(names: Sequence[str] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else () if names is None else tuple(names)
