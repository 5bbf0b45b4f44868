"""A table and its splits as an audit saw them, in the forms that scikit-learn takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.sample import Indices
from leakgauge.data.structure import STRUCTURE_COLUMN
from leakgauge.diagnosis.audit.findings import Request
from leakgauge.diagnosis.audit.holdouts import PARTS, scorable_split, split_seeds
from leakgauge.diagnosis.audit.reading import read_audited
from leakgauge.evaluation.learners import for_every_class
from leakgauge.evaluation.metrics import score


@dataclass(frozen=True)
class Replay:
    X: pd.DataFrame
    y: NDArray[np.number]
    """Class codes from 0, or the numbers less their mean."""
    levels: list[str]
    """The columns of `X` that the encoder takes. With a group or a time, the last one holds it."""
    folds: list[tuple[Indices, Indices]]
    """The training rows and the holdout of each split."""


def replay(source: Any, target: str, *, seed: int = 0, splits: int = PARTS, **options: Any) -> Replay:
    """`options` are the `columns`, `group`, `time` and `task` of `audit`."""
    setup, problem, structure = read_audited(source, Request(target, **options))
    X, levels = problem.features, list(setup.levels)
    if structure is not None:
        X[STRUCTURE_COLUMN] = structure.keys
        levels.append(STRUCTURE_COLUMN)
    in_time = setup.request.time is not None
    folds = []
    for each in split_seeds(seed, 1 if in_time else splits):
        split = scorable_split(problem, structure, each, matched_fold=True)
        folds.append((split.development if in_time else split.development[split.fold[0]], split.holdout))
    return Replay(X, problem.rows.y, levels, folds)


def one_vs_rest_auc(model: Any, X: pd.DataFrame, y: NDArray[np.intp]) -> float:
    """A scorer. scikit-learn's `roc_auc_ovr` fails where a class is absent from the training rows or from `y`."""
    shares = for_every_class(model.predict_proba(X), model.classes_, max(y.max(), model.classes_.max()) + 1)
    return score("multiclass", y, shares)
