"""The best score that knowing nothing can earn, in each metric that an evaluation may return."""

import math
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.task import Task
from leakgauge.errors import InputError

ALIASES = {
    "roc_auc": "auc",
    "roc_auc_ovr": "auc",
    "roc_auc_ovo": "auc",
    "mean_squared_error": "mse",
    "root_mean_squared_error": "rmse",
    "mean_absolute_error": "mae",
    "brier_score": "mse",
    "matthews_corrcoef": "mcc",
}
EXACT = 0.01
"""How near to a metric's chance score, in its unit, the score of a constant column must be to name that metric."""
ROUGH = 0.1
LOWEST_R2 = -1
CLASS_SHARES = (0.5, 0.85)
RECOGNISED = ("accuracy", "balanced_accuracy", "log_loss", "mae", "mse", "rmse")
"""In the others a blank column scores the same as in some other metric, or not at chance."""
BLUNT = ("accuracy", "error", "f1")
"""Always giving one answer scores so well in these that a modest leak does not beat it."""
ASK = "say which with metric= (--metric), or give the score of a useless model with chance= (--chance)"


class Score(Protocol):
    def __call__(self, levels: int, *, commonest_share: float | None = None) -> float | None:
        """The subject's score on a canary of so many levels, or None if it fails."""


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    chance: float
    is_loss: bool = False
    """Lower is better. scikit-learn's scorers negate a loss, so its sign is ignored."""
    unit: float = 1.0
    """What the smallest leak worth reporting is a share of."""
    slack: float = 0.0
    """How much worse than `chance` a useless model may score."""

    def gap(self, score: float) -> float:
        return abs(self.chance) - abs(score) if self.is_loss else score - self.chance

    def distance(self, score: float) -> float:
        """From the scores that knowing nothing earns, in units."""
        return max(self.gap(score), -self.gap(score) - self.slack, 0) / self.unit


AUC = Metric("auc", "AUC", 0.5)
R2 = Metric("r2", "R²", 0.0)


def named_metric(name: str, task: Task, values: NDArray[Any]) -> Metric:
    known = {metric.name: metric for metric in _metrics(task, values)}
    plain = name.strip().lower().replace("-", "_").removeprefix("neg_")
    metric = known.get(ALIASES.get(plain, plain))
    if metric is None:
        raise InputError(
            f"{name!r} is not a metric for {task} labels; choose from {', '.join(known)}, or give chance= (--chance)"
        )
    return metric


def recognise_metric(score: Score, task: Task, values: NDArray[Any]) -> Metric:
    """AUC, or R² for numbers, unless the score of a column that holds nothing is that of another metric.

    Taking accuracy for AUC would call every evaluation on imbalanced labels a leak.
    """
    default, candidates = R2 if task == "regression" else AUC, _metrics(task, values)
    tolerance = ROUGH if task == "regression" else EXACT
    seen = []
    # A constant column has least to leak, but leave-one-out leaks on it. That leaks least with a level for each row.
    for levels in (1, 10 * len(values), 2):
        if (first := score(levels)) is None:
            continue
        seen.append(first)
        if default is AUC and 0.5 + EXACT < first <= 1 and _ignores_class_shares(score, levels):
            return AUC
        nearest = min(candidates, key=lambda metric: round(metric.distance(first), 9))
        if nearest.distance(first) > tolerance:
            continue
        if nearest is default:
            return default
        if nearest.name not in RECOGNISED:
            break
        # An AUC on noise can land on another metric's chance score once.
        again = (score(levels) for _ in range(2))
        if all(other is not None and nearest.distance(other) <= tolerance for other in again):
            return nearest
    if not seen or _may_be(default, seen):
        return default
    raise InputError(f"the subject scores {seen[0]:.4g} on a blank column, which is not an {default.label}: {ASK}")


def tightened(metric: Metric, score: Score) -> Metric:
    """Where a useless model's error depends on the folds and the model, take the subject's own on a blank column."""
    if metric.slack < EXACT * metric.unit:
        return metric
    least = min((abs(blank) for blank in map(score, (1, 1, 2, 2)) if blank is not None), default=0)
    return replace(metric, chance=float(np.clip(least, metric.chance, metric.chance + metric.slack)), slack=0)


def _ignores_class_shares(score: Score, levels: int) -> bool:
    """An AUC that leaks can equal the chance score of accuracy or log loss, but only those move with the shares."""
    even, skewed = (score(levels, commonest_share=share) for share in CLASS_SHARES)
    return even is not None and skewed is not None and min(even, skewed) > 0.5 and abs(even - skewed) < ROUGH


def _may_be(default: Metric, scores: list[float]) -> bool:
    """Near chance on some blank column, or nearly perfect on all, as when the target is among the features."""
    # A model fitted to noise has an R² under 0.
    least = LOWEST_R2 if default is R2 else -ROUGH / 2
    near = any(least < default.gap(score) < ROUGH / 2 for score in scores)
    return max(scores) <= 1 and (near or min(scores) > 1 - ROUGH)


def _metrics(task: Task, values: NDArray[Any]) -> list[Metric]:
    """In order of preference, for the labels on which two have the same chance score."""
    if task == "regression":
        deviations = np.abs(values - values.mean())
        return [
            R2,
            _loss("mae", "MAE", np.abs(values - np.median(values)), deviations.mean()),
            _loss("rmse", "RMSE", deviations**2, values.std(), power=0.5),
            _loss("mse", "MSE", deviations**2, values.var()),
        ]
    shares = np.bincount(values) / len(values)
    shares = shares[shares > 0]
    losses = [("mse", "MSE", values.var()), ("log_loss", "log loss", -(shares * np.log(shares)).sum())]
    return [
        AUC,
        Metric("accuracy", "accuracy", float(shares.max())),
        Metric("balanced_accuracy", "balanced accuracy", 1 / len(shares)),
        Metric("mcc", "Matthews correlation", 0.0),
        R2,
        Metric("error", "error rate", 1 - float(shares.max()), is_loss=True),
        *(_binary_metrics(float(shares[1]), len(values)) if task == "binary" else ()),
        Metric("f1_macro", "macro F1", 1 / len(shares)),
        *(Metric(name, label, float(loss), is_loss=True, unit=float(loss)) for name, label, loss in losses),
    ]


def _loss(name: str, label: str, errors: NDArray[Any], of_mean: float, power: float = 1) -> Metric:
    """Most folds miss the largest errors of a heavy tail, so chance is the error of a typical tenth of the rows."""
    rng = np.random.default_rng(0)
    tenths = [rng.choice(errors, len(errors) // 10).mean() for _ in range(100)]
    chance = float(min(errors.mean(), np.median(tenths)) ** power)
    return Metric(name, label, chance, is_loss=True, unit=float(of_mean), slack=float(of_mean - chance))


def _binary_metrics(prevalence: float, rows: int) -> list[Metric]:
    # A random ranking of m rows earns a little more than the prevalence; m is taken as a tenth of the rows.
    luck = (1 - prevalence) * math.log(rows / 10) / (rows / 10)
    return [
        Metric("average_precision", "average precision", prevalence + luck),
        Metric("f1", "F1", 2 * prevalence / (1 + prevalence)),
    ]
