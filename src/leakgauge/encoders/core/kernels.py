"""The passes over all rows. Narrow integers and blocks that fit the processor's cache make them twice as fast."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.levels import Codes

BLOCK = 2**16


def cross(major: NDArray[Any], majors: int, minor: Codes, minors: int) -> Codes:
    """Each row's position in a table of `majors` by `minors` cells."""
    dtype = np.min_scalar_type(majors * minors) if majors * minors < 2**32 else np.dtype(np.intp)
    cells = major.astype(dtype)
    cells *= minors
    cells += minor.astype(dtype, copy=False)
    return cells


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
        table.take(codes[start : start + BLOCK], axis=0, out=found[start : start + BLOCK], mode="clip")
    return found
