"""The space that rows evolve in. A row is a float vector, with a level held as its position in the column's list."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Categorical:
    levels: int

    def draw(self, count: int, rng: np.random.Generator) -> Matrix:
        return rng.integers(self.levels, size=count).astype(float)

    def vary(self, values: Matrix, rate: float, rng: np.random.Generator) -> Matrix:
        return np.where(rng.random(len(values)) < rate, self.draw(len(values), rng), values)


@dataclass(frozen=True)
class Numeric:
    low: float
    high: float
    whole: bool = False

    def draw(self, count: int, rng: np.random.Generator) -> Matrix:
        if self.whole:
            return np.floor(rng.uniform(self.low, self.high + 1, count)).clip(self.low, self.high)
        return rng.uniform(self.low, self.high, count)

    def vary(self, values: Matrix, rate: float, rng: np.random.Generator) -> Matrix:
        moved = values + rng.uniform(-rate, rate, len(values)) * (self.high - self.low)
        return (moved.round() if self.whole else moved).clip(self.low, self.high)


RowSpace: TypeAlias = Mapping[str, Categorical | Numeric]


def draw_rows(features: RowSpace, count: int, rng: np.random.Generator) -> Matrix:
    return np.column_stack([feature.draw(count, rng) for feature in features.values()])


def vary_rows(features: RowSpace, rows: Matrix, rate: float, rng: np.random.Generator) -> Matrix:
    pairs = zip(features.values(), rows.T, strict=True)
    return np.column_stack([feature.vary(values, rate, rng) for feature, values in pairs])
