import warnings
from dataclasses import replace
from functools import partial

import category_encoders
import numpy as np
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import metrics
from sklearn.preprocessing import OneHotEncoder

from benchmarks import plain_study
from leakgauge.data.sources.adult import adult
from leakgauge.data.sources.synthetic import informative, level_effects, noise
from leakgauge.data.splits import random_splitter
from leakgauge.encoders import TargetEncoder
from leakgauge.encoders.naive import NaiveTargetEncoder
from leakgauge.errors import InputError
from leakgauge.evaluation.gap import measure_gap
from leakgauge.evaluation.learners import Training, boosting, estimator, linear, neighbours
from leakgauge.evaluation.metrics import score
from leakgauge.evaluation.scopes import Encoding, encode_folds
from leakgauge.studies.component import Component
from leakgauge.studies.encoding.cell import measure

ENCODINGS = {
    "naive": Encoding(NaiveTargetEncoder(smoothing=0), "before_split"),
    "oof": Encoding(TargetEncoder(smoothing=0), "cross_fitted"),
}


@pytest.mark.parametrize(("encoder", "expected"), [("naive", 0.6662), ("oof", 0.4987)])
def test_the_articles_self_check(encoder, expected):
    scores = measure_gap(noise(0, rows=6000, levels=500), ENCODINGS[encoder], boosting.fit, seed=42)
    assert round(scores.cv_score, 4) == expected


@pytest.mark.parametrize("encoder", ENCODINGS)
@pytest.mark.parametrize(
    ("condition", "source"),
    [
        ("levels_20", partial(noise, rows=4000, levels=20)),
        ("rows_500", partial(noise, rows=500, levels=100)),
        ("informative", partial(informative, rows=4000)),
    ],
)
def test_a_cell_matches_the_plain_script(condition, source, encoder):
    expected = plain_study.cell(condition, 43, encoder, None)
    for fast_path, tolerance in [(False, 1e-12), (True, 0.003)]:
        scores = measure_gap(source(43), ENCODINGS[encoder], partial(boosting.fit, fast_path=fast_path), seed=43)
        assert vars(scores) == pytest.approx({name: expected[name] for name in vars(scores)}, abs=tolerance)


@pytest.mark.parametrize("seed", range(6))
def test_the_fast_path_holds_on_shapes_outside_the_study(seed):
    generator = np.random.default_rng(seed)
    shape = {"rows": int(generator.integers(1000, 12_000)), "levels": int(generator.choice([3, 12, 40, 150]))}
    sample = level_effects(seed, **shape, skew=generator.choice([0, 0.5, 1.5]))
    for encoding in ENCODINGS.values():
        fast = measure_gap(sample, encoding, boosting.fit, seed=seed)
        exact = measure_gap(sample, encoding, partial(boosting.fit, fast_path=False), seed=seed)
        assert vars(fast) == pytest.approx(vars(exact), abs=0.003)


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_boosting_is_lightgbms_default_model(task):
    generator = np.random.default_rng(0)
    features = generator.normal(size=(600, 3))
    y = {"binary": features[:, 0] > 0, "multiclass": features.argmax(axis=1), "regression": features.sum(axis=1)}[task]
    training = Training(features, y + 0, task, seed=1, classes=3 if task == "multiclass" else 2)
    model = (LGBMRegressor if task == "regression" else LGBMClassifier)(verbose=-1, n_jobs=1)
    assert boosting.fit(training)(features) == pytest.approx(estimator.fit(training, model)(features))


def first_fold(sample, encoding, folds):
    return next(encode_folds(sample, encoding, folds, random_splitter("binary", 5, 0)))


@pytest.mark.parametrize(
    ("encoding", "is_safe"),
    [
        (ENCODINGS["oof"], True),
        (Encoding(TargetEncoder(), "cross_fitted"), True),
        (Encoding(category_encoders.TargetEncoder(), "cross_fitted"), True),
        (ENCODINGS["naive"], False),
    ],
)
def test_validation_and_holdout_labels_reach_no_oof_feature(encoding, is_safe):
    sample = noise(0, rows=300, levels=30)
    y = sample.development.y
    folds = list(random_splitter("binary", 5, 0).split(y, y))
    flipped = y.copy()
    flipped[folds[0][1]] ^= 1
    changed = replace(
        sample,
        development=replace(sample.development, y=flipped),
        holdout=replace(sample.holdout, y=1 - sample.holdout.y),
    )
    before, after = (vars(first_fold(version, encoding, folds)) for version in [sample, changed])
    assert all(np.array_equal(before[part], after[part]) == is_safe for part in before)


def test_cross_fitting_a_third_partys_encoder_removes_the_harm_of_own_labels():
    sample, encoder = level_effects(0, rows=2000, levels=1000), NaiveTargetEncoder()
    y = sample.development.y
    folds = list(random_splitter("binary", 5, 0).split(y, y))
    told = {
        scope: score("binary", y[folds[0][0]], first_fold(sample, Encoding(encoder, scope), folds).training[:, 0])
        for scope in ["in_fold", "cross_fitted"]
    }
    assert told["in_fold"] > 0.9
    assert 0.52 < told["cross_fitted"] < 0.7


@pytest.mark.parametrize("learner", [linear.fit, neighbours.fit, boosting.fit])
def test_learners_take_sparse_levels_beside_numbers(learner):
    sample = adult(0, columns=["relationship"], numbers=["education-num", "age"])
    sample = replace(
        sample, development=sample.development.take(np.arange(1500)), holdout=sample.holdout.take(np.arange(800))
    )
    scores = measure_gap(sample, Encoding(OneHotEncoder(handle_unknown="ignore"), "in_fold"), learner, seed=0)
    assert scores.holdout_score > 0.8
    assert abs(scores.gap) < 0.05


@pytest.mark.parametrize("seed", range(5))
def test_metrics_match_scikit_learn(seed):
    generator = np.random.default_rng(seed)
    y, shares = generator.integers(0, 3, 200), generator.dirichlet([1, 1, 1], 20)[generator.integers(0, 20, 200)]
    assert score("binary", y == 1, shares[:, 1]) == pytest.approx(metrics.roc_auc_score(y == 1, shares[:, 1]))
    assert score("multiclass", y, shares) == pytest.approx(metrics.roc_auc_score(y, shares, multi_class="ovr"))
    assert score("regression", y, shares[:, 0]) == pytest.approx(metrics.r2_score(y, shares[:, 0]))


def test_a_column_of_predictions_scores_as_a_vector():
    y = np.array([1.0, 2.0, 3.0])
    assert score("regression", y, y[:, None]) == 1


@pytest.mark.parametrize("predicted", [[0.1, np.nan], [[0.9, 0.1], [0.2, 0.8]], [0.5], 0.5])
def test_predictions_that_cannot_be_scored_are_refused(predicted):
    with pytest.raises(InputError, match="the learner"):
        score("binary", np.array([0, 1]), predicted)


def test_a_third_partys_unseeded_encoder_gives_the_same_cell_twice():
    parts = {
        "source": Component("leakgauge.data.sources.synthetic:noise", {"rows": 300, "levels": 20}),
        "encoder": Component("sklearn.preprocessing:TargetEncoder", {}),
        "learner": Component("leakgauge.evaluation.learners.boosting:fit", {}),
    }
    with warnings.catch_warnings(action="error"):
        first, second = (measure(1, **parts, scope="in_fold", as_categories=False, folds=3) for _ in range(2))
    assert first == second
