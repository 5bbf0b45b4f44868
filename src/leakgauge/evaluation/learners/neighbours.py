"""Nearest neighbours on standardised features."""

from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from leakgauge.evaluation.learners import Predictor, Training, estimator


def fit(training: Training, *, neighbours: int = 25) -> Predictor:
    kind = KNeighborsRegressor if training.task == "regression" else KNeighborsClassifier
    return estimator.fit(training, estimator.scaled(kind(min(neighbours, len(training.y))), training.features))
