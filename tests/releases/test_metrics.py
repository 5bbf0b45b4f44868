"""Utility and fidelity, against hand results and other libraries."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from leakgauge.releases.fidelity import binned
from leakgauge.releases.utility import as_numbers, utility
from leakgauge.releases.wasserstein import k_way_distance


@pytest.mark.parametrize("ways", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_wasserstein_is_the_cost_of_the_best_matching(ways, seed):
    rng = np.random.default_rng(seed)
    reference, other = (rng.integers(0, [3, 1, 5, top], (60, 4)).astype(float) for top in (1000, 2000))
    span = np.maximum(np.ptp(reference, axis=0), 1)
    costs = [cdist((reference / span)[:, kept], (other / span)[:, kept]) for kept in combinations(range(4), ways)]
    matched = np.mean([cost[linear_sum_assignment(cost)].mean() for cost in costs])
    assert k_way_distance(reference, other, ways) == pytest.approx(matched)
    assert k_way_distance(reference, reference[::-1], ways) == 0


def test_wasserstein_is_exact_where_the_solver_needs_many_steps():
    rng = np.random.default_rng(0)
    reference, other = rng.random((2, 1500, 2)) ** 8
    reference /= np.ptp(reference, axis=0)
    cost = cdist(reference, other := other + 1)
    assert k_way_distance(reference, other, 2) == pytest.approx(cost[linear_sum_assignment(cost)].mean(), rel=1e-9)


def test_levels_are_numbered_over_both_tables():
    first, second = as_numbers([pd.DataFrame({"x": ["c", "a"], "n": [5, 6]}), pd.DataFrame({"x": ["b"], "n": [0.5]})])
    assert (first.tolist(), second.tolist()) == ([[2, 5], [0, 6]], [[1, 0.5]])


@pytest.mark.parametrize("classes", [2, 4])
def test_utility_agrees_with_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    table = pd.DataFrame({"x": rng.random(200), "y": rng.integers(classes, size=200)})
    shares = rng.dirichlet(np.ones(classes), 200)
    given = shares[:, 1] if classes == 2 else shares
    assert utility(table, table, "y", lambda training: lambda features: given, seed=0) == pytest.approx(
        {
            "accuracy": accuracy_score(table["y"], shares.argmax(axis=1)),
            "macro_f1": f1_score(table["y"], shares.argmax(axis=1), average="macro"),
            "auc": roc_auc_score(table["y"], given, multi_class="ovr"),
        }
    )


def test_total_variation_counts_levels_strangers_and_blanks():
    column = binned(pd.Series(["a", "a", "b", None]), pd.Series(["a", "b", "b", "z"]))
    assert column.labels == ("a", "b", "(other)", "(blank)")
    assert column.distance == 0.5


def test_a_point_mass_has_its_own_bin():
    real = pd.Series([0.0] * 900 + list(range(1, 101)))
    assert binned(real, real.replace(0, 50)).distance == pytest.approx(0.9)
    assert binned(real, real.replace(0, np.nan)).distance == pytest.approx(0.9)


def test_a_pair_shows_dependence_that_single_columns_hide():
    same, flipped = pd.Series(["a", "b"]), pd.Series(["b", "a"])
    assert binned(same, flipped).distance == 0
    assert binned(same, same).joint(binned(same, flipped)).distance == 1


def test_wasserstein_of_samples_of_unequal_size():
    rng = np.random.default_rng(0)
    reference, other = np.vstack([[0, 0], [1, 1], rng.random((69, 2))]), rng.random((59, 2))
    reference[:, 1], other[:, 1] = reference[:, 0], other[:, 0]
    assert k_way_distance(reference, other, 2) == pytest.approx(2**0.5 * k_way_distance(reference, other, 1))
