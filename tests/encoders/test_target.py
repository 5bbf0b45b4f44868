"""Target statistics against slow, obvious oracles and against other libraries."""

import category_encoders
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    ShuffleSplit,
    StratifiedKFold,
    TimeSeriesSplit,
)

from leakgauge.encoders import OrderedTargetEncoder, TargetEncoder, WoeEncoder
from leakgauge.encoders.leave_one_out import LeaveOneOutEncoder
from leakgauge.encoders.naive import NaiveTargetEncoder
from leakgauge.errors import InputError

TASKS = ["binary", "multiclass", "regression"]


def draw(seed, task, rows=90):
    generator = np.random.default_rng(seed)
    x = generator.integers(0, [3, 12, 70][seed % 3], rows)
    y = generator.normal(size=rows) if task == "regression" else generator.integers(0, 2 + (task != "binary"), rows)
    return x, y, generator.integers(0, 4, rows).astype(float)


def outcomes(y, task):
    return np.eye(3)[y] if task == "multiclass" else y[:, None].astype(float)


def mean_of(rows, level, x, outcome, weights, smoothing, prior):
    rows = [row for row in rows if x[row] == level]
    count = sum(weights[row] for row in rows)
    return (
        (sum(weights[row] * outcome[row] for row in rows) + smoothing * prior) / (count + smoothing) if count else prior
    )


def test_the_worked_example():
    x = ["A1", "A2", "A3", "B1", "B2", "A1", "A2", "A1"]
    encoder = TargetEncoder(smoothing=0).fit(x, [1, 0, 0, 1, 0, 1, 1, 0])
    assert encoder.categories_[0].tolist() == ["A1", "A2", "A3", "B1", "B2"]
    assert encoder.encodings_[0].tolist() == [2 / 3, 1 / 2, 0, 1, 0]


@pytest.mark.parametrize("cv", [KFold(4, shuffle=True, random_state=1), LeaveOneOut(), RepeatedKFold(random_state=0)])
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(6))
def test_weighted_means_match_the_oracle(seed, task, cv):
    x, y, weights = draw(seed, task)
    smoothing, outcome = 2.5 * (seed % 2), outcomes(y, task)
    prior = np.average(outcome, axis=0, weights=weights)
    expected = {}
    for seen, held in cv.split(x):
        for row in held:
            expected.setdefault(row, mean_of(seen, x[row], x, outcome, weights, smoothing, prior))
    encoder = TargetEncoder(smoothing=smoothing, cv=cv)
    assert_allclose(encoder.fit_transform(x[:, None], y, sample_weight=weights), [expected[row] for row in range(90)])
    new = [mean_of(range(90), level, x, outcome, weights, smoothing, prior) for level in range(80)]
    assert_allclose(encoder.transform(np.arange(80)[:, None]), new)


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_many_rows_match_pandas(task):
    generator = np.random.default_rng(0)
    x, y = generator.integers(0, 300, 150_000), generator.random(150_000)
    y, cv = (y < 0.3 if task == "binary" else y), KFold(3)
    expected = [pd.Series(y[seen]).groupby(x[seen]).mean()[x[held]] for seen, held in cv.split(x)]
    assert_allclose(TargetEncoder(smoothing=0, cv=cv).fit_transform(x[:, None], y)[:, 0], np.concatenate(expected))


def test_equal_ratios_are_equal_floats():
    x, y = np.repeat([0, 1, 2], [3, 9, 21]), [1, 0, 0] * 11
    assert set(TargetEncoder(smoothing=0).fit(x[:, None], y).encodings_[0]) == {1 / 3}


@pytest.mark.parametrize("task", TASKS)
def test_agrees_with_scikit_learn_on_new_rows(task):
    x, y, _ = draw(1, task)
    new = np.arange(15)[:, None]
    theirs = preprocessing.TargetEncoder(smooth=7.0).fit(x[:, None], y).transform(new)
    assert_allclose(TargetEncoder(smoothing=7).fit(x[:, None], y).transform(new), theirs)


def test_agrees_with_scikit_learn_on_training_rows_when_the_prior_plays_no_part():
    x, y, _ = draw(0, "binary")
    cv = StratifiedKFold(5, shuffle=True, random_state=3)
    theirs = np.empty((len(x), 1))
    for seen, held in cv.split(x, y):
        theirs[held] = preprocessing.TargetEncoder(smooth=0.0).fit(x[seen, None], y[seen]).transform(x[held, None])
    assert_allclose(TargetEncoder(smoothing=0, cv=cv).fit_transform(x[:, None], y), theirs)


