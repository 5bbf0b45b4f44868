"""The one typed table that every feature works on. `data.reader` makes it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd
import pyarrow as pa

from leakgauge.data.column import SAMPLED_CELLS, Column, Inference
from leakgauge.data.grammar.numbers import DecimalMark, comma_lead, is_number
from leakgauge.data.grammar.text import as_texts, contains
from leakgauge.data.level_keys import TEXT
from leakgauge.data.names import find_column
from leakgauge.data.sample import Indices


@dataclass(frozen=True)
class Origin:
    """How the table was stored, apart from its cells."""

    inference: Inference = "none"
    separator: str | None = None
    """Of a text file."""
    sheet: str | None = None
    """Of a workbook with several sheets, the one that was read."""
    saved_index: bool = False
    """Whether an unnamed first column was left out."""
    index_names: tuple[str, ...] = ()
    """Of a pandas index, which is left out too."""
    skipped_lines: int = 0
    """Titles, remarks, totals and repeated headers."""


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame
    """As they were stored, under names that are text. The index counts the stored rows from 0."""
    origin: Origin = field(default_factory=Origin)
    _columns: dict[str, Column] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column(name, self.cells[name], self.origin.inference, self._decimal_of(name))
        return self._columns[name]

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, name: object, role: str = "column") -> str:
        return find_column(name, self.names, role)

    def take(self, rows: Indices) -> "Table":
        """Some rows. What each column holds is judged anew, from them alone."""
        return self if len(rows) == len(self) else replace(self, cells=self.cells.iloc[rows])

    def _decimal_of(self, name: str) -> DecimalMark:
        if self.origin.inference != "all":
            return "."
        # A workbook stores 1.234 as a number, and the reader spelled it.
        if self.origin.separator is None and not contains(self.cells[name], ",").any():
            return "."
        return self._usual_decimal

    @cached_property
    def _usual_decimal(self) -> DecimalMark:
        """The mark that most of the table's numbers use. Failing that, semicolons go with decimal commas."""
        tops = (as_texts(cells).drop_null() for _, cells in self.cells.head(SAMPLED_CELLS).items())
        marked = [top for top in tops if contains(top, "[.,]").any() and is_number(top).mean() > 0.5]
        numbers = pa.chunked_array(marked, TEXT)
        if lead := comma_lead(numbers):
            return "," if lead > 0 else "."
        return "," if self.origin.separator == ";" and contains(numbers, ",").any() else "."
