"""The report of an audit. It opens with the answer."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from leakgauge.auditing.case import Case
from leakgauge.auditing.estimate import REFIT_NOISE
from leakgauge.auditing.inflation.blocks import inflation_blocks
from leakgauge.auditing.inflation.results import column_records, table_record
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.reading import model_lines, reading_lines, reading_record
from leakgauge.auditing.scenario import Scenario
from leakgauge.auditing.waterfall import draw_waterfall
from leakgauge.findings.blocks import Block, Grid, Heading, Listing, Paragraph, Picture
from leakgauge.findings.finding import Finding
from leakgauge.findings.report import Report, finding_label
from leakgauge.findings.wording import number, quoted, with_interval

FORMAT_VERSION = 1


class AuditReport(Report):
    """A `Report` of `audit`. It keeps the figures, and none of the table's rows. A quick audit's scores are None."""

    def __init__(self, case: Case, measured: Measurements, findings: Iterable[Finding], code: str) -> None:
        super().__init__(f"Leakage audit: {case.options.target}", findings, _not_checked(case))
        # What a pipeline might do comes after what the table does.
        self.findings.sort(key=lambda finding: finding.kind == "encoding")
        inflation, self._reading = measured.inflation, reading_record(case)
        self.code, self.task, self.metric, self.rows = code, case.task, self._reading["metric"], len(case.table)
        self.apparent_score: float | None = None
        self.honest_score: float | None = None
        self.honest_interval: tuple[float, float] | None = None
        if measured.board is not None:
            honest = measured.board[measured.honest]
            self.apparent_score, self.honest_score = measured.board[Scenario()].score, honest.score
            low, high = honest.interval(REFIT_NOISE)
            # A perfect score is 1.
            self.honest_interval = low, min(high, max(honest.score, 1.0))
        self._has_leads = any(lead.is_counted for lead in measured.leads)
        self._steps = [finding for finding in self.findings if _is_remedied(finding, measured)]
        self._columns = column_records(case, measured.counts, inflation)
        self._measured = {} if inflation is None else table_record(inflation)
        self._pipelines = [] if inflation is None else list(inflation.table.pipelines)
        self._detail: list[Block] = [
            Heading("How the table was read"),
            *(Paragraph(line, "note") for line in (*reading_lines(case), *model_lines(case, measured))),
            *inflation_blocks(case, measured.counts, inflation),
        ]

    @property
    def columns(self) -> pd.DataFrame:
        """A row for each column that could be target-encoded, indexed by name, worst first."""
        return pd.DataFrame(self._columns or {"name": [], "verdict": []}).set_index("name")

    @property
    def table(self) -> pd.DataFrame:
        """The whole table's scores, a row for each way of target encoding. Empty for a quick audit."""
        return pd.DataFrame.from_dict({name: self._measured["table"][name] for name in self._pipelines}, "index")

    def blocks(self) -> list[Block]:
        script: list[Block] = [
            Heading("A script to keep"),
            Paragraph("It applies each remedy, and scores and fits the model.", "note"),
        ]
        return [*self._answer(), *self._finding_blocks(), *script, Listing(self.code), *self._detail]

    def _answer(self) -> Iterator[Block]:
        if self.apparent_score is None or self.honest_score is None or self.honest_interval is None:
            verdict = "The counts alone cannot settle the notes below" if self._has_leads else "The counts show no leak"
            if self.leaks:
                verdict = "The counts give reason to doubt a score on this table"
            verdict += ". No model was fitted; a full audit gives the scores."
            yield Paragraph(verdict, "alert" if self.leaks else "strong")
            return
        apparent, honest = number(self.apparent_score), number(self.honest_score)
        headline = f"Apparent {self.metric} {apparent}, honest {self.metric} {honest}."
        if not self.leaks:
            headline += " Nothing that was looked for inflates the score."
        elif any(finding.severity == "suspect" for finding in self._steps):
            headline += " The honest score takes each suspect for a leak; only you can settle them."
        elif not self._steps:
            headline += " The training table is sound, but see the findings on the test table."
        yield Paragraph(headline, "alert" if self.leaks else "strong")
        steps = [(finding_label(finding), finding.effect or 0.0) for finding in self._steps]
        costs = [(f"  {finding_label(step)}", step.severity, _cost(step)) for step in self._steps]
        last = ("honest: with every remedy", "", with_interval(self.honest_score, *self.honest_interval, ".3f"))
        rows = [("apparent: as it stands, on random folds", "", apparent), *costs, last]
        yield Grid(("score", "severity" * bool(costs), f"{self.metric} [95% interval]"), rows, name="answer")
        if steps[1:]:
            yield Paragraph(
                "Leaks overlap, so each cost is its share of the whole. Each one's own scores are below.", "note"
            )
        draw = partial(draw_waterfall, self.apparent_score, steps, self.honest_score, self.honest_interval, self.metric)
        yield Picture("From the apparent score to the honest one. The line is a 95% interval.", draw)

    def _details(self) -> dict[str, Any]:
        low, high = self.honest_interval or (None, None)
        scores = {
            "apparent_score": self.apparent_score,
            "honest_score": self.honest_score,
            "honest_low": low,
            "honest_high": high,
        }
        figures = {"columns": self._columns, **self._measured, "code": self.code}
        return {"format_version": FORMAT_VERSION, **scores, **self._reading, **figures}

    def _tables(self) -> dict[str, list[dict[str, Any]]]:
        return {"columns.csv": self._columns}


def _cost(step: Finding) -> str:
    return with_interval(-(step.effect or 0), -(step.effect_high or 0), -(step.effect_low or 0))


def _is_remedied(finding: Finding, measured: Measurements) -> bool:
    leads = (
        (lead.finding.kind, lead.finding.columns)
        for lead in measured.leads
        if measured.honest | lead.remedy == measured.honest
    )
    return finding.severity != "note" and (finding.kind, finding.columns) in leads


def _not_checked(case: Case) -> Iterator[str]:
    if case.options.quick:
        yield "whatever only a model shows, such as drift and columns that leak together"
    if case.test is None:
        yield "overlap with a test table and shift from it (--test)"
    if doubtful := [name for name in case.coded if case.table[name].holds_dates and not case.coded[name].is_date]:
        yield f"drift along {quoted(doubtful)}, whose day and month could be in either order"
    if case.options.time is None:
        yield "drift along a number that is no date (--time)"
    yield from ("when a column was recorded", "what free text says", "entities that no column names")
    yield "leaks in your code (leakgauge check)"
