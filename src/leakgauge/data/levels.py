"""Turn a column of any container into level codes.

A level is identified by its text, so `41`, `41.0` and `"41"` are one level and `"041"` is another. `None`, NaN,
NaT and `pd.NA` are one missing level. Rows are only touched by compiled code; Python sees distinct values at most.
"""

import datetime
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.errors import InputError

Codes = NDArray[np.intp]
Column: TypeAlias = Any
"""A one-dimensional numpy array, a pandas extension array or an Arrow chunked array."""

FEW_ROWS = 32
"""Up to here a Python loop beats the fixed cost of compiled calls."""

_TEXT = pa.large_string()


class Levels:
    """A column's distinct values, numbered from 0. The missing level, if there is one, comes last."""

    def __init__(self, keys: pa.Array, has_missing: bool = False, originals: NDArray[Any] | None = None) -> None:
        self.keys = keys
        """Integers or text, without the missing level."""
        self.has_missing = has_missing
        self.originals = originals
        """The values as given, where the keys are only their text: fractions, booleans, dates."""
        self._declared: tuple[pd.Index, Codes] | None = None

    def __len__(self) -> int:
        return len(self.keys) + self.has_missing

    def __reduce__(self) -> tuple[Any, ...]:
        return Levels, (self.keys, self.has_missing, self.originals)

    def text(self) -> pa.Array:
        """The text of each level but the missing one."""
        return self.keys if self.keys.type == _TEXT else self.keys.cast(_TEXT)

    def values(self) -> NDArray[Any]:
        """The levels as given, with `None` for the missing one."""
        values = self.keys.to_numpy(zero_copy_only=False) if self.originals is None else self.originals
        return np.append(values.astype(object), np.array([None])) if self.has_missing else values

    def order(self) -> Codes:
        """The codes in sorted order: numbers by size, text by code point, missing last."""
        order = None
        if self.originals is not None:
            try:
                order = self.originals.argsort()
            except TypeError:  # Values of several types have only their text in common.
                order = None
        if order is None:
            order = pc.sort_indices(self.keys).to_numpy().astype(np.intp)
        return np.append(order, len(order)) if self.has_missing else order

    def take(self, codes: Codes, has_missing: bool) -> "Levels":
        return Levels(self.keys.take(codes), has_missing, None if self.originals is None else self.originals[codes])

    def find(self, column: Column) -> Codes:
        """Each row's code, or `len(self)` where its level is not one of these."""
        unseen = len(self)
        declared = self._declared
        if declared and isinstance(column, pd.Categorical) and column.categories is declared[0]:
            return declared[1].take(column.codes)
        if len(column) <= FEW_ROWS:
            return np.array([self._by_text.get(text, unseen) for text in level_texts(column)], dtype=np.intp)
        keys = _as_keys(column)
        if keys is not None and keys.type == _TEXT:
            return self._find_keys(keys)
        codes, levels = _code(column, keys)
        return np.append(self._find_keys(levels.keys), len(self.keys)).take(codes)

    def _find_keys(self, keys: pa.Array) -> Codes:
        if len(keys) * 50 < len(self.keys):
            # Arrow would hash every known level again for each small batch.
            return np.array([self._by_text.get(text, len(self)) for text in keys.cast(_TEXT).to_pylist()], np.intp)
        known = self.keys
        if keys.type != known.type:
            keys, known = keys.cast(_TEXT), self.text()
        if self.has_missing:
            known = pa.concat_arrays([known, pa.nulls(1, known.type)])
        return _indices(pc.index_in(keys, value_set=known), len(self))

    @cached_property
    def _by_text(self) -> dict[str | None, int]:
        return {text: code for code, text in enumerate([*self.text().to_pylist(), None])}


@dataclass(frozen=True)
class Factor:
    codes: Codes
    levels: Levels

    def counts(self) -> Codes:
        return np.bincount(self.codes, minlength=len(self.levels))

    def sorted(self) -> "Factor":
        order = self.levels.order()
        if (order[1:] > order[:-1]).all():
            return self
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))
        levels = self.levels.take(order[: len(self.levels.keys)], self.levels.has_missing)
        if declared := self.levels._declared:
            levels._declared = declared[0], np.append(rank, len(rank))[declared[1]]
        return Factor(rank.take(self.codes), levels)


def factorize(column: Column) -> Factor:
    """Number the levels that occur in a column from `as_column`. A categorical's levels keep their order."""
    keys = _as_keys(column)
    codes, levels = _code(column, keys)
    if keys is not None and keys.type == _TEXT and not keys.null_count:
        return Factor(codes, levels)
    used = np.zeros(len(levels) + 1, dtype=bool)
    used[codes] = True
    if used[-1] or not used[:-1].all():
        levels = levels.take(np.flatnonzero(used[:-1]), bool(used[-1]))
        renumbered = np.where(used, used.cumsum() - 1, len(levels))
        codes = renumbered.take(codes)
    else:
        renumbered = np.arange(len(used))
    if isinstance(column, pd.Categorical) and len(column.categories) + 1 == len(used):
        # Slices of one frame share their categories, and can then be looked up without reading a level.
        levels._declared = column.categories, renumbered
    return Factor(codes, levels)


