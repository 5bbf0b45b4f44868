"""LightGBM with default settings, through its native interface on one thread."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS, Features, Predictor, Training

ROUNDS = 100
BINNING_ROWS = 200_000
"""Above this LightGBM picks its bins from a sample, which depends on the order of the rows."""
BINS = 255
SCARCE_SHARE = 0.005


def fit(training: Training, *, fast_path: bool = True, **changes: Any) -> Predictor:
    """Fit what `LGBMClassifier` or `LGBMRegressor` would, with `changes` to LightGBM's parameters.

    `fast_path` allows a single column's rows to be sorted or, under the default parameters, collapsed.
    """
    booster = train(training, fast_path=fast_path, **changes)

    def predict(features: Features) -> NDArray[Any]:
        if _is_one_column(features):
            values, inverse = np.unique(features[:, 0], return_inverse=True)
            return np.asarray(booster.predict(values[:, None], num_threads=1))[inverse]
        return np.asarray(booster.predict(features, num_threads=1))

    return predict


def train(training: Training, *, fast_path: bool, **changes: Any) -> lightgbm.Booster:
    settings: dict[str, Any] = {
        "objective": training.task,
        "num_class": training.classes if training.task == "multiclass" else 1,
        "seed": training.seed,
        "num_threads": 1,
        "force_col_wise": True,
        "verbose": -1,
        **changes,
    }
    rounds = settings.pop("n_estimators", ROUNDS)
    data = None
    if fast_path and training.task == "binary" and not training.categories and _is_one_column(training.features):
        collapsed = None if changes else _collapsed(training.features[:, 0], training.y, settings)
        data = collapsed or _sorted(training, settings)
    if data is None:
        categories = list(range(training.categories))
        data = lightgbm.Dataset(training.features, training.y, categorical_feature=categories, params=settings)
    booster = lightgbm.Booster(data.params, data)
    for _ in range(rounds):
        if booster.update():
            break
    return booster


def _is_one_column(features: Features) -> bool:
    return isinstance(features, np.ndarray) and features.shape[1] == 1


def _bins_fill_leaves(counts: NDArray[np.intp]) -> bool:
    """Whether nearly every row lies in a bin that is large enough to be a leaf by itself."""
    rows = counts.sum()
    if len(counts) > BINS:
        # A frequent value gets a bin of its own, and the others share the bins that are left.
        shared = counts[counts < rows / BINS]
        if shared.sum() >= 2 * DEFAULT_LEAF_ROWS * (BINS - len(counts) + len(shared)):
            return True
    return bool(counts[counts < DEFAULT_LEAF_ROWS].sum() <= SCARCE_SHARE * rows)


def _collapsed(column: NDArray[Any], y: NDArray[Any], settings: dict[str, Any]) -> lightgbm.Dataset | None:
    """One weighted row per distinct value, or None where that could change the trees.

    The gradients are those of the full rows. The leaf minimum is not: a least hessian stands in for it, so rows
    are collapsed only where the minimum hardly ever binds.
    """
    values, counts = np.unique(column, return_counts=True)
    if np.isnan(values[-1]) or not _bins_fill_leaves(counts):
        return None
    positives = np.diff(np.sort(column[y == 1]).searchsorted(values, "right"), prepend=0)
    prior = positives.sum() / len(column)
    collapsed = settings | {
        "objective": "cross_entropy",
        "min_data_in_leaf": 0,
        "min_sum_hessian_in_leaf": (DEFAULT_LEAF_ROWS - 0.5) * prior * (1 - prior),
        "feature_pre_filter": False,
    }
    binned = np.repeat(values, counts) if len(column) <= BINNING_ROWS else column
    bins = lightgbm.Dataset(binned[:, None], params=collapsed)
    return lightgbm.Dataset(values[:, None], positives / counts, weight=counts, reference=bins, params=collapsed)


def _sorted(training: Training, settings: dict[str, Any]) -> lightgbm.Dataset | None:
    """The same rows in order of value: the trees are the same, and each split of the rows is predictable."""
    if len(training.y) > BINNING_ROWS:
        return None
    order = np.lexsort((training.y, training.features[:, 0]))
    return lightgbm.Dataset(training.features[order], training.y[order], params=settings)
