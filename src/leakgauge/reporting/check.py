"""A check's finding as text, JSON and HTML."""

import json
import textwrap
from dataclasses import asdict

from leakgauge.diagnosis.checking.result import Finding, canary_name
from leakgauge.diagnosis.checking.rule import TRANSFORMER_ALLOWANCE

FORMAT_VERSION = 1
WIDTH = 100
CAVEAT = "This is not proof of safety: noise shows only the leaks that pass through the labels given to the subject."
KINDS = {
    "transformer": "a transformer, judged by the features of its training rows",
    "function": "a function that makes features before cross-validation",
    "evaluation": "a whole evaluation",
}


def headline(finding: Finding) -> str:
    name = finding.subject if finding.subject.isprintable() else repr(finding.subject)
    return f"{name} leaks: {finding.mechanism}" if finding.leaks else f"{name}: no leak found"


def facts(finding: Finding) -> list[tuple[str, str]]:
    size = (
        f"{_signed(finding.gap)} {finding.metric} beyond the {finding.chance:.4g} of chance "
        f"({finding.confidence:.1%} interval {_signed(finding.gap_low)} to {_signed(finding.gap_high)})"
    )
    if finding.leaks and finding.metric == "AUC" and finding.gap < TRANSFORMER_ALLOWANCE:
        size += "; a small leak"
    if not finding.leaks and finding.kind == "transformer":
        size += f"; cross-fitting leaves a little, so up to {_signed(finding.allowance)} is allowed"
    rows = [
        ("Read as", KINDS[finding.kind]),
        ("Gap", size),
        (
            "Canary",
            f"{canary_name(finding.levels)} in {finding.rows:,} rows, {finding.task} labels, "
            f"{finding.repeats} fresh draws",
        ),
        ("Feature", None if finding.feature is None else repr(finding.feature)),
        ("Cause", finding.cause),
        ("Change", finding.advice),
        *(("Note", note) for note in finding.notes),
        ("Caveat", None if finding.leaks else CAVEAT),
    ]
    return [(name, text) for name, text in rows if text]


def first_look(finding: Finding) -> list[tuple[str, str, str]]:
    return [
        (canary_name(c.levels), f"{finding.rows / c.levels:,.0f}" if c.levels else "", _signed(c.gap))
        for c in finding.canaries
    ]


def as_text(finding: Finding) -> str:
    lines = [headline(finding), ""]
    for name, text in facts(finding):
        lines += textwrap.wrap(
            text, WIDTH, initial_indent=f"  {name:<9}", subsequent_indent=" " * 11, break_on_hyphens=False
        )
    table = [("canary", "rows a level", "gap at first look"), *first_look(finding)]
    lines += ["", *(f"  {canary:>16}  {rows:>12}  {gap:>17}" for canary, rows, gap in table)]
    return "\n".join(lines)


def as_json(finding: Finding) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **asdict(finding)}, indent=2, allow_nan=False)


def as_html(finding: Finding) -> str:
    from leakgauge.reporting.page import render

    return render(
        "check.html",
        leaks=finding.leaks,
        headline=headline(finding),
        facts=facts(finding),
        canaries=first_look(finding),
    )


def _signed(number: float) -> str:
    return f"{round(number, 3) + 0.0:+,.3f}" if abs(number) > 1e-3 or not number else f"{number:+.4f}"
