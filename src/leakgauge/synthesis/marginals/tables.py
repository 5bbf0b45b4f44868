"""Counts of rows over a few coarsened columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leakgauge.data.levels import Codes
from leakgauge.data.sample import Indices
from leakgauge.synthesis.marginals.variables import Variable

RESOLUTIONS = (3, 6, 10, 18, 48)
MOST_CELLS = 5000


@dataclass(frozen=True)
class View:
    """A column with its cells merged into `size` groups."""

    column: int
    size: int


Marginal = tuple[View, ...]


def shape_of(marginal: Marginal) -> tuple[int, ...]:
    return tuple(view.size for view in marginal)


def size_of(marginal: Marginal) -> int:
    return math.prod(shape_of(marginal))


def at_each_resolution(columns: Sequence[int], variables: Sequence[Variable], fixed: Marginal) -> list[Marginal]:
    """The marginals over `fixed` and these columns, from coarse to fine."""
    marginals = (
        (*fixed, *(View(column, min(resolution, variables[column].size)) for column in columns))
        for resolution in RESOLUTIONS
    )
    return [marginal for marginal in dict.fromkeys(marginals) if size_of(marginal) <= MOST_CELLS]


def other_columns(variables: Sequence[Variable], target: View) -> list[int]:
    """The columns that vary, apart from the target. A view of size 1 stands for having no target."""
    varying = [column for column, variable in enumerate(variables) if variable.size > 1]
    return [column for column in varying if column != target.column or target.size == 1]


class CodedRows:
    """Private or synthetic rows, as a cell of each variable."""

    def __init__(self, variables: Sequence[Variable], cells: dict[int, Codes], size: int) -> None:
        self.variables, self.cells, self._size = variables, cells, size
        self._views: dict[View, Codes] = {}

    def __len__(self) -> int:
        return self._size

    def take(self, rows: Indices) -> "CodedRows":
        return CodedRows(self.variables, {column: cells[rows] for column, cells in self.cells.items()}, len(rows))

    def index(self, marginal: Marginal) -> Codes:
        """Each row's position in the flattened marginal."""
        index: Codes = np.zeros(len(self), np.int16 if size_of(marginal) < 2**15 else np.int32)
        for view in marginal:
            if view.size > 1:
                index *= view.size
                index += self._view(view)
        return index

    def count(self, marginal: Marginal) -> Indices:
        return np.bincount(self.index(marginal), minlength=size_of(marginal)).reshape(shape_of(marginal))

    def _view(self, view: View) -> Codes:
        if view not in self._views:
            groups = self.variables[view.column].groups(view.size).astype(np.min_scalar_type(-view.size))
            self._views[view] = groups[self.cells[view.column]]
        return self._views[view]
