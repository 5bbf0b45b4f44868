"""The one function that measures a gap. The studies, `audit` and `check` all call it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leakgauge.data.sample import Sample
from leakgauge.data.splits import Fold, random_splitter
from leakgauge.evaluation.learners import Learner, Training
from leakgauge.evaluation.metrics import score
from leakgauge.evaluation.scopes import Encoding, encode_folds

FOLDS = 5


@dataclass(frozen=True)
class Scores:
    cv_score: float
    holdout_score: float

    @property
    def gap(self) -> float:
        return self.cv_score - self.holdout_score


def measure_gap(
    sample: Sample, encoding: Encoding, learner: Learner, *, seed: int, folds: int | Sequence[Fold] = FOLDS
) -> Scores:
    """Cross-validate on the development rows, and score the holdout with each fold's own model.

    Nothing is refitted, so a leak-free gap is 0 in expectation. `folds` is a number of random folds, or the
    folds themselves. A fold whose score is undefined (one class, or a constant target) is left out of the mean.
    """
    y, task = sample.development.y, sample.task
    splitter = random_splitter(task, folds if isinstance(folds, int) else FOLDS, seed)
    outer = list(splitter.split(y, y)) if isinstance(folds, int) else folds
    classes = 1 if task == "regression" else int(max(y.max(), sample.holdout.y.max())) + 1
    categories = sample.development.levels.shape[1] if encoding.as_categories else 0
    cv_scores, holdout_scores = [], []
    for (training, validation), features in zip(outer, encode_folds(sample, encoding, outer, splitter), strict=True):
        predict = learner(Training(features.training, y[training], task, seed, classes, categories))
        cv_scores.append(score(task, y[validation], predict(features.validation)))
        holdout_scores.append(score(task, sample.holdout.y, predict(features.holdout)))
    return Scores(float(np.nanmean(cv_scores)), float(np.nanmean(holdout_scores)))
