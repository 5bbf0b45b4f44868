"""Tab-PE and its embeddings, against the published description and slow oracles."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from leakgauge.studies.synthesis.embeddings import EMBEDDINGS, FEATURES
from leakgauge.studies.synthesis.tabpe import to_matrix
from leakgauge.synthesis.tabpe.embedding import embed, exact_embedding, plain_embedding
from leakgauge.synthesis.tabpe.evolution import apportion, evolve, variation_rate
from leakgauge.synthesis.tabpe.features import Categorical, Numeric, draw_rows
from leakgauge.synthesis.tabpe.voting import Voters

PERSON = {
    **{"age": 34, "fnlwgt": 100_000, "hours-per-week": 39, "capital-gain": 0, "capital-loss": 0},
    **{"education": "Bachelors", "education-num": 13, "workclass": "Private", "occupation": "Sales"},
    **{"marital-status": "Divorced", "relationship": "Unmarried", "race": "Other", "sex": "Male"},
    "native-country": "Peru",
}
SMALL = {"level": Categorical(4), "number": Numeric(0, 100)}


def test_rates_and_class_sizes_are_the_published_ones():
    assert list(map(variation_rate, (1, 2, 5, 29))) == pytest.approx([0.5, 0.2518, 0.1725, 0.0167], abs=1e-4)
    assert apportion(np.array([25_255, 8079]), 1000).tolist() == [758, 242]
    assert apportion(np.array([1, 1, 1]), 1000).sum() == 1000


def test_dimensions():
    row = to_matrix(pd.DataFrame([PERSON]))
    assert [embed(one, FEATURES, row).shape[1] for one in EMBEDDINGS.values()] == [108, 110, 95, 53, 110, 110]


@pytest.mark.parametrize(
    ("embedding", "change", "squared"),
    [
        ("official", {"sex": "Female"}, 2 / 9),
        ("official", {"age": 90}, (56 / 73) ** 2),
        ("official", {"fnlwgt": 200_000}, (100_000 / (1_490_400 - 13_492)) ** 2),
        ("official", {"capital-gain": 99_999}, 1),
        ("robust_numeric", {"capital-loss": 4356}, 1 / 9 + 1),
        ("robust_numeric", {"capital-gain": 9}, 1 / 9 + 1 / 25),
        ("robust_numeric", {"fnlwgt": 0}, (0.25 * math.log(100_001) / math.log(1_500_001)) ** 2),
        ("robust_no_presence", {"capital-gain": 9}, 1 / 25),
        ("robust_no_capital", {"capital-gain": 9, "capital-loss": 9}, 0),
        ("adult_semantic", {"education": "Masters"}, 1 / 9),
        ("adult_semantic", {"education": "Masters", "education-num": 13.6}, (0.6 / 15) ** 2),
        ("public_fe", {"age": 35}, 1 / 4),
        ("public_fe", {"hours-per-week": 40}, 1 / 9),
        ("public_fe", {"age": 17, "fnlwgt": 20_000, "education": "9th", "native-country": "?"}, 0),
        ("public_fe", {"native-country": "United-States"}, 2 / 9),
        ("public_fe", {"capital-gain": 4, "capital-loss": 5}, 2 / 9 + 1 / 25),
    ],
)
def test_the_distance_that_one_change_makes(embedding, change, squared):
    first, second = embed(EMBEDDINGS[embedding], FEATURES, to_matrix(pd.DataFrame([PERSON, PERSON | change])))
    assert ((first - second) ** 2).sum() == pytest.approx(squared, abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_votes_equal_those_from_all_distances_with_ties_to_the_first(seed):
    rng = np.random.default_rng(seed)
    features = {f"level {place}": Categorical(int(rng.integers(1, 6))) for place in range(rng.integers(1, 8))}
    features |= {f"number {place}": Numeric(0, 9, whole=bool(seed % 2)) for place in range(seed % 4)}
    sizes = rng.integers(0, 2000), rng.integers(1, 400)
    points, pool = (embed(exact_embedding(features), features, draw_rows(features, size, rng)) for size in sizes)
    nearest = cdist(points, pool, "sqeuclidean").argmin(axis=1)
    assert Voters(points).votes(pool).tolist() == np.bincount(nearest, minlength=len(pool)).tolist()


def test_variation_redraws_levels_at_its_rate_and_keeps_numbers_near_and_in_bounds():
    rng = np.random.default_rng(0)
    assert (Categorical(4).vary(np.zeros(9000), 0.4, rng) != 0).mean() == pytest.approx(0.3, abs=0.02)
    moved = Numeric(0, 100).vary(np.full(9000, 5.0), 0.1, rng)
    assert (moved.min(), moved.max(), (moved == 0).mean()) == pytest.approx((0, 15, 0.25), abs=0.02)


def run(add_noise):
    classes = [np.tile([0.0, 20], (300, 1)), np.tile([3.0, 80], (100, 1))]
    return evolve(classes, [6, 2], SMALL, plain_embedding(SMALL), add_noise, np.random.default_rng(0))


def test_each_of_29_steps_adds_noise_to_one_vote_a_row_over_the_whole_pool():
    seen = []
    populations = run(lambda votes: seen.append(votes) or votes)
    assert [len(votes) for votes in seen] == [8] * 5 + [32] * 24
    assert {votes.sum() for votes in seen} == {400}
    assert [(len(one.selected), len(one.pool)) for one in populations] == [(6, 24), (2, 8)]
    assert np.array([one.selected[0] for one in populations]) == pytest.approx(np.array([[0, 20], [3, 80]]), abs=0.5)


def test_rows_evolve_even_when_no_noisy_count_is_positive():
    assert len(run(lambda votes: -np.ones(len(votes)))[0].selected) == 6
