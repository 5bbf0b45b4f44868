"""A score with its noise, and the difference between two."""

import math
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from leakgauge.data.sample import Floats

NORMAL_95 = 1.96
REFIT_NOISE = 0.003
"""The least half-width of a score's interval, as a share of the score: another seed moves it that much."""


@dataclass(frozen=True, eq=False)
class Estimate:
    shown: Floats
    """In the user's metric: the score, and then the score on each random half of the rows."""
    usual: Floats
    """The same in AUC or R². Verdicts rest on these, since their scale is known."""
    gains: Mapping[str, float]

    @classmethod
    def mean(cls, folds: Sequence["Estimate"]) -> "Estimate":
        """NaN if no fold could be scored."""
        if not folds:
            return cls(np.full(2, math.nan), np.full(2, math.nan), {})
        with warnings.catch_warnings(action="ignore"):
            shown, usual = (np.nanmean([getattr(fold, name) for fold in folds], axis=0) for name in ("shown", "usual"))
        return cls(shown, usual, sum((Counter(fold.gains) for fold in folds), start=Counter[str]()))

    @property
    def score(self) -> float:
        return float(self.shown[0])

    def interval(self, least_share: float = 0.0) -> tuple[float, float]:
        reach = max(NORMAL_95 * _error(self.shown), least_share * abs(self.score))
        return self.score - reach, self.score + reach

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Both use the same halves, so the luck that they share cancels."""
        if math.isnan(self.score) or math.isnan(other.score):
            return Estimate.mean([])
        return Estimate(self.shown - other.shown, self.usual - other.usual, {})

    def exceeds(self, least: float, errors: float) -> bool:
        """Whether it is at least `least` in AUC or R², and that many standard errors above 0."""
        return bool(self.usual[0] >= max(least, errors * _error(self.usual)))


def _error(scores: Floats) -> float:
    halves = scores[1:][np.isfinite(scores[1:])]
    return float(halves.std(ddof=1)) if len(halves) > 1 else 0.0
