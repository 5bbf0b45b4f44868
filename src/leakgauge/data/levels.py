"""Turn a column of any container into level codes, and count them.

Rows are only touched by compiled code; Python sees distinct values at most.
"""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.data.level_keys import TEXT, Array, as_column, as_keys, is_categorical, level_texts, whole

Codes = NDArray[np.integer[Any]]
"""Of any width: widen them before doing arithmetic."""

FEW_ROWS = 32
"""Up to here a Python loop beats the fixed cost of compiled calls."""

BLOCK = 2**16
"""Rows that fit the processor's cache."""

_ROWS_A_THREAD = 200_000
_SAMPLE, _FEW_LEVELS = 4096, 3600
_SCANNED_BATCHES = 30
FLAGS = (("0", "False", "false", "FALSE"), ("1", "True", "true", "TRUE"))


class Levels:
    """A column's distinct values, numbered from 0. The missing level, if there is one, comes last."""

    def __init__(self, keys: pa.Array, has_missing: bool = False, originals: NDArray[Any] | None = None) -> None:
        self.keys = keys
        """Integers or text, without the missing level."""
        self.has_missing = has_missing
        self.originals = originals
        """The values as given, where the keys are only their text: fractions, booleans, dates."""
        self._declared: tuple[pd.Index, Codes] | None = None
        self._batches = 0

    def __len__(self) -> int:
        return len(self.keys) + self.has_missing

    def __reduce__(self) -> tuple[Any, ...]:
        return Levels, (self.keys, self.has_missing, self.originals)

    def text(self) -> pa.Array:
        """The text of each level but the missing one."""
        return self.keys if self.keys.type == TEXT else self.keys.cast(TEXT)

    def values(self) -> NDArray[Any]:
        """The levels as given, with `None` for the missing one."""
        values = self.keys.to_numpy(zero_copy_only=False) if self.originals is None else self.originals
        return np.append(values.astype(object), np.array([None])) if self.has_missing else values

    def order(self) -> Codes:
        """The codes in sorted order: numbers by size, text by code point, missing last."""
        order: Codes | None = None
        if self.originals is not None:
            with suppress(TypeError):  # Values of several types have only their text in common.
                order = self.originals.argsort()
        if order is None:
            order = pc.sort_indices(self.keys).to_numpy().astype(np.intp)
        return np.append(order, len(order)) if self.has_missing else order

    def take(self, codes: Codes, has_missing: bool) -> "Levels":
        return Levels(self.keys.take(codes), has_missing, None if self.originals is None else self.originals[codes])

    def find(self, column: Array) -> Codes:
        """Each row's code, or `len(self)` where its level is not one of these."""
        declared = self._declared
        if declared and isinstance(column, pd.Categorical) and column.categories is declared[0]:
            return look_up(declared[1], column.codes)
        if len(column) <= FEW_ROWS:
            return self._find_texts(level_texts(column))
        column = _compacted(column)
        keys = as_keys(column)
        if keys is not None and (keys.type == TEXT or self.keys.type != TEXT) and not self._is_flag:
            return self._find_keys(keys)
        codes, levels = _code(column, keys)
        found = np.append(self._find_keys(levels.keys), len(self.keys))
        return look_up(found.astype(np.int16 if len(self) < 2**15 else np.int32), codes)

    def _find_keys(self, keys: pa.Array) -> Codes:
        # Every known level would be hashed again for each small batch.
        if len(keys) * 50 < len(self.keys) or self._is_flag:
            return self._find_texts(keys.cast(TEXT).to_pylist())
        known = self.keys
        if keys.type != known.type:
            keys, known = keys.cast(TEXT), self.text()
        if self.has_missing and keys.null_count:
            known = pa.concat_arrays([known, pa.nulls(1, known.type)])
        return _positions(keys, known, len(self))

    def _find_texts(self, texts: list[str | None]) -> Codes:
        self._batches += 1
        # A dictionary of very many levels pays only after many batches. Until then, scan for the few that are asked.
        scans = len(self.keys) > _FEW_LEVELS and self._batches <= _SCANNED_BATCHES
        codes, unseen = self._scanned_for(texts) if scans else self._by_text, len(self)
        return np.array([codes.get(text, unseen) for text in texts], dtype=np.intp)

    def _scanned_for(self, texts: list[str | None]) -> dict[str | None, int]:
        present = {text for text in texts if text is not None}
        asked = pa.array(present if self.keys.type == TEXT else _integers_among(present), self.keys.type)
        if self.keys.type != TEXT and len(asked) == 1:
            codes = np.flatnonzero(self.keys.to_numpy() == asked[0].as_py())
        else:
            codes = np.flatnonzero(_positions(self.keys, asked, -1) >= 0)
        found = self.keys.take(codes).cast(TEXT).to_pylist()
        return {None: len(self.keys), **dict(zip(found, codes.tolist(), strict=True))}

    @cached_property
    def _by_text(self) -> dict[str | None, int]:
        codes = {text: code for code, text in enumerate([*self.text().to_pylist(), None])}
        if not self._is_flag:
            return codes
        return {alias: codes[text] for same in FLAGS for text in same if text in codes for alias in same} | codes

    @cached_property
    def _is_flag(self) -> bool:
        """A yes-or-no column is found under each spelling: a change of container turns True into 1."""
        return len(self.keys) <= 2 and set(self.text().to_pylist()) <= {*FLAGS[0], *FLAGS[1]}


