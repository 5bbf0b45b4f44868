"""The models that target encoding is measured with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.sizing import MOST_ENCODED_CLASSES
from leakgauge.evaluation.learners import Features, Predictor, Training, boosting, on_seen_classes


def fit_model(training: Training, settings: dict[str, Any], columns: int) -> Predictor:
    """Like `LGBMClassifier`, it knows only the classes that it trains on. Any other scores an AUC of 0.5."""
    if training.task != "multiclass":
        return boosting.fit(training, **settings)
    if training.classes > MOST_ENCODED_CLASSES and "n_estimators" in settings:
        return _each_against_the_rest(training, settings, columns)
    narrowed, widen = on_seen_classes(training)
    predict = boosting.fit(narrowed, **settings)
    return lambda features: widen(predict(features))


def _each_against_the_rest(training: Training, settings: dict[str, Any], columns: int) -> Predictor:
    """A model for each class, on that class's own share of each column and on the numbers."""
    width, numbers = training.classes, np.arange(columns * training.classes, training.features.shape[1])
    settings = {name: value for name, value in settings.items() if name != "colsample_bytree"}
    own = [np.append(np.arange(columns) * width + label, numbers) for label in range(width)]
    models = [
        boosting.fit(
            Training(training.features[:, used], (training.y == label) * 1, "binary", training.seed), **settings
        )
        for label, used in enumerate(own)
    ]
    return lambda features: np.column_stack([model(features[:, used]) for model, used in zip(models, own, strict=True)])


def fit_by_counting(training: Training, leaf: int) -> Predictor:
    """What boosted trees come to on one encoded column: the mean label in each of their bins."""
    width = training.features.shape[1]
    outcomes = training.y[:, None] == np.arange(width) if training.task == "multiclass" else training.y[:, None]
    step = max(leaf, len(training.y) // boosting.BINS)
    bins = []
    for values, outcome in zip(training.features.T, outcomes.T, strict=True):
        tops = np.unique(np.sort(values)[step - 1 : -step : step])
        places = tops.searchsorted(values)
        sizes = np.bincount(places, minlength=len(tops) + 1)
        bins.append((tops, (np.bincount(places, outcome, len(sizes)) + outcome.mean()) / (sizes + 1)))

    def predict(features: Features) -> NDArray[Any]:
        return np.column_stack(
            [means[tops.searchsorted(values)] for (tops, means), values in zip(bins, features.T, strict=True)]
        )

    return predict
