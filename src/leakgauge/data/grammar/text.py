"""Cells of text as Arrow arrays, and what the grammars of numbers and of dates both do with them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leakgauge.data.level_keys import TEXT, from_utf8, utf8_bytes, whole

MISSING_MARKERS = (
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "?", "-", "–", "—", "."),
    *("0000-00-00", "0000-00-00 00:00:00"),
)
"""What stands for a blank among numbers or dates. In a column of text these are levels like any other."""

TEXT_DTYPE = pd.StringDtype("pyarrow_numpy") if pd.__version__.startswith("2.2.") else pd.StringDtype("pyarrow", np.nan)
"""pandas 3's `str`, which earlier versions have under other names."""

_NINES = bytes.maketrans(b"012345678", b"9" * 9)


def as_texts(cells: Any) -> pa.Array:
    """A series, list or Arrow array of text as one Arrow array."""
    array = cells if isinstance(cells, pa.Array | pa.ChunkedArray) else pa.array(cells, TEXT, from_pandas=True)
    return whole(array).cast(TEXT)


def as_series(texts: Any, index: pd.Index | None = None) -> pd.Series:
    return pd.Series(TEXT_DTYPE.__from_arrow__(as_texts(texts)), index=index)


def in_usual_dtype(texts: pd.Series) -> pd.Series:
    """Text in the dtype that this version of pandas would give it, for handing to users."""
    return texts.astype(pd.Series(["text"]).dtype)


def contains(cells: Any, pattern: str) -> NDArray[np.bool_]:
    found = pc.match_substring_regex(as_texts(cells), pattern).fill_null(False)
    return np.array(found.to_numpy(zero_copy_only=False))


def matches(cells: Any, pattern: str) -> NDArray[np.bool_]:
    return contains(cells, f"^(?:{pattern})$")


def is_missing_marker(cells: Any) -> NDArray[np.bool_]:
    found = pc.is_in(pc.ascii_lower(as_texts(cells)), pa.array(MISSING_MARKERS, TEXT))
    return np.array(found.to_numpy(zero_copy_only=False))


def by_mask(texts: pa.Array) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """Group texts that are equal once every digit is a 9, so that slow work is done once for each group."""
    if not len(texts):
        return
    offsets, data = utf8_bytes(texts)
    masks = from_utf8(offsets, bytes(data).translate(_NINES)).dictionary_encode()
    codes = masks.indices.to_numpy()
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    yield from zip(masks.dictionary.to_pylist(), groups, strict=True)
