"""One column of a table: what it holds, and its cells as levels, as numbers or as times."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.data.grammar import dates, numbers
from leakgauge.data.grammar.dates import Moments
from leakgauge.data.grammar.numbers import EXACT_DIGITS, LEADING_ZERO, DecimalMark
from leakgauge.data.grammar.text import as_series, as_texts, contains, in_usual_dtype, is_missing_marker
from leakgauge.data.level_keys import as_column
from leakgauge.data.levels import factorize
from leakgauge.errors import InputError

ColumnKind = Literal["text", "whole number", "number", "date", "timestamp", "list", "empty"]
Inference = Literal["none", "dates", "all"]
"""Which types are inferred from cells of text. A frame has its own types, JSON lacks dates, and CSV has none."""

NUMERIC_KINDS, DATE_KINDS = ("whole number", "number"), ("date", "timestamp")
SAMPLED_CELLS = 500
"""Cells that are tried first: most columns of text are known by them."""
STRAY_SHARE = 0.02
"""Numbers stay numbers among this share of cells such as `#DIV/0!` or `pending`, which count as blank."""
SPREADSHEET_ERROR = r"^#[A-Z0-9/_]+[!?]$"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series
    """As they were stored."""
    inference: Inference = "none"
    usual_decimal: DecimalMark = "."
    """The mark of a column whose cells, like `1,234`, do not settle it."""
    usual_day_first: bool | None = None
    """The order of a column whose cells, like `01/02/2024`, do not settle it."""

    @cached_property
    def kind(self) -> ColumnKind:
        if not self.cells.notna().any():
            return "empty"
        if self._storage == "text":
            return "text" if self.inference == "none" else self._inferred_kind()
        if self._storage == "numbers":
            return self._numeric_kind()
        if self._storage == "moments":
            return _date_kind(self.wall_moments)
        return "list" if self._storage == "lists" else "text"

    @property
    def is_categorical(self) -> bool:
        return isinstance(self.cells.dtype, pd.CategoricalDtype)

    @cached_property
    def is_code(self) -> bool:
        """Whether its whole numbers would lose something as floats: a leading zero, a digit, an `E` or a currency."""
        if self.kind != "whole number":
            return False
        if np.nanmax(np.abs(self.numbers)) >= 10**EXACT_DIGITS:
            return True
        return self._storage == "text" and (
            bool(contains(self._texts, f"{LEADING_ZERO}|^[0-9]+[eE][0-9]+$").any()) or self._mixes_units
        )

    @cached_property
    def levels(self) -> pd.Categorical:
        """What the encoders make of `typed`, with the levels as text and in order of appearance."""
        # Fractions are levels only when they are codes, and then `250.10` is not `250.1`.
        keeps_cells = self._storage != "text" or self.kind in ("text", "number")
        try:
            factor = factorize(as_column(self.cells if keeps_cells else self.typed))
        except (TypeError, UnicodeError, OverflowError) as error:
            raise InputError(f"the cells of column {self.name!r} cannot be levels: {error}") from None
        codes, order = pd.factorize(factor.codes)
        is_present = order < len(factor.levels.keys)
        renumbered = np.where(is_present, is_present.cumsum() - 1, -1)
        texts = pd.Index(as_series(factor.levels.text().take(order[is_present])))
        return pd.Categorical.from_codes(renumbered[codes], texts, validate=False)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN where a cell holds no finite number. A duration is in seconds."""
        if self._storage != "numbers":
            return numbers.parse_numbers(self._texts, self.decimal)
        cells = self.cells
        if cells.dtype == object and pd.api.types.infer_dtype(cells) == "timedelta":
            cells = pd.to_timedelta(cells)
        if cells.dtype.kind == "m":
            return np.asarray(pa.array(cells).to_numpy(zero_copy_only=False) / np.timedelta64(1, "s"))
        try:
            values = cells.to_numpy(dtype=np.float64, na_value=np.nan)
        except OverflowError:
            raise InputError(f"column {self.name!r} holds a number that is too large to compute with") from None
        return np.where(np.isfinite(values), values, np.nan)

    @cached_property
    def moments(self) -> Moments:
        """NaT where a cell holds no date. An error if the order of day and month is in doubt."""
        if self._storage == "moments":
            return self._stored_moments(on_the_wall=False)
        if self.day_first is None:
            one, other = (dates.parse_dates(self._texts, order) for order in (True, False))
            doubtful = self._texts[int(((one != other) & ~np.isnat(one)).argmax())].as_py()
            raise InputError(
                f"{doubtful!r} in column {self.name!r} could be day first or month first, and no other cell "
                "settles it; write dates as 2024-01-31"
            )
        return self._parsed_moments

    @property
    def wall_moments(self) -> Moments:
        """As `moments`, but by the clock of the column's own time zone if it has one."""
        return self._stored_moments(on_the_wall=True) if self._storage == "moments" else self.moments

    @property
    def seconds(self) -> NDArray[np.float64]:
        """Since 1970."""
        return np.asarray((self.moments - np.datetime64(0, "s")) / np.timedelta64(1, "s"))

    def times(self) -> NDArray[np.float64]:
        """Dates as seconds since 1970, or numbers as they are; NaN for a blank. Any other cell is an error."""
        times = self.numbers if self.holds_numbers else self.seconds
        if len(unread := self.unread_rows(np.isnan(times))):
            raise InputError(
                f"{self.quote(unread[0])} of column {self.name!r} is not a date or a number like the others; "
                "write dates as 2024-01-31"
            )
        return np.asarray(times)

    @cached_property
    def typed(self) -> pd.Series:
        """The cells in the NumPy or pandas dtype that suits the kind. Text that is not inferred stays as it is."""
        index = self.cells.index
        if self.cells.dtype.kind in "iufM" and not isinstance(self.cells.dtype, pd.ArrowDtype):
            return self.cells
        if self.is_code:
            digits = self._texts if self._storage != "text" or self._mixes_units else self._digits()
            return in_usual_dtype(as_series(digits, index))
        if self.kind in NUMERIC_KINDS:
            is_whole = self.kind == "whole number" and not np.isnan(self.numbers).any()
            return pd.Series(self.numbers.astype(np.int64) if is_whole else self.numbers, index)
        if self.kind in DATE_KINDS and self.holds_clear_dates:
            return pd.Series(self.moments, index)
        if self._storage == "text" and self.cells.dtype != object:
            return in_usual_dtype(as_series(self._texts if self.inference == "all" else self._stored_texts(), index))
        if isinstance(self.cells.dtype, pd.ArrowDtype):
            return pd.Series(pa.array(self.cells).to_pandas(safe=False).array, index)
        return self.cells

    @cached_property
    def holds_numbers(self) -> bool:
        """Whether most cells are numbers, or text that spells one."""
        if self._storage in ("numbers", "moments"):
            return self._storage == "numbers"
        return bool(numbers.is_number(self._sample).sum() > len(self._sample) / 2)

    @cached_property
    def holds_dates(self) -> bool:
        """Whether every cell that is not blank is a date, or text that spells one."""
        if self._storage != "text" and not self.is_categorical:
            return self._storage == "moments"
        if not len(self._sample) or not dates.is_date(self._sample).all():
            return False
        return not len(self.unread_rows(np.isnat(self._parsed_moments)))

    @property
    def holds_clear_dates(self) -> bool:
        """Whether it holds dates whose day and month are not in doubt."""
        return self.holds_dates and (self._storage == "moments" or self.day_first is not None)

    @cached_property
    def decimal(self) -> DecimalMark:
        if self._storage in ("numbers", "moments"):
            return self.usual_decimal
        marked = self._texts.filter(contains(self._texts, "[.,\uff0c\uff0e]"))[:SAMPLED_CELLS]
        lead = numbers.comma_lead(marked)
        return "," if lead > 0 else "." if lead else self.usual_decimal

    @cached_property
    def day_first(self) -> bool | None:
        own = None if self._storage == "moments" else dates.is_day_first(self._texts)
        return self.usual_day_first if own is None else own

    def spelled_like(self, other: "Column") -> "Column":
        """This column of another table, such as a release, read as `other` is wherever its own cells leave it open."""
        return replace(self, usual_decimal=other.decimal, usual_day_first=other.day_first)

    def levels_like(self, other: "Column") -> pd.Categorical:
        """Its levels, for comparing with `other`'s. Where that is text, a file's `41.0` is text too."""
        is_spelled = self.inference == "all" and (other.kind == "text" or other.kind in DATE_KINDS)
        return replace(self, inference="none").levels if is_spelled else self.levels

    def unread_rows(self, is_unread: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Of the rows that gave no value, those that are not blank."""
        rows = np.flatnonzero(is_unread & self.cells.notna().to_numpy())
        if not len(rows) or self._storage in ("numbers", "moments"):
            return rows
        texts = self._texts.take(rows)
        return rows[~is_missing_marker(texts) & contains(texts, ".")]

    def quote(self, position: int) -> str:
        """A cell and its row, for a message."""
        return f"{str(self.cells.iloc[position])[:80]!r} in row {self.cells.index[position] + 1}"

    @cached_property
    def _storage(self) -> Literal["text", "numbers", "moments", "lists", "other"]:
        dtype = self.cells.dtype
        arrow = getattr(dtype, "pyarrow_dtype", pa.null())
        if dtype.kind in "iufm" or pa.types.is_decimal(arrow):
            return "numbers"
        if dtype.kind == "M":
            return "moments"
        if pa.types.is_nested(arrow):
            return "lists"
        if not pd.api.types.is_object_dtype(dtype):
            return "text" if pd.api.types.is_string_dtype(dtype) and not pa.types.is_binary(arrow) else "other"
        present = self.cells.dropna()
        found = pd.api.types.infer_dtype(present)
        if found in ("integer", "floating", "mixed-integer-float", "decimal", "timedelta"):
            return "numbers"
        if found.startswith("mixed") and not all(map(pd.api.types.is_hashable, present)):
            return "lists"
        return "moments" if found in ("date", "datetime") else "text" if found == "string" else "other"

    @cached_property
    def _texts(self) -> pa.Array:
        """For reading numbers and dates from."""
        if self.inference == "all":
            return as_texts(self.cells)
        codes = self.levels.codes if self._storage != "text" else None
        if codes is None:
            return pc.utf8_trim_whitespace(self._stored_texts())
        return as_texts(self.levels.categories).take(pa.array(codes, mask=codes < 0))

    def _stored_texts(self) -> pa.Array:
        try:
            return as_texts(self.cells)
        except UnicodeError as error:
            raise InputError(f"the cells of column {self.name!r} cannot be read as text: {error}") from None

    @cached_property
    def _sample(self) -> pa.Array:
        """The first cells that are not blank."""
        present = self._texts.drop_null()
        for cells in (present[:SAMPLED_CELLS], present):
            if len(values := cells.filter(~is_missing_marker(cells) & contains(cells, "."))):
                break
        return values[:SAMPLED_CELLS]

    @cached_property
    def _parsed_moments(self) -> Moments:
        return dates.parse_dates(self._texts, bool(self.day_first))

    @cached_property
    def _mixes_units(self) -> bool:
        return numbers.mixes_units(self._texts)

    def _digits(self) -> pa.Array:
        """`41` and `41.0` are one code, and `041` is another."""
        return pc.replace_substring_regex(numbers.plain_numbers(self._texts, self.decimal), r"\.0*$", "")

    def _inferred_kind(self) -> ColumnKind:
        if self.inference == "all" and self.holds_numbers:
            kind, strays = self._numeric_kind(), self._texts.take(self.unread_rows(np.isnan(self.numbers)))
            words = np.count_nonzero(~numbers.is_number(strays) & ~contains(strays, SPREADSHEET_ERROR))
            # Among whole numbers a word may be a code like the others, so one is enough to make them all text.
            allowed = max(STRAY_SHARE * (len(strays) + np.isfinite(self.numbers).sum()), 1) if kind == "number" else 0
            return kind if words <= allowed and kind != "empty" else "text"
        return _date_kind(self._parsed_moments, self._texts) if self.holds_dates else "text"

    def _numeric_kind(self) -> ColumnKind:
        known = self.numbers[~np.isnan(self.numbers)]
        return "empty" if not len(known) else "whole number" if (known == np.rint(known)).all() else "number"

    def _stored_moments(self, *, on_the_wall: bool) -> Moments:
        cells = self.cells
        if cells.dtype == object:
            plain = [None if pd.isna(cell) else _without_zone(cell, on_the_wall) for cell in cells]
            return np.array(plain, dtype="M8[us]")
        array = pa.array(cells, from_pandas=True)
        if on_the_wall and getattr(array.type, "tz", None):
            array = pc.local_timestamp(array)
        return np.asarray(array.to_numpy(zero_copy_only=False).astype("M8[us]"))


def _without_zone(moment: datetime.date, on_the_wall: bool) -> datetime.date:
    if not isinstance(moment, datetime.datetime) or moment.tzinfo is None:
        return moment
    return (moment if on_the_wall else moment.astimezone(datetime.UTC)).replace(tzinfo=None)


def _date_kind(moments: Moments, texts: pa.Array | None = None) -> ColumnKind:
    """Dates show midnight, in their own time zone."""
    has_time = ~np.isnat(moments) & (moments != moments.astype("M8[D]"))
    if texts is not None and has_time.any():
        has_time &= ~contains(texts, r"[T ]00:00(:00(\.0+)?)? ?[-+][0-9:]+$")
    return "timestamp" if has_time.any() else "date"
