"""One-hot encoding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from leakgauge.data.levels import Codes, Factor, factorize, look_up
from leakgauge.encoders.core.base import LevelEncoder
from leakgauge.encoders.core.indicators import indicator_matrix
from leakgauge.encoders.core.inputs import Columns, whole_number
from leakgauge.errors import InputError


class OneHotEncoder(LevelEncoder):
    """A column of 0 and 1 for each level, in sorted order, named `<column>_<level>`.

    An unseen level counts as rare if any level was pooled, and is otherwise all zeros.

    Parameters
    ----------
    min_count : int, default=1
        Levels with fewer training rows share one column, `<column>_rare`.
    max_levels : int, optional
        Only this many of the commonest levels keep a column of their own.
    sparse_output : bool, default=True
        Return a CSR matrix. `set_output` with a data frame makes the output dense.

    Examples
    --------
    >>> OneHotEncoder(min_count=2).fit(["a", "a", "b", "c"]).get_feature_names_out(["shop"]).tolist()
    ['shop_a', 'shop_rare']
    """

    def __init__(self, *, min_count: int = 1, max_levels: int | None = None, sparse_output: bool = True) -> None:
        self.min_count = min_count
        self.max_levels = max_levels
        self.sparse_output = sparse_output

    def inverse_transform(self, X: Any) -> NDArray[np.object_]:
        """The level of each row, and `None` where it was missing, rare or unseen.

        Parameters
        ----------
        X : array-like of shape (rows, outputs)
            What `transform` gave.

        Returns
        -------
        ndarray of shape (rows, columns)
        """
        self._require_fit()
        entries = sparse.coo_array(X if sparse.issparse(X) else np.asarray(X))
        if entries.shape[1:] != (self._width,):
            raise InputError(f"Expected {self._width} columns, but X has shape {entries.shape}.")
        entries.eliminate_zeros()
        values, sources = np.full(self._width, None, dtype=object), np.zeros(self._width, dtype=np.intp)
        for source, (levels, table) in enumerate(zip(self._levels, self._tables, strict=True)):
            own = table[:-1, 0] != table[-1, 0]
            values[table[:-1, 0][own]] = levels.values()[own]
            sources[table[:-1, 0]] = source
        decoded = np.full((entries.shape[0], len(self._levels)), None, dtype=object)
        decoded[entries.row, sources[entries.col]] = values[entries.col]
        return decoded

    def _fit(self, table: Columns) -> list[Factor]:
        factors = [factorize(column) for column in table.columns]
        self._levels = [factor.levels for factor in factors]
        self._tables, self._width = [], 0
        for factor in factors:
            kept = self._kept(factor)
            pools = len(kept) < len(factor.levels)
            positions = np.full((len(factor.levels) + 1, 1), self._width + len(kept) if pools else -1, dtype=np.int32)
            positions[kept, 0] = self._width + np.arange(len(kept))
            self._tables.append(positions)
            self._width += len(kept) + pools
        return factors

    def _kept(self, factor: Factor) -> Codes:
        """The levels that get a column of their own, in sorted order."""
        kept = factor.levels.order()
        if whole_number("min_count", self.min_count, 1) == 1 and self.max_levels is None:
            return kept
        counts = factor.counts()
        kept = kept[counts[kept] >= self.min_count]
        if self.max_levels is None:
            return kept
        commonest = np.argsort(-counts[kept], kind="stable")[: whole_number("max_levels", self.max_levels, 1)]
        return kept[np.sort(commonest)]

    def _encode(self, codes: Sequence[Codes]) -> Any:
        positions = [look_up(table[:, 0], column) for table, column in zip(self._tables, codes, strict=True)]
        return indicator_matrix(self, positions, self._width)

    def _output_names(self, names: list[str]) -> list[str]:
        output = np.empty(self._width, dtype=object)
        for name, levels, table in zip(names, self._levels, self._tables, strict=True):
            texts = levels.text().to_pylist() + ["missing"] * levels.has_missing
            output[table[:-1, 0]] = [f"{name}_{text}" for text in texts]
            if table[-1, 0] >= 0:
                output[table[-1, 0]] = f"{name}_rare"
        return list(output)
