"""From each column's gaps over repeated splits to its interval and verdict.

On any one table a leak-free gap has mean 0 over splits, because validation and holdout rows are interchangeable, and
no claim is made beyond this table. The splits are not independent: their holdouts take turns, so their errors
partly cancel. A t interval ignores that, and is therefore wider than it need be.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from leakgauge.evaluation.statistics import CONFIDENCE, INFLATED, holm, t_interval, verdict

POWER = 0.8


@dataclass(frozen=True)
class Judgement:
    gap: float
    gap_low: float
    gap_high: float
    p_value: float
    """One-sided, after Holm's adjustment."""
    verdict: str
    detectable_gap: float
    """The smallest gap that would be called inflated four times in five. NaN if it was, or if no model learned."""


def judge(gaps: Mapping[str, NDArray[np.float64]]) -> dict[str, Judgement]:
    """Each interval is as wide as its step of Holm's method, so it lies above 0 exactly when Holm rejects."""
    raw = np.array([_p_value(values) for values in gaps.values()])
    adjusted = holm(raw)
    rejected = np.count_nonzero(adjusted < (1 - CONFIDENCE) / 2)
    remaining = len(raw) - np.minimum(np.argsort(np.argsort(raw)), rejected)
    return {
        name: _judgement(values, float(p_value), 1 - (1 - CONFIDENCE) / family)
        for (name, values), p_value, family in zip(gaps.items(), adjusted, remaining, strict=True)
    }


def _p_value(gaps: NDArray[np.float64]) -> float:
    error = stats.sem(gaps)
    return float(stats.t.sf(gaps.mean() / error, len(gaps) - 1)) if error else float(gaps.mean() <= 0)


def _judgement(gaps: NDArray[np.float64], p_value: float, confidence: float) -> Judgement:
    interval = t_interval(gaps, confidence)
    found = verdict(interval)
    detectable = math.nan
    if found != INFLATED and np.ptp(gaps):
        detectable = interval.high - interval.mean + float(stats.t.ppf(POWER, len(gaps) - 1) * stats.sem(gaps))
    return Judgement(interval.mean, interval.low, interval.high, p_value, found, detectable)
