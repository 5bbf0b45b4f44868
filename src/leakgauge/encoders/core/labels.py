"""What is known about each training row besides its levels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from leakgauge.data.level_keys import Array, is_ordered
from leakgauge.data.levels import Codes, count, cross, look_up
from leakgauge.data.sample import Floats
from leakgauge.data.task import Target
from leakgauge.encoders.core.state import stored_as
from leakgauge.errors import InputError

Selection = NDArray[np.bool_] | NDArray[np.intp] | slice


@stored_as("labels")
@dataclass(frozen=True)
class Labels:
    target: Target
    weights: Floats | None = None
    groups: Codes | None = None
    times: Codes | None = None
    """Ranks from 0. Equal times share one."""

    @property
    def width(self) -> int:
        """The number of means that describe a level."""
        return len(self.target.classes) if self.target.task == "multiclass" else 1

    @property
    def one_row(self) -> float:
        """The weight of one row: 1, or less if the weights were scaled down, as when they sum to 1."""
        return 1.0 if self.weights is None else min(float(self.weights.sum() / np.count_nonzero(self.weights)), 1.0)

    def take(self, rows: Selection) -> "Labels":
        """The target and the weights of some rows."""
        target = Target(self.target.task, self.target.values[rows], self.target.classes)
        return Labels(target, None if self.weights is None else self.weights[rows])

    def outcomes(self) -> Floats:
        """The numbers that are averaged: a row for each row, and `width` columns."""
        values = self.target.values[:, None]
        return np.asarray(values == np.arange(self.width) if self.width > 1 else values, dtype=np.float64)

    def row_tallies(self) -> Floats:
        """What each row adds to its level's tally."""
        own = np.column_stack([np.ones(len(self.target.values)), self.outcomes()])
        return own if self.weights is None else own * self.weights[:, None]

    def tally(self, codes: Codes, size: int) -> Floats:
        """For each code, its rows' total weight, and then the `width` weighted sums of their outcomes."""
        values, weights = self.target.values, self.weights
        tally = np.empty((size, 1 + self.width), order="F")
        if self.target.task == "regression":
            tally[:, 0] = count(codes, size, weights)
            tally[:, 1] = count(codes, size, values if weights is None else values * weights)
            return tally
        classes = len(self.target.classes)
        by_class = count(cross(values, classes, codes, size), classes * size, weights).reshape(classes, size)
        by_class.sum(axis=0, out=tally[:, 0])
        tally[:, 1:] = by_class[classes - self.width :].T
        return tally

    @cached_property
    def prior(self) -> Floats:
        values, weights = self.target.values, self.weights
        total = len(values) if weights is None else weights.sum()
        if total == 0:
            return self.blind_prior
        if self.width > 1:
            return np.asarray(np.bincount(values, weights, self.width) / total)
        return np.array([(values.sum() if weights is None else values @ weights) / total])

    @property
    def blind_prior(self) -> Floats:
        """The guess before any label is known: equal shares, or 0."""
        return np.full(self.width, 1 / len(self.target.classes) if self.target.classes else 0.0)


def read_weights(column: Array) -> Floats:
    try:
        weights = np.asarray(column, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold numbers.") from None
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise InputError("sample_weight is zero for every row: at least one weight must be non-zero.")
    return weights


def read_times(column: Array) -> Codes:
    """Rank numbers, dates, ISO 8601 text or an ordered categorical."""
    values = column.to_pandas() if isinstance(column, pa.ChunkedArray) else pd.Series(column, copy=False)
    codes, moments = pd.factorize(values)
    if codes.min() < 0:
        raise InputError("time is missing in some rows, so it is unknown which rows came before them.")
    if isinstance(moments, pd.CategoricalIndex):
        moments = moments.codes if is_ordered(column) else moments.categories.take(moments.codes)
    if pd.api.types.is_string_dtype(moments.dtype):
        # Sorted as text, 10 would come before 9 and 1 February before 2 January.
        try:
            moments = pd.to_numeric(moments)
        except (TypeError, ValueError):
            moments = pd.to_datetime(moments, format="ISO8601", utc=True, errors="coerce")
        if pd.isna(moments).any():
            raise InputError("time holds text that is not a date like 2024-03-31. Convert it with pandas.to_datetime.")
    ranks: Codes = pd.factorize(moments, sort=True)[0]
    if ranks.max() == 0:
        raise InputError("All rows have the same time, so none has earlier rows to be encoded from.")
    return look_up(ranks, codes)
