"""Short cuts for polars text. polars hashes text ten times as fast as Arrow factorises it."""

from typing import Any

import numpy as np
import pyarrow as pa

from leakgauge.data.level_keys import Array, as_column
from leakgauge.data.levels import BLOCK, factorize, in_slices

_MOST_LISTED_ROWS = 200
_FEWEST_HASHED_ROWS = 50_000
_SAMPLE = 2**14
_MOST_SAMPLED_LEVELS = 2**13
_SLOTS = 2**18


def read_series(series: Any) -> Array:
    """The values that `as_column` gives, in the form that is quickest to encode."""
    dtype = str(series.dtype)
    if len(series) <= _MOST_LISTED_ROWS and dtype in ("String", "Categorical"):
        return np.array(series.to_list(), dtype=object)
    if len(series) < _FEWEST_HASHED_ROWS or dtype != "String":
        return as_column(series)
    common = series.gather_every(len(series) // _SAMPLE).drop_nulls().unique(maintain_order=True)
    if not 0 < len(common) <= _MOST_SAMPLED_LEVELS:
        return as_column(series)
    guesses = np.zeros(_SLOTS, dtype=np.uint32)
    guesses[_slots(common)] = np.arange(len(common))

    codes = np.empty(len(series), dtype=np.int16)

    def guess(rows: range) -> Any:
        """A hash is only a guess, so each is checked against the text. Returns the rows where it was wrong."""
        wrong = []
        for start in rows[::BLOCK]:
            block = series.slice(start, min(BLOCK, rows.stop - start))
            codes[start : start + len(block)] = guessed = guesses.take(_slots(block), mode="wrap")
            wrong.append(start + np.flatnonzero(common.gather(guessed).ne_missing(block).to_numpy()))
        return np.concatenate(wrong)

    missed = np.concatenate(in_slices(guess, range(len(series))))
    # The common levels come first, and so keep their numbers.
    rest = factorize(pa.chunked_array([common.to_arrow(), series.gather(missed).to_arrow()]))
    codes = codes if len(rest.levels) < 2**15 else codes.astype(np.int32)
    codes[missed] = rest.codes[len(common) :]
    missing = codes == len(rest.levels.keys) if rest.levels.has_missing else None
    return pa.chunked_array([pa.DictionaryArray.from_arrays(codes, rest.levels.keys, mask=missing, safe=False)])


def _slots(series: Any) -> Any:
    return series.hash().to_numpy().view(np.int64) & (_SLOTS - 1)
