"""LightGBM with default settings, through its native interface on one thread."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from leakgauge.evaluation.learners import Features, Predictor, Training

ROUNDS = 100


def fit(training: Training, *, fast: bool = True) -> Predictor:
    """Fit what `LGBMClassifier` or `LGBMRegressor` would."""
    settings: dict[str, Any] = {
        "objective": training.task,
        "num_class": training.classes if training.task == "multiclass" else 1,
        "seed": training.seed,
        "num_threads": 1,
        "force_col_wise": True,
        "verbose": -1,
    }
    data = lightgbm.Dataset(
        training.features, training.y, categorical_feature=list(range(training.categories)), params=settings
    )
    booster = lightgbm.Booster(settings, data)
    for _ in range(ROUNDS):
        if booster.update():
            break

    def predict(features: Features) -> NDArray[Any]:
        if isinstance(features, np.ndarray) and features.shape[1] == 1:
            values, inverse = np.unique(features[:, 0], return_inverse=True)
            return np.asarray(booster.predict(values[:, None], num_threads=1))[inverse]
        return np.asarray(booster.predict(features, num_threads=1))

    return predict
