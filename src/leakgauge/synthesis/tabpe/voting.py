"""Each private row's vote for its nearest pool row, found exactly but without most of the distances.

Private rows are sorted once into blocks of similar rows. Most coordinates are constant within a block, and the
distance over those is a lower bound that rules out most of the pool. Only the rest enter a matrix product.

Rounding breaks a near tie according to a row's block, which depends on the other rows. A private release must
therefore use an embedding made by `exact`, under which nothing is rounded.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]

BLOCK_ROWS = 128
BLOCKS_AT_ONCE = 128
FIRST_GUESSES = 48
ROUNDING = 1e-4
"""Wider than the float32 error of a squared distance, so that a bound never rules out a tie."""


@dataclass(frozen=True)
class _Block:
    varying: NDArray[np.intp]
    """The coordinates on which the rows differ."""
    points: Points
    """Those coordinates times −2, then a 1 that picks up each pool row's own term."""
    norms: Points

    def distances(self, pool: Points, offsets: Points, candidates: NDArray[np.intp]) -> Points:
        """Squared distances to the candidates, less each row's own norm."""
        others = np.empty((len(self.varying) + 1, len(candidates)), np.float32)
        others[:-1] = pool[self.varying].take(candidates, axis=1)
        others[-1] = offsets[candidates]
        return self.points @ others


class Voters:
    def __init__(self, points: Points) -> None:
        self._blocks: list[_Block] = []
        centres, constant = [], []
        for rows in _similar_rows(points):
            same = (rows == rows[0]).all(axis=0)
            part = rows[:, ~same]
            padded = np.column_stack([-2 * part, np.ones(len(rows), np.float32)])
            self._blocks.append(_Block(np.flatnonzero(~same), padded, (part**2).sum(axis=1)))
            centres.append(rows[0] * same)
            constant.append(same)
        self._centres = np.array(centres, np.float32).reshape(-1, points.shape[1])
        self._constant = np.array(constant, np.float32).reshape(self._centres.shape)

    def votes(self, pool: Points) -> NDArray[np.int64]:
        """How many rows are nearest to each pool row. Of equally near ones, the first wins."""
        coordinates = np.ascontiguousarray(pool.T)
        guesses = min(FIRST_GUESSES, len(pool))
        nearest = [np.empty(0, np.intp)]
        for block, (bound, offset) in zip(self._blocks, self._bounds(coordinates), strict=True):
            likely = bound.argpartition(guesses - 1)[:guesses]
            reach = (block.distances(coordinates, offset, likely).min(axis=1) + block.norms).max()
            candidates = np.flatnonzero(bound <= reach + ROUNDING)
            nearest.append(candidates[block.distances(coordinates, offset, candidates).argmin(axis=1)])
        return np.bincount(np.concatenate(nearest), minlength=len(pool))

    def _bounds(self, coordinates: Points) -> Iterator[tuple[Points, Points]]:
        """For each block, every pool row's squared distance over the constant coordinates, and its own term."""
        squares = coordinates**2
        norms = squares.sum(axis=0)
        for start in range(0, len(self._blocks), BLOCKS_AT_ONCE):
            centres, constant = (part[start : start + BLOCKS_AT_ONCE] for part in (self._centres, self._constant))
            shared = (centres**2).sum(axis=1, keepdims=True) - 2 * centres @ coordinates
            yield from zip(shared + constant @ squares, shared + norms, strict=True)


def _similar_rows(points: Points) -> Iterator[Points]:
    """Split on the coordinate that is likeliest to leave one side constant, until the blocks are small."""
    two_valued = ((points == 0) | (points == points.max(axis=0, initial=0))).all(axis=0)
    preference = np.where(two_valued, 1, 1e-3)
    pending = [np.arange(len(points))] if len(points) else []
    while pending:
        rows = pending.pop()
        if len(rows) <= BLOCK_ROWS:
            yield points[rows]
            continue
        values = points[rows, (points[rows[:: len(rows) // BLOCK_ROWS]].var(axis=0) * preference).argmax()]
        upper = values > values.mean()
        pending += [rows[upper], rows[~upper]] if 0 < upper.sum() < len(rows) else np.array_split(rows, 2)
