"""The study's split of Adult, and what its methods score on the validation part."""

import math

import pandas as pd
import pytest

from leakgauge.errors import InputError
from leakgauge.evaluation.learners import boosting
from leakgauge.studies.synthesis import ceilings, default, tabpe
from leakgauge.studies.synthesis.adult import BOUNDS, LEVELS, split
from leakgauge.studies.synthesis.scoring import score_release
from leakgauge.synthesis.study.release import Release


def mean_scores(generate, seeds, part="validation", **options):
    releases = (generate(split().train, epsilon=1, seed=seed, **options) for seed in range(seeds))
    return pd.DataFrame(score_release(release, boosting.fit, seed=0, part=part) for release in releases).mean()


@pytest.mark.parametrize(
    ("part", "totals", "first"),
    [
        ("train", [33_334, 8079, 6_330_747_846, 2727, 1553], [202_033, 340_599, 177_035]),
        ("validation", [7143, 1731, 1_358_178_180, 623, 350], [87_209, 169_785, 271_610]),
        ("test", [7144, 1731, 1_346_069_902, 614, 329], [118_712, 367_390, 304_955]),
    ],
)
def test_the_splits_fingerprint(part, totals, first):
    rows = getattr(split(), part)
    counted = [rows["income"] == ">50K", rows["fnlwgt"], rows["capital-gain"] > 0, rows["capital-loss"] > 0]
    assert [len(rows), *(column.sum() for column in counted)] == totals
    assert rows["fnlwgt"].head(3).tolist() == first


def test_the_public_columns_describe_the_rows():
    train = split().train
    assert all(set(train[name]) == set(levels) for name, levels in LEVELS.items())
    assert all(train[name].between(*bounds).all() for name, bounds in BOUNDS.items())


def test_the_ceilings():
    real, majority = (mean_scores(ceiling, 1, "test") for ceiling in (ceilings.real_full, ceilings.majority))
    assert real[["accuracy", "macro_f1", "auc"]].tolist() == pytest.approx([0.8687, 0.8105, 0.9290], abs=0.003)
    assert real["education_inconsistency"] == 0
    assert majority[["accuracy", "auc"]].tolist() == pytest.approx([0.7577, 0.5], abs=1e-4)


def test_fidelity_is_measured_on_the_pool_if_there_is_one():
    rows = split().train.head(1000)
    pool = rows.assign(**{"capital-gain": 1e-9, "capital-loss": 0, "education-num": rows["education-num"] + 0.6})
    scores = score_release(Release(rows, pool), boosting.fit, seed=0)
    measured = [scores[name] for name in ("capital_gain_gap", "capital_loss_gap", "education_inconsistency")]
    assert measured == pytest.approx([1 - 0.085946, 0.046053, 1], abs=1e-6)


@pytest.mark.parametrize("generate", [tabpe.generate, default.generate])
@pytest.mark.parametrize("epsilon", [1, math.inf])
def test_a_seeded_release_repeats_and_says_that_it_is_not_private(generate, epsilon):
    first, second = (generate(split().train.head(1500), epsilon=epsilon, seed=3, rows=20) for _ in range(2))
    pd.testing.assert_frame_equal(first.rows, second.rows)
    assert first.label.startswith("Not private")


def test_an_unknown_level_is_an_error_in_the_study():
    with pytest.raises(InputError, match="race"):
        tabpe.generate(split().train.assign(race="Elf"), epsilon=1, seed=0)


@pytest.mark.slow
def test_official_tabpe_behaves_as_published():
    scores = mean_scores(tabpe.generate, 3)
    assert scores["noise_multiplier"] == pytest.approx(21.557976, abs=1e-6)
    assert scores["accuracy"] == pytest.approx(0.804, abs=0.015)
    assert scores["wsd_1"] == pytest.approx(0.029, abs=0.006)
    assert scores["capital_gain_gap"] == pytest.approx(0.76, abs=0.05)


@pytest.mark.parametrize("schema", [True, False])
@pytest.mark.parametrize(("rows", "least"), [(1000, [0.82, 0.745, 0.87]), (10_000, [0.838, 0.77, 0.893])])
def test_the_default_generator_meets_its_targets(rows, least, schema):
    scores = mean_scores(default.generate, 2, rows=rows, schema=schema)
    assert (scores[["accuracy", "macro_f1", "auc"]] >= least).all()
    assert (scores[["capital_gain_gap", "capital_loss_gap"]] <= 0.04).all()
