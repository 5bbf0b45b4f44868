import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from leakgauge.auditing.holdouts import random_split, strata_of, structured_split
from leakgauge.auditing.inflation.verdicts import judge
from leakgauge.data.structure import Structure


@pytest.mark.parametrize("seed", range(10))
def test_verdicts_are_holms(seed):
    gaps = np.random.default_rng(seed).normal(np.linspace(0, 2, 8)[:, None], size=(8, 10))
    rejected, adjusted, *_ = multipletests(stats.ttest_1samp(gaps.T, 0, alternative="greater").pvalue, 0.025, "holm")
    judged = list(judge(dict(enumerate(gaps))).values())
    assert [each.verdict == "inflated" for each in judged] == rejected.tolist()
    assert [each.gap_low > 0 for each in judged] == rejected.tolist()
    assert [each.p_value for each in judged] == pytest.approx(adjusted)


def test_the_detectable_gap_is_detected_four_times_in_five():
    noise = np.random.default_rng(0).normal(size=(300, 20))
    detectable = np.nanmean([judge({"x": gaps})["x"].detectable_gap for gaps in noise])
    found = np.mean([judge({"x": gaps + detectable})["x"].verdict == "inflated" for gaps in noise])
    assert found == pytest.approx(0.8, abs=0.07)


def test_five_splits_hold_out_every_row_once_and_never_a_rare_class():
    y = np.repeat([0, 1, 2], [150, 50, 3])
    splits = [random_split(strata_of(y, True), seed) for seed in range(5, 10)]
    assert sorted(np.concatenate([split.holdout for split in splits])) == list(range(200))
    for split in splits:
        training, validation = (split.development[part] for part in split.fold)
        assert sorted([*training, *validation, *split.holdout]) == list(range(203))
        assert np.bincount(y[split.holdout]).tolist() == [30, 10]
        assert np.bincount(y[validation]).tolist() == [24, 8]


@pytest.mark.parametrize("seed", range(5))
def test_groups_stay_whole_and_time_runs_forward(seed):
    keys = np.random.default_rng(seed).integers(30, size=300)

    def parts(structure):
        split = structured_split(np.zeros(300, int), structure, seed, matched_fold=True)
        return [keys[rows] for rows in (*(split.development[part] for part in split.fold), split.holdout)]

    assert sum(len(set(part)) for part in parts(Structure(keys, None))) == 30
    training, validation, holdout = parts(Structure(None, keys.astype(float)))
    assert training.max() < validation.min() <= validation.max() < holdout.min()
    assert len(holdout) == pytest.approx(60, abs=10)
