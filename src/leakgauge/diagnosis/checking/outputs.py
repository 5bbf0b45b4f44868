"""Reading what a subject returns, as features or as a score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from leakgauge.diagnosis.checking.canaries import Draw
from leakgauge.diagnosis.checking.subjects import SubjectError


@dataclass(frozen=True)
class Output:
    features: NDArray[np.float64]
    """The columns that vary enough to matter, a row for each row of X."""
    names: tuple[str | None, ...]
    dense_width: int
    """How many columns the subject returned, or 0 if they were sparse."""


def holds_features(output: Any, rows: int) -> bool:
    return _row_data(output, rows) is not None


def read_score(output: Any, draw: Draw) -> float:
    """A number, the mean of fold scores, or the validation score in the result of `cross_validate`."""
    rows = len(draw.y)
    if _is_by_level(output, draw.X):
        raise SubjectError("returned a value for each level; map them back to the rows, as the model would get them")
    if isinstance(output, Mapping | pd.DataFrame):
        output = _named_score(output)
    elif isinstance(output, tuple) and output:
        # (mean, deviation) and (model, score) are common; more items than that are fold scores.
        numbers = [item for item in output if _as_numbers(item) is not None]
        output = numbers[0] if numbers and (len(output) == 2 or len(numbers) < len(output)) else output
    scores = _as_numbers(output)
    if scores is None or scores.ndim > 1 or not 0 < scores.size < rows / 2:
        shape = getattr(output, "shape", None)
        what = "None" if output is None else f"a {type(output).__name__}" + (f" of shape {shape}" if shape else "")
        raise SubjectError(f"returned {what}, which is neither a score nor features for the {rows:,} rows it was given")
    if not np.isfinite(scores).any():
        raise SubjectError("returned a score that is not a number")
    return float(scores[np.isfinite(scores)].mean())


def read_features(output: Any, draw: Draw, least_varied: int) -> Output:
    """Keep the columns in which at least `least_varied` rows are not 0, which leaves out most one-hot columns."""
    data = _row_data(output, len(draw.y))
    if data is None:
        raise SubjectError(f"did not return features for the {len(draw.y):,} rows it was given")
    if sparse.issparse(data):
        matrix = sparse.csr_matrix(data)
        used, counts = np.unique(matrix.indices, return_counts=True)
        kept = used[counts >= least_varied]
        return Output(matrix[:, kept].toarray().astype(float), (None,) * len(kept), 0)
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    frame = _in_given_order(frame, draw.X)
    is_number = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], dtype=bool)
    numbers = frame.iloc[:, is_number]
    varied = np.count_nonzero(numbers.to_numpy(na_value=np.nan) if _is_masked(numbers) else numbers, axis=0)
    numbers, others = numbers.iloc[:, varied >= least_varied], frame.iloc[:, ~is_number]
    columns = [numbers.to_numpy(dtype=float, na_value=np.nan), *(_as_codes(column) for _, column in others.items())]
    names = tuple(
        name if isinstance(name, str) and frame.shape[1] > 1 else None for name in [*numbers.columns, *others.columns]
    )
    return Output(np.column_stack(columns), names, frame.shape[1])


def _is_by_level(output: Any, X: pd.DataFrame) -> bool:
    if not isinstance(output, Mapping | pd.Series | pd.DataFrame):
        return False
    keys = set(output if isinstance(output, Mapping) else output.index)
    return len(keys) > 1 and any(
        keys == set(column.unique()) for _, column in X.select_dtypes(exclude="number").items()
    )


def _is_masked(frame: pd.DataFrame) -> bool:
    return not all(isinstance(dtype, np.dtype) for dtype in set(frame.dtypes))


def _row_data(output: Any, rows: int) -> Any:
    if hasattr(output, "collect"):
        output = output.collect()
    if hasattr(output, "to_pandas"):
        output = output.to_pandas()
    if isinstance(output, Mapping):
        columns = {name: np.asarray(column) for name, column in output.items() if _length(column) == rows}
        return pd.DataFrame(columns) if columns and all(c.ndim == 1 for c in columns.values()) else None
    if isinstance(output, tuple | list) and 0 < len(output) < rows:
        # (features, y) or (features, mapping).
        return _row_data(output[0], rows)
    if _length(output) != rows or isinstance(output, str):
        return None
    return output.reshape(rows, -1) if isinstance(output, np.ndarray) else output


def _length(output: Any) -> int | None:
    shape = getattr(output, "shape", None)
    if shape is not None:
        return shape[0] if len(shape) else None
    return len(output) if isinstance(output, list | tuple) else None


def _in_given_order(frame: pd.DataFrame, X: pd.DataFrame) -> pd.DataFrame:
    """Undo a sort by the index. A sort that lost the index would hide any leak, so it is refused where it shows."""
    if not frame.index.is_monotonic_increasing and frame.index.sort_values().equals(X.index):
        frame = frame.sort_index()
    if not (frame.columns.is_unique and X.columns.is_unique):
        return frame
    for name in X.columns.intersection(frame.columns):
        given, returned = X[name].array, frame[name].array
        is_text = given.dtype.kind == returned.dtype.kind == "O" and given.dtype == returned.dtype
        if (
            is_text
            and not given.equals(returned)
            and given.take(given.argsort()).equals(returned.take(returned.argsort()))
        ):
            raise SubjectError("returned the rows in another order and without their index, so they no longer match y")
    return frame


def _as_codes(column: pd.Series) -> NDArray[np.float64]:
    """Text can carry a label too. Codes follow the sorted values: in order of appearance they would tell row order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column.cat.codes, dtype=float)
    if column.dtype == object and (numbers := _as_numbers(column.where(column.notna(), np.nan))) is not None:
        return numbers
    return np.asarray(pd.factorize(column.astype("str"), sort=True)[0], dtype=float)


def _as_numbers(value: Any) -> NDArray[np.float64] | None:
    if value is None or isinstance(value, str | bool):
        return None
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _named_score(scores: Any) -> Any:
    names = list(scores.keys())
    validation = [name for name in names if str(name).startswith("test_")] or names
    chosen = validation if len(validation) == 1 else [name for name in validation if "auc" in str(name).lower()]
    return scores[chosen[0]] if len(chosen) == 1 else scores
