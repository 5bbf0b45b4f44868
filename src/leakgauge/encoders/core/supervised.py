"""Encoders that learn from labels, and so must treat the table they were fitted on differently."""

import hashlib
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np

from leakgauge.data.level_keys import Array, level_texts
from leakgauge.data.levels import Codes, Factor, factorize
from leakgauge.data.sample import Floats
from leakgauge.data.task import Task, read_target
from leakgauge.encoders.core.base import LevelEncoder
from leakgauge.encoders.core.inputs import Columns, beside
from leakgauge.encoders.core.labels import Labels, read_times, read_weights
from leakgauge.errors import InputError

_SAMPLED_ROWS = 100


class SupervisedEncoder(LevelEncoder):
    """A subclass sets `_tables` in `_learn`, and gives the training rows their values in `_encode_training`."""

    task: Task | None
    groups: str | int | None = None
    time: str | int | None = None

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None, time: Any = None) -> Self:
        """Learn from `X` and `y`.

        Parameters
        ----------
        X : DataFrame, Series, array or list
            The columns to encode.
        y : array-like of shape (rows,)
            The target.
        sample_weight, groups, time : array-like of shape (rows,), optional
            Each row's weight, its group, and its time.

        Returns
        -------
        self
        """
        self._fit_labelled(X, y, sample_weight, groups, time)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None, time: Any = None
    ) -> Any:
        """Learn as `fit` does, and encode each training row from other rows.

        Parameters
        ----------
        X : DataFrame, Series, array or list
            The columns to encode.
        y : array-like of shape (rows,)
            The target.
        sample_weight, groups, time : array-like of shape (rows,), optional
            Each row's weight, its group, and its time.

        Returns
        -------
        array, sparse matrix or DataFrame of shape (rows, outputs)
        """
        codes, encoded = self._fit_labelled(X, y, sample_weight, groups, time)
        return self._encode_training(codes) if encoded is None else encoded

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> Floats | None:
        """Returns the training rows' values, if they come as a by-product."""
        raise NotImplementedError

    def _encode_training(self, codes: Sequence[Codes]) -> Floats:
        raise NotImplementedError

    def _task_to_read(self) -> Task | None:
        return self.task

    def _factorize(self, column: Array) -> Factor:
        return factorize(column)

    def _fit_labelled(self, X: Any, y: Any, weights: Any, groups: Any, time: Any) -> tuple[list[Codes], Floats | None]:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        table = self._start_fit(X)
        self._encoded = list(range(len(table.columns)))
        groups, time = self._row_facts(table, "groups", groups), self._row_facts(table, "time", time)
        labels = Labels(
            read_target(beside(table, y, "y"), self._task_to_read()),
            None if weights is None else read_weights(beside(table, weights, "sample_weight")),
            None if groups is None else factorize(groups).codes,
            None if time is None else read_times(time),
        )
        self.task_, self.positive_class_ = labels.target.task, labels.target.positive_class
        self.classes_ = np.array(labels.target.classes) if labels.target.classes else None
        self.prior_ = labels.prior if labels.width > 1 else float(labels.prior[0])
        factors = [self._factorize(table.columns[position]) for position in self._encoded]
        self._levels = [factor.levels for factor in factors]
        encoded = self._learn(X, factors, labels)
        codes = [factor.codes for factor in factors]
        self._rows, self._digest = table.rows, self._digest_of(table, codes)
        self._fitted = True
        return codes, encoded

    def _row_facts(self, table: Columns, name: str, given: Any) -> Array | None:
        """The groups or times: passed to `fit`, or in the column that the setting names, which is not encoded."""
        setting = getattr(self, name)
        if setting is None:
            return None if given is None else beside(table, given, name)
        if given is not None:
            raise InputError(f"{name} is given twice: as the column {setting!r}, and as an argument of fit.")
        choices: list[Any] = (table.names or []) if isinstance(setting, str) else list(range(len(table.columns)))
        if not isinstance(setting, str | Integral) or isinstance(setting, bool) or setting not in choices:
            raise InputError(f"{name} must name a column of X, or else be passed to fit: X has no {setting!r:.60}.")
        position = choices.index(setting)
        self._encoded = [other for other in self._encoded if other != position]
        if not self._encoded:
            raise InputError(f"X has no column to encode besides its {name}.")
        return table.columns[position]

    def _transform(self, table: Columns) -> Any:
        codes = [levels.find(table.columns[at]) for levels, at in zip(self._levels, self._encoded, strict=True)]
        if table.rows == self._rows and self._digest_of(table, codes) == self._digest:
            return self._encode_training(codes)
        return self._encode(codes)

    def _digest_of(self, table: Columns, codes: Sequence[Codes]) -> bytes:
        """A digest of codes, not of values, so that neither the container nor the dtype matters."""
        digest = hashlib.sha256()
        for levels, column in zip(self._levels, codes, strict=True):
            digest.update(column.astype(np.min_scalar_type(len(levels)).newbyteorder("<")).data)
        # Next month's table can list the same shops in the same order: only its times or groups tell it apart.
        for position in sorted(set(range(len(table.columns))) - set(self._encoded)):
            sample = np.linspace(0, table.rows - 1, _SAMPLED_ROWS).astype(np.intp)
            digest.update(ascii(level_texts(table.columns[position].take(sample))).encode())
        return digest.digest()

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"{names[position]}{suffix}" for position in self._encoded for suffix in self._suffixes()]

    def _suffixes(self) -> list[str]:
        return (
            [f"_{label}" for label in self.classes_] if self.classes_ is not None and self.task_ != "binary" else [""]
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
