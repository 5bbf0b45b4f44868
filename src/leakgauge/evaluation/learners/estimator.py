"""Any scikit-learn estimator as a learner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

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


def scaled(estimator: Any, features: Features) -> Pipeline:
    imputer = SimpleImputer(keep_empty_features=True)
    if not sparse.issparse(features):
        return make_pipeline(imputer, StandardScaler(), estimator)
    # Indicators keep their scale: standardising a rare level's column would lift its penalty.
    spread = StandardScaler(with_mean=False).fit(features).scale_.clip(min=1)
    shrink = FunctionTransformer(lambda matrix: matrix @ sparse.diags(1 / spread))
    return make_pipeline(imputer, shrink, estimator)
