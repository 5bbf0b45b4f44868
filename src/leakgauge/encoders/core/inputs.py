"""Take apart the tables and check the settings that users hand to an encoder."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from leakgauge.data.level_keys import Array, as_column
from leakgauge.encoders.core.polars_text import read_series
from leakgauge.errors import InputError

_ONE_COLUMN = (pd.Series, pd.Index, pd.api.extensions.ExtensionArray, pa.Array, pa.ChunkedArray)
_SALT = 0x6C65616B


@dataclass(frozen=True)
class Columns:
    columns: list[Array]
    names: list[str] | None
    """None unless every column is named by text."""
    labels: list[Any]
    index: pd.Index | None = None

    @property
    def rows(self) -> int:
        return len(self.columns[0])


def split_columns(X: Any) -> Columns:
    """The columns of a pandas, polars, Arrow or numpy table. A series or a flat list is one column."""
    labels: list[Any]
    if isinstance(X, pd.DataFrame):
        columns, labels = [as_column(column) for _, column in X.items()], X.columns.tolist()
    elif hasattr(X, "get_columns"):
        columns, labels = [read_series(column) for column in X.get_columns()], X.columns
    elif hasattr(X, "column_names"):
        columns, labels = [as_column(column) for column in X.columns], X.column_names
    elif hasattr(X, "to_arrow"):
        columns, labels = [read_series(X)], [X.name or None]
    elif isinstance(X, _ONE_COLUMN):
        columns, labels = [as_column(X)], [getattr(X, "name", None) or None]
    else:
        columns, labels = list(_as_matrix(X).T), [None]
    if not columns:
        raise InputError(f"X has 0 feature(s) (shape=({len(X)}, 0)) while a minimum of 1 is required.")
    names = labels if all(isinstance(label, str) for label in labels) else None
    return Columns(columns, names, labels, X.index if isinstance(X, pd.DataFrame | pd.Series) else None)


def _as_matrix(X: Any) -> Any:
    if sparse.issparse(X):
        raise TypeError("An encoder takes dense columns of levels, not a sparse matrix.")
    if isinstance(X, list | tuple):
        matrix = np.asarray(X, dtype=object)
        return matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix
    matrix = np.asarray(X)
    if matrix.ndim == 0:
        advice = " Call its collect() first." if hasattr(X, "collect") else ""
        raise InputError(f"X must be a data frame, a series, an array or a list, not a {type(X).__name__}.{advice}")
    if matrix.ndim != 2:
        raise InputError(f"X must be a table, but has shape {matrix.shape}. Reshape your data: X.reshape(-1, 1).")
    if matrix.dtype.kind == "c":
        raise InputError("Complex data not supported: X must hold levels.")
    return matrix


def beside(table: Columns, values: Any, name: str) -> Array:
    """A column that pairs with the table's rows by position."""
    column = as_column(values, name)
    if len(column) != table.rows:
        raise InputError(f"X has {table.rows:,} rows but {name} has {len(column):,}.")
    if table.index is not None and isinstance(values, pd.Series | pd.DataFrame):
        ours, theirs = table.index, values.index
        if not ours.equals(theirs) and ours.isin(theirs).all() and theirs.isin(ours).all():
            raise InputError(
                f"X and {name} have the same index labels in different orders, so it is unclear which rows pair up. "
                f"Pass {name}.loc[X.index] to pair by label, or {name}.to_numpy() to pair by position."
            )
    return column


def whole_number(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def read_smoothing(value: Any) -> float | None:
    """The weight of the prior in rows, or None to estimate it."""
    if isinstance(value, str) and value == "auto":
        return None
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise InputError(f"smoothing must be 'auto' or a number of at least 0, not {value!r}.")
    return float(value)


def draw_seed(random_state: Any) -> int:
    """One seed that repeats a fit, from anything that scikit-learn takes as `random_state`."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    return whole_number("random_state", random_state, 0)


def seeded(seed: int) -> np.random.Generator:
    """A stream of our own. The user's shuffle of a sorted table may have the same seed, and we would undo it."""
    return np.random.default_rng([seed, _SALT])
