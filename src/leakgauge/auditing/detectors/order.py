"""Rows sorted by the target, and a running number that carries the order of the rows to the model."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.case import Case
from leakgauge.auditing.leads import CLEAR, SMALL, Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import without
from leakgauge.data.coded import CodedColumn
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import quoted

DENSE = 3
"""A running number spans at most this many values for each one that it holds."""
CARRIED = 0.03


def detect(case: Case, measured: Measurements) -> Iterator[Finding | Lead]:
    target = quoted([case.options.target])
    y = case.problem.target.values
    is_sorted, carried = _is_sorted(case, y), False
    for column in case.suspects:
        if not column.is_whole or not (_is_dense(column) or (is_sorted and _follows_rows(column))):
            continue
        told = case.tally.explained_by(column)
        if told.share >= CARRIED and told.is_clear:
            name, is_certain = quoted([column.name]), _is_sorted(case, y[column.codes.argsort(kind="stable")])
            how = f"in its order the rows are sorted by {target}" if is_certain else f"{target} changes along it"
            evidence = f"{name} is a running number, and {how}."
            remedy = f"Drop {name}: new rows will not be numbered by their outcome."
            remedy = remedy if is_certain else f"Is {name} only the row's place in the file? If so, drop it."
            finding = Finding("order", "leak" if is_certain else "suspect", evidence, remedy, (column.name,))
            carried |= is_certain
            yield Lead(
                finding,
                without(column.name),
                ("with it", "without"),
                SMALL if is_certain else CLEAR,
                is_telling=is_certain,
            )
    if is_sorted and not carried:
        yield Finding(
            "order",
            "note",
            f"The rows are sorted by {target}, but no running number carries that order to the model.",
            "Shuffle before you split, and make no feature of the index or of an ID that follows it.",
        )


def _is_sorted(case: Case, y: NDArray[np.number]) -> bool:
    """Wholly, or within each of a few parts, as when sorted files are joined."""
    if case.task == "regression":
        steps = np.sign(np.diff(y))
        return bool(min(np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)) <= 0.01 * np.count_nonzero(steps))
    by_chance = len(y) * (1 - np.square(np.bincount(y.astype(np.intp)) / len(y)).sum())
    return bool(np.count_nonzero(np.diff(y)) <= min(4 * len(case.problem.classes), 0.1 * by_chance))


def _is_dense(column: CodedColumn) -> bool:
    """Copies of rows repeat their number, so it need not be unique."""
    span = column.span + 1
    once = column.is_identifier or (column.distinct >= len(column.codes) / 3 and span <= 1.01 * column.distinct)
    return bool(once and span <= DENSE * column.distinct)


def _follows_rows(column: CodedColumn) -> bool:
    steps = np.diff(column.codes)
    return column.is_identifier and bool(max(np.mean(steps > 0), np.mean(steps < 0)) > 0.98)
