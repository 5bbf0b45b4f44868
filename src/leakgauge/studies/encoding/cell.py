"""One (condition, seed, encoder) cell."""

import math
from typing import Any

import numpy as np

from leakgauge.data.task import Task
from leakgauge.errors import InputError
from leakgauge.evaluation.gap import measure_gap
from leakgauge.evaluation.scopes import Encoding, Scope
from leakgauge.studies.component import Component, load_learner


def measure(
    seed: int,
    *,
    source: Component,
    encoder: Component,
    learner: Component,
    scope: Scope,
    as_categories: bool,
    folds: int,
) -> dict[str, float]:
    np.random.seed(seed)  # for others' code that draws from NumPy's global generator
    sample = source(seed)
    encoding = Encoding(make_encoder(encoder, sample.task, seed), scope, as_categories)
    scores = measure_gap(sample, encoding, load_learner(learner), seed=seed, folds=folds)
    if math.isnan(scores.gap):
        raise InputError("the score is undefined: the holdout has one class or a constant target")
    return {"cv_score": scores.cv_score, "holdout_score": scores.holdout_score, "gap": scores.gap}


def make_encoder(component: Component, task: Task, seed: int) -> Any:
    """An encoder with a `task` or a `random_state` gets the cell's, unless the config sets it."""
    encoder = component()
    if hasattr(encoder, "get_params"):
        defaults = encoder.get_params(deep=False)
        unset = {name for name, value in defaults.items() if name not in component.params and not _is_retired(value)}
        encoder.set_params(**{name: value for name, value in [("task", task), ("random_state", seed)] if name in unset})
    return encoder


def _is_retired(default: object) -> bool:
    """scikit-learn's mark for a parameter that warns when it is set."""
    return isinstance(default, str) and default == "deprecated"
