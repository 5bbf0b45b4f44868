"""Turning a subject's features, of any type, into numbers that the probe can read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.checking.returned import FeatureBlock
from leakgauge.checking.scores import as_numbers
from leakgauge.checking.subjects import UnsuitedError


@dataclass(frozen=True)
class ProbeInput:
    matrix: NDArray[np.float64]
    """The columns that vary enough to matter."""
    names: tuple[str | None, ...]
    dense_width: int
    """How many columns the subject returned, apart from sparse ones."""


def read_features(blocks: list[FeatureBlock], least_varied: int) -> ProbeInput:
    """Columns with fewer than `least_varied` rows that are not 0, as one-hot columns are, are read as their sum.

    Each says little alone. Their sum shows the label if they were picked or weighted by it.
    """
    width = sum(block.shape[1] for block in blocks)
    if not width:
        raise UnsuitedError("returned no columns")
    columns: list[NDArray[Any]] = []
    names: list[Any] = []
    for block in blocks:
        matrix, labels = _as_matrix(block) if isinstance(block, pd.DataFrame) else (block, [None] * block.shape[1])
        is_varied = (matrix != 0).sum(axis=0) >= least_varied
        kept = np.flatnonzero(is_varied)
        columns.append(matrix[:, kept] if isinstance(matrix, np.ndarray) else matrix[:, kept].toarray())
        names += [labels[position] for position in kept]
        if not is_varied.all():
            columns.append(matrix[:, ~is_varied].sum(axis=1))
            names.append(None)
    return ProbeInput(
        np.column_stack(columns).astype(float, copy=False),
        tuple(name if isinstance(name, str) and width > 1 else None for name in names),
        sum(block.shape[1] for block in blocks if isinstance(block, pd.DataFrame)),
    )


def _as_matrix(frame: pd.DataFrame) -> tuple[Any, list[Any]]:
    is_plain = np.array([isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes], dtype=bool)
    plain = frame.iloc[:, is_plain]
    parts, names = [plain.to_numpy(dtype=np.result_type(bool, *set(plain.dtypes)))], list(plain.columns)
    for name, column in frame.iloc[:, ~is_plain].items():
        parts.append(_as_codes(column).reshape(len(frame), -1))
        names += [name] * parts[-1].shape[1]
    return np.hstack(parts) if len(parts) > 1 else parts[0], names


def _as_codes(column: pd.Series) -> NDArray[np.float64]:
    """Text can carry a label too. Codes follow the sorted values: in order of appearance they would tell row order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column.cat.codes, dtype=float)
    if column.dtype.kind in "biuf":
        return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))
    # Through a list, so that a vector in each cell gives a column for each of its items.
    if column.dtype == object and (numbers := as_numbers(column.where(column.notna(), np.nan).tolist())) is not None:
        return numbers
    return np.asarray(pd.factorize(column.astype("str"), sort=True)[0], dtype=float)
