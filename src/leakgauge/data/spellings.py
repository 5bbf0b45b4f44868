"""Numbers and dates as people spell them. Each cell's result depends on that cell and the arguments alone."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

DecimalMark = Literal[".", ","]

MISSING_MARKERS = (
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "?", "-", "–", "—", "."),
    *("0000-00-00", "0000-00-00 00:00:00"),
)
"""What stands for a blank among numbers or dates. In a column of text these are levels like any other."""

_SPACES = " \u00a0\u202f\u2009"
_SIGN = "[$€£¥₹%]|USD|EUR|GBP|CHF|JPY"
_UNIT = f"[{_SPACES}]?(?:{_SIGN})[{_SPACES}]?"
_PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFFE5: ord("¥")}


def _number_pattern(decimal: str, grouping: str) -> str:
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if grouping == "," else ""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}'’{_SPACES}][0-9]{{3}})+{lakhs})"
    digits = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    amount = f"(?:{_UNIT})?[-+−]?{digits}(?:{_UNIT})?"
    return rf"(?:[-+−]?{amount}|\({amount}\)|{amount}-|[-+]?(?i:inf|infinity))"


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}

_CLOCK = r"(?:[T ,]+[0-9]{1,2}:[0-9]{2}.*)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:[0-9]{4}|[0-9]{2})"
YEAR_LAST = rf"^([0-9]{{1,2}})[-/.] ?([0-9]{{1,2}})[-/.] ?({_YEAR})({_CLOCK})$"
"""A date whose first two groups are the day and the month, in either order."""
_YEAR_FIRST = rf"^([0-9]{{4}})[-/.年]([0-9]{{1,2}})[-/.月]([0-9]{{1,2}})日?({_CLOCK})$"
_NAMED_MONTH = rf"(?:[A-Za-z]+,? )?(?:(?:{_DAY}[- /]?)?{_MONTH}|{_MONTH} {_DAY}),?[- /]?{_YEAR}{_CLOCK}"
_DATE = f"(?:{YEAR_LAST[1:-1]}|{_YEAR_FIRST[1:-1]}|{_NAMED_MONTH}|[0-9]{{4}}-(?:0[1-9]|1[0-2]))"


def spell(value: object) -> str:
    """A stored value as text. A whole float loses its `.0`."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def is_missing_marker(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING_MARKERS)


def is_number(cells: pd.Series, decimal: DecimalMark | None = None) -> pd.Series:
    """Whether each cell is a number under this decimal mark, or under either."""
    return _matches(_narrowed(cells), _NUMBER[decimal] if decimal else "|".join(_NUMBER.values()))


def is_date(cells: pd.Series) -> pd.Series:
    return _matches(cells, _DATE)


def comma_lead(cells: pd.Series) -> int:
    """How many more of the cells are numbers under a decimal comma than under a point."""
    return int(is_number(cells, ",").sum() - is_number(cells, ".").sum())


def mixes_units(cells: pd.Series) -> bool:
    marked = cells[cells.str.contains(_SIGN, na=False)].drop_duplicates()
    return bool(marked.str.extract(f"({_SIGN})", expand=False).nunique() > 1)


def plain_numbers(cells: pd.Series, decimal: DecimalMark = ".") -> pd.Series:
    """Respell `1.234,50 €` as `1234.50` and `(7)` as `-7`, digit for digit. Any other text becomes missing."""
    plain = cells.str.fullmatch(_PLAIN_NUMBER if decimal == "." else "[-+]?[0-9]+")
    if (plain | cells.isna()).all():
        return cells
    others = _narrowed(cells[~plain])
    others = others[is_number(others, decimal) & ~others.str.contains("(?i)inf")]
    digits = others.str.replace(f"{_UNIT}|[^-+0-9eE{decimal}]", "", regex=True).str.strip("+-").str.replace(",", ".")
    negative = others.str.contains(r"^[^0-9]*[-−(]|-$")
    return cells.where(plain, digits.where(~negative, "-" + digits))


def parse_numbers(cells: pd.Series, decimal: DecimalMark = ".") -> NDArray[np.float64]:
    """NaN where a cell is no finite number. Grouping marks, currency and percent signs are dropped."""
    text = pa.array(plain_numbers(cells.reset_index(drop=True), decimal).str.lstrip("+"), from_pandas=True)
    numbers = text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def parse_dates(cells: pd.Series, day_first: bool = False) -> NDArray[np.datetime64]:
    """Microseconds in UTC; NaT where a cell is no date. `day_first` says how to read `01/02/2024`."""
    codes, distinct = pd.factorize(cells.where(is_date(cells)))
    text = pd.Series(distinct, dtype="str")
    text = text.str.replace(YEAR_LAST, r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4", regex=True)
    # Two-digit years turn at 1969, as in POSIX.
    text = text.str.replace(r"^(69|[7-9][0-9])(-[0-9]+-)", r"19\1\2", regex=True)
    text = text.str.replace(r"^([0-9]{2})(-[0-9]+-)", r"20\1\2", regex=True)
    text = text.str.replace(_YEAR_FIRST, r"\1-\2-\3\4", regex=True)
    # One cell with nanoseconds would narrow the range of years for all the others.
    text = text.str.replace(r"([.,][0-9]{6})[0-9]+", r"\1", regex=True)
    dates = np.full(len(text) + 1, np.datetime64("NaT", "us"))
    for spelling in ("ISO8601", "mixed"):
        # The second, slow pass is for month names and 12-hour clocks. It would swap an impossible month with the day.
        unread = np.flatnonzero(np.isnat(dates[:-1]) & ~text.str.match(r"[0-9]{4}-(?:1[3-9]|[2-9][0-9])-"))
        parsed = pd.to_datetime(text.iloc[unread], format=spelling, errors="coerce", utc=True)
        dates[unread] = parsed.dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.asarray(dates[codes])


def _matches(cells: pd.Series, pattern: str) -> pd.Series:
    """As `str.fullmatch`, which spends ten times as long parsing these patterns as matching a short column."""
    matched = pc.match_substring_regex(pa.array(cells, pa.large_string(), from_pandas=True), f"^(?:{pattern})$")
    return pd.Series(matched.fill_null(False).to_numpy(zero_copy_only=False), index=cells.index)


def _narrowed(cells: pd.Series) -> pd.Series:
    """Full-width digits and signs, as East Asian keyboards type them, become ASCII."""
    wide = cells.str.contains("[\uff01-\uff5e\uffe5]", na=False)
    return cells.mask(wide, cells[wide].str.translate(_FULL_WIDTH)) if wide.any() else cells