@dataclass(frozen=True)
class Factor:
    codes: Codes
    levels: Levels

    def counts(self) -> Codes:
        return count(self.codes, len(self.levels))

    def sorted(self) -> "Factor":
        order = self.levels.order()
        if (order[1:] > order[:-1]).all():
            return self
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))
        levels = self.levels.take(order[: len(self.levels.keys)], self.levels.has_missing)
        if declared := self.levels._declared:
            levels._declared = declared[0], np.append(rank, len(rank))[declared[1]]
        return Factor(look_up(rank.astype(np.int32), self.codes), levels)


def count(codes: Codes, size: int, weights: NDArray[np.float64] | None = None) -> NDArray[Any]:
    """`numpy.bincount`, without its copy of all the codes."""
    step = max(BLOCK, 8 * size)
    totals = np.bincount(codes[:step], None if weights is None else weights[:step], size)
    for start in range(step, len(codes), step):
        totals += np.bincount(
            codes[start : start + step], None if weights is None else weights[start : start + step], size
        )
    return totals


def look_up(table: NDArray[Any], codes: Codes) -> NDArray[Any]:
    """`table[codes]`, without its copy of all the codes."""
    found = np.empty((len(codes), *table.shape[1:]), dtype=table.dtype)
    for start in range(0, len(codes), BLOCK):
        table.take(codes[start : start + BLOCK], axis=0, out=found[start : start + BLOCK], mode="wrap")
    return found


def cross(major: NDArray[Any], majors: int, minor: Codes, minors: int) -> Codes:
    """Each row's position in a table of `majors` by `minors` cells, in the narrowest integers that hold it."""
    dtype = np.min_scalar_type(majors * minors) if majors * minors < 2**32 else np.dtype(np.intp)
    cells = major.astype(dtype)
    cells *= minors
    cells += minor.astype(dtype, copy=False)
    return cells


def factorize(column: Array) -> Factor:
    """Number the levels that occur in a column from `as_column`. A categorical's levels keep their order."""
    column = _compacted(column)
    keys = as_keys(column)
    codes, levels = _code(column, keys)
    if keys is not None and keys.type == TEXT and not keys.null_count:
        return Factor(codes, levels)
    used = np.zeros(len(levels) + 1, dtype=bool)
    for start in range(0, len(codes), BLOCK):
        used[codes[start : start + BLOCK].astype(np.intp, copy=False)] = True
        if used[:-1].all():
            used[-1] = codes.min() < 0
            break
    if used[-1] or not used[:-1].all():
        levels = levels.take(np.flatnonzero(used[:-1]), bool(used[-1]))
        renumbered = np.where(used, used.cumsum() - 1, len(levels)).astype(np.int32)
        codes = look_up(renumbered, codes)
    else:
        renumbered = np.arange(len(used), dtype=np.int32)
    if isinstance(column, pd.Categorical) and len(column.categories) + 1 == len(used):
        # Slices of one frame share their categories, and can then be looked up without reading a level.
        levels._declared = column.categories, renumbered
    return Factor(codes, levels)


def _code(column: Array, keys: pa.Array | None) -> tuple[Codes, Levels]:
    """Codes, with -1 for missing, into levels of which some may have no row."""
    if keys is not None:
        if _is_whole_numbers(keys):
            numbers = keys.to_numpy()
            low, high = int(numbers.min()), int(numbers.max())
            if high - low <= len(numbers):
                return numbers - low, Levels(pa.array(np.arange(high - low + 1) + low))
            if len(numbers) > _SAMPLE:  # On integers, Arrow's hash table takes three times the time and the memory.
                codes, distinct = pd.factorize(numbers, size_hint=_SAMPLE)
                return codes.astype(np.int32), Levels(pa.array(distinct))
        column = _dictionary_encode(keys)
        return _indices(column.indices, -1), Levels(column.dictionary)
    if isinstance(column, pd.Categorical):
        return _code_distinct(column.codes.astype(np.int32), as_column(column.categories))
    if is_categorical(column):
        column = whole(column)
        return _code_distinct(_indices(column.indices, -1), pa.chunked_array([column.dictionary]))
    if isinstance(column, pa.ChunkedArray):
        column = pd.arrays.ArrowExtensionArray(column)
    if _mixes_equals(column):
        return _code_distinct(np.arange(len(column)), column)
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, pa.ArrowException):
        level_texts(column)  # Names the cell that cannot be a level.
        raise
    return _code_distinct(codes, distinct)


