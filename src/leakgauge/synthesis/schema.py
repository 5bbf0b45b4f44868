"""What the owner declares to be public about each column. Whatever is left out is learned privately."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
import pyarrow as pa

from leakgauge.data.names import listed
from leakgauge.errors import InputError
from leakgauge.synthesis.columns.notation import DAY, DateNotation

ColumnType: TypeAlias = Literal["category", "text", "integer", "number", "date"]
LISTED_TYPES = ("category", "text")
"""Their values are levels. Levels of digits come back as numbers from a category, and never from text."""
MOST_LEVELS = 10_000


@dataclass(frozen=True)
class Declaration:
    name: str
    type: ColumnType | None = None
    low: float | None = None
    """For a date, seconds since 1970."""
    high: float | None = None
    levels: tuple[str, ...] | None = None
    """All the values of a category; for another type, words that stand in for a value, such as `NA`."""
    blanks: bool | None = None
    decimals: int | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise InputError(f"schema, column {self.name!r}: {problem}")

    def _problem(self) -> str | None:
        bounds = [bound for bound in (self.low, self.high) if bound is not None]
        if self.type not in (None, *get_args(ColumnType)):
            return f"type must be one of {', '.join(get_args(ColumnType))}, not {self.type!r}"
        if bounds and self.type in (None, *LISTED_TYPES):
            return "min and max need the type integer, number or date"
        if not all(math.isfinite(bound) and abs(bound) < 1e15 for bound in bounds):
            return "min and max must lie between -1e15 and 1e15"
        if bounds != sorted(bounds):
            return "min is greater than max"
        if self.decimals is not None and (self.type != "number" or not 0 <= self.decimals <= 6):
            return "decimals needs the type number, and a value from 0 to 6"
        if self.format is not None and (self.type != "date" or not _reads_back(self.format)):
            return "format needs the type date, and a year, month and day such as %d/%m/%Y"
        if self.levels is not None and not len(set(self.levels)) == len(self.levels) <= MOST_LEVELS:
            return f"levels must not repeat, and there can be at most {MOST_LEVELS:,}"
        return None


def _reads_back(layout: str) -> bool:
    notation, day = DateNotation(layout, DAY, is_exact=True), np.array([11_356.0])  # 3 February 2001
    try:
        return bool(notation.read(pa.array(notation.write(day))) == day)
    except ValueError:
        return False


@dataclass(frozen=True)
class Schema:
    columns: tuple[Declaration, ...]

    def arranged(self, names: Sequence[str]) -> list[Declaration]:
        """The declarations in the table's order."""
        declared = {column.name: column for column in self.columns}
        if not declared.keys() & set(names):
            # The first row may be data, so it is not quoted.
            raise InputError("the schema names none of the table's columns; is the header missing?")
        problems = [
            f"{words}: {listed(odd)}"
            for words, odd in (
                ("not in the table", [name for name in declared if name not in names]),
                ("not in the schema", [name for name in names if name not in declared]),
            )
            if odd
        ]
        if problems:
            raise InputError(f"the schema and the table name different columns ({'; '.join(problems)})")
        return [declared[name] for name in names]
