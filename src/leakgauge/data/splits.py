"""Seeded random folds and holdouts, stratified unless the task is regression."""

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from leakgauge.data.sample import Indices, Rows, Sample
from leakgauge.data.task import Task

Fold = tuple[Indices, Indices]
"""Positions of the training rows and of the validation rows."""

HOLDOUT_SHARE = 0.2


def random_splitter(task: Task, folds: int, seed: int) -> KFold | StratifiedKFold:
    splitter = KFold if task == "regression" else StratifiedKFold
    return splitter(folds, shuffle=True, random_state=seed)


def random_holdout(rows: Rows, task: Task, seed: int) -> Sample:
    development, holdout = train_test_split(
        np.arange(len(rows.y)),
        test_size=HOLDOUT_SHARE,
        stratify=None if task == "regression" else rows.y,
        random_state=seed,
    )
    return Sample(rows.take(development), rows.take(holdout), task)
