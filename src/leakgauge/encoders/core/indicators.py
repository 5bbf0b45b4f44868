"""Matrices with one entry for each row and input column."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import get_config

from leakgauge.encoders.core.inputs import flag

Positions = NDArray[np.int32]

_BATCH_ROWS = 2000


def indicator_matrix(encoder: Any, positions: Sequence[Positions], width: int, hashed: bool = False) -> Any:
    """Add 1 at each row's position from each column, and nothing for -1. Hashed positions can coincide."""
    rows, columns = len(positions[0]), len(positions)
    index_type = np.int32 if rows * columns < 2**31 else np.int64
    indices = positions[0] if columns == 1 else np.column_stack(positions).ravel()
    if hashed or indices.min(initial=0) >= 0:
        starts = np.arange(0, rows * columns + 1, columns, dtype=index_type)
    else:
        present = indices >= 0
        starts = np.zeros(rows + 1, dtype=index_type)
        starts[1:] = present.cumsum(dtype=index_type)[columns - 1 :: columns]
        indices = indices[present]
    config = get_config()
    container = sparse.csr_array if config.get("sparse_interface") == "sparray" else sparse.csr_matrix
    if rows <= _BATCH_ROWS:
        matrix = copy(_empty(container, rows, width))
        matrix.data, matrix.indices, matrix.indptr = np.ones(len(indices)), indices, starts
    else:
        matrix = container((np.ones(len(indices)), indices, starts), shape=(rows, width))
    if hashed and columns > 1:
        matrix.sum_duplicates()
    # A data frame cannot hold a sparse matrix, so asking for one asks for dense output.
    output = getattr(encoder, "_sklearn_output_config", {}).get("transform", config["transform_output"])
    return matrix if flag("sparse_output", encoder.sparse_output) and output == "default" else matrix.toarray()


@lru_cache(maxsize=64)
def _empty(container: Any, rows: int, width: int) -> Any:
    """A matrix to copy and fill: for a few rows, the constructor's checks cost more than all the encoding."""
    return container((rows, width))
