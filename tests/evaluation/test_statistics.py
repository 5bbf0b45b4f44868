import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from leakgauge.evaluation import statistics as ours


@pytest.mark.parametrize("seed", range(5))
def test_adjustments_match_statsmodels(seed):
    p_values = np.random.default_rng(seed).random(12).round(2) ** 3
    assert ours.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
    assert ours.bonferroni(p_values) == pytest.approx(multipletests(p_values, method="bonferroni")[1])


def test_adjustments_by_hand_skip_tests_that_were_not_run():
    p_values = [0.04, math.nan, 0.01, 0.03]
    assert ours.holm(p_values) == pytest.approx([0.06, math.nan, 0.03, 0.06], nan_ok=True)
    assert ours.bonferroni(p_values) == pytest.approx([0.12, math.nan, 0.03, 0.09], nan_ok=True)


def test_wilcoxon_by_hand():
    # Only rank 1 is negative. Of 1,024 patterns of signs, two a side are as extreme.
    assert ours.paired_test([-1, *range(2, 11)]) == ours.PairedTest("wilcoxon", 1, pytest.approx(4 / 1024))


def test_few_seeds_get_t_methods():
    first, second = np.random.default_rng(0).normal(size=(2, 9))
    expected = stats.ttest_rel(first, second)
    test, interval = ours.paired_test(first - second), ours.seed_interval(first - second)
    assert (test.test, test.p_value) == ("paired t", pytest.approx(expected.pvalue))
    assert (interval.low, interval.high) == pytest.approx(expected.confidence_interval())
    assert "t intervals" in ours.seed_methods(9)


def test_t_interval_by_hand():
    interval = ours.seed_interval([1, 2, 3])
    assert (interval.mean, interval.high) == pytest.approx((2, 2 + 4.302653 / math.sqrt(3)))


@pytest.mark.parametrize("seed", range(3))
def test_bootstrap_matches_scipy(seed):
    values = np.random.default_rng(seed).exponential(size=20)
    expected = stats.bootstrap(
        [values], np.mean, n_resamples=10_000, method="percentile", random_state=np.random.default_rng(42)
    ).confidence_interval
    interval = ours.seed_interval(values)
    assert (interval.low, interval.high) == pytest.approx(expected)


def test_one_seed_has_no_interval_and_no_test():
    interval = ours.seed_interval([0.3])
    assert interval.mean == 0.3
    assert math.isnan(interval.low)
    assert ours.verdict(interval) == "no clear inflation"
    assert ours.paired_test([0.3]).test == "none: one seed"


@pytest.mark.parametrize("seeds", [3, 20])
def test_differences_that_are_all_zero(seeds):
    assert ours.paired_test(np.zeros(seeds)) == ours.PairedTest("none: all differences are zero", 0, 1)
    assert ours.verdict(ours.seed_interval(np.zeros(seeds))) == "no clear inflation"
