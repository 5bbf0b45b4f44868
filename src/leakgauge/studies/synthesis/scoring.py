"""The study's metrics of one release."""

import numpy as np
import pandas as pd

from leakgauge.data.adult import TARGET
from leakgauge.evaluation.learners import Learner
from leakgauge.releases.utility import as_numbers, utility
from leakgauge.releases.wasserstein import k_way_distance
from leakgauge.studies.synthesis.adult import BOUNDS, LEVELS, split
from leakgauge.synthesis.study.release import Release

SAMPLE_ROWS = 1000
REFERENCE_SEED = 42


def score_release(
    release: Release, learner: Learner, *, seed: int, ways: int = 1, part: str = "test"
) -> dict[str, float]:
    """Utility on the held-out `part`, Wasserstein distances up to `ways` columns, and the fidelity of the pool."""
    held_out, columns = getattr(split(), part), [*LEVELS, *BOUNDS, TARGET]
    rows = release.rows[columns]
    return {
        **utility(rows, held_out[columns], TARGET, learner, seed=seed),
        **_distances(rows, split().train[columns], seed, ways),
        **_fidelity(rows if release.pool is None else release.pool, held_out),
        "noise_multiplier": release.noise_multiplier,
    }


def _distances(rows: pd.DataFrame, train: pd.DataFrame, seed: int, ways: int) -> dict[str, float]:
    reference = train.take(np.random.RandomState(REFERENCE_SEED).permutation(len(train))[:SAMPLE_ROWS])
    sample = rows.take(np.random.default_rng(seed).permutation(len(rows))[:SAMPLE_ROWS])
    first, second = as_numbers([reference, sample])
    return {f"wsd_{count}": k_way_distance(first, second, count) for count in range(1, ways + 1)}


def _fidelity(rows: pd.DataFrame, real: pd.DataFrame) -> dict[str, float]:
    def gap(column: str) -> float:
        return float(abs((rows[column] > 0).mean() - (real[column] > 0).mean()))

    position = pd.Index(LEVELS["education"]).get_indexer(rows["education"]) + 1
    return {
        "capital_gain_gap": gap("capital-gain"),
        "capital_loss_gap": gap("capital-loss"),
        "education_inconsistency": float((rows["education-num"].round() != position).mean()),
    }
