"""A subject of study: naive target means in which no two levels share a value."""

from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin

from leakgauge.encoders.naive import NaiveTargetEncoder
from leakgauge.encoders.ordinal import OrdinalEncoder

NUDGE = 1e-9


class UntiedTargetEncoder(TransformerMixin, BaseEstimator):
    """Moves each level's mean by a trace of its code, so that a tree with enough bins can tell all levels apart."""

    def fit(self, X: Any, y: Any) -> Self:
        self.means_, self.codes_ = NaiveTargetEncoder().fit(X, y), OrdinalEncoder().fit(X)
        return self

    def transform(self, X: Any) -> Any:
        return self.means_.transform(X) + NUDGE * self.codes_.transform(X)
