"""No default hands a row its own label, its group's or a later one."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from leakgauge import check
from leakgauge.encoders import EmbeddingEncoder, OrderedTargetEncoder, TargetEncoder, WoeEncoder
from leakgauge.encoders.leave_one_out import LeaveOneOutEncoder
from leakgauge.encoders.naive import NaiveTargetEncoder
from leakgauge.errors import InputError

each_encoder = pytest.mark.parametrize("encoder", [TargetEncoder, WoeEncoder, OrderedTargetEncoder, EmbeddingEncoder])


def noise(rows=4000, levels=1000, columns=1):
    generator = np.random.default_rng(0)
    return generator.integers(0, levels, (rows, columns)), (generator.random(rows) < 0.3).astype(int)


def linear_auc(features, y):
    scaled = features / (features.std() or 1)
    return roc_auc_score(y, LogisticRegression(C=1e6).fit(scaled, y).decision_function(scaled))


@each_encoder
@pytest.mark.parametrize("columns", [1, 2])
def test_fit_then_transform_is_cross_fitted(encoder, columns):
    X, y = noise(columns=columns)
    encoded = encoder().fit(X, y).transform(X)
    assert_array_equal(encoded, encoder().fit_transform(X, y))
    assert linear_auc(encoded, y) < 0.55


def test_the_subjects_of_study_do_leak():
    X, y = noise()
    assert linear_auc(NaiveTargetEncoder().fit_transform(X, y), y) > 0.75
    X, y = noise(levels=5)
    assert cross_val_score(DecisionTreeClassifier(), LeaveOneOutEncoder().fit_transform(X, y), y).mean() > 0.99


@each_encoder
def test_an_unseeded_encoder_still_repeats_its_training_values(encoder):
    X, y = noise(200, 20)
    fitted = encoder(random_state=None)
    encoded = fitted.fit_transform(X, y)
    expected, encoded[:] = encoded.copy(), 0
    assert_array_equal(fitted.transform(X), expected)


@each_encoder
def test_any_other_table_is_new_rows(encoder):
    X, y = noise(300, 256, columns=2)
    fitted = encoder(smoothing=1).fit(X, y)
    one_changed, one_unseen = X.copy(), X.copy()
    one_changed[150, 1], one_unseen[299, 0] = X[0, 1], -5
    for other in (one_changed, one_unseen, X[::-1], X[:, ::-1], X[1:]):
        assert_array_equal(
            fitted.transform(other), np.vstack([fitted.transform(other[:9]), fitted.transform(other[9:])])
        )


@pytest.mark.parametrize(
    ("encoder", "levels", "classes"),
    [
        *product([TargetEncoder, WoeEncoder, OrderedTargetEncoder, EmbeddingEncoder], [20, 1000], [2]),
        (TargetEncoder, 1000, 9),
        (TargetEncoder, 20, 1000),
    ],
)
def test_recognition_costs_a_byte_a_row(encoder, levels, classes):
    def pickled(rows):
        X = np.column_stack([np.arange(rows) % levels, np.arange(rows) // 2 % levels])
        return len(pickle.dumps(encoder().fit(X, np.random.default_rng(0).integers(0, classes, rows))))

    assert pickled(4000) - pickled(2000) <= 2000 + 16


@each_encoder
@pytest.mark.parametrize("facts", [[], ["groups"], ["time"], ["groups", "time"], ["sample_weight"]])
@pytest.mark.parametrize("levels", [5, 150])
def test_the_training_values_outlast_new_settings(encoder, facts, levels):
    X, y = noise(200, levels)
    fitted = encoder()
    encoded = fitted.fit_transform(X, y, **dict.fromkeys(facts, np.arange(200) % 7))
    smoothing = list(fitted.smoothing_)
    assert_array_equal(fitted.set_params(smoothing=0.125, random_state=5).transform(X), encoded)
    assert fitted.smoothing_ == smoothing


@pytest.mark.parametrize("encoder", [TargetEncoder, OrderedTargetEncoder])
def test_a_rows_own_label_leaves_no_trace(encoder):
    X, _ = noise(400, 4)
    y = np.random.default_rng(1).normal(size=400)
    before = encoder(smoothing=0).fit_transform(X, y)
    for row in np.flatnonzero(before[:, 0] != y.mean())[:10]:
        changed = np.where(np.arange(400) == row, 1e18, y)
        assert encoder(smoothing=0).fit_transform(X, changed)[row] == before[row]


@each_encoder
@pytest.mark.parametrize("timed", [False, True])
def test_a_group_never_sees_its_own_labels(encoder, timed):
    customer = np.arange(1500) % 300
    X, y = customer[:, None], noise(300)[1][customer]
    time = np.arange(1500) // 500 if timed else None
    assert linear_auc(encoder().fit_transform(X, y, time=time), y) > 0.8
    assert linear_auc(encoder().fit_transform(X, y, groups=customer.astype(str), time=time), y) < 0.55


@each_encoder
@pytest.mark.parametrize("columns", [1, 2])
def test_later_labels_change_nothing_earlier(encoder, columns):
    X, y = noise(400, 10, columns)
    time = np.random.default_rng(1).integers(0, 8 if encoder is EmbeddingEncoder else 200, 400)
    cut = np.sort(time)[200]
    before, after = (encoder().fit_transform(X, labels, time=time) for labels in (y, np.where(time >= cut, 1, y)))
    assert_array_equal(before[time <= cut], after[time <= cut])
    assert not np.allclose(before, after)


def test_groups_reach_the_encoder_through_metadata_routing():
    customer = np.arange(600) % 60
    X, y = customer[:, None], noise(60)[1][customer]
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(TargetEncoder(cv=GroupKFold(3)).set_fit_request(groups=True))
        assert set(pipeline.fit_transform(X, y, groups=customer)[:, 0]) == {y.mean()}


@each_encoder
def test_rows_sorted_by_the_target_leak_nothing(encoder):
    X, y = noise(levels=100)
    y = np.sort(y)
    assert linear_auc(encoder().fit_transform(X, y), y) < 0.55


@each_encoder
@pytest.mark.parametrize("y", [[0, 1], [0, 0, 0, 0, 0, 0, 0, 1], [0, 0, 0, 1, 1, 1, 1, 2], [0.5, 0.5, 0.5]])
def test_tiny_tables_fit(encoder, y):
    if encoder is not WoeEncoder or y[0] == 0:
        assert np.isfinite(encoder().fit_transform(list("abababab")[: len(y)], y)).all()


def test_the_default_is_not_leave_one_out_on_five_rows():
    assert len(np.unique(TargetEncoder(smoothing=0).fit_transform(["a"] * 5, [1.5, 2, 4, 8, 16]))) == 2


def test_rows_pair_by_position_unless_the_indexes_disagree():
    y = pd.Series([1.5, 2.5, 4.5], index=[2, 9, 0])
    for X in (np.array([["a"], ["b"], ["c"]]), pd.DataFrame({"x": list("abc")})):
        assert TargetEncoder(smoothing=0).fit(X, y).encodings_[0].tolist() == [1.5, 2.5, 4.5]
    X = pd.DataFrame({"x": list("abc")}, index=[0, 2, 9])
    with pytest.raises(InputError, match="different orders"):
        TargetEncoder().fit(X, y)
    with pytest.raises(InputError, match="X and sample_weight"):
        TargetEncoder().fit(X, y.to_numpy(), sample_weight=y)


def test_a_declared_category_without_rows_gets_the_prior():
    X = pd.DataFrame({"x": pd.Categorical(["a", "b"] * 4 + ["c"], categories=["c", "b", "a"])})
    encoder = TargetEncoder(smoothing=0).fit(X[:8], [1, 0, 1, 0, 1, 0, 0, 0])
    assert encoder.transform(X[6:])[:, 0].tolist() == [0.75, 0, 0.375]
    assert encoder.categories_[0].tolist() == ["a", "b"]


def test_how_the_target_was_read_is_shown():
    encoder = TargetEncoder(smoothing=0).fit(list("aabb"), ["kept", "left", "left", "left"])
    assert (encoder.task_, encoder.positive_class_, encoder.encodings_[0].tolist()) == ("binary", "left", [0.5, 1])
    encoder.fit(list("aabb"), [0, 2, 1, 1])
    assert encoder.encodings_[0].tolist() == [[0.5, 0, 0.5], [0, 1, 0]]
    assert encoder.get_feature_names_out().tolist() == ["x0_0", "x0_1", "x0_2"]
    assert encoder.fit(list("aaabbb"), [3, 8, 3, 15, 8, 21]).task_ == "regression"


def test_check_passes_the_default_and_finds_as_many_folds_as_rows():
    X, y = noise(300, 5)
    X = pd.DataFrame({"x": X[:, 0].astype(str)})
    assert not check(TargetEncoder(), X, y).leaks
    assert check(TargetEncoder(cv=300), X, y).leaks
