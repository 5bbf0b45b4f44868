"""The report of a check."""

from dataclasses import asdict, fields
from typing import Any

from leakgauge.checking.result import CanaryResult, canary_name
from leakgauge.checking.rule import TRANSFORMER_ALLOWANCE
from leakgauge.findings.blocks import Block, Facts, Grid, Paragraph
from leakgauge.findings.finding import Finding
from leakgauge.findings.report import Report

FORMAT_VERSION = 1
CAVEAT = "This is not proof of safety: noise shows only the leaks that pass through the labels given to the subject."
NOT_CHECKED = ("copies of rows", "entities on both sides of a split", "features from later rows")
SUBJECT_KINDS = {
    "transformer": "a transformer, judged by the features of its training rows",
    "function": "a function that makes features before cross-validation",
    "evaluation": "a whole evaluation",
}


class CheckReport(Report):
    """A `Report` of `check`. Each field of the measurement, such as `gap` and `mechanism`, is an attribute too."""

    def __init__(self, result: CanaryResult) -> None:
        self.result = result
        super().__init__(f"Leak check: {result.subject}", _findings(result), NOT_CHECKED)
        self.exit_status = int(result.leaks)
        vars(self).update(
            {field.name: getattr(result, field.name) for field in fields(result) if field.name != "leaks"}
        )

    def blocks(self) -> list[Block]:
        result = self.result
        first_look = [
            (
                canary_name(canary.levels),
                f"{result.rows / canary.levels:,.0f}" if canary.levels else "",
                _signed(canary.gap),
            )
            for canary in result.canaries
        ]
        return [
            Paragraph(f"{result.subject} leaks: {result.mechanism}", "alert")
            if result.leaks
            else Paragraph(f"{result.subject}: no leak found", "strong"),
            Facts(_facts(result)),
            Grid(("canary", "rows a level", "gap at first look"), first_look),
            self._not_checked_line(),
        ]

    def _details(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self.result)}


def _findings(result: CanaryResult) -> list[Finding]:
    if not result.leaks:
        return []
    evidence = f"On noise, {result.subject} scores {_gap(result)}. {result.cause}"
    columns = () if result.feature is None else (result.feature,)
    return [
        Finding("labels", "leak", evidence, str(result.advice), columns, result.gap, result.gap_low, result.gap_high)
    ]


def _gap(result: CanaryResult) -> str:
    return (
        f"{_signed(result.gap)} {result.metric} beyond the {result.chance:.4g} of chance "
        f"({result.confidence:.1%} interval {_signed(result.gap_low)} to {_signed(result.gap_high)})"
    )


def _facts(result: CanaryResult) -> list[tuple[str, str]]:
    size = _gap(result)
    if result.leaks and result.metric == "AUC" and result.gap < TRANSFORMER_ALLOWANCE:
        size += "; a small leak"
    if not result.leaks and result.kind == "transformer":
        size += f"; cross-fitting leaves a little, so up to {_signed(result.allowance)} is allowed"
    canary = f"{canary_name(result.levels)} in {result.rows:,} rows, {result.task} labels, {result.repeats} fresh draws"
    facts = [
        ("Read as", SUBJECT_KINDS[result.kind]),
        ("Gap", size),
        ("Canary", canary),
        ("Feature", None if result.feature is None else repr(result.feature)),
        ("Cause", result.cause),
        ("Change", result.advice),
        *(("Note", note) for note in result.notes),
        ("Caveat", None if result.leaks else CAVEAT),
    ]
    return [(name, text) for name, text in facts if text]


def _signed(number: float) -> str:
    return f"{round(number, 3) + 0.0:+,.3f}" if abs(number) > 1e-3 or not number else f"{number:+.4f}"
