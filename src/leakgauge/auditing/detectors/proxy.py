"""Columns that give the target away. No statistic shows when a column was recorded, so each is only a suspect."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.case import Case
from leakgauge.auditing.entities import has_entity_shape, is_numbered_in_turn
from leakgauge.auditing.formulas import find_formula
from leakgauge.auditing.leads import CLEAR, LARGE, SMALL, Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import without
from leakgauge.auditing.timelines import days_of, timelines_of
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.data.level_keys import level_text
from leakgauge.data.sample import Indices
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import quoted

DECIDES = {"binary": 0.95, "multiclass": 0.95, "regression": 0.97}
"""The share of the target that one column must explain to count as its copy."""
GAP_DECIDES = 0.85
MOST_LEADS = 6
STRICTLY, NEARLY = 0.005, 0.05
"""The exceptions in a pure set of rows, as a share of those that as many random rows would have."""
LEAST_EXCEPTIONS = 10
"""Random rows would have to show this many, or purity means nothing."""
LEAST_COVERAGE = 0.08
MOST_LISTED_VALUES = 50


@dataclass(frozen=True, eq=False)
class PureRows:
    """Rows that one column picks out, and that nearly all have one class."""

    column: CodedColumn
    condition: str
    rows: NDArray[np.bool_]
    label: int
    exceptions: int
    is_strict: bool
    coverage: float
    """The share of the class that they hold."""


def detect(case: Case, measured: Measurements) -> Iterator[Lead]:
    columns = [column for column in case.suspects if column.name not in measured.named]
    while found := find_formula(case, columns):
        yield suspect(*found, is_telling=True, least_errors=0)
        columns = [column for column in columns if column.name not in found[0]]
    copies = {column.name: evidence for column in columns if (evidence := _as_copy(case, column))}
    groups = [[name] for name in copies] if len(copies) < MOST_LEADS else [list(copies)]
    for names in groups:
        more = f" So do {len(names) - 1} other columns." if names[1:] else ""
        yield suspect(names, copies[names[0]] + more, is_telling=True, least_errors=0)
    columns = [column for column in columns if column.name not in copies]
    yield from _date_gaps(case, {column.name for column in columns})
    yield from _pure_leads(case, columns)


def suspect(names: list[str], evidence: str, **settings: Any) -> Lead:
    is_one, shown = len(names) == 1, quoted(names, 6)
    it = "it" if is_one else "them"
    remedy = (
        f"{'Is' if is_one else 'Are'} {shown} known when you predict? If not, drop {it}. If so, pass {it} to --trust."
    )
    return Lead(
        Finding("proxy", "suspect", evidence, remedy, tuple(names)),
        without(*names),
        (f"with {it}", "without"),
        **settings,
    )


def _as_copy(case: Case, column: CodedColumn) -> str | None:
    """The evidence, if the column decides the target or the target decides the column."""
    name, target = quoted([column.name]), quoted([case.options.target])
    is_entity = has_entity_shape(case, column) and (column.numbers is None or is_numbered_in_turn(column))
    if not is_entity and (column.numbers is not None or column.distinct <= len(column.codes) / 5):
        told = case.tally.explained_by(column)
        if told.share >= DECIDES[case.task] and told.is_clear:
            return f"{name} alone explains {min(told.share, 1):.1%} of {target}."
    if case.task == "binary":
        return None
    bands = column.codes if column.distinct <= MOST_LISTED_VALUES else np.minimum(column.codes, 1)
    sizes = np.bincount(bands)
    changes = np.count_nonzero(np.diff(bands[case.tally.order]))
    allowed = len(case.problem.classes) - 1 if case.problem.classes else 3 * (np.count_nonzero(sizes) - 1)
    if changes <= allowed and len(bands) - sizes.max() >= max(3 * allowed, 0.02 * len(bands), LEAST_EXCEPTIONS):
        what = name if bands is column.codes else f"Whether {name} is blank"
        return f"{what} follows from {target}, as a band of it would."
    return None


def _date_gaps(case: Case, open_names: set[str]) -> Iterator[Lead]:
    """A date that is set by the outcome, as a closing date is, may show it only beside another date."""
    lines = {line: days for line in islice(timelines_of(case), MOST_LEADS) if (days := days_of(case, line)) is not None}
    for earlier, later in combinations(sorted(lines, key=lambda line: -len(line.columns)), 2):
        told = case.tally.explained_by(CodedColumn.of_numbers("", lines[later] - lines[earlier]))
        if told.share >= GAP_DECIDES and told.is_clear and open_names >= set(later.columns):
            open_names -= set(later.columns)
            evidence = (
                f"The time between {quoted(later.columns)} and the date in {quoted(earlier.columns)} explains "
                f"{min(told.share, 1):.0%} of {quoted([case.options.target])}."
            )
            yield suspect(list(later.columns), evidence, is_telling=True)


def _pure_leads(case: Case, columns: list[CodedColumn]) -> Iterator[Lead]:
    y, labels = _as_classes(case)
    found = [
        max(sets, key=lambda pure: pure.coverage) for column in columns if (sets := list(_pure_sets(case, column, y)))
    ]
    rarest = int(np.bincount(y).argmin())
    flags = [pure for pure in found if pure.is_strict and pure.label == rarest and len(labels) == 2]
    flags = [pure for pure in flags if pure.column.distinct <= 2 or pure.condition.startswith(("is not", "is filled"))]
    covered = np.logical_or.reduce([pure.rows for pure in flags])[y == rarest].mean() if flags[1:] else 0
    if covered >= 0.5 and covered > 1.05 * max(pure.coverage for pure in flags):
        names = [pure.column.name for pure in flags]
        evidence = (
            f"Any one of {quoted(names, 6)} sets {quoted([case.options.target])} to {labels[rarest]}; "
            f"together they cover {covered:.0%} of those rows."
        )
        yield suspect(names, evidence, is_telling=True, least_effect=SMALL / 2)
        found = [pure for pure in found if pure not in flags]
    found = [pure for pure in found if pure.coverage >= LEAST_COVERAGE and _is_the_columns_signal(case, pure)]
    for pure in sorted(found, key=lambda pure: -pure.coverage)[:MOST_LEADS]:
        rows, by_blank = int(pure.rows.sum()), pure.condition in ("is blank", "is filled in")
        evidence = (
            f"Where {quoted([pure.column.name])} {pure.condition}, "
            f"{quoted([case.options.target])} is {labels[pure.label]} "
            f"in {rows - pure.exceptions:,} of {rows:,} rows."
        )
        least = SMALL if by_blank else CLEAR if pure.is_strict else LARGE
        is_telling = by_blank or (pure.is_strict and pure.label == rarest and pure.column.distinct <= 2)
        yield suspect([pure.column.name], evidence, is_telling=is_telling, least_effect=least)


def _as_classes(case: Case) -> tuple[Indices, list[str]]:
    """Numbers are split at their median."""
    y = case.problem.target.values
    if case.problem.classes:
        return y, [quoted([label]) for label in case.problem.classes]
    middle = np.median(y)
    if np.any(y > middle):
        return (y > middle).astype(np.intp), [f"at most {middle:,.6g}", f"above {middle:,.6g}"]
    return (y == middle).astype(np.intp), [f"below {middle:,.6g}", f"{middle:,.6g}"]


def _pure_sets(case: Case, column: CodedColumn, y: Indices) -> Iterator[PureRows]:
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


def _is_the_columns_signal(case: Case, pure: PureRows) -> bool:
    """The far end of any good measurement is pure too, but there the rest of the column tells more."""
    if pure.condition in ("is blank", "is filled in"):
        return True
    least = 0.8 if pure.condition.startswith("is at") else 0.6
    return case.tally.explained(pure.rows.astype(np.intp)).share >= least * case.tally.explained_by(pure.column).share
