"""Rows that one column picks out, by a value, a range or a blank, and that nearly all have one class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.case import Case
from leakgauge.auditing.entities import has_entity_shape
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.data.level_keys import level_text
from leakgauge.data.sample import Indices
from leakgauge.findings.wording import quoted

STRICTLY, NEARLY = 0.005, 0.05
"""The exceptions in a pure set of rows, as a share of those that as many random rows would have."""
LEAST_EXCEPTIONS = 10
"""Random rows would have to show this many, or purity means nothing."""
MOST_LISTED_VALUES = 50


@dataclass(frozen=True, eq=False)
class PureRows:
    column: CodedColumn
    condition: str
    rows: NDArray[np.bool_]
    label: int
    exceptions: int
    is_strict: bool
    coverage: float
    """The share of the class that they hold."""

    @property
    def is_by_blank(self) -> bool:
        return self.condition in ("is blank", "is filled in")


def as_classes(case: Case) -> tuple[Indices, list[str]]:
    """Numbers are split at their median."""
    y = case.problem.target.values
    if case.problem.classes:
        return y, [quoted([label]) for label in case.problem.classes]
    middle = np.median(y)
    if np.any(y > middle):
        return (y > middle).astype(np.intp), [f"at most {middle:,.6g}", f"above {middle:,.6g}"]
    return (y == middle).astype(np.intp), [f"below {middle:,.6g}", f"{middle:,.6g}"]


def pure_sets(case: Case, column: CodedColumn, y: Indices) -> Iterator[PureRows]:
    totals = np.bincount(y)
    for condition, rows in _conditions(case, column, y):
        held = np.bincount(y[rows], minlength=len(totals))
        label = int(held.argmax())
        exceptions, by_chance = int(held.sum() - held[label]), held.sum() * (1 - totals[label] / len(y))
        is_strict = exceptions <= STRICTLY * by_chance
        if by_chance >= LEAST_EXCEPTIONS and exceptions <= NEARLY * by_chance and (is_strict or case.problem.classes):
            yield PureRows(column, condition, rows, label, exceptions, is_strict, held[label] / totals[label])


def _conditions(case: Case, column: CodedColumn, y: Indices) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    def spelled(code: int) -> str:
        return quoted([str(level_text(case.table[column.name].typed.iloc[int((column.codes == code).argmax())]))])

    if column.counts[BLANK_CODE]:
        yield "is filled in", column.codes != BLANK_CODE
        yield "is blank", column.codes == BLANK_CODE
    # Beside a numeric target, a value that keeps to one half of it is just a good feature.
    if not case.problem.classes or has_entity_shape(case, column):
        return
    common = [
        code for code in np.argsort(-column.counts)[:MOST_LISTED_VALUES] if column.counts[code] >= LEAST_EXCEPTIONS
    ]
    if column.distinct > 2 and common and common[0] != BLANK_CODE and column.counts[common[0]] > len(y) / 10:
        yield f"is not {spelled(common[0])}", (column.codes != common[0]) & (column.codes != BLANK_CODE)
    if column.numbers is not None and column.distinct > 2:
        known = np.flatnonzero(column.codes != BLANK_CODE)
        for word, sign in (("at least", -1), ("at most", 1)):
            heights = sign * column.codes[known]
            others = heights[y[known] != y[known[heights.argmin()]]]
            if len(others) and len(within := heights[heights < others.min()]) >= LEAST_EXCEPTIONS:
                rows = (column.codes != BLANK_CODE) & (sign * column.codes <= within.max())
                yield f"is {word} {spelled(sign * within.max())}", rows
    places = np.full(len(column.counts), len(common))
    places[common] = np.arange(len(common))
    classes = len(case.problem.classes)
    held = np.bincount(places[column.codes] * classes + y, minlength=(len(common) + 1) * classes).reshape(-1, classes)[
        :-1
    ]
    by_chance = held.sum(axis=1) * (1 - np.bincount(y)[held.argmax(axis=1)] / len(y))
    is_pure = (held.sum(axis=1) - held.max(axis=1) <= NEARLY * by_chance) & (by_chance >= LEAST_EXCEPTIONS)
    for label in np.unique(held.argmax(axis=1)[is_pure]):
        codes = [
            code
            for code, pure, row in zip(common, is_pure, held, strict=True)
            if pure and row.argmax() == label and code
        ]
        yield from ((f"is {spelled(code)}", column.codes == code) for code in codes[:3])
        if codes[1:] and column.numbers is None:
            yield (
                f"is {' or '.join(map(spelled, codes[:3]))}{' or the like' * (len(codes) > 3)}",
                np.isin(column.codes, codes),
            )


def is_the_columns_signal(case: Case, pure: PureRows) -> bool:
    """The far end of any good measurement is pure too, but there the rest of the column tells more."""
    if pure.is_by_blank:
        return True
    least = 0.8 if pure.condition.startswith("is at") else 0.6
    return case.tally.explained(pure.rows.astype(np.intp)).share >= least * case.tally.explained_by(pure.column).share
