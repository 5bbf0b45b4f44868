"""The rows that a gap is measured on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.task import Task

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Rows:
    levels: pd.DataFrame
    """The columns to encode. The categorical dtype is the fastest."""
    y: NDArray[np.number]
    """Class codes from 0 (1 is the positive class), or the numbers to predict."""
    numbers: NDArray[np.float64] | None = None
    """Columns that enter the model as they are."""

    def take(self, indices: Indices) -> "Rows":
        numbers = None if self.numbers is None else self.numbers[indices]
        return Rows(self.levels.take(indices).reset_index(drop=True), self.y[indices], numbers)


@dataclass(frozen=True)
class Sample:
    development: Rows
    holdout: Rows
    task: Task
