"""Exact and near copies of rows, which random folds put on both sides of a split."""

from collections.abc import Iterator

import numpy as np

from leakgauge.auditing.case import LEAST_CLASS_ROWS, Case
from leakgauge.auditing.leads import CLEAR, SMALL, Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import Scenario
from leakgauge.data.coded import CodedColumn
from leakgauge.evaluation.copies import copies_among
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import quoted

LEAST_MEASURED_SHARE = 0.01
"""Fewer copies than this cannot move a score by as much as is worth a fit."""
TELLING_SHARE = 0.1


def detect(case: Case, measured: Measurements) -> Iterator[Finding | Lead]:
    target, rows = CodedColumn.of_target(case.options.target, case.problem.target), len(case.table)
    copies = copies_among(case.features, target)
    sound = [column for column in case.features if column.name not in measured.named]
    if copies.count and 0 < len(sound) < len(case.features):
        # Beside a proxy, rows that are merely alike would share their label as copies do.
        copies = min(copies, copies_among(sound, target), key=lambda found: found.count)
    if not copies.count:
        return
    near = copies.count - copies.exact
    kinds = "near copies" if not copies.exact else "copies" if not near else f"copies ({near:,} of them near copies)"
    ignored = [column.name for column in case.features if column.is_identifier]
    evidence = f"{copies.count:,} of {rows:,} rows are {kinds} of earlier rows"
    evidence += f", apart from {quoted(ignored, 4)}." if ignored else "."
    remedy = "Keep one row of each set of copies, or keep each set on one side of the split."
    # Copies of a rare class matter by their share of that class.
    y = case.problem.target.values
    shares = (
        np.bincount(y, ~copies.is_first) / np.bincount(y).clip(min=LEAST_CLASS_ROWS) if case.problem.classes else [0]
    )
    share = max(copies.count / rows, *shares)
    if share < LEAST_MEASURED_SHARE:
        # A handful of near copies is as likely to be chance.
        if copies.exact:
            yield Finding("duplicates", "note", evidence, "They are too few to move the score.")
        return
    finding = Finding("duplicates", "leak", evidence, remedy)
    yield Lead(
        finding,
        Scenario(copies=copies),
        ("with them", "with one row of each"),
        SMALL if share >= TELLING_SHARE else CLEAR,
        is_telling=True,
        alarms_unmeasured=share >= TELLING_SHARE,
    )
