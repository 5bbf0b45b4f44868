"""Rows and entities of the test table that are in the training table too."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.auditing.case import Case
from leakgauge.auditing.entities import entity_names
from leakgauge.auditing.leads import SMALL, sized
from leakgauge.auditing.measurements import Measurements
from leakgauge.data.coded import NEARLY_UNIQUE, CodedColumn
from leakgauge.evaluation.copies import copies_among
from leakgauge.findings.finding import Finding, Severity
from leakgauge.findings.wording import number, quoted

LEAST_SHARE = 0.01


def detect(case: Case, measured: Measurements) -> Iterator[Finding]:
    if case.test is not None:
        yield from _rows(case, measured)
        yield from _entities(case, measured)


def _rows(case: Case, measured: Measurements) -> Iterator[Finding]:
    columns, training = [case.stacked[c.name] for c in case.features if c.name in case.stacked], len(case.table)
    # A column that the test table leaves blank, or spells unreadably, would hide every copy.
    if not (columns := [column for column in columns if column.codes[training:].any()]):
        return
    # An ID of the training table stays an ID, however often the test table repeats it.
    copies = copies_among([c for c in columns if not case.coded[c.name].is_identifier] or columns)
    is_seen, is_alike = (first[training:] < training for first in (copies.equal, copies.original))
    # Honest rows can be very alike, but then as often within the training table.
    alike_within = 2 * np.mean(copies.original[:training] != copies.equal[:training])
    has_near_copies = any(own.count > own.exact for lead in measured.leads if (own := lead.remedy.copies))
    if has_near_copies or np.mean(is_alike & ~is_seen) > 2 * alike_within + LEAST_SHARE:
        is_seen = is_alike
    keys = [c for c in columns if case.coded[c.name].is_identifier]
    if keys and len(columns) > len(keys):
        is_seen |= _repeats_with_its_key(columns, training)
    if not is_seen.any():
        return
    share = float(is_seen.mean())
    evidence = (
        f"{is_seen.sum():,} of the {len(is_seen):,} test rows ({share:.1%}) are copies or near copies of training rows."
    )
    finding = Finding(
        "overlap", "leak", evidence, "Take those rows out of the training table, or out of the test table."
    )
    if share < LEAST_SHARE:
        yield replace(finding, severity="note", remedy="They are too few to move the score.")
    elif measured.board is None:
        yield replace(finding, severity="suspect")
    else:
        fresh, seen = measured.board[measured.honest], measured.board.with_seen_rows(measured.honest, share)
        evidence += f" That share of seen rows takes a score of {number(fresh.score)} to {number(seen.score)}."
        matters = (seen - fresh).exceeds(SMALL / 2, 0) or share >= 0.1
        yield sized(replace(finding, severity="leak" if matters else "note", evidence=evidence), seen - fresh)


def _repeats_with_its_key(columns: list[CodedColumn], training: int) -> NDArray[np.bool_]:
    """Among coarse columns equal rows are chance, but not when their ID is equal too."""
    rows = pd.DataFrame({place: column.codes for place, column in enumerate(columns)})
    sets = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    is_seen = np.isin(sets[training:], sets[:training])
    key = next(column for column in columns if column.distinct >= NEARLY_UNIQUE * training)
    # Both files may number their rows from 1, and some rows then match by chance.
    shares_key = np.isin(key.codes[training:], key.codes[:training])
    return np.asarray(is_seen & (is_seen.sum() > 0.5 * shares_key.sum()))


def _entities(case: Case, measured: Measurements) -> Iterator[Finding]:
    for lead in measured.leads:
        entity = lead.remedy.entity
        is_adopted = entity is not None and entity == measured.honest.entity
        if entity is None or entity.column not in case.stacked or not (is_adopted or lead.is_telling or lead.is_given):
            continue
        assert case.test is not None
        known, tested = (entity_names(table[entity.column], entity.stem) for table in (case.table, case.test))
        if not (share := float(tested.isin(known.dropna()).mean())):
            continue
        name = f"{'the stem of ' * bool(entity.stem)}{quoted([entity.column])}"
        evidence = f"{share:.0%} of the test rows have a value of {name} that the training table has too."
        remedy = f"Will new rows have new values of {name}? If so, split the two tables by it."
        matters = share >= LEAST_SHARE and (is_adopted or measured.board is None)
        severity: Severity = "note" if not matters else "leak" if lead.is_given else "suspect"
        finding = Finding("overlap", severity, evidence, remedy, (entity.column,))
        if measured.board is not None and is_adopted:
            mixed = measured.board[replace(measured.honest, entity=None)]
            finding = sized(finding, mixed - measured.board[measured.honest], share)
        yield finding
