"""The scikit-learn contract, kept once for every encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from leakgauge.data.levels import Codes, Factor, Levels, look_up
from leakgauge.encoders.core.inputs import Columns, split_columns
from leakgauge.encoders.core.state import pack, unpack
from leakgauge.errors import InputError


class Encoder(TransformerMixin, BaseEstimator):
    """A subclass learns in `_fit`, and encodes in `_transform`."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the columns of `X`.

        Parameters
        ----------
        X : DataFrame, Series, array or list
            The columns to encode.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        self._fit(self._start_fit(X))
        self._fitted = True
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn from the columns of `X` and encode them.

        Parameters
        ----------
        X : DataFrame, Series, array or list
            The columns to encode.
        y : None
            Ignored.

        Returns
        -------
        array, sparse matrix or DataFrame of shape (rows, outputs)
        """
        encoded = self._fit_transform(self._start_fit(X))
        self._fitted = True
        return encoded

    def transform(self, X: Any) -> Any:
        """Encode the columns of `X`.

        Parameters
        ----------
        X : DataFrame, Series, array or list
            The columns to encode.

        Returns
        -------
        array, sparse matrix or DataFrame of shape (rows, outputs)
        """
        self._require_fit()
        table = split_columns(X)
        if table.labels != self._column_labels or len(table.columns) != self.n_features_in_:
            self._check_columns(X, table)
        return self._transform(table)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The name of each output column.

        Parameters
        ----------
        input_features : sequence of str, optional
            The names of the input columns, if `X` had none.

        Returns
        -------
        ndarray of str
        """
        self._require_fit()
        names = self._output_names(list(OneToOneFeatureMixin.get_feature_names_out(self, input_features)))
        return np.array(_made_distinct(names), dtype=object)

    def _fit(self, table: Columns) -> Any:
        raise NotImplementedError

    def _transform(self, table: Columns) -> Any:
        raise NotImplementedError

    def _fit_transform(self, table: Columns) -> Any:
        self._fit(table)
        return self._transform(table)

    def _output_names(self, names: list[str]) -> list[str]:
        return names

    def _start_fit(self, X: Any) -> Columns:
        table = split_columns(X)
        if table.rows == 0:
            raise InputError("X has no rows to learn from.")
        self._fitted = False
        self._column_labels = table.labels
        self.n_features_in_ = len(table.columns)
        if table.names is None:
            self.__dict__.pop("feature_names_in_", None)
        else:
            self.feature_names_in_ = np.array(table.names, dtype=object)
        return table

    def _check_columns(self, X: Any, table: Columns) -> None:
        given, fitted = table.labels, self._column_labels
        # scikit-learn checks neither the order of labels that are numbers nor the name of a series.
        reordered = not table.names and given != fitted and set(given) == set(fitted)
        if len(getattr(X, "shape", ())) == 2 and not reordered:
            validate_data(self, X, reset=False, skip_check_array=True)
        elif reordered or (table.names and hasattr(self, "feature_names_in_")):
            raise InputError(f"X has the columns {given}, but the encoder was fitted on {fitted}.")
        if len(table.columns) != self.n_features_in_:
            raise InputError(
                f"X has {len(table.columns)} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit or fit_transform first.")

    def __getstate__(self) -> dict[str, Any]:
        return pack(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(unpack(state))

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_fitted", False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = []
        return tags


class LevelEncoder(Encoder):
    """An encoder that looks each level up in a table, whose last row stands for every unseen level."""

    _levels: list[Levels]
    _tables: list[NDArray[Any]]

    @property
    def categories_(self) -> list[NDArray[Any]]:
        """Each column's levels, sorted, with `None` last if a value was missing."""
        self._require_fit()
        return [levels.values()[levels.order()] for levels in self._levels]

    @property
    def encodings_(self) -> list[NDArray[Any]]:
        """For each column, what new rows get for each of its `categories_`."""
        self._require_fit()
        tables = [table[levels.order()] for levels, table in zip(self._levels, self._tables, strict=True)]
        return [table[:, 0] if table.shape[1] == 1 else table for table in tables]

    def _fit(self, table: Columns) -> list[Factor]:
        raise NotImplementedError

    def _fit_transform(self, table: Columns) -> Any:
        return self._encode([factor.codes for factor in self._fit(table)])

    def _transform(self, table: Columns) -> Any:
        return self._encode([levels.find(column) for levels, column in zip(self._levels, table.columns, strict=True)])

    def _encode(self, codes: Sequence[Codes]) -> Any:
        blocks = (look_up(table, column) for table, column in zip(self._tables, codes, strict=True))
        return side_by_side(blocks, len(codes))


def side_by_side(blocks: Iterable[NDArray[Any]], count: int) -> NDArray[Any]:
    """Join `count` blocks of one shape, holding only one at a time."""
    for position, block in enumerate(blocks):
        if count == 1:
            return block
        rows, width = block.shape
        if position == 0:
            joined = np.empty((rows, width * count), dtype=block.dtype, order="F")
        joined[:, position * width : (position + 1) * width] = block
    return joined


def _made_distinct(names: list[str]) -> list[str]:
    """Number the repeats, as when column `a` has the level `b_c` and column `a_b` has `c`."""
    taken, repeats, distinct = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        candidate = name
        while repeats[name] > 1 and (candidate := f"{name}_{repeats[name]}") in taken:
            repeats[name] += 1
        taken.add(candidate)
        distinct.append(candidate)
    return distinct
