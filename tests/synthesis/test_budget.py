import math

import numpy as np
import opendp.prelude as dp
import pytest
from scipy.stats import norm

from leakgauge.studies.synthesis.adult import study_delta
from leakgauge.studies.synthesis.noise import SeededNoise
from leakgauge.synthesis.privacy.accounting import gdp_sigma, zcdp_rho
from leakgauge.synthesis.privacy.budget import ROW_WEIGHT, SEARCHES, Budget, OverspendError
from leakgauge.synthesis.privacy.noise import SecureNoise, discrete_gaussian, exponential_mechanism

DELTA = study_delta(33_334)


@pytest.mark.parametrize(
    ("epsilon", "published", "by_zcdp"),
    [
        (0.5, 40.919013, 44.2935),
        (1, 21.557976, 23.2275),
        (2, 11.439303, 12.2634),
        (4, 6.155226, 6.5605),
        (8, 3.388361, 3.5867),
    ],
)
def test_sigmas_of_29_votes(epsilon, published, by_zcdp):
    assert gdp_sigma(epsilon, DELTA, 29) == pytest.approx(published, abs=1e-6)
    assert math.sqrt(29 / (2 * zcdp_rho(epsilon, DELTA))) == pytest.approx(by_zcdp, abs=1e-4)


def test_infinite_epsilon_has_no_noise_and_is_not_private():
    assert gdp_sigma(math.inf, DELTA, 29) == 0
    assert not Budget(math.inf, DELTA, SecureNoise()).private


@pytest.mark.parametrize("epsilon", [1e-3, 0.3, 1, 10, 300])
@pytest.mark.parametrize("delta", [1e-3, 1e-9, 1e-30])
def test_opendp_agrees_with_the_conversion(epsilon, delta):
    noise = discrete_gaussian(1 / math.sqrt(2 * zcdp_rho(epsilon, delta)))
    assert 0.999 * epsilon < dp.c.make_zCDP_to_approxDP(noise).map(1).epsilon(delta) <= epsilon


def test_opendp_agrees_with_each_charge():
    budget = Budget(1, 1e-9, SecureNoise())
    budget.histogram("counts", np.arange(3), 0.3)
    budget.choose("choice", [1, 2], 0.1)
    for query, mechanism in zip(budget.queries, (discrete_gaussian, exponential_mechanism), strict=True):
        assert mechanism(query.scale).map(1) == pytest.approx(query.rho)


def test_secure_noise_is_whole_has_its_scale_and_ignores_seeds():
    def draw():
        np.random.seed(0)
        return SecureNoise().gaussian(np.full(4000, 100), 20)

    first = draw()
    assert first.dtype == np.int64
    assert (first.mean(), first.std()) == pytest.approx((100, 20), abs=3)
    assert (first != draw()).mean() > 0.9


def test_overspending_is_refused_and_charges_nothing():
    budget = Budget(1, 1e-9, SeededNoise(0))
    budget.histogram("most", np.arange(3), 0.75)
    for share in (0.2500001, 0, -0.5, math.nan):
        with pytest.raises(OverspendError):
            budget.histogram("more", np.arange(3), share)
    budget.choose("the rest", [1, 2], 0.25)
    assert [query.name for query in budget.queries] == ["most", "the rest"]
    with pytest.raises(OverspendError):
        budget.search("a little", [np.zeros(5, int)], 1e-12)


def test_searches_cannot_overspend_delta():
    budget = Budget(1, 1e-9, SeededNoise(0))
    for _ in range(SEARCHES):
        budget.search("values", [np.zeros(5, int)], 0.01)
    assert sum(query.delta for query in budget.queries) == pytest.approx(0.5e-9)
    with pytest.raises(OverspendError, match="no δ"):
        budget.search("values", [np.zeros(5, int)], 0.01)


class Shifted(SeededNoise):
    """Adds a fixed number of σ, and keeps what it was given."""

    def __init__(self, sigmas):
        self.sigmas, self.seen = sigmas, []

    def gaussian(self, counts, scale):
        self.seen.append(counts)
        return counts + int(self.sigmas * scale)


@pytest.mark.parametrize("votes", range(1, 8))
def test_a_row_has_unit_length_in_a_search(votes):
    noise = Shifted(0)
    Budget(1, 1e-9, noise).search("values", [np.full(100, 0 if place < votes else -1) for place in range(7)], 1)
    assert 0.99 < np.linalg.norm(np.concatenate(noise.seen)) / 100 / ROW_WEIGHT <= 1


def test_a_value_that_one_row_brings_into_a_search_needs_noise_rarer_than_delta():
    def found(rows, sigmas):
        return bool(Budget(1, 1e-6, Shifted(sigmas)).search("values", [np.zeros(rows, int)], 1)[0])

    allowed = norm.isf(1e-6 / 2 / SEARCHES)
    assert not found(2, 1000)
    assert not found(3, allowed)
    assert found(3, allowed + 1)