@pytest.mark.parametrize(
    ("ours", "theirs", "task"),
    [
        (TargetEncoder(smoothing=3), category_encoders.MEstimateEncoder(m=3), "binary"),
        (TargetEncoder(smoothing=3, statistic=0.2), category_encoders.QuantileEncoder(m=3, quantile=0.2), "regression"),
        (WoeEncoder(smoothing=2), category_encoders.WOEEncoder(regularization=1), "binary"),
        (OrderedTargetEncoder(smoothing=1), category_encoders.CatBoostEncoder(a=1), "regression"),
        (LeaveOneOutEncoder(), category_encoders.LeaveOneOutEncoder(), "regression"),
    ],
)
def test_agrees_with_category_encoders(ours, theirs, task):
    x, y, _ = draw(1, task, rows=200)
    # The two definitions of weight of evidence meet where the classes are balanced.
    X, y = pd.DataFrame({"x": x.astype(str)}), (np.arange(200) % 2 if task == "binary" else y)
    assert_allclose(ours.fit(X, y).transform(X[:50]), theirs.fit(X, y).transform(X[:50]), atol=1e-12)


@pytest.mark.parametrize("statistic", ["median", 0.0, 0.3, 1.0])
@pytest.mark.parametrize("seed", range(3))
def test_quantiles_match_numpy_on_repeated_rows(seed, statistic):
    x, y, weights = draw(seed, "regression")
    repeats, quantile = weights.astype(int), 0.5 if statistic == "median" else statistic
    prior, expected = np.quantile(y.repeat(repeats), quantile), []
    for seen, held in KFold(3).split(x):
        for row in held:
            values = y[seen].repeat(repeats[seen] * (x[seen] == x[row]))
            expected.append(
                (len(values) * np.quantile(values, quantile) + 2 * prior) / (len(values) + 2) if len(values) else prior
            )
    encoder = TargetEncoder(statistic=statistic, smoothing=2, cv=KFold(3))
    assert_allclose(encoder.fit_transform(x[:, None], y, sample_weight=weights)[:, 0], expected)
    assert encoder.prior_ == pytest.approx(prior)


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_empirical_bayes_finds_the_true_prior_weight(task):
    generator = np.random.default_rng(0)
    x, noise = generator.integers(0, 2000, (2, 40_000))
    if task == "binary":
        y = generator.random(len(x)) < generator.beta(3, 7, 2000)[x]
    else:
        y = 1e6 + generator.normal(size=2000)[x] + generator.normal(0, 10**0.5, len(x))
    informative, uninformative = TargetEncoder().fit(np.column_stack([x, noise]), y).smoothing_
    assert informative == pytest.approx(10, rel=0.15)
    assert uninformative > 200


def test_a_forward_splitter_takes_even_the_prior_from_earlier_rows():
    x, y, _ = draw(1, "regression")
    expected = np.zeros((90, 1))
    for seen, held in TimeSeriesSplit(4).split(x):
        expected[held] = [
            mean_of(seen, x[row], x, y[:, None], np.ones(90), 2, y[seen].mean(keepdims=True)) for row in held
        ]
    assert_allclose(TargetEncoder(smoothing=2, cv=TimeSeriesSplit(4)).fit_transform(x[:, None], y), expected)
    order = np.random.default_rng(0).permutation(90)
    shuffled = TargetEncoder(smoothing=2, cv=TimeSeriesSplit(4)).fit_transform(x[order, None], y[order], time=order)
    assert_allclose(shuffled, expected[order])


def test_rows_that_a_splitter_never_holds_out_are_encoded_from_those_it_does():
    x, y, _ = draw(0, "regression")
    cv = ShuffleSplit(3, test_size=0.2, random_state=0)
    held = np.unique([held for _, held in cv.split(x)])
    encoded = TargetEncoder(smoothing=0, cv=cv).fit_transform(x[:, None], y)
    for row in set(range(90)) - set(held):
        assert encoded[row, 0] == pytest.approx(y[held][x[held] == x[row]].mean())


