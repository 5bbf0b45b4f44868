"""The model of an audit: LightGBM, fitted as the recommended code fits it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS, Features, Predictor, Training, boosting, for_every_class


def fit_model(training: Training, leaf: int) -> Predictor:
    """Like `LGBMClassifier`, it knows only the classes that it trains on. Any other scores an AUC of 0.5."""
    fit = boosting.fit if leaf == DEFAULT_LEAF_ROWS else partial(boosting.fit, min_data_in_leaf=leaf)
    if training.task != "multiclass":
        return fit(training)
    seen, y = np.unique(training.y, return_inverse=True)
    predict_seen = fit(replace(training, y=y, task="binary" if len(seen) == 2 else "multiclass", classes=len(seen)))

    def predict(features: Features) -> NDArray[Any]:
        found = predict_seen(features)
        shares = np.column_stack([1 - found, found]) if len(seen) == 2 else found
        return for_every_class(shares, seen, training.classes)

    return predict
