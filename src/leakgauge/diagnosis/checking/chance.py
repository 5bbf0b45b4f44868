"""The best score that knowing nothing can earn, in each metric that an evaluation may return."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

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
ASK = "say which with metric= (--metric), or give the score of a useless model with chance= (--chance)"


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    chance: float
    direction: int = 1
    """1 if higher is better, -1 if lower is."""
    unit: float = 1.0
    """What the smallest leak worth reporting is a share of."""

    def gap(self, score: float) -> float:
        return self.direction * (score - self.chance)

    def negated(self) -> "Metric":
        return Metric(f"neg_{self.name}", f"negated {self.label}", -self.chance, -self.direction, self.unit)


AUC = Metric("auc", "AUC", 0.5)
R2 = Metric("r2", "R²", 0.0)


def named_metric(name: str, task: Task, values: NDArray[Any]) -> Metric:
    known = {metric.name: metric for metric in _metrics(task, values)}
    plain = name.strip().lower().replace("-", "_")
    prefix = "neg_" if plain.startswith("neg_") else ""
    plain = plain.removeprefix(prefix)
    metric = known.get(prefix + ALIASES.get(plain, plain))
    if metric is None:
        raise InputError(
            f"{name!r} is not a metric for {task} labels; choose from {', '.join(known)}, or give chance= (--chance)"
        )
    return metric


def recognise_metric(blank_scores: Iterable[float], task: Task, values: NDArray[Any]) -> Metric:
    """AUC, or R² for numbers, unless the score of columns that hold nothing is that of another metric.

    Taking accuracy for AUC would call every evaluation on imbalanced labels a leak.
    """
    default = R2 if task == "regression" else AUC
    candidates, seen = _metrics(task, values), []
    for score in blank_scores:
        seen.append(score)
        nearest = min(candidates, key=lambda metric: round(abs(metric.gap(score)) / metric.unit, 9))
        if abs(nearest.gap(score)) / nearest.unit > (ROUGH if task == "regression" else EXACT):
            continue
        if task != "regression" and nearest.name in ("average_precision", "error", "mcc", "r2") and score >= 0:
            continue
        return R2 if nearest.name == "mcc" else _at_least(nearest, score)
    if not seen or _may_be(default, seen):
        return default
    raise InputError(f"the subject scores {seen[0]:.4g} on a constant column, which is not an {default.label}: {ASK}")


def _at_least(metric: Metric, blank_score: float) -> Metric:
    """A mean of fold errors lies a little under the error of all rows, most of all with heavy tails."""
    return replace(metric, chance=blank_score) if metric.unit != 1 and metric.gap(blank_score) > 0 else metric


def _may_be(default: Metric, scores: list[float]) -> bool:
    """Near chance on some blank column, or nearly perfect on all, as when the target is among the features."""
    if default is R2 and max(scores) <= 0:
        return True
    near = any(abs(default.gap(score)) < ROUGH / 2 for score in scores)
    return max(scores) <= 1 and (near or min(scores) > 1 - ROUGH)


def _metrics(task: Task, values: NDArray[Any]) -> list[Metric]:
    """In order of preference, for the labels on which two have the same chance score."""
    variance, deviation = float(values.var()), float(np.abs(values - np.median(values)).mean())
    errors = [("mse", "MSE", variance), ("rmse", "RMSE", math.sqrt(variance))]
    if task == "regression":
        scores = [R2]
        errors.append(("mae", "MAE", deviation))
    else:
        shares = np.bincount(values) / len(values)
        shares = shares[shares > 0]
        scores = [
            AUC,
            Metric("accuracy", "accuracy", float(shares.max())),
            Metric("balanced_accuracy", "balanced accuracy", 1 / len(shares)),
            Metric("mcc", "Matthews correlation", 0.0),
            R2,
            Metric("error", "error rate", 1 - float(shares.max()), -1),
            *(_binary_metrics(float(shares[1]), len(values)) if task == "binary" else ()),
            Metric("f1_macro", "macro F1", 1 / len(shares)),
        ]
        errors.append(("log_loss", "log loss", float(-(shares * np.log(shares)).sum())))
    losses = [Metric(name, label, chance, -1, chance) for name, label, chance in errors]
    return [*scores, *losses, *(loss.negated() for loss in losses)]


def _binary_metrics(prevalence: float, rows: int) -> list[Metric]:
    # A random ranking of m rows earns a little more than the prevalence; m is taken as a tenth of the rows.
    luck = (1 - prevalence) * math.log(rows / 10) / (rows / 10)
    return [
        Metric("average_precision", "average precision", prevalence + luck),
        Metric("f1", "F1", 2 * prevalence / (1 + prevalence)),
    ]
