"""Where a column's numbers lie, learned by splitting the heavy intervals of a noisy histogram."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_propagation
from scipy.special import ndtri

from leakgauge.data.sample import Floats
from leakgauge.synthesis.columns.domain import Pieces
from leakgauge.synthesis.columns.notation import LARGEST
from leakgauge.synthesis.privacy.budget import Budget

ROUNDS = 4
PIECE_SIGMAS = 4
"""A split aims at pieces of this many σ of rows,"""
MOST_PIECES = 200
"""and at no more pieces than about this."""
MOST_PARTS = 32
SMALL_NUMBERS = 21
FALSE_ALARMS = {False: 1e-4, True: 0.05}
"""The chance that noise alone puts numbers in an empty, isolated interval. Declared bounds limit the harm."""
TAIL_SIGMAS, FAINT_SIGMAS = 1.5, 3.5
TAIL_LENGTHS = 3


@dataclass(frozen=True)
class Line:
    """The numbers that a column may hold."""

    low: float
    high: float
    """Infinite where nothing is declared."""
    whole: bool

    def after(self, numbers: Floats) -> Floats:
        return np.asarray(np.maximum(numbers + self.whole, np.nextafter(numbers, np.inf)))

    def edges(self, cuts: Floats) -> Floats:
        first, last = max(self.low, -LARGEST), self.after(np.array([min(self.high, LARGEST)]))[0]
        edges: Floats = np.append(np.ceil(cuts) if self.whole else cuts, [first, last]).clip(first, last)
        return np.unique(edges) + 0.0


def learn_pieces(
    name: str, numbers: Floats, line: Line, point_masses: Sequence[float], rows: int, budget: Budget, share: float
) -> Pieces:
    """`numbers` are private; `rows` is the table's noisy count. Each point mass gets a piece of its own."""
    ordered = np.sort(numbers)
    points = np.array(point_masses, float)
    magnitudes = 2.0 ** np.arange(0 if line.whole else -64, 100 if not line.whole else 72)
    bounded = math.isfinite(line.high - line.low)
    even = np.linspace(line.low, line.high, 9) if bounded else np.empty(0)
    sigma = budget.scale(share / ROUNDS)
    # Counts and grades are small whole numbers, each worth its own piece if the table is large enough.
    small = np.arange(min(SMALL_NUMBERS, rows / max(PIECE_SIGMAS * sigma, 1)) * line.whole)
    apart = np.append(points, [line.low, line.high] if bounded else [])  # clamped values pile up on a bound
    edges = line.edges(np.concatenate([-magnitudes, [0], magnitudes, small, even, apart, line.after(apart)]))
    totals, times = np.zeros(len(edges) - 1), np.zeros(len(edges) - 1)
    for number in range(1, ROUNDS + 1):
        counts = np.diff(ordered.searchsorted(edges))
        totals += budget.histogram(f"range of {name}, round {number}", counts, share / ROUNDS).counts
        times += 1
        if number < ROUNDS:
            finer = _split(edges, totals / times / max(PIECE_SIGMAS * sigma, rows / MOST_PIECES, 1), line)
            parent = edges.searchsorted(finer[:-1], side="right") - 1
            unsplit = np.bincount(parent)[parent] == 1
            edges, totals, times = finer, totals[parent] * unsplit, times[parent] * unsplit
    weights = totals / times
    is_point = np.isin(edges[:-1], points)
    sigmas = weights * np.sqrt(times) / max(sigma, 0.1)
    kept = _occupied(sigmas, is_point, FALSE_ALARMS[bounded])
    # Small numbers that are too faint one by one may be plain together.
    faint = ~kept & np.isin(edges[:-1], small[:-1])
    if sigmas[faint].sum() > FAINT_SIGMAS * np.sqrt(faint.sum()):
        kept |= faint & (sigmas > 0)
    if not kept.any() and bounded:
        return Pieces(edges[:1], edges[-1:], np.ones(1))
    return _trim_tails(Pieces(edges[:-1][kept], edges[1:][kept], weights[kept].clip(min=1)), line)


def _split(edges: Floats, wanted: Floats, line: Line) -> Floats:
    parts = np.floor(wanted).clip(max=MOST_PARTS).astype(int)
    cuts = [np.linspace(edges[piece], edges[piece + 1], parts[piece] + 1)[1:-1] for piece in np.flatnonzero(parts > 1)]
    return line.edges(np.concatenate([edges, *cuts]))


def _occupied(sigmas: Floats, is_point: NDArray[np.bool_], false_alarm: float) -> NDArray[np.bool_]:
    """Pieces that noise cannot explain, and fainter ones joined to them. The gaps between codes are neither."""
    certain = (sigmas > -ndtri(false_alarm / len(sigmas))) & ~is_point
    return np.asarray(binary_propagation(certain, mask=(sigmas > TAIL_SIGMAS) | is_point) | is_point)


def _trim_tails(pieces: Pieces, line: Line) -> Pieces:
    """An outer piece too light to split is mostly empty: end it where a decay from its neighbour's density would."""
    if len(pieces) < 3:
        return pieces
    starts, stops, weights = pieces.starts.copy(), pieces.stops.copy(), pieces.weights

    def width(outer: int, inner: int) -> float:
        length = TAIL_LENGTHS * weights[outer] / weights[inner] * (stops[inner] - starts[inner])
        return float(min(np.ceil(length) if line.whole else length, stops[outer] - starts[outer]))

    # A neighbour that is a single real number has no density.
    spread = line.whole | (stops > line.after(starts))
    if stops[0] == starts[1] and spread[0] and spread[1]:
        starts[0] = max(starts[0], min(stops[0] - width(0, 1), np.nextafter(stops[0], -np.inf)))
    if stops[-2] == starts[-1] and spread[-1] and spread[-2]:
        stops[-1] = min(stops[-1], max(starts[-1] + width(-1, -2), np.nextafter(starts[-1], np.inf)))
    return Pieces(starts, stops, weights)
