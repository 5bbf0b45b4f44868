"""An embedding declares, for each column, the coordinates that it gives to the distance between rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leakgauge.synthesis.tabpe.features import Categorical, Features, Matrix

ONE_HOT_WEIGHT = 1 / 3

Coordinates: TypeAlias = Callable[[Matrix], NDArray[Any]]
"""From a column's values to one coordinate, or to a column for each of several."""


@dataclass(frozen=True)
class OneHot:
    levels: int

    def __call__(self, values: Matrix) -> NDArray[Any]:
        return (values[:, None] == np.arange(self.levels)) * np.float32(ONE_HOT_WEIGHT)


@dataclass(frozen=True)
class MinMax:
    low: float
    high: float

    def __call__(self, values: Matrix) -> Matrix:
        return (values - self.low) / (self.high - self.low or 1)


@dataclass(frozen=True)
class LogAmount:
    high: float
    weight: float = 1

    def __call__(self, values: Matrix) -> Matrix:
        return np.asarray(self.weight * (np.log1p(values) / np.log1p(self.high)).clip(0, 1))


@dataclass(frozen=True)
class Presence:
    weight: float

    def __call__(self, values: Matrix) -> Matrix:
        return self.weight * (values > 0)


@dataclass(frozen=True)
class Steps:
    """The share of `edges` that the value has reached."""

    edges: tuple[float, ...]

    def __call__(self, values: Matrix) -> Matrix:
        return np.searchsorted(self.edges, values, side="right") / len(self.edges)


@dataclass(frozen=True)
class Derived:
    """Coordinates of a quantity computed from several columns."""

    compute: Callable[[Mapping[str, Matrix]], NDArray[Any]]
    coordinates: Coordinates


Embedding: TypeAlias = Mapping[str, tuple[Coordinates | Derived, ...]]


def plain_embedding(features: Features) -> Embedding:
    """One-hot levels and min-max scaled numbers."""
    return {
        name: (OneHot(feature.levels) if isinstance(feature, Categorical) else MinMax(feature.low, feature.high),)
        for name, feature in features.items()
    }


def embed(embedding: Embedding, features: Features, rows: Matrix) -> NDArray[np.float32]:
    columns = dict(zip(features, rows.T, strict=True))
    blocks = [
        part.coordinates(part.compute(columns)) if isinstance(part, Derived) else part(columns[name])
        for name, parts in embedding.items()
        for part in parts
    ]
    return np.concatenate([block[:, None] if block.ndim == 1 else block for block in blocks], axis=1, dtype=np.float32)
