"""Synthetic values as text in the input's spelling, or as a typed column."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from leakgauge.data.grammar.text import TEXT_DTYPE, as_series, as_texts, in_usual_dtype
from leakgauge.data.names import POOLED_TEXT
from leakgauge.synthesis.columns.cells import BLANK, private_text
from leakgauge.synthesis.columns.domain import NUMBER, POOLED, Domain, Values
from leakgauge.synthesis.columns.notation import DIGIT_DATE, NumberNotation

_INFERRED = re.compile(r"object|str|(u?int64|float64|double|bool|null|string|large_string|string_view)(\[pyarrow\])?")
"""The dtypes that readers infer from the rows, and that one odd row can change."""
_NULLABLE = ("Int64", "UInt64", "Float64", "boolean", "string")
"""The same, for a reader that makes nullable columns."""


def as_text(domain: Domain, values: Values) -> pd.Series:
    """A blank is missing."""
    # POOLED and NUMBER index from the end.
    labels = [*domain.levels, BLANK if domain.empty else POOLED_TEXT, BLANK]
    codes = values.levels.astype(np.intp) % len(labels)
    if domain.notation:
        is_number = values.levels == NUMBER
        positions, numbers = pd.factorize(values.numbers[is_number])
        codes[is_number] = len(labels) + positions
        labels += domain.notation.write(numbers)
    return in_usual_dtype(as_series(as_texts([label or None for label in labels]).take(codes)))


def as_typed(domain: Domain, values: Values, stored: Any) -> pd.Series:
    """The type that the released values suggest, or the input's dtype `stored` if no row can have decided it."""
    if isinstance(stored, pd.CategoricalDtype):
        # The input's categories were probably read off its rows.
        return _inferred(domain, values).astype("category")
    column = _inferred(domain, values)
    if str(stored) in _NULLABLE and stored != TEXT_DTYPE:
        has_decimals = isinstance(domain.notation, NumberNotation) and domain.notation.places > 0
        return column.astype("Float64") if has_decimals and column.dtype == float else column.convert_dtypes()
    if _INFERRED.fullmatch(str(stored)) or stored == TEXT_DTYPE:
        return column
    with suppress(ValueError, TypeError, NotImplementedError, OverflowError):
        return _cast(column, stored)
    return column


def _inferred(domain: Domain, values: Values) -> pd.Series:
    if domain.text or (not domain.empty and (values.levels == POOLED).any()):
        return as_text(domain, values)
    words, notation = set(domain.levels) - {BLANK}, domain.notation
    plain = isinstance(notation, NumberNotation) and not (notation.prefix or notation.suffix or notation.thousands)
    # A schema may spell the cells `1` and `True` as `1.0` and `true`.
    meanings = {word.removesuffix(".0") for word in words} if domain.complete else words
    are_numbers = len(meanings) == len(words) and all(map(_is_number, meanings))
    if isinstance(notation, NumberNotation) and plain and are_numbers:
        special = np.array([*(float(level or "nan") for level in domain.levels), np.nan, np.nan])
        numbers = np.where(values.levels == NUMBER, notation.values(values.numbers), special[values.levels])
        whole = replace(notation, decimal=".") == NumberNotation() and all(
            level.lstrip("-").isdigit() for level in domain.levels
        )
        return pd.Series(numbers.astype(np.int64) if whole and np.abs(numbers).max() < 2**63 else numbers)
    text = as_text(domain, values)
    if getattr(notation, "format", None) == DIGIT_DATE and not words:
        return pd.to_numeric(text.astype(object))
    if notation or not words:
        return text
    if words <= {"True", "False"} or (domain.complete and words <= {"true", "false"}):
        return text.str.lower().map({"true": True, "false": False})
    return pd.to_numeric(text.astype(object)) if are_numbers else text


def _is_number(word: str) -> bool:
    """Whether a number would be spelled so: `72` and `inf`, but not `0072`."""
    try:
        return private_text(float(word)) == word
    except ValueError:
        return False


def _cast(column: pd.Series, stored: Any) -> pd.Series:
    arrow = getattr(stored, "pyarrow_dtype", pa.null())
    if stored.kind == "M":
        moments = pd.to_datetime(column, format="ISO8601", errors="coerce")
        zone = getattr(arrow, "tz", getattr(stored, "tz", None))
        column = moments.dt.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    elif pa.types.is_time(arrow):
        column = pd.to_datetime(column, format="mixed", errors="coerce").dt.time
    elif pa.types.is_decimal(arrow):
        largest = (10**arrow.precision - 1) / 10**arrow.scale
        column = column.astype(float).clip(-largest, largest)
    elif stored.kind in "iu":
        limits = np.iinfo(getattr(stored, "numpy_dtype", stored))
        column = column.clip(limits.min, limits.max).round()
    elif isinstance(stored, pd.PeriodDtype):
        column = in_usual_dtype(column)
    elif stored.kind == "m":
        column = pd.to_timedelta(pd.to_numeric(column, errors="coerce"), unit="s")
    if isinstance(stored, pd.ArrowDtype):
        return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(column, from_pandas=True).cast(arrow)))
    return column.astype(stored)
