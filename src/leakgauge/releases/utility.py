"""How well a model trained on one table predicts another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.task import Task
from leakgauge.evaluation.learners import Learner, Training
from leakgauge.evaluation.metrics import score


def as_numbers(tables: Sequence[pd.DataFrame]) -> list[NDArray[np.float64]]:
    """Each table as a matrix, with a level replaced by its place among the sorted levels of them all."""
    joined = pd.concat(tables, ignore_index=True)
    for name in joined.select_dtypes(exclude="number"):
        joined[name] = pd.factorize(joined[name], sort=True)[0]
    return np.split(joined.to_numpy(float), np.cumsum([len(table) for table in tables])[:-1])


def utility(
    train: pd.DataFrame, test: pd.DataFrame, target: str, learner: Learner, *, seed: int, regression: bool = False
) -> dict[str, float]:
    """`accuracy`, `macro_f1` and `auc` on `test`, or `r2` for a regression."""
    features = as_numbers([table.drop(columns=target) for table in (train, test)])
    joined = pd.DataFrame(np.vstack(features))
    low, span = joined.min().to_numpy(), (joined.max() - joined.min()).replace(0, 1).to_numpy()
    known, unseen = ((part - low) / span for part in features)
    y = pd.concat([train[target], test[target]])
    if regression:
        taught, truth = np.split(y.to_numpy(float), [len(train)])
        return {"r2": score("regression", truth, learner(Training(known, taught, "regression", seed))(unseen))}

    codes, classes = pd.factorize(y, sort=True)
    taught, truth = np.split(codes, [len(train)])
    task: Task = "binary" if len(classes) == 2 else "multiclass"
    if np.ptp(taught) == 0:
        shares = np.tile(np.arange(len(classes)) == taught[0], (len(test), 1)).astype(float)
    else:
        shares = learner(Training(known, taught, task, seed, len(classes)))(unseen)
        if task == "binary":
            # A learner without probabilities gives a margin, whose classes part at 0.
            is_probability = ((shares >= 0) & (shares <= 1)).all()
            shares = np.column_stack([is_probability - shares, shares])
    predicted = shares.argmax(axis=1)
    return {
        "accuracy": float(np.mean(predicted == truth)),
        "macro_f1": _macro_f1(truth, predicted),
        "auc": score(task, truth, shares[:, 1] if task == "binary" else shares),
    }


def _macro_f1(truth: NDArray[Any], predicted: NDArray[Any]) -> float:
    named = np.bincount(np.concatenate([truth, predicted]))
    hits = np.bincount(truth[truth == predicted], minlength=len(named))
    return float(np.mean(2 * hits[named > 0] / named[named > 0]))
