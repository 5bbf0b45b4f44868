"""The many ways in which people write a subject, and hand over their data."""

import random
import sys

import category_encoders as ce
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from benchmarks.check_subjects import counts, level_mean
from leakgauge import check
from leakgauge.errors import InputError

ROWS = 600
LABELS = pd.Series(np.random.default_rng(0).random(ROWS) < 0.3, name="churn").astype(int)


@pytest.fixture
def customers():
    rng = np.random.default_rng(1)
    columns = {
        "plan": np.where(LABELS == 1, "basic", "gold"),
        "shop": rng.integers(100, 110, ROWS),
        "spend": LABELS.to_numpy() + rng.random(ROWS),
        "joined": pd.date_range("2024-01-01", periods=ROWS).strftime("%Y-%m-%d"),
        "region": pd.Categorical(rng.choice(["north", "south"], ROWS)),
    }
    return pd.DataFrame(columns, index=rng.permutation(ROWS) + 1000)


def in_place(X, values):
    X["canary"] = values


RETURNS = {
    "array": lambda X, values: values.to_numpy(),
    "list": lambda X, values: values.tolist(),
    "sparse": lambda X, values: sparse.hstack([OneHotEncoder().fit_transform(X), values.to_numpy()[:, None]]),
    "with raw text": lambda X, values: X.assign(encoded=values),
    "with dummies": lambda X, values: pd.get_dummies(X).assign(encoded=values),
    "object array": lambda X, values: X.assign(encoded=values).to_numpy(),
    "polars": lambda X, values: pl.from_pandas(X.assign(encoded=values)),
    "lazy polars": lambda X, values: pl.from_pandas(X.assign(encoded=values)).lazy(),
    "dict": lambda X, values: {"encoded": values},
    "with its mapping": lambda X, values: (values, {"prior": 0.3}),
    "sorted": lambda X, values: X.assign(encoded=values).sort_values("canary"),
    "text bands": lambda X, values: np.where(values > values.median(), "high", "low"),
    "categories": lambda X, values: pd.cut(values, 4),
    "with blanks": lambda X, values: values.astype("Float64").mask(np.arange(len(X)) % 5 == 0),
    "with infinities": lambda X, values: np.log(values),
    "with random noise": lambda X, values: values + np.random.normal(0, 0.05, len(X)),
    "nothing": in_place,
}


@pytest.mark.parametrize("shape", RETURNS)
@pytest.mark.parametrize(
    ("encode", "mechanism"), [(level_mean, "own label"), pytest.param(counts, None, marks=pytest.mark.slow)]
)
def test_whatever_is_returned(shape, encode, mechanism):
    assert check(lambda X, y: RETURNS[shape](X, encode(X, y)), y=LABELS).mechanism == mechanism


@pytest.mark.parametrize(
    "subject",
    [
        lambda X, y: X.with_columns(y=y).select(pl.col("y").mean().over("canary")),
        lambda X, y: [y[X[:, 0] == level].mean() for level in X[:, 0]],
        lambda X, y: level_mean(X, pd.Series(y.reshape(-1))),
    ],
    ids=["polars", "arrays", "array of labels"],
)
def test_subjects_written_for_other_containers(subject):
    assert check(subject, y=LABELS[:200]).mechanism == "own label"


def test_a_transformer_with_only_fit_and_transform():
    class Means:
        def fit(self, X, y):
            self.means = y.groupby(X["canary"]).mean()

        def transform(self, X):
            return X["canary"].map(self.means)

    given = Means()
    assert check(given).mechanism == "own label"
    assert not hasattr(given, "means")


def test_the_subject_sees_the_users_labels_order_and_names_but_fresh_noise(customers):
    seen = []

    def spy(X, y):
        seen.append((X.copy(), y.copy()))
        return X

    assert not check(spy, customers, LABELS.to_numpy()).leaks
    assert all(list(X) == list(customers) and np.array_equal(y, LABELS) for X, y in seen)
    assert all([dtype.kind for dtype in X.dtypes] == [dtype.kind for dtype in customers.dtypes] for X, _ in seen)
    assert len({tuple(X["plan"]) for X, _ in seen}) == len(seen)
    assert {5, 20} < {X["plan"].nunique() for X, _ in seen}


@pytest.mark.slow
@pytest.mark.parametrize("column", ["plan", "shop", "region"])
def test_the_leaking_feature_is_named(customers, column):
    def prepare(X, y):
        X["log_spend"] = np.log1p(X["spend"])
        X["month"] = pd.to_datetime(X["joined"]).dt.month
        X["rate"] = pd.Series(y).groupby(X[column]).transform("mean")
        return X

    before = customers.copy()
    result = check(prepare, customers, LABELS.to_numpy())
    assert (result.mechanism, result.feature) == ("own label", "rate")
    assert "'joined'" in result.notes[0]
    pd.testing.assert_frame_equal(customers, before)


