"""Subjects that return several things, or other rows than they were given."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.utils import shuffle

from benchmarks.check_subjects import counts, cross_fitted, level_mean
from leakgauge import check
from leakgauge.errors import InputError

LABELS = pd.Series(np.random.default_rng(0).random(600) < 0.3, name="churn").astype(int)
BOTH = pytest.mark.parametrize(
    ("encode", "mechanism"), [(level_mean, "own label"), pytest.param(counts, None, marks=pytest.mark.slow)]
)
FOLDS = np.array([0.48, 0.5, 0.46])


def undersampled(X, y, values):
    kept = y.groupby(y).sample(150).index
    return values[kept].to_numpy(), y[kept].to_numpy()


RETURNS = {
    "after a clean column": lambda X, y, values: (counts(X, y), values),
    "list of columns": lambda X, y, values: [counts(X, y).to_numpy(), values.to_numpy()],
    "as a flag": lambda X, y, values: (counts(X, y), (values > values.median()).astype(int)),
    "after its mapping": lambda X, y, values: (values.groupby(X["canary"]).first(), values),
    "with its prior": lambda X, y, values: (y.mean(), values),
    "with the labels": lambda X, y, values: {"X": values.to_frame(), "y": y},
    "with coded labels and weights": lambda X, y, values: (values, pd.get_dummies(y), np.where(y, 2.0, 1.0)),
    "shuffled with the labels": lambda X, y, values: shuffle(values.to_numpy(), y.to_numpy()),
    "undersampled": undersampled,
    "some rows dropped": lambda X, y, values: values[X.index % 7 > 0],
    "a vector in each cell": lambda X, y, values: values.map(lambda value: np.array([np.random.random(), value])),
    "records": lambda X, y, values: X.assign(encoded=values).to_records(index=False),
    "generator": lambda X, y, values: iter(values),
    "tuple of rows": lambda X, y, values: tuple(values),
}


@BOTH
@pytest.mark.parametrize("shape", RETURNS)
def test_features_are_found(shape, encode, mechanism):
    result = check(lambda X, y: RETURNS[shape](X, y, encode(X, y)), y=LABELS)
    assert (result.kind, result.mechanism) == ("function", mechanism)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y", "restate"), [(LABELS, lambda y: y == 0), (LABELS + np.linspace(0, 1, 600) ** 3, np.log1p)]
)
def test_labels_beside_the_features_are_no_leak_but_among_them_are(y, restate):
    assert not check(lambda X, y: (counts(X, y), restate(y)), y=y).leaks
    assert check(lambda X, y: X.assign(copy=restate(y)), y=y).feature == "copy"


def test_oversampling_before_the_split():
    def oversample(X, y):
        rows = np.r_[X.index, X.index[y == 1]]
        return X.take(rows).reset_index(drop=True), y.take(rows).reset_index(drop=True)

    result = check(oversample)
    assert result.mechanism == "validation labels"
    assert "resampling" in result.advice


@pytest.mark.parametrize(
    "report",
    [
        FOLDS.tolist(),
        pd.Series(FOLDS),
        (0.48, 0.02),
        ("model", FOLDS),
        {"auc": FOLDS, "folds": 3},
        {"train_auc": 0.9, "val_auc": 0.48},
        {"mean": 0.48, "std": 0.02},
        {"fold_1": 0.46, "fold_2": 0.5},
        pd.Series({"AUC": 0.48, "accuracy": 0.7}),
        [{"fold": fold, "score": score} for fold, score in enumerate(FOLDS)],
        namedtuple("Scores", "train test")(0.9, 0.48),
    ],
    ids=str,
)
def test_the_validation_score_is_found(report):
    assert check(lambda X, y: report, y=LABELS, metric="auc").gap == pytest.approx(-0.02)


@pytest.mark.parametrize("order", [1, -1])
def test_a_score_beside_its_predictions(order):
    def evaluate(X, y):
        predictions = cross_fitted(X, y)
        return (roc_auc_score(y, predictions), predictions)[::order]

    result = check(evaluate)
    assert (result.kind, result.leaks) == ("evaluation", False)


@pytest.mark.parametrize(
    ("subject", "message"),
    [
        (lambda X, y: (0.6, 0.5), "validation score alone"),
        (lambda X, y: {"forest": 0.6, "ridge": 0.5}, "several scores, 'forest'"),
        (lambda X, y: train_test_split(X, y), "split the rows"),
        (lambda X, y: X.iloc[1:].reset_index(drop=True), "keep the index"),
        (lambda X, y: X[y == 0], "second class"),
        (lambda X, y: [[1, 2], 3] * 2000, "cannot be read"),
    ],
)
def test_an_ambiguous_return_is_refused(subject, message):
    with pytest.raises(InputError, match=message):
        check(subject)
