"""The hashing trick."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sklearn.utils import murmurhash3_32

from leakgauge.data.level_keys import TEXT, Array, is_categorical, level_text, level_texts, utf8_bytes
from leakgauge.data.levels import BLOCK, FLAGS, factorize, look_up
from leakgauge.encoders.core.base import Encoder
from leakgauge.encoders.core.indicators import Positions, indicator_matrix
from leakgauge.encoders.core.inputs import Columns, whole_number
from leakgauge.errors import InputError

Hashes = NDArray[np.uint32]

_STAND_INS: dict[str | None, str | bytes] = {None: b"\xff"} | {word: same[0] for same in FLAGS for word in same[1:]}
"""No text has the bytes of the missing level. A change of container turns True into 1, so they hash alike."""
_LOOPED_ROWS = 1000
_LONG_TEXT = 64


class HashingEncoder(Encoder):
    """Count each row's levels in `n_features` buckets. It keeps no list of levels, so none is ever unseen.

    A bucket is MurmurHash3 of the level's text, seeded with its column's position: it is the same in every process
    and in every release.

    Parameters
    ----------
    n_features : int, default=1024
        The number of buckets, which all columns share.
    sparse_output : bool, default=True
        Return a CSR matrix. `set_output` with a data frame makes the output dense.

    Examples
    --------
    >>> HashingEncoder(n_features=8).fit_transform([["oak", "red"]]).sum().item()
    2.0
    """

    def __init__(self, *, n_features: int = 1024, sparse_output: bool = True) -> None:
        self.n_features = n_features
        self.sparse_output = sparse_output

    def _fit(self, table: Columns) -> None:
        self._width = whole_number("n_features", self.n_features, 1)
        if self._width >= 2**31:
            raise InputError(f"n_features must be below 2**31, not {self._width:,}.")
        for column in table.columns:
            if isinstance(column, np.ndarray):
                level_text(column[0])  # Refuses a column of lists now, not at the first transform.

    def _transform(self, table: Columns) -> Any:
        buckets = [self._buckets(column, position) for position, column in enumerate(table.columns)]
        return indicator_matrix(self, buckets, self._width, hashed=True)

    def _buckets(self, column: Array, seed: int) -> Positions:
        if len(column) <= _LOOPED_ROWS:
            return self._looped(level_texts(column), seed)
        if len(column) > BLOCK and not is_categorical(column):  # With no list of levels to keep, blocks are apart.
            blocks = (column[start : start + BLOCK] for start in range(0, len(column), BLOCK))
            return np.concatenate([self._buckets(block, seed) for block in blocks])
        factor = factorize(column)
        texts = factor.levels.text()
        hashed = (_murmur(texts[start : start + BLOCK], seed) for start in range(0, len(texts), BLOCK))
        buckets = [(np.abs(hashes.view(np.int32)).view(np.uint32) % self._width).view(np.int32) for hashes in hashed]
        table = np.concatenate([*buckets, self._looped([None], seed)])
        words = np.flatnonzero(pc.is_in(texts, value_set=pa.array(list(_STAND_INS), TEXT)))
        table[words] = self._looped(texts.take(words).to_pylist(), seed)
        return look_up(table, factor.codes)

    def _looped(self, texts: list[str | None], seed: int) -> Positions:
        width = self._width
        buckets = {text: abs(murmurhash3_32(_STAND_INS.get(text, text), seed)) % width for text in set(texts)}
        return np.fromiter(map(buckets.__getitem__, texts), np.int32, len(texts))

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"hash_{bucket}" for bucket in range(self._width)]


def _murmur(texts: pa.Array, seed: int) -> Hashes:
    """MurmurHash3 of every text at once, read straight from Arrow's buffers."""
    offsets, data = utf8_bytes(texts)
    padded = np.append(np.frombuffer(data, np.uint8), np.zeros(_LONG_TEXT, np.uint8))
    word_at = np.ndarray(len(padded) - 3, "<u4", padded.data, strides=(1,))
    starts, lengths = offsets[:-1], np.diff(offsets).astype(np.uint32)
    hashes = np.full(len(texts), seed, dtype=np.uint32)
    for place in range(0, min(int(lengths.max()), _LONG_TEXT) - 3, 4):
        mixed = _rotate(hashes ^ _scramble(word_at[starts + place]), 13) * 5 + 0xE6546B64
        hashes = np.where(place + 4 <= lengths, mixed, hashes).astype(np.uint32, copy=False)
    left = lengths & 3
    hashes ^= _scramble(word_at[starts + (lengths - left)] & ((1 << 8 * left) - 1)) ^ lengths
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        hashes ^= hashes >> shift
        hashes *= factor
    long = np.flatnonzero(lengths > _LONG_TEXT)
    hashes[long] = [murmurhash3_32(text, seed, positive=True) for text in texts.take(long).to_pylist()]
    return hashes


def _scramble(words: Any) -> Any:
    return _rotate(words * 0xCC9E2D51, 15) * 0x1B873593


def _rotate(words: Any, bits: int) -> Any:
    return (words << bits) | (words >> (32 - bits))
