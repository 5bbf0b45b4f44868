"""A column as codes that can be counted, beside its numbers if it has any."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leakgauge.data.column import NUMERIC_KINDS, Column
from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats, Indices
from leakgauge.data.task import Target

BLANK_CODE = 0
NEARLY_UNIQUE = 0.99


@dataclass(frozen=True, eq=False)
class CodedColumn:
    name: str
    codes: Codes
    """Equal cells share a code, and numbers' codes rise with them. A blank is 0."""
    numbers: Floats | None = None
    """Of amounts, and of dates in seconds."""
    is_date: bool = False

    @classmethod
    def of(cls, column: Column) -> "CodedColumn":
        """Text counts as dates if every cell is one, which is how `pandas.read_csv` leaves them."""
        if column.kind in NUMERIC_KINDS and not column.is_code:
            return cls.of_numbers(column.name, column.numbers)
        if column.holds_clear_dates:
            return cls.of_numbers(column.name, column.times(), is_date=True)
        return cls.of_levels(column)

    @classmethod
    def of_levels(cls, column: Column) -> "CodedColumn":
        return cls(column.name, column.levels.codes.astype(np.int32) + 1)

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats, *, is_date: bool = False) -> "CodedColumn":
        codes, known = np.zeros(len(numbers), np.int32), ~np.isnan(numbers)
        codes[known] = np.unique(numbers[known], return_inverse=True)[1] + 1
        return cls(name, codes, numbers, is_date)

    @classmethod
    def of_target(cls, name: str, target: Target) -> "CodedColumn":
        return cls(name, target.values.astype(np.int32) + 1) if target.classes else cls.of_numbers(name, target.values)

    def above(self, own: Column, other: Column) -> "CodedColumn":
        """These rows, which were coded from `own`, and then those of the same column in another table."""
        other = other.spelled_like(own)
        if self.numbers is not None:
            numbers = other.seconds if self.is_date else other.numbers
            return self.of_numbers(self.name, np.concatenate([self.numbers, numbers]), is_date=self.is_date)
        levels = other.levels_like(own)
        codes = np.append(own.levels.categories.get_indexer(levels.categories), -1)
        unseen = np.flatnonzero(codes[:-1] < 0)
        codes[unseen] = len(own.levels.categories) + np.arange(len(unseen))
        return CodedColumn(self.name, np.concatenate([self.codes, codes[levels.codes] + 1]))

    @cached_property
    def counts(self) -> Indices:
        """The rows of each code."""
        return np.bincount(self.codes)

    @property
    def distinct(self) -> int:
        """Values, apart from the blank."""
        return int(np.count_nonzero(self.counts[1:]))

    @property
    def span(self) -> float:
        """From the least of its numbers to the greatest."""
        assert self.numbers is not None
        return float(np.nanmax(self.numbers) - np.nanmin(self.numbers))

    @cached_property
    def is_whole(self) -> bool:
        return self.numbers is not None and not self.is_date and not np.nansum(self.numbers % 1)

    @property
    def is_identifier(self) -> bool:
        """Text, whole numbers or moments of which nearly every row has its own."""
        is_amount = self.numbers is not None and not self.is_whole and not self.is_date
        return not is_amount and self.distinct >= NEARLY_UNIQUE * len(self.codes)
