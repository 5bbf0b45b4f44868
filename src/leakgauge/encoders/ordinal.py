"""Label and ordinal encoding."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.level_keys import Array, as_column, is_ordered
from leakgauge.data.levels import Codes, Factor, factorize
from leakgauge.encoders.core.base import LevelEncoder
from leakgauge.encoders.core.inputs import Columns
from leakgauge.errors import InputError

UNSEEN = -1


class OrdinalEncoder(LevelEncoder):
    """Number the levels from 0. Unseen levels get -1.

    Parameters
    ----------
    order : list, list of lists or mapping, optional
        The levels from lowest to highest: one list for every column, a list for each, or a mapping from column name
        or position to a list. A training level that is not listed is an error; a missing value gets -1 unless `None`
        is listed. By default an ordered categorical keeps its order, and other levels are sorted, with missing last.

    Examples
    --------
    >>> OrdinalEncoder(order=["low", "mid", "high"]).fit_transform(["high", "low"]).ravel().tolist()
    [2, 0]
    """

    def __init__(self, *, order: Sequence[Any] | Mapping[str | int, Sequence[Any]] | None = None) -> None:
        self.order = order

    def inverse_transform(self, X: Any) -> NDArray[np.object_]:
        """The level of each number, and `None` for -1.

        Parameters
        ----------
        X : array-like of shape (rows, outputs)
            What `transform` gave.

        Returns
        -------
        ndarray of shape (rows, columns)
        """
        self._require_fit()
        numbers = np.asarray(X)
        if numbers.ndim != 2 or numbers.shape[1] != len(self._levels):
            raise InputError(f"Expected {len(self._levels)} columns of numbers, but X has shape {numbers.shape}.")
        decoded = np.empty(numbers.shape, dtype=object)
        for position, (levels, table) in enumerate(zip(self._levels, self._tables, strict=True)):
            if not np.isin(numbers[:, position], table).all():
                raise InputError(f"Column {position} holds a number that stands for no level.")
            values = np.full(len(table), None, dtype=object)
            values[table[:-1, 0]] = levels.values()
            decoded[:, position] = values[numbers[:, position].astype(np.intp)]
        return decoded

    def _fit(self, table: Columns) -> list[Factor]:
        self._tables, factors = [], []
        for column, order in zip(table.columns, self._orders(table), strict=True):
            if order is None:
                factor = factorize(column)
                ranked = np.arange(len(factor.levels)) if is_ordered(column) else factor.levels.order()
            else:
                factor, ranked = _in_given_order(column, order)
            numbers = np.full((len(ranked) + 1, 1), UNSEEN)
            numbers[ranked, 0] = np.arange(len(ranked))
            self._tables.append(numbers)
            factors.append(factor)
        self._levels = [factor.levels for factor in factors]
        return factors

    def _orders(self, table: Columns) -> list[Any]:
        order: Any = self.order
        positions = range(len(table.columns))
        if isinstance(order, Mapping):
            names: Sequence[Any] = table.names or positions
            if unknown := [key for key in order if key not in names and key not in positions]:
                raise InputError(f"order names the column {unknown[0]!r}, which X does not have.")
            return [order.get(name, order.get(position)) for position, name in enumerate(names)]
        if order is None or not hasattr(order, "__len__") or not any(np.ndim(item) for item in order):
            return [order for _ in positions]
        if len(order) != len(positions):
            raise InputError(f"order has {len(order)} lists, but X has {len(positions)} columns.")
        return list(order)


def _in_given_order(column: Array, order: Any) -> tuple[Factor, Codes]:
    if isinstance(order, str | set | frozenset) or not hasattr(order, "__len__"):
        raise InputError(f"order must list the levels from lowest to highest, not be a {type(order).__name__}.")
    listed = factorize(as_column(order, "Each order"))
    if len(listed.levels) != len(listed.codes):
        raise InputError("order lists a level twice.")
    found = factorize(column).levels
    values = found.values()[: len(found.keys)]
    if len(unlisted := values[listed.levels.find(values) == len(listed.levels)]):
        raise InputError(f"order does not list {unlisted[:5].tolist()}, which X holds.")
    return Factor(listed.levels.find(column), listed.levels), listed.codes
