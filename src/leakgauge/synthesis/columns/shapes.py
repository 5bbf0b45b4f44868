"""Which notations could have written a cell, and which one explains most of a column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.data.spellings import DecimalMark
from leakgauge.synthesis.columns.notation import DAY, DIGIT_DATE, MOST_PLACES, DateNotation, Notation, NumberNotation

Shape: TypeAlias = tuple[Notation, ...]
"""The notations that fit one cell."""
CODE: Shape = ()
"""Digits that start with a zero, such as a postal code."""

_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%m/%d/%y", "%d/%m/%y"),
    *("%d.%m.%y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y"),
)
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_ISO_CLOCKS = ("T%H:%M", "T%H:%M:%S", "T%H:%M:%SZ", "T%H:%M:%S%z", " %H:%M:%S%z")
_LAYOUTS = (
    *_DAYS,
    *(f"{day} {clock}" for day in _DAYS for clock in _CLOCKS),
    *(_DAYS[0] + clock for clock in _ISO_CLOCKS),
    *_CLOCKS,
)
_FIELDS = {
    "Y": "9999",
    "b": "[A-Za-z]{3}",
    "B": "[A-Za-z]{3,9}",
    "M": "99",
    "S": r"99(?:\.(?P<fraction>9{1,9}))?",
    "p": "[AP]M",
    "z": "[-+]99:?99",
}
_DATES = {
    DateNotation.of(layout): re.compile(re.sub("%(.)", lambda field: _FIELDS.get(field[1], "99?"), re.escape(layout)))
    for layout in _LAYOUTS
}
_RECENT_DAY = r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$"
_MARKS: dict[DecimalMark, tuple[str, ...]] = {".": ("", ",", "'"), ",": ("", ".", " ", "\u00a0", "\u202f")}
"""The thousands marks that go with each decimal mark, the likelier first."""
# At most 15 digits before the decimal mark: a longer number is a code that a float cannot hold.
_NUMBERS = {
    NumberNotation(decimal, thousands): re.compile(
        rf"[-+]?(?P<prefix>[$€£¥] ?|)(?P<whole>9{{0,15}}{f'|9{{1,3}}(?:[{thousands}]999){{1,4}}' * bool(thousands)})"
        rf"(?:[{decimal}](?P<fraction>9+))?(?P<exponent>[eE][-+]?9{{1,3}}|)(?P<suffix>\s?[%€]|)$"
    )
    for decimal, marks in _MARKS.items()
    for thousands in marks
}
_PREFERENCE = [DateNotation(DIGIT_DATE), *_NUMBERS, *_DATES]
"""Between notations that fit the same cells: eight digits are a date only if no common number contradicts it."""
_PLAUSIBLE = (
    r"^[-+$€£¥\s]*(?:[A-Za-z]{3,9} )?[.,]?\d[\d\s\x{a0}\x{202f}.,:'/+%€eETZ-]*(?:[A-Za-z]{3,9}[ -][\d :.]+)?(?:[AP]M)?$"
)


def shapes_of(texts: pa.Array) -> tuple[NDArray[np.intp], list[Shape]]:
    """For each text its position in a list of shapes, or −1 if it is neither a number nor a date."""
    positions = np.full(len(texts), -1)
    shapes: dict[Shape, int] = {}
    is_code = np.asarray(pc.match_substring_regex(texts, r"^\s*0\d+\s*$"))
    positions[is_code] = shapes.setdefault(CODE, 0)
    plausible = np.flatnonzero(np.asarray(pc.match_substring_regex(texts, _PLAUSIBLE)) & ~is_code)
    trimmed = pc.ascii_trim_whitespace(texts.take(plausible))
    for mask, members in _by_mask(trimmed):
        for shape, chosen in _shapes_of_mask(mask, trimmed.take(members)):
            positions[plausible[members[chosen]]] = shapes.setdefault(shape, len(shapes))
    return positions, list(shapes)


def _by_mask(texts: pa.Array) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """Group texts that are equal once every digit is a 9, so that the slow work is done once a group."""
    for digit in "012345678":
        texts = pc.replace_substring(texts, digit, "9")
    masks = texts.dictionary_encode()
    codes = masks.indices.to_numpy()
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum())
    return zip(masks.dictionary.to_pylist(), groups, strict=False)


def _shapes_of_mask(mask: str, texts: pa.Array) -> Iterator[tuple[Shape, NDArray[np.bool_]]]:
    fits: dict[Notation, NDArray[np.bool_]] = {}
    for number, pattern in _NUMBERS.items():
        if parts := pattern.match(mask):
            fits.update(_number_fits(number, parts, texts))
    for date, pattern in _DATES.items() if not fits else ():
        if parts := pattern.fullmatch(mask):
            fits.update(_date_fits(date, parts, texts))
    if mask == "9" * 8:
        fits[DateNotation(DIGIT_DATE)] = np.asarray(pc.match_substring_regex(texts, _RECENT_DAY))
    signatures = sum((fit * (1 << bit) for bit, fit in enumerate(fits.values())), start=np.zeros(len(texts), int))
    for signature in np.unique(signatures[signatures > 0]):
        yield tuple(notation for bit, notation in enumerate(fits) if signature >> bit & 1), signatures == signature


def _date_fits(date: DateNotation, parts: re.Match[str], texts: pa.Array) -> dict[Notation, NDArray[np.bool_]]:
    """A column whose clocks all show midnight holds days."""
    spelled = replace(
        date,
        padded=not re.search(r"(?<![9:])9[/. ,-]", parts[0].partition(":")[0]),
        padded_hour=not re.search("(^| )9:", parts[0]),
        fraction=len(parts.groupdict().get("fraction") or ""),
    )
    seconds = replace(date, step=1).read(texts)
    midnight = seconds % DAY == 0
    return {spelled: ~midnight & ~np.isnan(seconds), replace(spelled, step=DAY): midnight}


def _number_fits(number: NumberNotation, parts: re.Match[str], texts: pa.Array) -> dict[Notation, NDArray[np.bool_]]:
    """The mask hides two things: 0.125 is no number of thousands, and 41.0 is a whole number."""
    places = MOST_PLACES + 1 if parts["exponent"] else min(len(parts["fraction"] or ""), MOST_PLACES + 1)
    spelled = replace(number, prefix=parts["prefix"], suffix=parts["suffix"], places=places, padded=places)
    possible = np.ones(len(texts), bool)
    if number.thousands and number.thousands in parts["whole"]:
        possible = ~np.asarray(pc.match_substring_regex(texts, r"^\D*0"))
    if not 0 < places <= MOST_PLACES:
        return {spelled: possible}
    whole = np.asarray(pc.match_substring_regex(texts, r"[.,]0+\D*$"))
    return {spelled: possible & ~whole, replace(spelled, places=0): possible & whole}


def best_notation(weights: Mapping[Shape, float], kind: type[Notation] | None = None) -> Notation | None:
    """The notation that fits the most weight, as fine as the finest cell that it fits."""
    totals: dict[Notation, float] = defaultdict(float)
    members: dict[Notation, list[Notation]] = defaultdict(list)
    for shape, weight in weights.items():
        for notation in shape:
            if kind is None or isinstance(notation, kind):
                totals[_family(notation)] += round(weight * 1024)  # whole, so that the order of a sum breaks no tie
                members[_family(notation)].append(notation)
    if not totals:
        return None
    family = min(totals, key=lambda family: (-totals[family], _PREFERENCE.index(family)))
    if isinstance(family, DateNotation):
        dates = [member for member in members[family] if isinstance(member, DateNotation)]
        return DateNotation(
            family.format,
            step=min(date.step for date in dates),
            padded=all(date.padded for date in dates),
            padded_hour=all(date.padded_hour for date in dates),
            fraction=max(date.fraction for date in dates),
        )
    numbers = [member for member in members[family] if isinstance(member, NumberNotation)]
    return replace(max(numbers), places=max(one.places for one in numbers), padded=min(one.padded for one in numbers))


def _family(notation: Notation) -> Notation:
    if isinstance(notation, NumberNotation):
        return NumberNotation(notation.decimal, notation.thousands)
    return DateNotation.of(notation.format)