def as_column(values: Any, name: str = "The column") -> Column:
    """The array inside a series, list or one-column table, copied only if it has to be."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series | pd.Index):
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return values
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


def is_categorical(column: Column) -> bool:
    return isinstance(column, pd.Categorical) or (
        isinstance(column, pa.ChunkedArray) and pa.types.is_dictionary(column.type)
    )


def level_text(value: Any) -> str | None:
    """The text that identifies a value's level, or `None` if it is missing."""
    if isinstance(value, str):
        return str.__str__(value)
    if not isinstance(value, Hashable):
        raise TypeError(f"Each cell of the argument must be a string, a number or a date, not {type(value).__name__}.")
    if pd.isna(value):
        return None
    if isinstance(value, float | np.floating | Decimal):
        return str(int(value)) if abs(value) != np.inf and value == int(value) else str(value)
    if isinstance(value, datetime.datetime | np.datetime64):
        moment = pd.Timestamp(value)
        return str(moment.tz_convert("UTC") if moment.tz else moment).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def level_texts(column: Column) -> list[str | None]:
    if isinstance(column, pd.Categorical):
        column = np.asarray(column.categories).take(column.codes) if _is_plain(column) else column.astype(object)
    elif isinstance(column, pa.ChunkedArray):
        column = column.to_numpy() if pa.types.is_floating(column.type) else column.to_pylist()
    return [level_text(value) for value in column]


def _is_plain(column: pd.Categorical) -> bool:
    return column.categories.dtype.kind == "f" and bool((column.codes >= 0).all())


def _as_keys(column: Column) -> pa.ChunkedArray | pa.Array | None:
    """The column as Arrow text or 64-bit integers, if it is purely one of those."""
    if isinstance(column, pd.Categorical):
        return None
    try:
        if isinstance(column, np.ndarray):
            if column.dtype.kind in "OT":
                return pa.array(column.astype(object, copy=False), _TEXT, from_pandas=True)
            if column.dtype.kind == "f":
                return pa.array(column, from_pandas=True).cast(pa.int64())
            if column.dtype.kind not in "iuU":
                return None
            column = pa.array(column)
        elif not isinstance(column, pa.ChunkedArray):
            if not hasattr(column, "__arrow_array__"):
                return _as_keys(np.asarray(column))
            column = column.__arrow_array__()
        if column.type in (_TEXT, pa.int64()):
            return column
        if pa.types.is_integer(column.type):
            return column.cast(pa.int64())
        return column.cast(_TEXT) if column.type in (pa.string(), pa.string_view(), pa.null()) else None
    except (pa.ArrowException, TypeError):
        return None


def _code(column: Column, keys: pa.Array | None) -> tuple[Codes, Levels]:
    """Codes, with -1 for missing, into levels of which some may have no row."""
    if keys is not None:
        if keys.type != _TEXT and len(keys) and not keys.null_count:
            numbers = keys.to_numpy()
            low, high = int(numbers.min()), int(numbers.max())
            if high - low <= len(numbers):
                return numbers - low, Levels(pa.array(np.arange(high - low + 1) + low))
        column = keys.dictionary_encode()
        column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        return _indices(column.indices, -1), Levels(column.dictionary)
    if isinstance(column, pd.Categorical):
        return _code_distinct(column.codes.astype(np.intp), as_column(column.categories))
    if is_categorical(column):
        column = column.combine_chunks()
        return _code_distinct(_indices(column.indices, -1), pa.chunked_array([column.dictionary]))
    if isinstance(column, pa.ChunkedArray):
        column = pd.arrays.ArrowExtensionArray(column)
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, pa.ArrowException):
        level_texts(column)  # Names the cell that cannot be a level.
        raise
    return _code_distinct(codes, distinct)


def _code_distinct(codes: Codes, distinct: Column) -> tuple[Codes, Levels]:
    keys = _as_keys(distinct)
    if keys is not None and not keys.null_count and getattr(distinct, "dtype", None) != np.dtype(object):
        return codes, Levels(keys.combine_chunks() if isinstance(keys, pa.ChunkedArray) else keys)
    # Different values can share a text, as 41 and "41" do.
    merged = pa.array(level_texts(distinct), _TEXT).dictionary_encode()
    renumbered = _indices(merged.indices, -1)
    present, first = np.unique(renumbered, return_index=True)
    originals = np.asarray(distinct)[first[present >= 0]]
    if originals.dtype.kind in "mM":
        originals = pd.Index(originals).to_numpy(dtype=object)
    return np.append(renumbered, -1).take(codes), Levels(merged.dictionary, originals=originals)


def _indices(indices: pa.Array, missing: int) -> Codes:
    filled = indices.cast(pa.int64()).fill_null(missing) if indices.null_count else indices
    return np.asarray(filled.to_numpy(), dtype=np.intp)