def test_filling_a_few_blanks_by_class(customers):
    customers.iloc[0, 0] = None
    result = check(lambda X, y: X["plan"].fillna(y.map({0: "a", 1: "z"})), customers, LABELS.set_axis(customers.index))
    assert result.mechanism == "own label"


def test_text_labels_are_kept_or_coded_as_the_subject_needs():
    words = LABELS.map({0: "kept", 1: "left"})
    assert check(lambda X, y: level_mean(X, y == "left"), y=words).leaks
    assert check(lambda X, y: y.groupby(X["canary"]).transform("mean"), y=words).leaks


@pytest.mark.slow
def test_a_target_left_in_the_frame(customers):
    frame = customers.assign(churn=LABELS.to_numpy())
    assert check(lambda X, y: X.groupby("plan")["churn"].transform("mean"), frame, frame["churn"]).leaks
    assert not check(lambda X, y: X.drop(columns="churn"), frame, frame["churn"]).leaks
    assert not check(lambda X, y: X, frame, "churn").leaks
    assert "churn" in frame


@pytest.mark.slow
def test_polars_and_array_data(customers):
    frame, labels = pl.from_pandas(customers), pl.from_pandas(LABELS)
    assert check(lambda X, y: X.with_columns(y).select(pl.col("churn").mean().over("shop")), frame, labels).leaks
    assert check(ce.TargetEncoder(), customers[["plan"]].to_numpy(), LABELS.tolist()).leaks


@pytest.mark.slow
def test_a_noisy_random_subject_is_quiet_repeatable_and_leaves_no_trace(capsys):
    def chatty(X, y):
        print("encoding")
        print("done", file=sys.stderr)
        return np.random.random(len(X)) + random.random()

    np.random.seed(5)
    first, again, other = (check(chatty, y=LABELS, seed=seed) for seed in (0, 0, 1))
    assert first == again != other
    assert np.random.random() == np.random.RandomState(5).random()
    assert capsys.readouterr() == ("", "")


def test_canaries_that_the_subject_refuses_are_named():
    def picky(X, y):
        if X["canary"].nunique() > 255:
            raise ValueError("too many categories")
        return level_mean(X, y)

    result = check(picky)
    assert (result.leaks, result.levels) == (True, 200)
    assert "1,000 levels" in result.notes[0]
    assert "too many categories" in result.notes[0]


@pytest.mark.parametrize(
    ("subject", "message"),
    [
        (lambda X, y: X["city"], r"KeyError: 'city' \(test_subject_forms.py, line \d+\).*pass X and y"),
        (lambda X, y: sys.exit(1), "SystemExit"),
        (lambda X, y: None, "returned None"),
        (lambda X, y: "done", "returned a str"),
        (lambda X, y: float("nan"), "not a number"),
        (lambda X, y: np.zeros((3, 3)), r"shape \(3, 3\)"),
        (lambda X, y: y.groupby(X["canary"]).mean(), "a value for each level"),
        (lambda X, y: X.assign(e=level_mean(X, y)).sort_values("canary", ignore_index=True), "another order"),
        (lambda X, y, column: X, "other arguments"),
        (LogisticRegression(), "is a model"),
        (3, "must be a transformer"),
    ],
)
def test_a_subject_that_cannot_be_judged_never_passes(subject, message):
    with pytest.raises(InputError, match=message):
        check(subject)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": LABELS[:20]}, "too few"),
        ({"y": np.zeros(100)}, "one class"),
        ({"y": np.arange(100) < 2}, "nearly every label"),
        ({"y": LABELS.mask(LABELS.index == 3)}, "missing"),
        ({"y": np.zeros((100, 2))}, "one column"),
        ({"X": pd.DataFrame({"a": range(70)}), "y": LABELS}, "70 rows and y has 600"),
        ({"X": LABELS.to_frame("a")[::-1], "y": LABELS}, "order"),
        ({"X": LABELS.to_frame(), "y": "chrun"}, "did you mean 'churn'"),
        ({"X": LABELS.to_frame(), "y": "churn"}, "no column besides"),
        ({"seed": -1}, "seed"),
        ({"metric": "mae"}, "choose from"),
    ],
)
def test_bad_data(options, message):
    with pytest.raises(InputError, match=message):
        check(counts, **options)


@pytest.mark.parametrize("restate", [pd.Series.to_numpy, lambda y: y == 1], ids=["unnamed", "recoded"])
def test_labels_read_from_the_frame_when_y_is_in_another_form(customers, restate):
    frame = customers[["shop"]].assign(churn=LABELS.to_numpy())
    result = check(lambda X, y: X.groupby("shop")["churn"].transform("mean"), frame, restate(frame["churn"]))
    assert result.mechanism == "own label"