def _mixes_equals(column: Array) -> bool:
    """Whether Python may take two values for one although their texts differ: True and 1, or 1.50 and 1.5."""
    mixed = column.dtype == object and pd.api.types.infer_dtype(column).startswith("mixed")
    return bool(mixed and not {bool, np.bool_, Decimal}.isdisjoint(map(type, column)))


def _positions(keys: pa.Array, known: pa.Array, absent: int) -> Codes:
    """The position of each key among the known ones, which are distinct and of its type."""
    if _is_whole_numbers(keys) and _is_whole_numbers(known):
        index, numbers = pd.Index(known.to_numpy(), copy=False), keys.to_numpy()
        positions = np.empty(len(numbers), dtype=np.int32)
        for start in range(0, len(numbers), BLOCK):
            positions[start : start + BLOCK] = index.get_indexer(numbers[start : start + BLOCK])
        np.putmask(positions, positions < 0, absent)
        return positions
    # Each thread hashes the known levels again.
    parts = in_slices(lambda part: whole(pc.index_in(part, value_set=known)), keys, 10 * len(known))
    return _indices(whole(pa.chunked_array(parts)), absent)


def _integers_among(texts: set[str]) -> set[int]:
    numbers = (int(text) for text in texts if re.fullmatch(r"-?[0-9]{1,19}", text))
    return {number for number in numbers if -(2**63) <= number < 2**63}


def _is_whole_numbers(keys: pa.Array | None) -> bool:
    return keys is not None and keys.type != TEXT and len(keys) > 0 and not keys.null_count


def _varied(keys: pa.Array) -> bool:
    """Whether the first rows suggest tens of thousands of levels."""
    return len(keys) > _SAMPLE and bool(pc.count_distinct(keys[:_SAMPLE]).as_py() > _FEW_LEVELS)


def _compacted(column: Array) -> Array:
    """Many numpy or Python strings of few levels as a dictionary, so that at most a block of their text is copied."""
    if len(column) <= BLOCK // 2 or not isinstance(column, np.ndarray) or column.dtype.kind not in "OU":
        return column
    # Rows with the same bytes are the same text or the same Python object, and only one of them need be read.
    repeats = not _varied(_row_bytes(column[: _SAMPLE + 1]))
    blocks = []
    for start in range(0, len(column), BLOCK // 2):
        block = column[start : start + BLOCK // 2]
        if repeats:
            alike = _row_bytes(block).dictionary_encode()
            one_each = np.empty(len(alike.dictionary), dtype=np.intp)
            one_each[alike.indices.to_numpy()] = np.arange(len(block))
            block = block[one_each]
        keys = as_keys(block)
        if keys is None or (start == 0 and not repeats and _varied(keys)):
            return column
        encoded = whole(keys).dictionary_encode()
        blocks.append(encoded.take(alike.indices) if repeats else encoded)
    return pa.chunked_array(blocks)


def _row_bytes(column: NDArray[Any]) -> pa.Array:
    return pa.Array.from_buffers(pa.binary(column.itemsize), len(column), [None, pa.py_buffer(column.tobytes())])


def _dictionary_encode(keys: pa.Array | pa.ChunkedArray) -> pa.DictionaryArray:
    # Threads pay only where there are so few levels that merging their dictionaries costs nothing.
    if len(keys) < 2 * _ROWS_A_THREAD or _varied(keys):
        return whole(keys.dictionary_encode())
    return whole(pa.chunked_array(in_slices(lambda part: whole(part.dictionary_encode()), keys)))


def in_slices(compute: Callable[[Any], Any], rows: Any, fewest_rows: int = 0) -> list[Any]:
    """The results for consecutive slices of the rows, from at most Arrow's number of threads."""
    threads = min(pa.cpu_count(), len(rows) // max(_ROWS_A_THREAD, fewest_rows))
    if threads < 2:
        return [compute(rows)]
    step = -(-len(rows) // threads)
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(compute, [rows[start : start + step] for start in range(0, len(rows), step)]))


def _code_distinct(codes: Codes, distinct: Array) -> tuple[Codes, Levels]:
    keys = as_keys(distinct)
    if keys is not None and not keys.null_count and getattr(distinct, "dtype", None) != np.dtype(object):
        return codes, Levels(whole(keys))
    # Different values can share a text, as 41 and "41" do.
    merged = pa.array(level_texts(distinct), TEXT).dictionary_encode()
    renumbered = _indices(merged.indices, -1)
    present, first = np.unique(renumbered, return_index=True)
    originals = np.asarray(distinct)[first[present >= 0]]
    if originals.dtype.kind in "mM":
        originals = pd.Index(originals).to_numpy(dtype=object)
    return np.append(renumbered, -1).take(codes), Levels(merged.dictionary, originals=originals)


def _indices(indices: pa.Array, missing: int) -> Codes:
    if indices.type not in (pa.int16(), pa.int32()):
        indices = indices.cast(pa.int32())
    return np.asarray((indices.fill_null(missing) if indices.null_count else indices).to_numpy())
