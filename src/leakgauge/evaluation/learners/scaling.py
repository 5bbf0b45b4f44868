"""Preparation for learners that need features on one scale and without blanks."""

from typing import Any

from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from leakgauge.evaluation.learners import Features


def scaled(estimator: Any, features: Features) -> Pipeline:
    imputer = SimpleImputer(keep_empty_features=True)
    if not sparse.issparse(features):
        return make_pipeline(imputer, StandardScaler(), estimator)
    # Indicators keep their scale: standardising a rare level's column would lift its penalty.
    spread = StandardScaler(with_mean=False).fit(features).scale_.clip(min=1)
    shrink = FunctionTransformer(lambda matrix: matrix @ sparse.diags(1 / spread))
    return make_pipeline(imputer, shrink, estimator)
