"""Reading what a subject returns, as features or as a score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from leakgauge.diagnosis.checking.canaries import Draw
from leakgauge.diagnosis.checking.subjects import SubjectError, UnsuitedError

MOST_SCORES = 200
"""More numbers than this are features of some of the rows, not the scores of folds."""
REORDERED = "returned the rows in another order and without their index, so they no longer match y"


@dataclass(frozen=True)
class Output:
    features: NDArray[np.float64]
    """The columns that vary enough to matter, a row for each row of X."""
    names: tuple[str | None, ...]
    dense_width: int
    """How many columns the subject returned, or 0 if they were sparse."""


def holds_features(output: Any, rows: int) -> bool:
    return _row_data(output, rows) is not None


def is_untouched(output: Any, draw: Draw) -> bool:
    data = _row_data(output, len(draw.y))
    if sparse.issparse(data) or (frame := pd.DataFrame(data)).shape != draw.X.shape:
        return False
    return bool(frame.set_axis(draw.X.columns, axis=1).astype(object).equals(draw.X.astype(object)))


def read_score(output: Any, draw: Draw) -> float:
    """A number, the mean of fold scores, or the validation score in the result of `cross_validate`."""
    rows, score = len(draw.y), output
    if _is_by_level(output, draw.X):
        raise SubjectError("returned a value for each level; map them back to the rows, as the model would get them")
    if isinstance(output, Mapping | pd.DataFrame):
        score = _named_score(output)
    elif isinstance(output, tuple) and output:
        # (mean, deviation) and (model, score) are common; more items than that are fold scores.
        numbers = [item for item in output if _as_numbers(item) is not None]
        score = numbers[0] if numbers and (len(output) == 2 or len(numbers) < len(output)) else output
    scores = _as_numbers(score)
    if scores is None or scores.ndim > 1 or not 0 < scores.size <= min(MOST_SCORES, rows / 2):
        shape = getattr(output, "shape", None)
        what = "None" if output is None else f"a {type(output).__name__}" + (f" of shape {shape}" if shape else "")
        raise SubjectError(f"returned {what}, which is neither a score nor features for the {rows:,} rows it was given")
    if not np.isfinite(scores).any():
        raise SubjectError("returned a score that is not a number")
    return float(scores[np.isfinite(scores)].mean())


def read_features(output: Any, draw: Draw, least_varied: int) -> Output:
    """Columns with fewer than `least_varied` rows that are not 0, as one-hot columns are, are read as their sum.

    Each says little alone. Their sum shows the label if they were picked or weighted by it.
    """
    data = _row_data(output, len(draw.y))
    if data is None:
        raise SubjectError(f"did not return features for the {len(draw.y):,} rows it was given")
    names: list[str | None]
    if sparse.issparse(data):
        matrix, names, width = sparse.csc_array(data, dtype=float), [None] * data.shape[1], 0
        _require_same_labels(output, pd.RangeIndex(len(draw.y)), draw)
    else:
        frame = pd.DataFrame(data)
        _require_same_labels(output, frame.index, draw)
        (matrix, names), width = _as_matrix(_in_given_order(frame, draw.X)), frame.shape[1]
    if not names:
        raise UnsuitedError("returned no columns")
    is_varied = (matrix != 0).sum(axis=0) >= least_varied
    kept = np.flatnonzero(is_varied)
    columns, names = [matrix[:, kept].astype(float)], [names[position] for position in kept]
    if sparse.issparse(matrix):
        columns[0] = columns[0].toarray()
    if not is_varied.all():
        columns, names = [*columns, matrix[:, ~is_varied].sum(axis=1)], [*names, None]
    return Output(np.column_stack(columns), tuple(names), width)


def _as_matrix(frame: pd.DataFrame) -> tuple[NDArray[Any], list[str | None]]:
    is_plain = np.array([isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes], dtype=bool)
    plain, others = frame.iloc[:, is_plain], frame.iloc[:, ~is_plain]
    matrix = plain.to_numpy(dtype=np.result_type(bool, *set(plain.dtypes)))
    if not is_plain.all():
        matrix = np.column_stack([matrix, *(_as_codes(column) for _, column in others.items())])
    names = [*plain.columns, *others.columns]
    return matrix, [name if isinstance(name, str) and len(names) > 1 else None for name in names]


def _require_same_labels(output: Any, index: pd.Index, draw: Draw) -> None:
    """Of a subject that returns (features, labels), and whose features have no index to sort them back by."""
    if isinstance(output, tuple) and len(output) == 2 and getattr(output[1], "shape", None) == draw.y.shape:
        returned, given = pd.Series(np.asarray(output[1])), pd.Series(np.asarray(draw.y))
        if index.equals(draw.X.index) and _is_reordered(given.array, returned.array):
            raise SubjectError(REORDERED)


def _is_reordered(given: Any, returned: Any) -> bool:
    if given.dtype != returned.dtype or given.equals(returned):
        return False
    return bool(given.take(given.argsort()).equals(returned.take(returned.argsort())))


def _is_by_level(output: Any, X: pd.DataFrame) -> bool:
    if not isinstance(output, Mapping | pd.Series | pd.DataFrame):
        return False
    keys = set(output if isinstance(output, Mapping) else output.index)
    return len(keys) > 1 and any(
        keys == set(column.unique()) for _, column in X.select_dtypes(exclude="number").items()
    )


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
    # groupby.apply puts its keys before the rows' own index.
    index = frame.index.get_level_values(-1)
    if not index.is_monotonic_increasing and index.sort_values().equals(X.index):
        frame = frame.take(index.argsort())
    if frame.columns.is_unique and X.columns.is_unique:
        for name in X.columns.intersection(frame.columns):
            if X[name].dtype.kind == "O" and _is_reordered(X[name].array, frame[name].array):
                raise SubjectError(REORDERED)
    return frame


def _as_codes(column: pd.Series) -> NDArray[np.float64]:
    """Text can carry a label too. Codes follow the sorted values: in order of appearance they would tell row order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column.cat.codes, dtype=float)
    if column.dtype.kind in "biuf":
        return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))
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
