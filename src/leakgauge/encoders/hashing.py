"""The hashing trick."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from leakgauge.data.level_keys import Column, level_texts
from leakgauge.data.levels import FEW_ROWS, factorize
from leakgauge.encoders.core.base import Encoder
from leakgauge.encoders.core.indicators import Positions, indicator_matrix
from leakgauge.encoders.core.inputs import Table, whole_number
from leakgauge.encoders.core.kernels import look_up
from leakgauge.errors import InputError

Hashes = NDArray[np.uint64]

_GOLDEN = 0x9E3779B97F4A7C15
_MASK = 2**64 - 1
_MISSING = 2**63
_BLOCK = 2**15
"""Levels hashed at a time, so that the work stays in the processor's cache."""


class HashingEncoder(Encoder):
    """Count each row's levels in `n_features` buckets. It keeps no list of levels, so none is ever unseen.

    A bucket depends on the level's text and its column's position only: it is the same in every process, on every
    platform and in every release. The output is a CSR matrix unless `sparse_output` is false.

    Examples
    --------
    >>> HashingEncoder(n_features=8).fit_transform([["oak", "red"]]).sum().item()
    2.0
    """

    def __init__(self, *, n_features: int = 1024, sparse_output: bool = True) -> None:
        self.n_features = n_features
        self.sparse_output = sparse_output

    def _fit(self, table: Table) -> None:
        self._width = whole_number("n_features", self.n_features, 1)
        if self._width >= 2**31:
            raise InputError(f"n_features must be below 2**31, not {self._width:,}.")
        for column in table.columns:
            level_texts(column[:1])  # Refuses a column of lists now, not at the first transform.

    def _transform(self, table: Table) -> Any:
        buckets = [self._buckets(column, position) for position, column in enumerate(table.columns)]
        return indicator_matrix(self, buckets, self._width, overlapping=True)

    def _buckets(self, column: Column, position: int) -> Positions:
        salt = (position + 1) * _GOLDEN & _MASK
        if len(column) <= FEW_ROWS:
            return np.array([_mix(_hash(text) ^ salt) % self._width for text in level_texts(column)], dtype=np.int32)
        factor = factorize(column)
        texts = factor.levels.text()
        hashes = [_hash_all(texts[start : start + _BLOCK]) for start in range(0, len(texts), _BLOCK)]
        hashes.append(np.array([_MISSING], dtype=np.uint64))
        buckets: Positions = np.concatenate([(_mix(part ^ salt) % self._width).astype(np.int32) for part in hashes])
        return look_up(buckets, factor.codes)

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"hash_{bucket}" for bucket in range(self._width)]


def _mix(bits: Any) -> Any:
    """The SplitMix64 finaliser, for an integer or an array of them."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB & _MASK
    return bits ^ (bits >> 31)


def _hash(text: str | None) -> int:
    """The length in bytes, plus each 8-byte word mixed with its place. Stored models depend on this definition."""
    if text is None:
        return _MISSING
    data = text.encode()
    words = (int.from_bytes(data[start : start + 8], "little") for start in range(0, len(data) + 1, 8))
    return int(len(data) + sum(_mix((word + place * _GOLDEN) & _MASK) for place, word in enumerate(words, 1))) & _MASK


def _hash_all(texts: pa.Array) -> Hashes:
    """`_hash` of every text, read straight from Arrow's buffers."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1, texts.offset * 8)
    padded = np.concatenate([np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], np.zeros(8, np.uint8)])
    word_at = np.ndarray(len(padded) - 7, "<u8", padded.data, strides=(1,))
    lengths = np.diff(offsets)
    counts = (lengths >> 3) + 1
    firsts = counts.cumsum() - counts
    places = np.arange(counts.sum()) - firsts.repeat(counts)
    words = word_at[(offsets[:-1] - offsets[0]).repeat(counts) + 8 * places]
    words[firsts + counts - 1] &= ((1 << 8 * (lengths & 7)) - 1).astype(np.uint64)
    mixed = _mix(words + (places + 1).astype(np.uint64) * np.uint64(_GOLDEN))
    hashes: Hashes = np.add.reduceat(mixed, firsts) + lengths.astype(np.uint64)
    return hashes
