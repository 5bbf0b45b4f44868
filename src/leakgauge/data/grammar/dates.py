"""Dates as people spell them: `2024-01-31`, `31.01.24`, `Jan 31, 2024 4:10 PM`, `2024年1月31日`, ISO 8601."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from leakgauge.data.grammar.text import as_texts, by_mask, matches
from leakgauge.data.level_keys import utf8_bytes

Moments = NDArray[np.datetime64]
"""Microseconds in UTC."""
NO_MOMENT = np.datetime64("NaT", "us")

# Each group is named after its `strftime` directive. `first` and `second` are the day and the month, in either order.
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = rf"(?P<b>(?i:{'|'.join([*_MONTHS, *(month[:3] for month in _MONTHS), 'sept'])}))\.?"
_WEEKDAY = r"(?:(?P<a>(?i:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)),? )?"
_DAY = r"(?P<d>[0-9]{1,2})(?P<ordinal>st|nd|rd|th)?\.?"
_YEAR = r"(?P<Y>[0-9]{4}|[0-9]{2})"
_CLOCK = (
    r"(?P<H>[0-9]{1,2}):(?P<M>[0-9]{2})(?::(?P<S>[0-9]{2})(?P<f>[.,][0-9]{1,12})?)?(?:[ \u202f]?(?P<p>[AaPp][Mm]))?"
    r"(?: ?(?:Z|UTC|GMT))?(?: ?(?P<z>[-+][0-9]{2}(?::?[0-9]{2})?))?"
).replace(r"\u202f", "\u202f")
_DAYS = (
    r"(?P<Y>[0-9]{4})[-/.年](?P<m>[0-9]{1,2})[-/.月](?P<d>[0-9]{1,2})日?",
    rf"(?P<first>[0-9]{{1,2}})[-/.] ?(?P<second>[0-9]{{1,2}})[-/.] ?{_YEAR}",
    rf"{_WEEKDAY}(?:{_DAY}[- /]?)?{_MONTH},?[- /]?{_YEAR}",
    rf"{_WEEKDAY}{_MONTH}[- ]{_DAY},?[- /]{_YEAR}",
    r"(?P<Y>[0-9]{4})-(?P<m>[0-9]{2})",
)
_DATES = [f"{day}(?P<clock>[T ,:]+{_CLOCK})?" for day in _DAYS]
_ANY_DATE = re.sub(r"\(\?P<\w+>", "(?:", "|".join(_DATES))
_ANY_CLOCK = re.sub(r"\(\?P<\w+>", "(?:", _CLOCK)
_PATTERNS = [re.compile(pattern) for pattern in [*_DATES, f"(?P<clock>{_CLOCK})"]]


@dataclass(frozen=True)
class DateSpelling:
    """Where the fields stand in all the texts that differ only in their digits."""

    match: re.Match[str]

    def field(self, name: str) -> str:
        return self.match.groupdict().get(name) or ""

    @property
    def has_two_orders(self) -> bool:
        return bool(self.field("first"))

    @property
    def is_dotted(self) -> bool:
        """No convention that puts the month first uses dots."""
        return self.has_two_orders and self.match.string[self.match.end("first")] == "."

    def layout(self, day_first: bool) -> tuple[str, str]:
        """The `strftime` formats of the day and of the clock. Either may be empty."""
        directives = {name: f"%{name}" for name in "mdMSpz"} | {"ordinal": "", "f": ""}
        directives |= {"first": "%d", "second": "%m"} if day_first else {"first": "%m", "second": "%d"}
        directives |= {"Y": "%Y" if len(self.field("Y")) == 4 else "%y", "H": "%I" if self.field("p") else "%H"}
        directives |= {name: f"%{name.upper() if len(self.field(name)) > 4 else name}" for name in "ab"}
        letters = list(self.match.string)
        for name in filter(self.field, directives):
            start, stop = self.match.span(name)
            letters[start:stop] = [directives[name], *[""] * (stop - start - 1)]
        clock = self.match.start("clock") if self.field("clock") else len(letters)
        return "".join(letters[:clock]), "".join(letters[clock:])

    def read(self, texts: pa.Array, day_first: bool) -> Moments:
        """NaT where the digits make no date. A clock alone counts from the start of 1970."""
        characters = np.frombuffer(utf8_bytes(texts)[1], np.uint8).reshape(len(texts), -1)

        def number(name: str, default: int = 0) -> NDArray[np.int64]:
            if not self.field(name):
                return np.full(len(texts), default)
            start = len(self.match.string[: self.match.start(name)].encode())
            places = [start + place for place, sign in enumerate(self.field(name)) if sign == "9"]
            digits = characters[:, places].astype(np.int64) - ord("0")
            return np.asarray(digits @ 10 ** np.arange(len(places) - 1, -1, -1))

        named = [month[:3] for month in _MONTHS].index(self.field("b")[:3].lower()) + 1 if self.field("b") else 1
        order = (("first", "second") if day_first else ("second", "first")) if self.has_two_orders else "dm"
        day, month, year = number(order[0], 1), number(order[1], named), number("Y", 1970)
        if len(self.field("Y")) == 2:
            year += np.where(year < 69, 2000, 1900)  # as in POSIX
        hour, minute, second = number("H"), number("M"), number("S")
        if half := self.field("p").lower():
            hour = np.where(hour > 12, 99, hour % 12 + 12 * (half == "pm"))
        offset = number("z") * (100 if len(self.field("z")) == 3 else 1)
        minutes_east = (offset // 100 * 60 + offset % 100) * (-1 if self.field("z").startswith("-") else 1)
        months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
        days = months.astype("M8[D]") + (day - 1).astype("m8[D]")
        micros = ((hour * 60 + minute - minutes_east) * 60 + second) * 10**6
        micros += number("f") * 10**6 // 10 ** self.field("f").count("9")
        exists = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months)
        exists &= (hour < 24) & (minute < 60) & (second < 61) & (offset < 2400)
        return np.where(exists, days + micros.astype("m8[us]"), NO_MOMENT)


def is_date(cells: Any) -> NDArray[np.bool_]:
    """Whether each cell has the shape of a date. Its digits may still make none."""
    return matches(cells, _ANY_DATE)


def date_spellings(texts: pa.Array, *, clocks: bool = False) -> Iterator[tuple[DateSpelling, NDArray[np.intp]]]:
    """Each spelling with the positions of its texts. With `clocks`, those of times of day in place of dates."""
    candidates = np.flatnonzero(matches(texts, _ANY_CLOCK if clocks else _ANY_DATE))
    for mask, members in by_mask(texts.take(candidates)):
        # RE2, which picked the candidates, also takes a few exotic letters for ASCII ones.
        if mask.translate(dict.fromkeys(map(ord, "年月日\u202f"))).isascii():
            yield DateSpelling(next(filter(None, (each.fullmatch(mask) for each in _PATTERNS)))), candidates[members]


def parse_dates(cells: Any, day_first: bool = False, *, clocks: bool = False) -> Moments:
    """NaT where a cell is no date. `day_first` says how to read `01/02/2024`."""
    texts = as_texts(cells)
    moments = np.full(len(texts), NO_MOMENT)
    for spelling, rows in date_spellings(texts, clocks=clocks):
        moments[rows] = spelling.read(texts.take(rows), day_first)
    return moments


def is_day_first(cells: Any) -> bool | None:
    """The order under which more cells are dates, or else what dots say. None if it matters and nothing settles it."""
    texts = as_texts(cells)
    texts = texts.filter(matches(texts, "[0-9]{1,2}[-/.].*"))
    lead, is_open = 0, False
    for spelling, rows in date_spellings(texts):
        if spelling.has_two_orders:
            day_first, month_first = (spelling.read(texts.take(rows), order) for order in (True, False))
            lead += int(np.isnat(month_first).sum() - np.isnat(day_first).sum())
            is_open |= not spelling.is_dotted and bool((day_first != month_first).any())
    return lead > 0 if lead else None if is_open else True
