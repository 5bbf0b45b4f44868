"""What a generator is measured against. These take a generator's arguments, and ignore `epsilon`."""

import numpy as np
import pandas as pd

from leakgauge.data.adult import TARGET
from leakgauge.synthesis.study.release import Release

REAL_ROWS = "Not private: these are real rows."


def real_sample(private: pd.DataFrame, *, epsilon: float, seed: int, rows: int = 1000) -> Release:
    return Release(private.take(np.random.default_rng(seed).choice(len(private), rows, replace=False)), label=REAL_ROWS)


def real_full(private: pd.DataFrame, *, epsilon: float, seed: int, rows: int = 1000) -> Release:
    return Release(private, label=REAL_ROWS)


def majority(private: pd.DataFrame, *, epsilon: float, seed: int, rows: int = 1000) -> Release:
    """Real rows that all carry the commoner label, so that any learner predicts it."""
    sample = real_sample(private, epsilon=epsilon, seed=seed, rows=rows).rows
    return Release(sample.assign(**{TARGET: private[TARGET].mode()[0]}), label=REAL_ROWS)
