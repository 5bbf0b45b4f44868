"""The report of an audit."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from leakgauge.auditing.case import Case
from leakgauge.auditing.inflation.blocks import inflation_blocks
from leakgauge.auditing.inflation.results import column_records, table_record
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.reading import reading_lines, reading_record
from leakgauge.findings.blocks import Block, Heading, Listing, Paragraph
from leakgauge.findings.finding import Finding
from leakgauge.findings.report import Report

FORMAT_VERSION = 1
NOT_CHECKED = ("columns that give the target away", "copies of rows", "groups or times that you did not name")


class AuditReport(Report):
    """A `Report` of `audit`. It keeps the figures, and none of the table's rows."""

    def __init__(self, case: Case, measured: Measurements, findings: Iterable[Finding], code: str) -> None:
        super().__init__(f"Leakage audit: {case.options.target}", findings, NOT_CHECKED)
        inflation, self._reading = measured.inflation, reading_record(case)
        self.code, self.task, self.metric, self.rows = code, case.task, self._reading["metric"], len(case.table)
        self._columns = column_records(case, measured.counts, inflation)
        self._measured = {} if inflation is None else table_record(inflation)
        self._pipelines = [] if inflation is None else list(inflation.table.pipelines)
        self._detail: list[Block] = [
            Heading("How the table was read"),
            *(Paragraph(line, "note") for line in reading_lines(case)),
            *inflation_blocks(case, measured.counts, inflation),
        ]

    @property
    def columns(self) -> pd.DataFrame:
        """A row for each audited column, indexed by name, worst first."""
        return pd.DataFrame(self._columns).set_index("name")

    @property
    def table(self) -> pd.DataFrame:
        """The whole table's scores, a row for each way of encoding. Empty for a quick audit."""
        return pd.DataFrame.from_dict({name: self._measured["table"][name] for name in self._pipelines}, "index")

    def blocks(self) -> list[Block]:
        return [*self._finding_blocks(), *self._detail, Heading("A script to keep"), Listing(self.code)]

    def _details(self) -> dict[str, Any]:
        figures = {"columns": self._columns, **self._measured, "code": self.code}
        return {"format_version": FORMAT_VERSION, **self._reading, **figures}

    def _tables(self) -> dict[str, list[dict[str, Any]]]:
        return {"columns.csv": self._columns}
