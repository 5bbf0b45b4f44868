"""The score of each task: AUC, one-vs-rest AUC and R²."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.task import Task
from leakgauge.errors import InputError

METRIC_NAMES: dict[Task, str] = {"binary": "AUC", "multiclass": "one-vs-rest AUC", "regression": "R²"}


def auc(positive: NDArray[Any], predicted: NDArray[Any]) -> float:
    """The chance that a positive row outranks a negative one, ties counting half. NaN with one class."""
    is_positive = positive.astype(bool)
    # Two plain sorts: scikit-learn's version costs as much as a small model's fit.
    positives, negatives = np.sort(predicted[is_positive]), np.sort(predicted[~is_positive])
    if not (len(positives) and len(negatives)):
        return float("nan")
    wins = negatives.searchsorted(positives, "left").sum() + negatives.searchsorted(positives, "right").sum()
    return float(wins / (2 * len(positives) * len(negatives)))


def score(task: Task, y: NDArray[Any], predicted: NDArray[Any]) -> float:
    """Score predictions. One-vs-rest AUC is the unweighted mean over the classes present in `y`."""
    predicted = np.asarray(predicted)
    if task != "multiclass" and predicted.shape == (len(y), 1):
        predicted = predicted[:, 0]
    if predicted.shape[:1] != (len(y),) or predicted.ndim != (2 if task == "multiclass" else 1):
        wanted = "a score for each class" if task == "multiclass" else "one number"
        raise InputError(f"the learner must predict {wanted} for each of {len(y)} rows, not shape {predicted.shape}")
    if np.isnan(predicted).any():
        raise InputError("the learner predicted NaN")
    if task == "binary":
        return auc(y, predicted)
    if task == "multiclass":
        return float(np.mean([auc(y == code, predicted[:, code]) for code in np.unique(y)]))
    spread = np.sum((y - y.mean()) ** 2)
    return float(1 - np.sum((y - predicted) ** 2) / spread) if spread else float("nan")
