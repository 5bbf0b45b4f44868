import math

import numpy as np
import pandas as pd
import pytest

from leakgauge.studies.encoding.statistics import matched_pairs, paired_tests, pooled_gap, summarise
from leakgauge.studies.grid import Study, Sweep
from leakgauge.studies.synthesis import claims
from leakgauge.studies.synthesis.statistics import shortfall

WOBBLE = np.array([-0.01, 0, 0.01])
SCORES = pd.DataFrame(
    [
        (condition, seed, encoder, holdout + gap * (1 + 10 * WOBBLE[seed]), holdout, gap * (1 + 10 * WOBBLE[seed]))
        for condition, encoder, holdout, gap in [
            ("base", "naive", 0.5, 0.2),
            ("base", "oof", 0.6, 0),
            ("more", "naive", 0.5, 0.3),
            ("more", "oof", 0.5, 0.02),
        ]
        for seed in range(3)
    ],
    columns=["condition", "seed", "encoder", "cv_score", "holdout_score", "gap"],
)
OPTIONS = {"reference": "oof", "pooled": ["size"], "matched": [["more", "base"], ["more", "dropped"]]}
STUDY = Study("s", "encoding", "", "", range(3), (), (), (Sweep("size", "rows", {"base": 1, "more": 2}),), OPTIONS)


def test_summary_by_hand():
    naive, oof, *_ = summarise(SCORES).to_dict("records")
    assert (naive["gap"], naive["gap_low"], naive["harm"]) == pytest.approx((0.2, 0.2 - 4.302653 * 0.02 / 3**0.5, 0.1))
    assert (naive["verdict"], naive["interval"]) == ("inflated", "t")
    assert (oof["verdict"], oof["note"], oof["harm"]) == ("no clear inflation", "not proof of safety", 0)


def test_the_primary_test_is_a_family_of_its_own():
    scores = pd.concat([SCORES, SCORES.query("condition == 'more'").assign(condition="again")])
    primary, *others = paired_tests(scores, "oof", "base").to_dict("records")
    assert (primary["family"], primary["p_holm"]) == ("primary", primary["p_value"])
    assert [row["p_bonferroni"] / row["p_value"] for row in others] == pytest.approx([2, 2])


def test_pooling_resamples_whole_seeds():
    (row,) = pooled_gap(SCORES, STUDY).to_dict("records")
    assert (row["gap"], row["gap_high"]) == pytest.approx((0.01, 0.01 + 4.302653 * 0.001 / 3**0.5))


def test_matched_pairs_skip_a_dropped_condition():
    assert matched_pairs(SCORES, STUDY)["difference"].tolist() == pytest.approx([0.1, 0.02])


def synthesis_scores(accuracies):
    generator = np.random.default_rng(0)
    rows = [
        (method, condition, seed, accuracy + generator.normal(0, 0.001))
        for (method, condition), accuracy in accuracies.items()
        for seed in range(5)
    ]
    return pd.DataFrame(rows, columns=["method", "condition", "seed", "accuracy"]).set_index(
        ["method", "condition", "seed"]
    )


@pytest.mark.parametrize(("lead", "verdict"), [(0.05, "supported"), (0, "undecided"), (-0.05, "contradicted")])
def test_a_claims_verdict_follows_its_paired_test(lead, verdict):
    scores = synthesis_scores({("official", "epsilon_1"): 0.8, ("robust_numeric", "epsilon_1"): 0.8 + lead})
    (found,) = claims.verdicts(claims.claim_tests(scores)).to_dict("records")
    assert (found["claim"][:2], found["verdict"]) == ("H3", verdict)


def test_the_shortfall_splits_into_noise_and_generator():
    scores = synthesis_scores(
        {("official", "epsilon_1"): 0.8, ("official", "epsilon_inf"): 0.82, ("real_1000", "real"): 0.83}
    )
    lost = shortfall(scores).set_index("part")["difference"]
    assert lost.to_dict() == pytest.approx({"total": 0.03, "noise": 0.02, "generator": 0.01}, abs=0.002)
    assert math.isclose(lost["total"], lost["noise"] + lost["generator"])
