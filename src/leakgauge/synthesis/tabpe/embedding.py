"""An embedding declares, for each column, the coordinates that it gives to the distance between rows."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leakgauge.synthesis.tabpe.features import Categorical, Matrix, Numeric, RowSpace

ONE_HOT_WEIGHT = 1 / 3
FLOAT32_INTEGERS = 2**24

Coordinates: TypeAlias = Callable[[Matrix], NDArray[Any]]
"""From a column's values to one coordinate, or to a column for each of several."""


@dataclass(frozen=True)
class OneHot:
    levels: int

    def __call__(self, values: Matrix) -> NDArray[Any]:
        return np.asarray((values[:, None] == np.arange(self.levels)) * np.float32(ONE_HOT_WEIGHT))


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
        return np.where(values > 0, float(self.weight), 0.0)


@dataclass(frozen=True)
class Steps:
    """The share of `edges` that the value has reached."""

    edges: tuple[float, ...]

    def __call__(self, values: Matrix) -> Matrix:
        return np.searchsorted(self.edges, values, side="right") / len(self.edges)


@dataclass(frozen=True)
class OnGrid:
    """Other coordinates, rounded to multiples of 1 / `steps`."""

    coordinates: Coordinates
    steps: int

    def __call__(self, values: Matrix) -> NDArray[Any]:
        return np.asarray(np.rint(self.coordinates(values) * self.steps) / self.steps)


@dataclass(frozen=True)
class Derived:
    """Coordinates of a quantity computed from several columns."""

    compute: Callable[[Mapping[str, Matrix]], NDArray[Any]]
    coordinates: Coordinates


Embedding: TypeAlias = Mapping[str, tuple[Coordinates | Derived, ...]]


def plain_coordinates(feature: Categorical | Numeric) -> Coordinates:
    return OneHot(feature.levels) if isinstance(feature, Categorical) else MinMax(feature.low, feature.high)


def plain_embedding(features: RowSpace) -> Embedding:
    return {name: (plain_coordinates(feature),) for name, feature in features.items()}


def exact_embedding(features: RowSpace) -> Embedding:
    """The plain embedding on the finest grid at which float32 computes every squared distance without rounding.

    Otherwise one added row can move hundreds of tied votes, where the guarantee allows it one.
    """
    longest = sum(ONE_HOT_WEIGHT**2 if isinstance(feature, Categorical) else 1 for feature in features.values())
    # No partial sum passes twice a row's squared length. The third leaves room for the grid's own rounding.
    steps = 2 ** int(math.log2(FLOAT32_INTEGERS / (3 * longest)) / 2)
    return {name: (OnGrid(plain_coordinates(feature), steps),) for name, feature in features.items()}


def embed(embedding: Embedding, features: RowSpace, rows: Matrix) -> NDArray[np.float32]:
    columns = dict(zip(features, rows.T, strict=True))
    blocks = [
        part.coordinates(part.compute(columns)) if isinstance(part, Derived) else part(columns[name])
        for name, parts in embedding.items()
        for part in parts
    ]
    return np.concatenate([block[:, None] if block.ndim == 1 else block for block in blocks], axis=1, dtype=np.float32)
