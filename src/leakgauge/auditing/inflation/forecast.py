"""The CV score that naive target encoding gives a column of pure noise, from its level counts alone.

It holds for any learner that keeps the order of the encoded values. Trees fall short of it where levels are few.
"""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from leakgauge.data.task import Task

TAIL_DEVIATIONS = 8


def chance_score(task: Task) -> float:
    """What noise scores on rows that the encoder has not seen."""
    return 0.0 if task == "regression" else 0.5


def forecast_score(counts: ArrayLike, task: Task, class_shares: ArrayLike = ()) -> float:
    """AUC, one-vs-rest AUC or R². `counts` are the rows of each level, and `class_shares` each class's share."""
    if task == "regression":
        return forecast_r2(counts)
    shares = np.asarray(class_shares, dtype=float)
    shares = shares[shares > 0] / shares.sum()
    # Either class of two gives the same AUC.
    return float(np.mean([forecast_auc(counts, share) for share in (shares[:1] if task == "binary" else shares)]))


def forecast_r2(counts: ArrayLike) -> float:
    """The share of variance that level means explain by chance: (levels − 1) / (rows − 1)."""
    return float((np.count_nonzero(counts) - 1) / max(np.sum(counts) - 1, 1))


def forecast_auc(counts: ArrayLike, prevalence: float) -> float:
    """The chance that a positive row's level mean exceeds a negative row's, ties counting half.

    A level of c rows holds K ~ Binomial(c, prevalence) positives. All its rows get the value K / c, so that value
    has a weight of K among positive rows and of c − K among negative ones.
    """
    rows = np.asarray(counts, dtype=np.int64)
    sizes, levels = np.unique(rows[rows > 0], return_counts=True)
    which, positives = _likely_positives(sizes, prevalence)
    negatives = sizes[which] - positives
    log_ways = _log_factorial(sizes)[which] - _log_factorial(positives) - _log_factorial(negatives)
    expected = levels[which] * np.exp(log_ways + positives * np.log(prevalence) + negatives * np.log1p(-prevalence))
    # Division is correctly rounded, so equal fractions of different sizes tie exactly.
    _, rank = np.unique(positives / sizes[which], return_inverse=True)
    positive, negative = np.bincount(rank, expected * positives), np.bincount(rank, expected * negatives)
    return float(positive @ (np.cumsum(negative) - negative / 2) / (positive.sum() * negative.sum()))


def _log_factorial(numbers: NDArray[np.int64]) -> NDArray[np.float64]:
    """Without SciPy, whose import would be a tenth of a quick audit."""
    inverse, distinct = pd.factorize(numbers)
    return np.asarray(np.array([math.lgamma(number + 1) for number in distinct.tolist()])[inverse], dtype=float)


def _likely_positives(sizes: NDArray[np.int64], prevalence: float) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Pairs of a position in `sizes` and a number of positives, without the far tails of large levels."""
    reach = TAIL_DEVIATIONS * (np.sqrt(sizes * prevalence * (1 - prevalence)) + 2)
    least = np.maximum(sizes * prevalence - reach, 0).astype(np.int64)
    lengths = np.minimum(sizes * prevalence + reach, sizes).astype(np.int64) - least + 1
    which = np.repeat(np.arange(len(sizes)), lengths)
    return which, np.arange(lengths.sum()) + (least + lengths - np.cumsum(lengths))[which]