@pytest.mark.parametrize("encoder", [OrderedTargetEncoder, TargetEncoder])
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(3))
def test_time_order_matches_the_oracle(seed, task, encoder):
    x, y, weights = draw(seed, task, rows=60)
    time, outcome, weights, expected = (
        np.random.default_rng(seed).integers(0, 25, 60),
        outcomes(y, task),
        weights + 1,
        [],
    )
    for row in range(60):
        earlier = np.flatnonzero(time < time[row])
        blind = np.full(outcome.shape[1], {"binary": 1 / 2, "multiclass": 1 / 3, "regression": 0}[task])
        prior = np.average(outcome[earlier], axis=0, weights=weights[earlier]) if len(earlier) else blind
        expected.append(mean_of(earlier, x[row], x, outcome, weights, 2, prior))
    assert_allclose(encoder(smoothing=2).fit_transform(x[:, None], y, sample_weight=weights, time=time), expected)


@pytest.mark.parametrize("task", TASKS)
def test_the_subjects_of_study_match_the_oracle(task):
    x, y, _ = draw(2, task)
    outcome, ones = outcomes(y, task), np.ones(90)
    for encoder, keeps_own in ((NaiveTargetEncoder, True), (LeaveOneOutEncoder, False)):
        expected = [
            mean_of(
                [other for other in range(90) if keeps_own or other != row],
                x[row],
                x,
                outcome,
                ones,
                1,
                outcome.mean(0),
            )
            for row in range(90)
        ]
        assert_allclose(encoder(smoothing=1).fit_transform(x[:, None], y), expected)


@pytest.mark.parametrize("task", ["binary", "multiclass"])
def test_weight_of_evidence_is_the_log_odds_of_the_smoothed_mean(task):
    x, y, _ = draw(1, task)
    shares, prior = TargetEncoder(smoothing=4).fit_transform(x[:, None], y), outcomes(y, task).mean(axis=0)
    expected = np.log(shares / (1 - shares)) - np.log(prior / (1 - prior))
    assert_allclose(WoeEncoder(smoothing=4).fit_transform(x[:, None], y), expected, atol=1e-12)


def test_unsmoothed_evidence_is_finite():
    encoded = WoeEncoder(smoothing=0).fit(["a", "a", "b", "b"], [1, 1, 0, 0]).transform(["a", "b", "c"])
    assert_allclose(encoded[:, 0], [np.log(5), -np.log(5), 0])


def test_groups_and_time_can_be_columns():
    x, y, _ = draw(1, "binary")
    days, customers = pd.date_range("2024-01-01", periods=90)[::-1], np.arange(90) % 11
    X = pd.DataFrame({"day": days.strftime("%Y-%m-%d"), "x": x, "customer": customers})
    encoder = TargetEncoder(time="day", groups="customer")
    assert_array_equal(
        encoder.fit_transform(X, y), TargetEncoder().fit_transform(X[["x"]], y, time=days, groups=customers)
    )
    assert encoder.get_feature_names_out().tolist() == ["x"]


@pytest.mark.parametrize(
    ("encoder", "arguments", "message"),
    [
        (TargetEncoder(smoothing=-1), {}, "smoothing must be"),
        (TargetEncoder(smoothing=np.nan), {}, "smoothing must be"),
        (TargetEncoder(cv=1), {}, "at least 2"),
        (TargetEncoder(cv="five"), {}, "cv must be"),
        (TargetEncoder(cv=[]), {}, "no splits"),
        (TargetEncoder(cv=[([0, 1], [1, 2])]), {}, "own label"),
        (TargetEncoder(statistic="mode"), {}, "statistic must be"),
        (TargetEncoder(statistic=np.array([0.1, 0.5])), {}, "statistic must be"),
        (TargetEncoder(statistic="median", task="binary"), {}, "needs a regression target"),
        (TargetEncoder(groups="customer"), {}, "X has no 'customer'"),
        (TargetEncoder(groups=0), {}, "no column to encode"),
        (TargetEncoder(), {"groups": [1] * 6}, "one group"),
        (TargetEncoder(cv=list(KFold(2).split(range(6)))), {"groups": [0, 1] * 3}, "one group on both sides"),
        (TargetEncoder(cv=GroupKFold(2)), {"groups": [0, 1] * 3, "time": range(6)}, "from later ones"),
        (TargetEncoder(), {"time": ["1/2/2024"] * 6}, "not a date"),
        (TargetEncoder(), {"time": [1, 2, 3, 4, 5, None]}, "time is missing"),
        (TargetEncoder(), {"sample_weight": [1, 1, 1, 1, 1, -1]}, "not negative"),
        (WoeEncoder(task="regression"), {}, "needs classes"),
    ],
)
def test_bad_settings_get_one_message(encoder, arguments, message):
    with pytest.raises(InputError, match=message):
        encoder.fit(list("aabbcc"), [0, 1] * 3, **arguments)
