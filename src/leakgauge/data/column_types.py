"""What a column of text cells holds, judged from all its rows."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data import spellings
from leakgauge.data.spellings import DecimalMark
from leakgauge.data.table import GLANCE, layout_of
from leakgauge.errors import InputError

Kind = Literal["text", "whole number", "number", "date", "timestamp", "empty"]

STRAY_SHARE = 0.02
"""Fractions stay numbers among this share of cells such as `#DIV/0!` or `pending`, which count as blank."""


def column_kind(table: pd.DataFrame, name: str) -> Kind:
    cells = table[name].dropna()
    if cells.empty:
        return "empty"
    if layout_of(table).dtypes.get(name) == "category":
        return "text"
    glance = _values(cells.head(GLANCE))
    glance = glance if len(glance) else _values(cells).head(GLANCE)
    if spellings.is_number(glance).mean() > 0.5:
        values = _values(cells)
        numbers = spellings.parse_numbers(values, decimal_mark(table, name))
        strays = np.isnan(numbers)
        if (numbers[~strays] % 1 != 0).any():
            strays[strays] = ~spellings.is_number(values[strays])  # Infinity is a number, though it counts as blank.
            return "number" if strays.mean() <= STRAY_SHARE or strays.sum() == 1 else "text"
        return "text" if strays.any() else "whole number"
    if len(glance) and spellings.is_date(glance).all() and spellings.is_date(values := _values(cells)).all():
        clocks = values.str.replace(r"[T ,]+00:00(?::00(?:\.0+)?)?(?:Z|[-+][0-9:]+)?$", "", regex=True)
        return "timestamp" if clocks.str.contains(":", regex=False).any() else "date"
    return "text"


def decimal_mark(table: pd.DataFrame, name: str) -> DecimalMark:
    """A column of cells like `1,234` follows the other columns."""
    layout = layout_of(table)
    dtype = layout.dtypes.get(name, "").lower()
    if dtype.startswith(("float", "double")):
        return "."
    cells = table[name].dropna()
    marked = cells[cells.str.contains("[.,]")].head(GLANCE)
    if marked.empty:
        return "."
    if lead := spellings.comma_lead(marked):
        return "," if lead > 0 else "."
    # A workbook or a frame stores 1.234 as a number, and the reader spelled it.
    stored = layout.separator is None and "str" not in dtype and marked.str.contains(".", regex=False).all()
    return "." if stored else layout.decimal


def read_numbers(table: pd.DataFrame, name: str) -> NDArray[np.float64]:
    return spellings.parse_numbers(table[name], decimal_mark(table, name))


def count_unread(cells: pd.Series, numbers: NDArray[np.float64]) -> int:
    """How many cells gave no number though they are not blank."""
    return len(_values(cells[np.isnan(numbers)]))


def read_levels(table: pd.DataFrame, name: str, kind: Kind) -> pd.Categorical:
    """The column's levels. Among whole numbers `41` and `41.0` are one level, and `041` is another."""
    cells = table[name]
    if kind == "whole number" and not spellings.mixes_units(cells):
        digits = spellings.plain_numbers(cells, decimal_mark(table, name))
        cells = digits.str.replace(r"\.0*$", "", regex=True) if digits.str.contains(".", regex=False).any() else digits
    codes, levels = pd.factorize(cells)
    if not levels.str.isascii().all():
        # macOS stores an accent apart from its letter.
        merged, levels = pd.factorize(levels.str.normalize("NFC"))
        codes = np.append(merged, -1)[codes]
    return pd.Categorical.from_codes(codes, levels, validate=False)


def read_times(table: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """Dates as seconds since 1970, or numbers as they are; NaN for a blank. Any other cell is an error."""
    cells = table[name]
    if spellings.is_number(_values(cells).head(GLANCE)).mean() > 0.5:
        times = read_numbers(table, name)
    else:
        dates = spellings.parse_dates(cells, _is_day_first(cells))
        times = (dates - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if len(unread := _values(cells[np.isnan(times)])):
        raise InputError(
            f"{unread.iloc[0]!r} in row {unread.index[0] + 1} of column {name!r} is not a date or a number like the "
            "others; write dates as 2024-01-31"
        )
    return times


def _is_day_first(cells: pd.Series) -> bool:
    """Settled by a day above 12, or by dots, which no month-first convention uses."""
    dates = pd.Series(cells[cells.str.fullmatch(spellings.YEAR_LAST[1:-1])].unique(), dtype="str")
    first, second = (dates.str.replace(spellings.YEAR_LAST, group, regex=True).astype(int) for group in (r"\1", r"\2"))
    if (first > 12).any() or (second > 12).any() or (first == second).all():
        return bool((first > 12).sum() > (second > 12).sum())
    if dates.str.match(r"[0-9]+\.").all():
        return True
    raise InputError(
        f"{dates[first != second].iloc[0]!r} in column {cells.name!r} could be day first or month first, and no "
        "other cell settles it; write dates as 2024-01-31"
    )


def _values(cells: pd.Series) -> pd.Series:
    return cells[cells.notna() & ~spellings.is_missing_marker(cells)]
