"""Intervals and paired tests over seeds."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

CONFIDENCE = 0.95
RESAMPLES = 10_000
BOOTSTRAP_SEED = 42
FEW_SEEDS = 10
"""Below this the percentile bootstrap covers far less than it claims, so t methods take over."""

INFLATED = "inflated"
NO_CLEAR_INFLATION = "no clear inflation"
VERDICT_CAVEAT = "“No clear inflation” means that the interval does not lie above 0. It is not proof of safety."


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float
    """The ends are NaN for a single value."""


@dataclass(frozen=True)
class PairedTest:
    test: str
    statistic: float
    p_value: float


def t_interval(values: ArrayLike, confidence: float = CONFIDENCE) -> Interval:
    sample = np.asarray(values, dtype=float)
    mean = float(sample.mean())
    if len(sample) < 2:
        return Interval(mean, math.nan, math.nan)
    error = sample.std(ddof=1) / math.sqrt(len(sample))
    half = float(stats.t.ppf((1 + confidence) / 2, len(sample) - 1) * error)
    return Interval(mean, mean - half, mean + half)


def bootstrap_interval(values: ArrayLike) -> Interval:
    """The percentile bootstrap of the mean."""
    sample = np.asarray(values, dtype=float)
    draws = np.random.default_rng(BOOTSTRAP_SEED).integers(0, len(sample), (RESAMPLES, len(sample)))
    low, high = np.quantile(sample[draws].mean(axis=1), [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Interval(float(sample.mean()), float(low), float(high))


def seed_interval(values: ArrayLike) -> Interval:
    """The 95% interval of a mean over seeds, by the method that `seed_methods` names."""
    return t_interval(values) if np.size(values) < FEW_SEEDS else bootstrap_interval(values)


def seed_methods(seeds: int) -> str:
    """Say how intervals and tests are computed with this many seeds."""
    if seeds == 1:
        return "With one seed there are no intervals and no tests."
    if seeds < FEW_SEEDS:
        return (
            f"With {seeds} seeds (fewer than {FEW_SEEDS}) the bootstrap covers too little, so intervals are 95% t "
            "intervals and tests are paired t tests."
        )
    return (
        f"Intervals are 95% percentile bootstraps of the mean over {seeds} seeds ({RESAMPLES:,} resamples), and "
        "tests are Wilcoxon signed-rank tests, paired by seed."
    )


def paired_test(differences: ArrayLike) -> PairedTest:
    """A two-sided test that paired differences centre on 0."""
    sample = np.asarray(differences, dtype=float)
    if len(sample) < 2:
        return PairedTest("none: one seed", math.nan, math.nan)
    if not sample.any():
        return PairedTest("none: all differences are zero", 0.0, 1.0)
    if len(sample) >= FEW_SEEDS:
        result = stats.wilcoxon(sample)
        return PairedTest("wilcoxon", float(result.statistic), float(result.pvalue))
    if np.ptp(sample) == 0:
        return PairedTest("paired t", math.copysign(math.inf, sample[0]), 0.0)
    result = stats.ttest_1samp(sample, 0)
    return PairedTest("paired t", float(result.statistic), float(result.pvalue))


def bonferroni(p_values: ArrayLike) -> NDArray[np.float64]:
    """Adjust a family of p-values. NaN marks a test that was not run, and is not counted."""
    raw = np.asarray(p_values, dtype=float)
    return np.asarray(np.minimum(raw * np.count_nonzero(~np.isnan(raw)), 1.0))


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Adjust a family of p-values by Holm's step-down method. NaN is treated as in `bonferroni`."""
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw)
    remaining = np.count_nonzero(~np.isnan(raw)) - np.arange(len(raw))
    adjusted = np.empty_like(raw)
    adjusted[order] = np.minimum(np.maximum.accumulate(raw[order] * remaining), 1.0)
    return adjusted


def verdict(gap: Interval) -> str:
    return INFLATED if gap.low > 0 else NO_CLEAR_INFLATION
