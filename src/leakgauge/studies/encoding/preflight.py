"""Checks that need the data or the libraries, made once before any cell runs."""

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from leakgauge.data.sample import Sample
from leakgauge.errors import InputError
from leakgauge.evaluation.gap import measure_gap
from leakgauge.evaluation.learners import Learner
from leakgauge.evaluation.scopes import Encoding
from leakgauge.studies.component import load_learner
from leakgauge.studies.config import ConfigError, blaming
from leakgauge.studies.encoding.cell import make_encoder
from leakgauge.studies.engine.digests import digest
from leakgauge.studies.grid import Arm

AMPLE = 10
"""With this many times the rows that the folds need, no other seed will fall short."""
TRIAL_ROWS = 200

_tried: set[str] = set()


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
    if first.binary_for and sample.task != "binary":
        raise ConfigError(first.binary_for, f"needs a target of two classes, and {first.condition} is {sample.task}")
    with blaming(f"{first.key}.learner"):
        learner = load_learner(first.components["learner"])
    for arm in arms:
        with blaming(f"encoders.{arm.name}"):
            encoder = make_encoder(arm.components["encoder"], sample.task, arm.seeds[0])
        # The conditions of a sweep mostly pair the same encoder and learner, so each pair is tried once.
        pairing = digest(sample.task, arm.components["encoder"], arm.components["learner"], arm.settings)
        if pairing not in _tried:
            _try_pairing(arm, sample, Encoding(encoder, arm.settings["scope"], arm.settings["as_categories"]), learner)
            _tried.add(pairing)


def _try_pairing(arm: Arm, sample: Sample, encoding: Encoding, learner: Learner) -> None:
    """Fit one fold, to learn whether the encoder, the learner and the task suit each other."""
    rows, seed = len(sample.development.y), arm.seeds[0]

    def fit(most: int) -> None:
        part = sample.development.take(np.arange(min(most, rows)))
        fold = (np.arange(len(part.y)),) * 2
        measure_gap(Sample(part, part, sample.task), encoding, learner, seed=seed, folds=[fold])

    with warnings.catch_warnings(action="ignore"):
        with suppress(Exception):  # a few rows can fail where all would not
            return fit(TRIAL_ROWS)
        try:
            return fit(rows)
        except Exception as error:
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            problem = f"{arm.name} with this learner fails on a {sample.task} target: {cause}"
            raise ConfigError(arm.key, problem) from None


def _scarcest(sample: Sample) -> tuple[int, str]:
    y = sample.development.y
    if sample.task == "regression":
        return len(y) // 2, "pairs of development rows"
    classes = max(2, int(sample.holdout.y.max()) + 1)
    return int(np.bincount(y, minlength=classes).min()), "development rows of each class"
