"""The best score that knowing nothing can earn, in each metric that an evaluation may return."""

import math
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from leakgauge.checking.canaries import rescale
from leakgauge.data.task import Task
from leakgauge.errors import InputError

ALIASES = {
    "roc_auc": "auc",
    "roc_auc_ovr": "auc",
    "roc_auc_ovo": "auc",
    "mean_squared_error": "mse",
    "root_mean_squared_error": "rmse",
    "root_mean_squared_log_error": "rmsle",
    "mean_absolute_error": "mae",
    "brier_score": "mse",
    "matthews_corrcoef": "mcc",
}
EXACT = 0.01
"""How near to a metric's chance score, in its unit, the score of a constant column must be to name that metric."""
ROUGH = 0.1
LOWEST_R2 = -1
CLASS_SHARES = (0.5, 0.85)
RECOGNISED = ("accuracy", "balanced_accuracy", "log_loss", "mae", "mse", "rmse", "rmsle")
"""In the others a blank column scores the same as in some other metric, or not at chance."""
INSENSITIVE_METRICS = ("accuracy", "error", "f1")
"""Always giving one answer scores so well in these that a modest leak does not beat it."""
ASK = (
    "say which with metric= (--metric), or return a score in which higher is better "
    "and give that of a useless model with chance= (--chance)"
)


class Score(Protocol):
    def __call__(self, levels: int, *, commonest_share: float | None = None, rescaled: bool = False) -> float | None:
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
    seen: dict[int, float] = {}
    # A constant column has least to leak, but leave-one-out leaks on it. That leaks least with a level for each row.
    for levels in (1, 10 * len(values), 2):
        if (first := score(levels)) is None:
            continue
        seen[levels] = first
        if default is AUC and 0.5 + EXACT < first <= 1 and _ignores_class_shares(score, levels):
            return AUC
        if default is R2 and ROUGH < first <= 1 and _ignores_label_scale(score, levels, first):
            return R2
        nearest, second, *_ = sorted(candidates, key=lambda metric: round(metric.distance(first), 9))
        if nearest.name == "rmsle" and not _is_rmsle(score, levels, values):
            nearest = second
        if nearest.distance(first) > tolerance:
            continue
        if nearest is default:
            # With a level for each row, level means bring any error near 0, where it would pass for an R².
            if default is R2 and levels > len(values) and len(seen) > 1:
                continue
            return default
        if nearest.name not in RECOGNISED:
            break
        # An AUC on noise can land on another metric's chance score once.
        again = (score(levels) for _ in range(2))
        if all(other is not None and nearest.distance(other) <= tolerance for other in again):
            return nearest
    if not seen or (_may_be_r2(score, seen) if default is R2 else _may_be_auc(list(seen.values()))):
        return default
    blank = next(iter(seen.values()))
    raise InputError(f"the subject scores {blank:.4g} on a blank column, which is not an {default.label}: {ASK}")


def confirmed(metric: Metric, score: Score, task: Task, values: NDArray[Any]) -> Metric:
    """Refuse a named metric in other units, as percentages or errors of logarithms are: any verdict would be wrong."""
    is_error = task == "regression" and metric.is_loss
    blank = None
    for levels in (1, 2, 10 * len(values)) * 2:
        # A level for each row is for leave-one-out. It would let level means shrink an error that is too large.
        is_too_large = blank is not None and abs(blank) > 2 * metric.unit
        if (levels > len(values) and is_too_large) or (found := score(levels)) is None:
            continue
        blank = found
        if is_error and metric.chance / 2 <= abs(blank) <= 2 * metric.unit:
            return metric
        if not is_error and (metric.is_loss or blank <= 1):
            return metric
    if blank is None:
        return metric
    hint = " (the RMSE of logarithms is 'rmsle')" if is_error else ""
    raise InputError(
        f"the subject scores {blank:.4g} on a blank column, where a useless model's {metric.label} is "
        f"{metric.chance:.4g}. Unless the target is among its features, that is another metric or unit{hint}: {ASK}"
    )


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


def _ignores_label_scale(score: Score, levels: int, first: float) -> bool:
    """An R² far from 0 can equal an error. On rescaled labels, errors grow and relative errors vanish."""
    rescaled = score(levels, rescaled=True)
    return rescaled is not None and 1 / 4 < rescaled / first < 4


def _is_rmsle(score: Score, levels: int, values: NDArray[Any]) -> bool:
    """A percentage error can equal it on one set of labels, but not on rescaled ones too."""
    found = score(levels, rescaled=True)
    return found is not None and _rmsle(rescale(values)).distance(found) <= ROUGH


def _may_be_r2(score: Score, seen: dict[int, float]) -> bool:
    """A model fitted to noise has an R² under 0, but scikit-learn's errors are negative too. Noise gets two tries."""
    below = [(levels, first) for levels, first in seen.items() if LOWEST_R2 < first < 0]
    return max(seen.values()) <= 1 and any(_ignores_label_scale(score, *blank) for blank in below * 2)


def _may_be_auc(scores: list[float]) -> bool:
    """Near chance on some blank column, or nearly perfect on all, as when the target is among the features."""
    near = any(abs(AUC.gap(score)) < ROUGH / 2 for score in scores)
    return max(scores) <= 1 and (near or min(scores) > 1 - ROUGH)


def _metrics(task: Task, values: NDArray[Any]) -> list[Metric]:
    """In order of preference, for the labels on which two have the same chance score."""
    if task == "regression":
        deviations = np.abs(values - values.mean())
        return [
            R2,
            _loss("mae", "MAE", np.abs(values - np.median(values)), deviations.mean()),
            _root_loss("rmse", "RMSE", values),
            _loss("mse", "MSE", deviations**2, values.var()),
            *([_rmsle(values)] if values.min() >= 0 else []),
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


def _root_loss(name: str, label: str, values: NDArray[Any]) -> Metric:
    return _loss(name, label, (values - values.mean()) ** 2, values.std(), power=0.5)


def _rmsle(values: NDArray[Any]) -> Metric:
    return _root_loss("rmsle", "RMSLE", np.log1p(values))


def _binary_metrics(prevalence: float, rows: int) -> list[Metric]:
    # A random ranking of m rows earns a little more than the prevalence; m is taken as a tenth of the rows.
    luck = (1 - prevalence) * math.log(rows / 10) / (rows / 10)
    return [
        Metric("average_precision", "average precision", prevalence + luck),
        Metric("f1", "F1", 2 * prevalence / (1 + prevalence)),
    ]
