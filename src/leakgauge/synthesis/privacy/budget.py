"""The budget of one release. Every count of private rows passes through it, and it refuses to overspend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats
from leakgauge.synthesis.privacy.accounting import zcdp_rho
from leakgauge.synthesis.privacy.noise import Counts, Noise

SEARCHES = 4
"""How many searches for common values share half of δ. The other half converts ρ to ε."""
ROW_WEIGHT = 1024
"""The Euclidean length of one row's integer votes in a search."""
LEAST_WEIGHT = 3 * ROW_WEIGHT
"""A value below this weight draws no noise and is never found, whatever ε is."""


class OverspendError(RuntimeError):
    """A query asked for more than is left. Nothing was released."""


@dataclass(frozen=True)
class Query:
    name: str
    mechanism: str
    share: float
    """Of the release's ρ."""
    rho: float
    scale: float
    """Of the noise, in rows."""
    delta: float = 0.0


@dataclass(frozen=True)
class Noisy:
    counts: Floats
    sigma: float


class Budget:
    def __init__(self, epsilon: float, delta: float, noise: Noise) -> None:
        self.epsilon, self.delta, self.private = epsilon, delta, noise.private and math.isfinite(epsilon)
        self.rho = zcdp_rho(epsilon, delta / 2)
        self._noise = noise
        self._left = Fraction(1)
        self._queries: list[Query] = []

    @property
    def spendable(self) -> float:
        """The share that is left, less a margin so that rounded parts of it cannot add up to more."""
        return max(float(self._left) - 1e-12, 0.0)

    @property
    def queries(self) -> tuple[Query, ...]:
        return tuple(self._queries)

    def scale(self, share: float) -> float:
        """The scale of the noise that this share buys."""
        return 1 / math.sqrt(2 * self.rho * share)

    def histogram(self, name: str, counts: NDArray[np.integer], share: float) -> Noisy:
        """Noisy counts over public cells. A row must be in at most one cell."""
        sigma = self._charge(name, "discrete Gaussian", share)
        noisy = self._noise.gaussian(counts.astype(np.int64).ravel(), sigma)
        return Noisy(noisy.reshape(counts.shape).astype(float), sigma)

    def choose(self, name: str, scores: Sequence[int], share: float) -> int:
        """The position of a high score. A row must move each score by at most 1."""
        return self._noise.noisy_max(np.array(scores, np.int64), self._charge(name, "exponential", share))

    def search(self, name: str, columns: Sequence[Codes], share: float) -> list[dict[int, float]]:
        """The common codes of each column, with their noisy weights, when no list of values is public.

        A negative code abstains, and a row that votes in k columns gives each 1 / √k. Codes follow the order of the
        rows, so the caller must sort the values that they stand for.
        """
        if sum(query.delta > 0 for query in self._queries) >= SEARCHES:
            raise OverspendError(f"no δ is left for {name}")
        delta = self.delta / 2 / SEARCHES
        sigma = ROW_WEIGHT * self._charge(name, "discrete Gaussian above a threshold", share, delta)
        # A row lifts at most one value a column past LEAST_WEIGHT, and each then passes with chance δ / columns.
        threshold = LEAST_WEIGHT + ROW_WEIGHT + 1 - sigma * ndtri(delta / len(columns))
        voting = sum((codes >= 0 for codes in columns), start=np.zeros(len(columns[0]), np.int32))
        by_votes = np.array([math.isqrt(ROW_WEIGHT**2 // max(votes, 1)) for votes in range(len(columns) + 1)], float)
        row_weights = by_votes[voting]
        found = []
        for codes in columns:
            weights: Counts = np.bincount(codes + 1, row_weights)[1:].astype(np.int64)
            present = np.flatnonzero(weights >= LEAST_WEIGHT)
            noisy = self._noise.gaussian(weights[present], sigma)
            passed = noisy >= threshold
            found.append(dict(zip(present[passed].tolist(), (noisy[passed] / ROW_WEIGHT).tolist(), strict=True)))
        return found

    def coins(self, rows: int) -> Floats:
        """An independent secret number in [0, 1) for each private row."""
        return self._noise.generator().random(rows)

    def _charge(self, name: str, mechanism: str, share: float, delta: float = 0.0) -> float:
        if not 0 < share <= self._left:
            raise OverspendError(f"{name} asks for {share:.3g} of the budget; {float(self._left):.3g} is left")
        self._left -= Fraction(share)
        scale = self.scale(share)
        self._queries.append(Query(name, mechanism, share, self.rho * share, scale, delta))
        return scale
