"""The spellings of numbers and dates. Each reads a cell on its own, and gives NaN for one that does not fit.

Both read into *units*: whole multiples of the last decimal place, of a day or of a second. Only a number with more
than `MOST_PLACES` decimals is continuous.
"""

import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leakgauge.data.grammar.dates import parse_dates
from leakgauge.data.grammar.numbers import DecimalMark, parse_numbers
from leakgauge.data.sample import Floats

MOST_PLACES = 6
LARGEST = 1e100
FIRST_SECOND, LAST_SECOND = -30_610_224_000, 253_402_300_799
"""The years with four digits."""
DAY = 86_400


@dataclass(frozen=True, order=True)
class NumberNotation:
    decimal: DecimalMark = "."
    thousands: str = ""
    prefix: str = ""
    suffix: str = ""
    places: int = 0
    """More than `MOST_PLACES` means continuous."""
    padded: int = 0
    """How many places are written even when they are zeros."""
    lakhs: bool = False
    """Whether digits above the thousands are grouped in twos."""

    @property
    def whole_units(self) -> bool:
        return self.places <= MOST_PLACES

    @property
    def units_per_one(self) -> float:
        return 10.0**self.places if self.whole_units else 1.0

    def read(self, texts: pa.Array) -> Floats:
        return self.to_units(parse_numbers(pc.utf8_trim_whitespace(texts), self.decimal))

    def to_units(self, values: Floats) -> Floats:
        units = values.clip(-LARGEST, LARGEST) * self.units_per_one
        return np.asarray((units.round() if self.whole_units else units) + 0.0)  # adding zero merges −0 with 0

    def values(self, units: Floats) -> Floats:
        return units / self.units_per_one

    def write(self, units: Floats) -> list[str]:
        places = max(self.places, self.padded)
        layout = f"{',' if self.thousands else ''}.{places}f" if self.whole_units else ""
        spare_zeros = re.compile(rf"\.?0{{1,{places - self.padded}}}$") if layout and self.padded < places else None
        marks = str.maketrans({".": self.decimal, ",": self.thousands})
        texts = []
        for value in self.values(units).tolist():
            digits = format(abs(value), layout)
            digits = spare_zeros.sub("", digits) if spare_zeros else digits
            digits = _in_lakhs(digits) if self.lakhs else digits
            texts.append(f"{'-' * (value < 0)}{self.prefix}{digits.translate(marks)}{self.suffix}")
        return texts


def _in_lakhs(digits: str) -> str:
    whole, point, fraction = digits.replace(",", "").partition(".")
    return re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", whole) + point + fraction


@dataclass(frozen=True, order=True)
class DateNotation:
    format: str = "%Y-%m-%d"
    step: int = DAY
    """Seconds in a unit."""
    padded: bool = True
    """Whether days and months below 10 start with a zero."""
    padded_hour: bool = True
    fraction: int = 0
    """Digits after the seconds. They are dropped on reading, and written as zeros."""
    is_exact: bool = False
    """Whether the format itself reads cells, as a schema's does. Otherwise it only puts day and month in order."""

    whole_units = True

    @classmethod
    def of(cls, layout: str) -> "DateNotation":
        return cls(layout, 1 if "%S" in layout else 60 if "%H" in layout or "%I" in layout else DAY)

    @property
    def has_day(self) -> bool:
        return "%y" in self.format.lower()

    @property
    def day_first(self) -> bool:
        return self.format.find("%d") < self.format.find("%m")

    def read(self, texts: pa.Array) -> Floats:
        """A moment with an offset is moved to UTC, and a time of day counts from midnight."""
        texts = pc.utf8_trim_whitespace(texts)
        moments = parse_dates(texts, self.day_first, clocks=not self.has_day).astype("M8[s]")
        if self.is_exact:
            whole_seconds = pc.replace_substring_regex(texts, r"(:\d\d)\.\d+", r"\1")
            exact = pc.strptime(whole_seconds, self.format, "s", error_is_null=True).to_numpy(zero_copy_only=False)
            moments = np.where(np.isnat(exact), moments, exact)
        seconds = (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        seconds = seconds if self.has_day else seconds % DAY
        return self.to_units(np.where(seconds >= FIRST_SECOND, seconds, np.nan))

    def to_units(self, values: Floats) -> Floats:
        return np.floor(values / self.step)

    def values(self, units: Floats) -> Floats:
        """Seconds since 1970."""
        return (units * self.step).clip(FIRST_SECOND, LAST_SECOND)

    def write(self, units: Floats) -> list[str]:
        layout = self.format.replace("%S", f"%S.{'0' * self.fraction}".rstrip(".")).replace("%z", "+00:00")
        # A mark goes before each field that loses its leading zero, since `%-d` is not portable.
        for directive in "dm" * (not self.padded) + "HI" * (not self.padded_hour):
            layout = layout.replace(f"%{directive}", f"\x01%{directive}")
        texts = pd.DatetimeIndex(self.values(units).astype("datetime64[s]")).strftime(layout)
        return list(texts.str.replace("\x010?", "", regex=True) if "\x01" in layout else texts)


DIGIT_DATE = "%Y%m%d"
"""The one format whose dates are numbers too."""


Notation: TypeAlias = NumberNotation | DateNotation
