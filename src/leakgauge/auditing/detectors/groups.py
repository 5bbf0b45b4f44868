"""An entity whose rows share their label, so that random folds let a model recognise it."""

import re
from collections.abc import Iterator

import numpy as np

from leakgauge.auditing.case import Case
from leakgauge.auditing.entities import as_entity, has_entity_shape, is_numbered_in_turn, stems_of
from leakgauge.auditing.leads import CLEAR, Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import Scenario
from leakgauge.data.coded import CodedColumn
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import quoted

MOST_TRIED = 3
SHARED, MOSTLY_SHARED = 0.05, 0.8
"""Shares of the target that the entity explains: enough to try it, and enough to speak up without a fit."""
SHARED_IN_A_CATEGORY = 0.4
"""Few levels of many rows each are more often a category, such as a state, and must explain more."""
FEW_LEVELS, MANY_ROWS = 60, 10
CONTRAST = ("on random folds", "with whole groups held out")


def detect(case: Case, measured: Measurements) -> Iterator[Lead]:
    if (named := case.options.group) is not None:
        remedy = f"Hold out whole groups of {quoted([named])}, as GroupKFold does."
        evidence = f"You named {quoted([named])} as the group, and random folds put its rows on both sides."
        entity = as_entity(CodedColumn.of_levels(case.table[named]))
        finding = Finding("groups", "leak", evidence, remedy, (named,))
        yield Lead(finding, Scenario(entity=entity), CONTRAST, least_errors=2, is_counted=False, is_given=True)
        return
    for share, column, stem in sorted(_candidates(case, measured), key=lambda found: -round(found[0], 2))[:MOST_TRIED]:
        name = quoted([column.name])
        what = name if stem is None else f"the stem of {name} ({_example(case, column.name, stem)})"
        alike = "share their label" if share >= MOSTLY_SHARED else "tend to have the same label"
        evidence = (
            f"Rows with the same {what.removeprefix('the ')} {alike}: its {column.distinct:,} values explain "
            f"{min(share, 1):.0%} of {quoted([case.options.target])}, and random folds put their rows on both sides."
        )
        remedy = (
            f"Will new rows have new values of {what}? If so, hold out whole groups, as GroupKFold does. "
            f"If not, pass {name} to --trust."
        )
        if share >= MOSTLY_SHARED and stem is None:
            # The counts cannot tell a patient from a reason that is filled in with the outcome.
            remedy = f"Is {name} known when you predict? If not, drop it. {remedy}"
        finding = Finding("groups", "suspect", evidence, remedy, (column.name,))
        yield Lead(
            finding, Scenario(entity=as_entity(column, stem)), CONTRAST, CLEAR, is_telling=share >= MOSTLY_SHARED
        )


def _candidates(case: Case, measured: Measurements) -> Iterator[tuple[float, CodedColumn, str | None]]:
    """A column that is excluded as a feature still ties its rows together."""
    timelines = (lead.remedy.timeline for lead in measured.leads)
    settled = {*case.options.trust, *measured.named, *(name for line in timelines if line for name in line.columns)}
    # Copies share their label too, and are another finding.
    kept = next((lead.remedy.copies.is_first for lead in measured.leads if lead.remedy.copies), None)
    tally = case.tally if kept is None else case.tally.among(np.flatnonzero(kept))
    for whole in case.coded.values():
        for stem, column in [] if whole.name in settled else [(None, whole), *stems_of(case, whole)]:
            if not has_entity_shape(case, column):
                continue
            codes = as_entity(column).codes
            told = tally.explained(codes if kept is None else codes[kept])
            level_rows = len(codes) / column.distinct
            is_category = level_rows > (MANY_ROWS if column.distinct < FEW_LEVELS else column.distinct)
            is_shared = told.is_clear and told.share >= (SHARED_IN_A_CATEGORY if is_category else SHARED)
            if is_shared and not _is_amount(case, column, told.share):
                yield told.share, column, stem


def _is_amount(case: Case, column: CodedColumn, share: float) -> bool:
    if column.numbers is None or case.tally.acts_as_code(column):
        return False
    # In a table that is sorted by age, the ages too are numbered in turn.
    is_smooth = share < min(MOSTLY_SHARED, 1.3 * case.tally.explained_by_ranges(column))
    return is_smooth or not is_numbered_in_turn(column)


def _example(case: Case, name: str, stem: str) -> str:
    cell, match = next((text, found) for text in case.table[name].levels.categories if (found := re.search(stem, text)))
    return f"{quoted([match[1]])} in {quoted([cell])}"
