"""Known subjects get the right verdict, mechanism and size."""

from functools import partial

import category_encoders as ce
import numpy as np
import pandas as pd
import pytest
from sklearn import preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from benchmarks import check_subjects as known
from leakgauge import check, encoders
from leakgauge.auditing.inflation.forecast import forecast_auc
from leakgauge.testing import assert_no_leak

OWN, COMPLEMENT = "own label", "complement of the own label"
SORTED = pd.Series(np.arange(4000) >= 2800).astype(int)
DEFAULT_ENCODERS = ["CountEncoder", "HashingEncoder", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder", "WoeEncoder"]


@pytest.mark.parametrize(
    ("subject", "kind", "mechanism", "least"),
    [
        (known.level_mean, "function", OWN, 0.28),
        (partial(known.level_mean, smoothing=20), "function", OWN, 0.25),
        (lambda X, y: 1 - known.level_mean(X, y), "function", OWN, 0.28),
        (lambda X, y: preprocessing.TargetEncoder().fit(X, y).transform(X), "function", OWN, 0.25),
        (known.leave_one_out, "function", COMPLEMENT, 0.45),
        (lambda X, y: -known.leave_one_out(X, y), "function", COMPLEMENT, 0.45),
        (partial(known.cross_fitted, folds=50), "function", COMPLEMENT, 0.15),
        (known.encode_then_validate, "evaluation", "validation labels", 0.28),
        (ce.TargetEncoder(), "transformer", OWN, 0.25),
        (ce.LeaveOneOutEncoder(), "transformer", COMPLEMENT, 0.45),
    ],
)
def test_leaky_subjects(subject, kind, mechanism, least):
    result = check(subject)
    assert (result.leaks, result.kind, result.mechanism) == (True, kind, mechanism)
    assert least < result.gap <= 0.5
    assert result.gap_low <= result.gap <= result.gap_high
    assert result.advice


@pytest.mark.parametrize(
    "subject",
    [known.counts, known.codes, known.ordered_statistics, known.validate_pipeline, preprocessing.TargetEncoder()],
)
def test_clean_subjects(subject):
    result = check(subject)
    assert (result.leaks, result.mechanism, result.advice) == (False, None, None)
    assert abs(result.gap) < 0.03


@pytest.mark.parametrize("name", DEFAULT_ENCODERS)
@pytest.mark.parametrize("y", [None, pytest.param(SORTED, marks=pytest.mark.slow)], ids=["shuffled", "sorted"])
def test_our_default_encoders_are_clean(name, y):
    assert not check(getattr(encoders, name)(), y=y).leaks


@pytest.mark.parametrize("encoder", [ce.TargetEncoder(), ce.LeaveOneOutEncoder(), encoders.TargetEncoder()])
def test_any_encoder_inside_a_pipeline_does_not_inflate(encoder):
    model = make_pipeline(encoder, LogisticRegression())
    assert not check(lambda X, y: cross_val_score(model, X, y, cv=3, scoring="roc_auc")).leaks


def test_the_size_agrees_with_the_closed_form():
    result = check(known.level_mean)
    counts = np.bincount(np.random.default_rng(0).integers(0, 1000, 4000))
    assert result.levels == 1000
    assert result.gap == pytest.approx(forecast_auc(counts[counts > 0], 0.3) - 0.5, abs=0.01)


def test_cross_fitting_once_is_reported_at_its_small_size():
    result = check(known.cross_fitted)
    assert (result.leaks, result.mechanism) == (True, COMPLEMENT)
    assert 0 < result.gap_low < result.gap_high < 0.035
    assert "a small leak" in str(result)


@pytest.mark.parametrize(
    "subject",
    [
        known.ordered_statistics,
        ce.CatBoostEncoder(),
        lambda X, y: pd.factorize(X["canary"])[0],
        lambda X, y: cross_val_score(
            LogisticRegression(), known.ordered_statistics(X, y).to_frame(), y, scoring="roc_auc"
        ),
    ],
)
def test_row_order_on_labels_sorted_by_the_target(subject):
    result = check(subject, y=SORTED)
    assert result.mechanism == "row order"
    assert "Shuffle" in result.advice


@pytest.mark.slow
@pytest.mark.parametrize(
    ("subject", "mechanism"),
    [(known.level_mean, OWN), (known.leave_one_out, COMPLEMENT), (known.counts, None), (known.codes, None)],
)
def test_sorted_labels_are_not_blamed_for_other_leaks(subject, mechanism):
    assert check(subject, y=SORTED).mechanism == mechanism


def test_a_fixed_column_that_matches_fixed_labels_by_luck_is_no_leak():
    y = pd.Series(np.random.default_rng(0).random(4000) < 0.3).astype(int)
    columns = (np.random.default_rng(seed).normal(size=len(y)) for seed in range(100))
    luckiest = max(columns, key=lambda column: abs(np.corrcoef(column, y)[0, 1]))
    result = check(lambda X, y: luckiest, y=y)
    assert result.gap_low > result.allowance
    assert not result.leaks


@pytest.mark.slow
@pytest.mark.parametrize("task", ["regression", "multiclass"])
@pytest.mark.parametrize(
    ("subject", "mechanism"),
    [(known.level_mean, OWN), (known.leave_one_out, COMPLEMENT), (preprocessing.TargetEncoder(), None)],
)
def test_other_tasks(task, subject, mechanism):
    result = check(subject, task=task)
    assert (result.task, result.mechanism) == (task, mechanism)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "positives"), [(60, 20), (300, 15), (4000, 20)])
def test_few_rows_of_a_class_do_not_condemn_cross_fitting(rows, positives):
    y = np.random.default_rng(rows).permutation(rows) < positives
    assert not check(preprocessing.TargetEncoder(), y=y).leaks
    assert check(ce.TargetEncoder(), y=y).mechanism == OWN


@pytest.mark.slow
@pytest.mark.parametrize(
    "wrap",
    [
        lambda encoder: type(encoder),
        lambda encoder: lambda: encoder,
        lambda encoder: make_pipeline(encoder, preprocessing.StandardScaler()),
        lambda encoder: make_pipeline(encoder, LogisticRegression()),
        lambda encoder: GridSearchCV(make_pipeline(encoder, Ridge()), {"ridge__alpha": [1, 2]}),
        lambda encoder: ColumnTransformer([("level", encoder, ["canary"])], remainder="passthrough"),
    ],
    ids=["class", "factory", "pipeline", "pipeline with model", "search", "column transformer"],
)
@pytest.mark.parametrize(("encoder", "mechanism"), [(ce.TargetEncoder(), OWN), (encoders.TargetEncoder(), None)])
def test_wrapped_transformers(wrap, encoder, mechanism):
    result = check(wrap(encoder), y=np.arange(600) % 3 == 0)
    assert (result.kind, result.mechanism) == ("transformer", mechanism)


@pytest.mark.parametrize("seed", range(3))
def test_the_interval_holds_a_planted_leak(seed):
    size = np.random.default_rng(seed).uniform(0.05, 0.45)
    result = check(partial(known.planted, size=size), seed=seed)
    assert result.leaks
    assert result.gap_low - 0.002 < size < result.gap_high + 0.002


def test_assert_no_leak():
    assert assert_no_leak(known.counts).kind == "function"
    with pytest.raises(AssertionError, match=r"(?s)level_mean leaks: own label.*\+0\.\d+ AUC.*Pipeline"):
        assert_no_leak(known.level_mean)
