"""Columns, and parts of IDs, that could name an entity with several rows: a patient, a customer, a speaker."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leakgauge.auditing.case import Case
from leakgauge.auditing.scenario import Entity
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.data.column import Column
from leakgauge.data.grammar.text import as_series, as_texts, contains

LEAST_ENTITIES = 10
LARGEST_SHARE = 0.15
"""A level with more of the rows than this is a category."""
_BREAK = "-_./:#| "
STEMS = (
    f"^(.+)[{_BREAK}][^{_BREAK}]*$",
    f"^(.+)[{_BREAK}][^{_BREAK}]*[{_BREAK}][^{_BREAK}]*$",
    f"^([^{_BREAK}]+)[{_BREAK}]",
    f"[{_BREAK}]([^{_BREAK}]+)$",
    "^(.*[0-9])[A-Za-z]+[0-9]*$",
)
"""All but the last part, or the last two; the first part; the last; and `S01` of `S01T3`."""


def has_entity_shape(case: Case, column: CodedColumn) -> bool:
    """Many levels that repeat, none of them large. Amounts with fractions and dates are no entities."""
    if column.numbers is not None and not column.is_whole:
        return False
    sizes, rows = column.counts[1:], len(column.codes)
    is_many = column.distinct >= max(LEAST_ENTITIES, 2 * len(case.problem.classes))
    return bool(
        is_many
        and sizes.max() <= LARGEST_SHARE * rows
        and sizes[sizes > 1].sum() >= 0.1 * rows
        and sizes.sum() >= rows / 2
    )


def is_numbered_in_turn(column: CodedColumn) -> bool:
    """Entities numbered after sorting look like an amount, but their rows lie together and no number is skipped."""
    has_no_gaps = column.span < 1.2 * column.distinct
    return bool(has_no_gaps and np.count_nonzero(np.diff(column.codes)) < 1.2 * column.distinct)


def as_entity(column: CodedColumn, stem: str | None = None) -> Entity:
    is_blank = column.codes == BLANK_CODE
    return Entity(column.name, stem, np.where(is_blank, len(column.counts) + is_blank.cumsum(), column.codes))


def stems_of(case: Case, column: CodedColumn) -> Iterator[tuple[str, CodedColumn]]:
    """Each pattern that shortens nearly every cell of a column of IDs, and the column that it leaves."""
    if column.numbers is not None or column.distinct < 2 * LEAST_ENTITIES:
        return
    texts, seen = as_texts(case.table[column.name].levels.categories), {column.distinct}
    if contains(texts[:200], " .* .* ").mean() > 0.2:  # prose
        return
    for pattern in STEMS:
        if contains(texts[:200], pattern).mean() >= 0.9:
            stems = _stems(texts, pattern).dictionary_encode()
            if len(stems.dictionary) not in seen:
                seen.add(len(stems.dictionary))
                codes = np.append(BLANK_CODE, stems.indices.fill_null(-1).to_numpy() + 1)
                yield pattern, CodedColumn(column.name, codes[column.codes])


def entity_names(column: Column, stem: str | None) -> pd.Series:
    """The text that names each row's entity."""
    texts, codes = as_texts(column.levels.categories), column.levels.codes
    return as_series((_stems(texts, stem) if stem else texts).take(pa.array(codes, mask=codes < 0)))


def _stems(texts: pa.Array, pattern: str) -> pa.Array:
    parts = pc.extract_regex(texts, pattern.replace("(", "(?P<stem>", 1))
    return pc.if_else(parts.is_valid(), parts.field(0), None)
