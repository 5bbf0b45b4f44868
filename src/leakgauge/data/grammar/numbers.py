"""Numbers as people spell them: `1234.5`, `1,234.50`, `1.234,50 €`, `₹12,34,567`, `(7.5)`, `12%`, `1e-3`."""

import re
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.data.grammar.text import as_texts, contains, matches
from leakgauge.data.level_keys import TEXT

DecimalMark = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")
EXACT_DIGITS = 15
"""A float holds this many. A longer whole number is a code."""
LEADING_ZERO = r"^0[0-9]+$"
"""Digits that start with a zero are a code too, as a postal code is."""

_SPACES = " \u00a0\u202f\u2009"
_SIGN = "[$€£¥₹₩₽₺%]|R\\$|USD|EUR|GBP|CHF|JPY|INR"
_UNIT = f"[{_SPACES}]?(?:{_SIGN})[{_SPACES}]?"
_PLAIN = {".": r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", ",": "[-+]?[0-9]+"}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFFE5: ord("¥")}


def _amount(decimal: str, named: bool = False) -> str:
    def part(name: str, pattern: str) -> str:
        return f"(?P<{name}>{pattern})" if named else f"(?:{pattern})"

    grouping = "," if decimal == "." else "."
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if grouping == "," else ""
    whole = part("whole", f"[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}'’{_SPACES}][0-9]{{3}})+{lakhs}")
    digits = f"(?:{whole}(?:[{decimal}]{part('fraction', '[0-9]*')})?|[{decimal}]{part('bare_fraction', '[0-9]+')})"
    return f"{part('prefix', _UNIT)}?[-+−]?{digits}{part('exponent', '[eE][-+]?[0-9]+')}?{part('suffix', _UNIT)}?"


_FINITE = {mark: r"[-+−]?{0}|\({0}\)|{0}-".format(_amount(mark)) for mark in DECIMAL_MARKS}
_PARTS = {mark: re.compile(rf"[-+−(]?{_amount(mark, named=True)}[-)]?") for mark in DECIMAL_MARKS}


def is_number(cells: Any, decimal: DecimalMark | None = None) -> NDArray[np.bool_]:
    """Whether each cell is a number, infinity included, under this decimal mark or under either."""
    finite = _FINITE[decimal] if decimal else "|".join(_FINITE.values())
    return matches(narrowed(as_texts(cells)), f"{finite}|[-+]?(?i:inf|infinity)")


def number_parts(text: str, decimal: DecimalMark) -> dict[str, str] | None:
    """The `prefix`, `whole`, `fraction`, `exponent` and `suffix` of a text that `is_number`, each as spelled."""
    if not (match := _PARTS[decimal].fullmatch(text)):
        return None
    parts = match.groupdict("")
    return parts | {"fraction": parts["fraction"] + parts.pop("bare_fraction")}


def comma_lead(cells: Any) -> int:
    """How many more of the cells are numbers under a decimal comma than under a point."""
    return int(is_number(cells, ",").sum() - is_number(cells, ".").sum())


def mixes_units(cells: Any) -> bool:
    texts = as_texts(cells)
    marked = texts.filter(contains(texts, _SIGN)).unique()
    return len(pc.extract_regex(marked, f"(?P<sign>{_SIGN})").field(0).unique()) > 1


def plain_numbers(cells: Any, decimal: DecimalMark = ".") -> pa.Array:
    """Respell `1.234,50 €` as `1234.50` and `(7)` as `-7`, digit for digit. Any other text becomes missing."""
    texts = as_texts(cells)
    is_other = ~matches(texts, _PLAIN[decimal]) & np.asarray(texts.is_valid())
    if not is_other.any():
        return texts
    others = narrowed(texts.filter(is_other))
    digits = pc.utf8_trim(pc.replace_substring_regex(others, f"{_UNIT}|[^-+0-9eE{decimal}]", ""), "+-")
    digits = pc.replace_substring(digits, ",", ".")
    digits = pc.if_else(contains(others, r"^[^0-9]*[-−(]|-$"), pc.utf8_replace_slice(digits, 0, 0, "-"), digits)
    return pc.replace_with_mask(texts, is_other, pc.if_else(matches(others, _FINITE[decimal]), digits, None))


def parse_numbers(cells: Any, decimal: DecimalMark = ".") -> NDArray[np.float64]:
    """NaN where a cell is no finite number. Grouping marks, currency and percent signs are dropped."""
    numbers = pc.ascii_ltrim(plain_numbers(cells, decimal), "+").cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def narrowed(texts: pa.Array) -> pa.Array:
    """Full-width digits and signs, as East Asian keyboards type them, become ASCII."""
    is_wide = contains(texts, "[\uff01-\uff5e\uffe5]")
    if not is_wide.any():
        return texts
    narrow = [text.translate(_FULL_WIDTH) for text in texts.filter(is_wide).to_pylist()]
    return pc.replace_with_mask(texts, is_wide, pa.array(narrow, TEXT))
