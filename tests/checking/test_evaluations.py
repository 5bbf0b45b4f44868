"""Whole evaluations, in whatever metric and shape they report."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate

from benchmarks.check_subjects import counts, level_mean, planted
from leakgauge import check
from leakgauge.errors import InputError

RNG = np.random.default_rng(0)
IMBALANCED = pd.Series(RNG.random(1000) < 0.25).astype(int)
PRICES = pd.Series(RNG.lognormal(10, 0.8, 1000))
CLASSES = pd.Series(RNG.choice(3, 1000, p=[0.6, 0.25, 0.15]))
BOTH = pytest.mark.parametrize(("encode", "leaks"), [(level_mean, True), (counts, False)])


def evaluate(X, y, encode, scoring, sign=1):
    model = Ridge() if y.dtype.kind == "f" else LogisticRegression()
    return sign * cross_val_score(model, encode(X, y).to_frame(), y, cv=2, scoring=scoring)


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize(
    ("y", "scoring", "sign", "metric"),
    [
        (IMBALANCED, None, 1, "accuracy"),
        (IMBALANCED, "neg_log_loss", 1, "log loss"),
        (CLASSES, "roc_auc_ovr", 1, "AUC"),
        (CLASSES, None, 1, "accuracy"),
        (PRICES, None, 1, "R²"),
        (PRICES, "neg_root_mean_squared_error", -1, "RMSE"),
        (PRICES, "neg_mean_squared_error", 1, "MSE"),
    ],
)
def test_other_metrics_are_not_taken_for_auc(y, scoring, sign, metric, encode, leaks):
    result = check(partial(evaluate, encode=encode, scoring=scoring, sign=sign), y=y)
    assert (result.metric, result.leaks) == (metric, leaks)


@pytest.mark.slow
@BOTH
@pytest.mark.parametrize("scoring", ["f1", "average_precision"])
def test_an_ambiguous_metric_must_be_named(scoring, encode, leaks):
    subject = partial(evaluate, encode=encode, scoring=scoring)
    with pytest.raises(InputError, match="say which with metric="):
        check(subject, y=IMBALANCED)
    assert check(subject, y=IMBALANCED, metric=scoring).leaks == leaks


@BOTH
def test_any_metric_by_its_chance_score(encode, leaks):
    result = check(lambda X, y: 100 * evaluate(X, y, encode, "roc_auc"), y=IMBALANCED, chance=50)
    assert (result.leaks, result.chance) == (leaks, 50)


@pytest.mark.parametrize("size", [0.11, 0.2, 0.25])
def test_a_leaking_auc_is_not_taken_for_accuracy_or_log_loss(size):
    result = check(lambda X, y: roc_auc_score(y, planted(X, y, size)))
    assert (result.metric, result.leaks) == ("AUC", True)
    assert result.gap == pytest.approx(size, abs=0.015)


def test_a_fitted_search():
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2, scoring="roc_auc", refit=False)
    assert check(lambda X, y: search.fit(level_mean(X, y).to_frame(), y), y=IMBALANCED).leaks


def test_the_result_of_cross_validate():
    def subject(X, y):
        features = level_mean(X, y).to_frame()
        return cross_validate(LogisticRegression(), features, y, cv=2, scoring=["accuracy", "roc_auc"])

    assert check(subject, y=IMBALANCED).gap == pytest.approx(0.3, abs=0.03)


@BOTH
@pytest.mark.parametrize("sign", [1, -1])
def test_the_rmse_of_logarithms_is_not_taken_for_r2(sign, encode, leaks):
    result = check(lambda X, y: evaluate(X, np.log1p(y), encode, "neg_root_mean_squared_error", sign), y=PRICES**1.2)
    assert (result.metric, result.leaks) == ("RMSLE", leaks)


def test_a_leaking_r2_is_not_taken_for_the_error_of_standardised_labels():
    result = check(lambda X, y: r2_score(y, y), y=(PRICES - PRICES.mean()) / PRICES.std())
    assert (result.metric, result.leaks, result.gap) == ("R²", True, 1)


def test_a_negative_r2_is_told_from_a_negated_error():
    result = check(lambda X, y: r2_score(y, y.mean() + np.random.normal(0, y.std() / 2, len(y))), y=PRICES)
    assert (result.metric, result.leaks) == ("R²", False)
    with pytest.raises(InputError, match="not an R²"):
        check(partial(evaluate, encode=level_mean, scoring="neg_mean_absolute_percentage_error"), task="regression")


@pytest.mark.parametrize(
    ("subject", "y", "metric"),
    [
        (lambda X, y: 100 * evaluate(X, y, counts, "roc_auc"), IMBALANCED, "auc"),
        (lambda X, y: evaluate(X, np.log(y), counts, "neg_root_mean_squared_error"), PRICES, "rmse"),
        (lambda X, y: evaluate(X, y / 1000, counts, "neg_mean_absolute_error"), PRICES, "mae"),
        (lambda X, y: evaluate(X, y, level_mean, "neg_mean_squared_error"), PRICES, "rmse"),
    ],
    ids=["percent", "logarithms", "thousands", "squares"],
)
def test_a_named_metric_in_other_units_gets_no_verdict(subject, y, metric):
    with pytest.raises(InputError, match="another metric or unit"):
        check(subject, y=y, metric=metric)


@BOTH
def test_an_error_in_other_units_by_its_chance_score(encode, leaks):
    def in_thousands(X, y):
        return evaluate(X, y / 1000, encode, "neg_root_mean_squared_error")

    assert check(in_thousands, y=PRICES, metric="rmse", chance=PRICES.std() / 1100).leaks == leaks
