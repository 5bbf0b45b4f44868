"""`audit`, and the report that it returns."""

import io
import operator
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from leakgauge.data.task import Task
from leakgauge.diagnosis.audit.findings import Findings, Request
from leakgauge.diagnosis.audit.run import audit_table
from leakgauge.evaluation.metrics import METRIC_NAMES
from leakgauge.execution.atomic import write_text
from leakgauge.reporting.audit import export, terminal
from leakgauge.reporting.audit.recipe import recipe


@dataclass(frozen=True, repr=False)
class AuditReport:
    """Prints as tables, and shows as a page in a notebook."""

    findings: Findings
    code: str
    """A script that gives the recommended score."""

    @property
    def task(self) -> Task:
        return self.findings.setup.task

    @property
    def metric(self) -> str:
        return METRIC_NAMES[self.task]

    @property
    def rows(self) -> int:
        return self.findings.setup.rows

    @property
    def columns(self) -> pd.DataFrame:
        """A row for each audited column, indexed by name, worst first."""
        return pd.DataFrame(export.column_records(self.findings)).set_index("name")

    @property
    def table(self) -> pd.DataFrame:
        """The whole table's scores, a row for each way of encoding. Empty for a quick audit."""
        measurement = self.findings.measurement
        names = () if measurement is None else measurement.table.pipelines
        result = self.to_dict()
        return pd.DataFrame.from_dict({name: result["table"][name] for name in names}, orient="index")

    def to_dict(self) -> dict[str, Any]:
        return export.as_dict(self.findings, self.code)

    def to_json(self) -> str:
        return export.as_json(self.to_dict())

    def to_html(self, *, whole_page: bool = True) -> str:
        from leakgauge.reporting.audit.page import as_html  # Matplotlib is slow to import.

        return as_html(self.findings, self.code, whole_page=whole_page)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `report.html` and `columns.csv`."""
        write_text(Path(folder) / "report.html", self.to_html())
        write_text(Path(folder) / "columns.csv", export.as_csv(self.findings))

    def __repr__(self) -> str:
        text = io.StringIO()
        console = Console(file=text, width=terminal.PIPED_WIDTH, color_system=None, force_jupyter=False)
        terminal.print_audit(self.findings, self.code, console)
        return text.getvalue()

    def _repr_html_(self) -> str:
        return self.to_html(whole_page=False)


def audit(
    frame: Any,
    target: str,
    *,
    columns: Sequence[str] | None = None,
    group: str | None = None,
    time: str | None = None,
    task: Task | None = None,
    quick: bool = False,
    seed: int = 0,
    splits: int | None = None,
    progress: bool = True,
) -> AuditReport:
    """Measure how far naive target encoding inflates a CV score, for each column and for the whole table.

    Parameters
    ----------
    frame : a pandas or polars DataFrame, or the path of a table.
    target : the column to predict. Rows without a value are counted and left out.
    columns : audit exactly these, as levels. By default: text, boolean, categorical, date and whole-number columns.
    group, time : hold out whole groups or the latest rows, and tell the split's part of the gap from the encoding's.
    task : "binary", "multiclass" or "regression". Inferred by default.
    quick : give the counts and the forecast, and fit no model.
    seed : the same seed gives the same report.
    splits : how many splits to measure. By default it depends on the size of the table.
    progress : show progress on standard error.
    """
    named = None if columns is None else (columns,) if isinstance(columns, str) else tuple(columns)
    # A NumPy integer would reach the JSON and the recommended code.
    seed, splits = operator.index(seed), None if splits is None else operator.index(splits)
    with terminal.progress_bar() if progress else nullcontext(lambda done, total: None) as show:
        request = Request(target, named, group, time, task)
        findings = audit_table(frame, request, quick=quick, seed=seed, splits=splits, progress=show)
    return AuditReport(findings, recipe(findings, os.fspath(frame) if isinstance(frame, str | os.PathLike) else None))
