"""Adult as a data source: the label is income above 50K."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from leakgauge.data.adult import TARGET, load_adult
from leakgauge.data.sample import Rows, Sample
from leakgauge.data.sources.real import split_real
from leakgauge.errors import InputError


def adult(seed: int, *, columns: Sequence[str] | None = None, numbers: Sequence[str] = (), **changes: Any) -> Sample:
    """Encode `columns` (by default the eight of text), and pass `numbers` to the learner as they are."""
    return split_real(_rows(None if columns is None else tuple(columns), tuple(numbers)), "binary", seed, **changes)


_table = cache(load_adult)


@cache
def _rows(columns: tuple[str, ...] | None, numbers: tuple[str, ...]) -> Rows:
    features = _table().drop(columns=TARGET)
    numeric = features.select_dtypes("number").columns
    for key, names, known in [("columns", columns or (), features.columns), ("numbers", numbers, numeric)]:
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"{key}: {unknown[0]!r} is not one of {', '.join(known)}")
    levels = features.drop(columns=numeric) if columns is None else features[list(columns)]
    return Rows(
        levels.astype("category"),
        (_table()[TARGET] == ">50K").to_numpy(dtype=np.int64),
        features[list(numbers)].to_numpy(dtype=np.float64) if numbers else None,
    )
