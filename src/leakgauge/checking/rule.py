"""When a gap counts as a leak, and how many repeats it takes to tell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leakgauge.checking.canaries import PREVALENCE, ROWS
from leakgauge.checking.mechanism import SubjectKind
from leakgauge.evaluation.statistics import t_interval

CONFIDENCE = 0.998
"""Each look at the interval has a 0.1% chance of a false alarm, and there are at most five."""
CLEARING_CONFIDENCE = 0.98
TRANSFORMER_ALLOWANCE = 0.05
"""Five-fold cross-fitting, the remedy itself, leaves less than this in the training features."""
CROSS_FITTING_AT_MOST = 0.015
"""What it leaves on the default labels, with room to spare. Fewer rows leave more."""
MANY_ROWS = 20_000


@dataclass(frozen=True)
class Rule:
    allowance: float
    """The subject leaks if the interval lies above this."""
    resolution: float
    """Repeats stop once a leak this far above the allowance is ruled out, unless a smaller one looks likely."""
    screening: int
    """Repeats on each canary, to pick the worst."""
    looks: tuple[int, ...]
    """The numbers of repeats at which the interval is read."""

    def shows_leak(self, gaps: Sequence[float]) -> bool:
        return t_interval(gaps, CONFIDENCE).low > self.allowance

    def is_settled(self, gaps: Sequence[float]) -> bool:
        likely = t_interval(gaps, CLEARING_CONFIDENCE)
        is_cleared = likely.low <= self.allowance and likely.high < self.allowance + self.resolution
        return is_cleared or self.shows_leak(gaps)


def rule_for(kind: SubjectKind, classes: NDArray[np.intp], unit: float) -> Rule:
    """`unit` is 1 for a score, and the size of a useless model's error for an error."""
    scale = _noise_scale(classes)
    # Evaluations fit models, and many rows are costly and vary little.
    is_costly = kind == "evaluation" or len(classes) >= MANY_ROWS
    screening, looks = (3, (6, 12, 24, 48)) if is_costly else (8, (24, 48, 96, 192, 384))
    if kind == "transformer":
        return Rule(max(TRANSFORMER_ALLOWANCE, CROSS_FITTING_AT_MOST * scale), 0.01 * scale, screening, looks)
    if kind == "evaluation":
        # Some metrics lie a little above their chance score on folds of few rows.
        return Rule(0.005 * scale * unit, 0.015 * scale * unit, screening, looks)
    # Ordered statistics on shuffled rows leave about this much; cross-fitting once leaves four times as much.
    return Rule(0.002 * scale, 0.005 * scale, screening, looks)


def _noise_scale(classes: NDArray[np.intp]) -> float:
    """How much more an AUC varies on these labels than on the default ones; never under 1."""
    counts = np.bincount(classes[classes >= 0])
    variance = np.mean(1 / (counts * (1 - counts / counts.sum())))
    return max(1.0, round(math.sqrt(variance * ROWS * PREVALENCE * (1 - PREVALENCE)), 1))
