"""Checks that need the data or the libraries, made once before any cell runs."""

import math
from collections.abc import Sequence

import numpy as np

from leakgauge.data.sample import Sample
from leakgauge.studies.config import ConfigError, blaming
from leakgauge.studies.encoding.cell import make_encoder
from leakgauge.studies.grid import Arm
from leakgauge.studies.learner import load_learner

AMPLE = 10
"""With this many times the rows that the folds need, no other seed will fall short."""


def check(arms: Sequence[Arm]) -> None:
    """Check the arms of one condition."""
    first = arms[0]
    folds = first.settings["folds"]
    # Inner folds are cut from a fold's training rows, which are fewer.
    nested = any(arm.settings["scope"] == "cross_fitted" for arm in arms)
    needed = math.ceil(folds * folds / (folds - 1)) if nested else folds
    for seed in first.seeds:
        with blaming(first.key):
            sample = first.components["source"](seed)
        scarcest, what = _scarcest(sample)
        if scarcest < needed:
            problem = f"{folds} folds need {needed} {what}, but seed {seed} of {first.condition} has {scarcest}"
            raise ConfigError(f"{first.key}.folds", f"{problem}; use more rows or fewer folds")
        if scarcest >= AMPLE * needed:
            break
    with blaming(f"{first.key}.learner"):
        load_learner(first.components["learner"])
    for arm in arms:
        with blaming(f"encoders.{arm.name}"):
            make_encoder(arm.components["encoder"], sample.task, seed)


def _scarcest(sample: Sample) -> tuple[int, str]:
    y = sample.development.y
    if sample.task == "regression":
        return len(y) // 2, "pairs of development rows"
    classes = max(2, int(sample.holdout.y.max()) + 1)
    return int(np.bincount(y, minlength=classes).min()), "development rows of each class"
