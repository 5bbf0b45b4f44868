"""Read a column of any container, and say what identifies a level.

A level is identified by its text, so `41`, `41.0` and `"41"` are one level and `"041"` is another. `None`, NaN,
NaT and `pd.NA` are one missing level.
"""

import datetime
from collections.abc import Hashable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from leakgauge.errors import InputError

Array: TypeAlias = Any
"""A one-dimensional numpy array, a pandas extension array or an Arrow chunked array."""

TEXT = pa.large_string()
_LONGEST_WRITTEN = 12
"""A fraction of up to this many characters is taken as written, even if it fits single precision."""


def as_column(values: Any, name: str = "The column") -> Array:
    """The array inside a series, list or one-column table, copied only if it has to be."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series | pd.Index):
        if isinstance(values.dtype, np.dtype):
            return values.to_numpy()
        values = values.array
    if isinstance(values, pd.api.extensions.ExtensionArray):
        has_categories = isinstance(values.dtype, pd.ArrowDtype) and pa.types.is_dictionary(values.dtype.pyarrow_dtype)
        return values.__arrow_array__() if has_categories else values
    if isinstance(values, pa.Array | pa.ChunkedArray) or (hasattr(values, "to_arrow") and len(values.shape) == 1):
        if str(getattr(values, "dtype", "")) == "Object":
            return values.to_numpy()
        arrow = values.to_arrow() if hasattr(values, "to_arrow") else values
        arrow = pa.chunked_array([arrow]) if isinstance(arrow, pa.Array) else arrow
        is_number = pa.types.is_integer(arrow.type) or pa.types.is_floating(arrow.type)
        return arrow.to_numpy() if is_number and not arrow.null_count else arrow
    # Left to itself, numpy would turn a NaN beside text into "nan".
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise InputError(f"{name} must be one column, but has shape {array.shape}.")
    return array.reshape(-1)


def is_categorical(column: Array) -> bool:
    return isinstance(column, pd.Categorical) or (
        isinstance(column, pa.ChunkedArray) and pa.types.is_dictionary(column.type)
    )


def is_ordered(column: Array) -> bool:
    """Whether the column declares an order of its levels, as an ordered categorical or a polars enum does."""
    return is_categorical(column) and bool((column if isinstance(column, pd.Categorical) else column.type).ordered)


def level_text(value: Any) -> str | None:
    """The text that identifies a value's level, or `None` if it is missing."""
    if isinstance(value, str):
        return str.__str__(value)
    if type(value) is float and value == value:
        return str(int(value)) if value.is_integer() else _fraction_text(value)
    if not isinstance(value, Hashable):
        raise TypeError(f"Each cell of the argument must be a string, a number or a date, not {type(value).__name__}.")
    if pd.isna(value):
        return None
    if isinstance(value, float):
        return level_text(float(value))
    if isinstance(value, np.floating | Decimal):
        return str(int(value)) if abs(value) != np.inf and value == int(value) else str(value)
    if isinstance(value, datetime.datetime | np.datetime64):
        moment = pd.Timestamp(value)
        return str(moment.tz_convert("UTC") if moment.tz else moment).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def _fraction_text(value: float) -> str:
    """A change of container widens the single-precision 0.1 to 0.10000000149011612, which is still that level."""
    text = str(value)
    return str(np.float32(value)) if len(text) > _LONGEST_WRITTEN and float(np.float32(value)) == value else text


def level_texts(column: Array) -> list[str | None]:
    if isinstance(column, pd.Categorical):
        codes = column.codes
        present = iter(level_texts(as_column(column.categories).take(codes[codes >= 0])))
        return [next(present) if code >= 0 else None for code in codes.tolist()]
    if isinstance(column, pd.arrays.ArrowStringArray):
        column = column.__arrow_array__()
    if isinstance(column, pa.ChunkedArray):
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if column.type == TEXT:
            return list(column.to_pylist())
        column = column.to_numpy() if pa.types.is_floating(column.type) else column.to_pylist()
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "iuU":
            return list(map(str, column.tolist()))
        if column.dtype.kind == "M" and ((seconds := column.astype("M8[s]")) == column).all():
            return [text.replace("T", " ").removesuffix(" 00:00:00") for text in seconds.astype(str).tolist()]
        if column.dtype in (object, np.float64):
            column = column.tolist()
    return [value if type(value) is str else level_text(value) for value in column]


def as_keys(column: Array) -> pa.ChunkedArray | pa.Array | None:
    """The column as Arrow text or 64-bit integers, if it is purely one of those."""
    if isinstance(column, pd.Categorical):
        return None
    try:
        if isinstance(column, np.ndarray):
            if column.dtype.kind in "OTU":  # Given numpy's own strings, Arrow would cut them at a NUL.
                return pa.array(column.astype(object, copy=False), TEXT, from_pandas=True)
            if column.dtype.kind == "f":
                return pa.array(column, from_pandas=True).cast(pa.int64())
            if column.dtype.kind not in "iu":
                return None
            column = pa.array(column)
        elif not isinstance(column, pa.ChunkedArray):
            if not hasattr(column, "__arrow_array__"):
                return as_keys(np.asarray(column))
            column = column.__arrow_array__()
        if column.type in (TEXT, pa.int64()):
            return column
        if pa.types.is_integer(column.type):
            return column.cast(pa.int64())
        return column.cast(TEXT) if column.type in (pa.string(), pa.string_view(), pa.null()) else None
    except (pa.ArrowException, TypeError):
        return None


def utf8_bytes(texts: pa.Array) -> tuple[NDArray[np.int64], memoryview]:
    """Where each text starts and the last one ends, and the bytes of them all."""
    if not len(texts):
        return np.zeros(1, np.int64), memoryview(b"")
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1, texts.offset * 8)
    return offsets - offsets[0], memoryview(data or b"")[offsets[0] : offsets[-1]]


def from_utf8(offsets: NDArray[np.int64], data: bytes) -> pa.Array:
    return pa.Array.from_buffers(TEXT, len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
