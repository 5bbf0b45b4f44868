"""Any scikit-learn estimator as a learner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from leakgauge.evaluation.learners import Features, Predictor, Training, for_every_class


def fit(training: Training, estimator: Any) -> Predictor:
    """Fit a copy of `estimator`; a `random_state` left unset becomes the training's seed."""
    model = clone(estimator)
    unseeded = [name for name, value in model.get_params().items() if name.endswith("random_state") and value is None]
    model.set_params(**dict.fromkeys(unseeded, training.seed)).fit(training.features, training.y)

    def predict(features: Features) -> NDArray[Any]:
        if training.task == "regression":
            return np.asarray(model.predict(features))
        if training.task == "binary" and not hasattr(model, "predict_proba"):
            return np.asarray(model.decision_function(features))
        shares = for_every_class(model.predict_proba(features), model.classes_, training.classes)
        return shares[:, 1] if training.task == "binary" else shares

    return predict
