"""Which notations could have written a cell, and which one explains most of a column.

What counts as a number or a date is decided by `data.grammar`. This module only records how it was spelled.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.data.grammar.dates import DateSpelling, date_spellings
from leakgauge.data.grammar.numbers import (
    DECIMAL_MARKS,
    EXACT_DIGITS,
    LEADING_ZERO,
    DecimalMark,
    is_number,
    narrowed,
    number_parts,
)
from leakgauge.data.grammar.text import by_mask, contains
from leakgauge.synthesis.columns.notation import DAY, DIGIT_DATE, MOST_PLACES, DateNotation, Notation, NumberNotation

Shape: TypeAlias = tuple[Notation, ...]
"""The notations that fit one cell."""
Fits: TypeAlias = dict[Notation, NDArray[np.bool_]]
"""For each notation, which of some cells it fits."""
CODE: Shape = ()
"""Digits that start with a zero, such as a postal code."""
_RECENT_DAY = r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$"


def shapes_of(texts: pa.Array) -> tuple[NDArray[np.intp], list[Shape]]:
    """For each text its position in a list of shapes, or −1 if it is neither a number nor a date."""
    texts, positions = pc.utf8_trim_whitespace(texts), np.full(len(texts), -1)
    shapes: dict[Shape, int] = {CODE: 0}
    is_code = contains(texts, LEADING_ZERO)
    positions[is_code] = 0
    for rows, fits in _groups(texts, np.flatnonzero(is_number(texts) & ~is_code)):
        signatures = sum((fit * (1 << bit) for bit, fit in enumerate(fits.values())), start=np.zeros(len(rows), int))
        for signature in np.unique(signatures[signatures > 0]):
            shape = tuple(notation for bit, notation in enumerate(fits) if signature >> bit & 1)
            positions[rows[signatures == signature]] = shapes.setdefault(shape, len(shapes))
    return positions, list(shapes)


def _groups(texts: pa.Array, numeric: NDArray[np.intp]) -> Iterator[tuple[NDArray[np.intp], Fits]]:
    numbers = narrowed(texts.take(numeric))
    for mask, members in by_mask(numbers):
        alike = numbers.take(members)
        fits: Fits = {key: fit for mark in DECIMAL_MARKS for key, fit in _number_fits(mask, mark, alike).items()}
        if mask == "9" * 8:
            fits[DateNotation(DIGIT_DATE, is_exact=True)] = contains(alike, _RECENT_DAY)
        yield numeric[members], fits
    for clocks in (False, True):
        for spelling, rows in date_spellings(texts, clocks=clocks):
            orders = (True, False) if spelling.has_two_orders else (True,)
            yield (
                rows,
                {key: fit for order in orders for key, fit in _date_fits(spelling, order, texts.take(rows)).items()},
            )


def _number_fits(mask: str, decimal: DecimalMark, texts: pa.Array) -> Fits:
    """The mask hides two things: 0.125 is no number of thousands, and 41.0 is a whole number."""
    parts = number_parts(mask, decimal)
    if parts is None or parts["whole"].count("9") > EXACT_DIGITS:
        return {}
    places = MOST_PLACES + 1 if parts["exponent"] else min(len(parts["fraction"]), MOST_PLACES + 1)
    thousands, lakhs = parts["whole"].replace("9", "")[:1], ",99," in parts["whole"]
    spelled = NumberNotation(decimal, thousands, parts["prefix"], parts["suffix"], places, places, lakhs)
    possible = is_number(texts, decimal) if thousands else np.ones(len(texts), bool)
    if not 0 < places <= MOST_PLACES:
        return {spelled: possible}
    whole = contains(texts, r"[.,]0+\D*$")
    return {spelled: possible & ~whole, replace(spelled, places=0): possible & whole}


def _date_fits(spelling: DateSpelling, day_first: bool, texts: pa.Array) -> Fits:
    """A column whose clocks all show midnight holds days."""
    spelled = replace(
        DateNotation.of("".join(spelling.layout(day_first))),
        padded=all(len(spelling.field(name)) != 1 for name in ("d", "m", "first", "second")),
        padded_hour=len(spelling.field("H")) != 1,
        fraction=spelling.field("f").count("9"),
    )
    seconds = replace(spelled, step=1).read(texts)
    midnight = (seconds % DAY == 0) & spelled.has_day
    return {spelled: ~midnight & ~np.isnan(seconds), replace(spelled, step=DAY): midnight}


def usual_decimal(columns: Iterable[Mapping[Shape, float]], separator: str) -> DecimalMark:
    """The mark that most of a file's numbers use, by their noisy weights. Failing that, semicolons go with commas."""
    lead, has_commas = 0, False
    for shape, weight in (item for column in columns for item in column.items()):
        numbers = [notation for notation in shape if isinstance(notation, NumberNotation)]
        lead += _whole(weight) * sum(1 if number.decimal == "," else -1 for number in numbers)
        has_commas |= any(number.thousands == "," for number in numbers)
    return "," if lead > 0 or (not lead and has_commas and separator == ";") else "."


def best_notation(
    weights: Mapping[Shape, float], decimal: DecimalMark, kind: type[Notation] | None = None
) -> Notation | None:
    """The notation that fits the most weight, as fine as the finest cell that it fits."""
    families: dict[Notation, Counter[Notation]] = defaultdict(Counter)
    for shape, weight in weights.items():
        for notation in shape:
            if kind is None or isinstance(notation, kind):
                families[_family(notation)][notation] += _whole(weight)
    if not families:
        return None
    members = families[min(families, key=lambda family: (-families[family].total(), _preference(family, decimal)))]
    if dates := [member for member in members if isinstance(member, DateNotation)]:
        finest = min(dates, key=lambda date: (date.step, -members[date], date))
        return replace(
            finest,
            padded=all(date.padded for date in dates),
            padded_hour=all(date.padded_hour for date in dates),
            fraction=max(date.fraction for date in dates),
        )
    numbers = [member for member in members if isinstance(member, NumberNotation)]
    marked = max(numbers, key=lambda number: (number.prefix, number.suffix))
    return replace(
        marked,
        thousands=max(number.thousands for number in numbers),
        places=max(number.places for number in numbers),
        padded=min(number.padded for number in numbers),
        lakhs=any(number.lakhs for number in numbers),
    )


def _whole(weight: float) -> int:
    """So that the order of a sum breaks no tie."""
    return round(weight * 1024)


def _family(notation: Notation) -> Notation:
    """Numbers with one decimal mark, or dates that spell their day alike."""
    if isinstance(notation, NumberNotation):
        return NumberNotation(notation.decimal)
    return DateNotation(re.sub(r"[T ,:]*%[HI].*", "", notation.format).replace("%B", "%b"))


def _preference(family: Notation, decimal: DecimalMark) -> tuple[int, bool, str]:
    """Between families that fit the same cells. Eight digits are a date only if no common number contradicts it."""
    if isinstance(family, NumberNotation):
        return 1, family.decimal != decimal, ""
    return 0 if family.format == DIGIT_DATE else 2, family.day_first != ("/" not in family.format), family.format
