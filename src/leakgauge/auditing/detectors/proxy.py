"""Columns that give the target away. No statistic shows when a column was recorded, so each is only a suspect."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

import numpy as np

from leakgauge.auditing.case import LEAST_ROWS, Case
from leakgauge.auditing.entities import has_entity_shape, is_numbered_in_turn
from leakgauge.auditing.formulas import find_formula, find_rule
from leakgauge.auditing.leads import CLEAR, LARGE, SMALL, Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.purity import (
    LEAST_EXCEPTIONS,
    MOST_LISTED_VALUES,
    PureRows,
    as_classes,
    is_the_columns_signal,
    pure_sets,
)
from leakgauge.auditing.scenario import without
from leakgauge.auditing.timelines import days_of, timelines_of
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import quoted

DECIDES = {"binary": 0.95, "multiclass": 0.95, "regression": 0.97}
"""The share of the target that one column must explain to count as its copy."""
EXACTLY, GAP_DECIDES = 0.997, 0.85
MOST_LEADS = 6
LEAST_COVERAGE = 0.08
SAMPLED_ROWS = 20_000


def detect(case: Case, measured: Measurements) -> Iterator[Lead]:
    columns = [column for column in case.suspects if column.name not in measured.named]
    copies = {column.name: evidence for column in columns if (evidence := _as_copy(case, column))}
    # A formula would bend an exact copy into shape with the help of innocent columns.
    columns = [c for c in columns if c.name not in copies or case.tally.explained_by(c).share < EXACTLY]
    while found := find_formula(case, columns):
        yield suspect(*found, is_telling=True, least_errors=0)
        columns = [column for column in columns if column.name not in found[0]]
        copies = {name: evidence for name, evidence in copies.items() if name not in found[0]}
    groups = [[name] for name in copies] if len(copies) < MOST_LEADS else [list(copies)]
    for names in groups:
        more = f" So do {len(names) - 1} other columns." if names[1:] else ""
        yield suspect(names, copies[names[0]] + more, is_telling=True, least_errors=0)
    columns = [column for column in columns if column.name not in copies]
    while found := find_rule(case, columns):
        yield suspect(*found, is_telling=True, least_effect=CLEAR)
        columns = [column for column in columns if column.name not in found[0]]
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
    if not is_entity and (evidence := _as_partial_copy(case, column)):
        return evidence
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


def _as_partial_copy(case: Case, column: CodedColumn) -> str | None:
    """Numbers that copy the target where they are known. Elsewhere they are blank, or a stand-in such as 0."""
    if column.numbers is None or column.distinct <= MOST_LISTED_VALUES // 5:
        return None
    is_stand_in = column.counts > len(column.codes) / 10
    is_stand_in[BLANK_CODE] = True
    rows = np.flatnonzero(~is_stand_in[column.codes])
    if not max(LEAST_ROWS, LEAST_COVERAGE * len(column.codes)) <= len(rows) < len(column.codes):
        return None
    sampled = rows[:: -(-len(rows) // SAMPLED_ROWS)]
    told = case.tally.among(sampled).explained_by(CodedColumn.of_numbers("", column.numbers[sampled]))
    if told.share < DECIDES[case.task] or not told.is_clear:
        return None
    return (
        f"In {len(rows):,} of {len(column.codes):,} rows, {quoted([column.name])} alone explains "
        f"{min(told.share, 1):.1%} of {quoted([case.options.target])}."
    )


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
    y, labels = as_classes(case)
    found = [
        max(sets, key=lambda pure: pure.coverage) for column in columns if (sets := list(pure_sets(case, column, y)))
    ]
    rarest = int(np.bincount(y).argmin())
    for label in range(len(labels)):
        flags = [pure for pure in found if pure.label == label and _is_flag(pure)]
        covered = np.logical_or.reduce([pure.rows for pure in flags])[y == label].mean() if flags[1:] else 0
        # Pure rows of a commoner class are no surprise, unless they are nearly all of it.
        if covered >= (0.5 if label == rarest else 0.9) and covered > 1.05 * max(pure.coverage for pure in flags):
            names = [pure.column.name for pure in flags]
            evidence = (
                f"Any one of {quoted(names, 6)} sets {quoted([case.options.target])} to {labels[label]}; "
                f"together they cover {covered:.0%} of those rows."
            )
            yield suspect(names, evidence, is_telling=True, least_effect=SMALL / 2)
            found = [pure for pure in found if pure not in flags]
    found = [pure for pure in found if pure.coverage >= LEAST_COVERAGE and is_the_columns_signal(case, pure)]
    for pure in sorted(found, key=lambda pure: -pure.coverage)[:MOST_LEADS]:
        rows, by_blank = int(pure.rows.sum()), pure.is_by_blank
        evidence = (
            f"Where {quoted([pure.column.name])} {pure.condition}, "
            f"{quoted([case.options.target])} is {labels[pure.label]} "
            f"in {rows - pure.exceptions:,} of {rows:,} rows."
        )
        least = SMALL if by_blank else CLEAR if pure.is_strict else LARGE
        is_telling = by_blank or (pure.is_strict and pure.label == rarest and pure.column.distinct <= 2)
        yield suspect([pure.column.name], evidence, is_telling=is_telling, least_effect=least)


def _is_flag(pure: PureRows) -> bool:
    return pure.is_strict and (pure.column.distinct <= 2 or pure.condition.startswith(("is not", "is filled")))
