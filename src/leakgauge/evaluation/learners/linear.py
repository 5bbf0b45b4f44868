"""Logistic or ridge regression on standardised features."""

from sklearn.linear_model import LogisticRegression, Ridge

from leakgauge.evaluation.learners import Predictor, Training, estimator


def fit(training: Training) -> Predictor:
    model = Ridge() if training.task == "regression" else LogisticRegression(max_iter=1000)
    return estimator.fit(training, estimator.scaled(model, training.features))
