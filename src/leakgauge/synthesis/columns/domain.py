"""What a generator may know of a column, and a column's rows in those terms."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.sample import Floats
from leakgauge.synthesis.columns.notation import Notation

NUMBER, POOLED = -1, -2
"""In place of a level's position: the cell holds a number, or something that the domain does not list."""


@dataclass(frozen=True)
class Pieces:
    """Disjoint half-open intervals in rising order, with the noisy number of rows in each."""

    starts: Floats = field(default_factory=lambda: np.empty(0))
    stops: Floats = field(default_factory=lambda: np.empty(0))
    weights: Floats = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.starts)

    def locate(self, numbers: Floats) -> NDArray[np.intp]:
        """The nearest piece to each number."""
        borders = np.where(self.stops[:-1] == self.starts[1:], self.starts[1:], (self.stops[:-1] + self.starts[1:]) / 2)
        return borders.searchsorted(numbers, side="right")

    def draw(self, pieces: NDArray[np.intp], whole: bool, rng: np.random.Generator) -> Floats:
        starts, stops = self.starts[pieces], self.stops[pieces]
        numbers = rng.uniform(starts, stops).clip(starts, np.nextafter(stops, -np.inf))
        return np.asarray(np.floor(numbers) if whole else numbers)


@dataclass(frozen=True)
class Domain:
    """Declared, or learned through noise: safe to publish."""

    name: str
    levels: tuple[str, ...]
    complete: bool
    """Whether the owner listed the levels, so that nothing else may be written."""
    notation: Notation | None = None
    pieces: Pieces = field(default_factory=Pieces)
    text: bool = False
    """Whether the owner declared it text."""

    @property
    def empty(self) -> bool:
        return not (self.levels or len(self.pieces))

    @property
    def varies(self) -> bool:
        """Whether it holds at least two values, apart from the blank."""
        whole = self.notation is not None and self.notation.whole_units
        last = self.pieces.stops - 1 if whole else np.nextafter(self.pieces.stops, -np.inf)
        return sum(map(bool, self.levels)) + len(np.union1d(self.pieces.starts, last)) > 1


@dataclass(frozen=True)
class Values:
    """The rows of one column, private or synthetic."""

    levels: NDArray[np.integer]
    """A position in the domain's levels, `NUMBER` or `POOLED`."""
    numbers: Floats
    """In the notation's units, and meaningful where `levels` is `NUMBER`."""
