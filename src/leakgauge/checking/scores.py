"""Reading what an evaluation returns as one score."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.checking.canaries import Draw
from leakgauge.checking.subjects import SubjectError
from leakgauge.data.names import listed

MOST_SCORES = 200
"""More numbers than this are features of some of the rows, not the scores of folds."""
LARGEST_DEVIATION = 0.25
ALONE = "return the validation score alone"
NOT_A_SCORE = re.compile(r"train|std|dev|_sd$|^sd$|time|^n_|^(fold|split|seed)s?$")
PREFERRED = (re.compile(r"test|val|cv|oof|holdout"), re.compile(r"auc"), re.compile(r"mean|avg"))


def most_scores(draw: Draw) -> float:
    return min(MOST_SCORES, len(draw.y) / 2)


def read_score(output: Any, draw: Draw) -> float:
    """A number, the mean of fold scores, or the validation score among other results."""
    if _is_by_level(output, draw.X):
        raise SubjectError("returned a value for each level; map them back to the rows, as the model would get them")
    scores = _as_scores(_pick(output, draw), draw)
    if scores is None:
        shape = getattr(output, "shape", None)
        what = "None" if output is None else f"a {type(output).__name__}" + (f" of shape {shape}" if shape else "")
        raise SubjectError(
            f"returned {what}, which is neither a score nor features for the {len(draw.y):,} rows it was given"
        )
    if not np.isfinite(scores).any():
        raise SubjectError("returned a score that is not a number")
    return _mean(scores)


def as_numbers(value: Any) -> NDArray[np.float64] | None:
    if value is None or isinstance(value, str | bool):
        return None
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _as_scores(value: Any, draw: Draw) -> NDArray[np.float64] | None:
    scores = as_numbers(value)
    return scores if scores is not None and scores.ndim <= 1 and 0 < scores.size <= most_scores(draw) else None


def _mean(scores: NDArray[np.float64]) -> float:
    """scikit-learn scores a fold that failed as NaN."""
    finite = scores[np.isfinite(scores)]
    return float(finite.mean()) if finite.size else np.nan


def _pick(output: Any, draw: Draw) -> Any:
    if isinstance(output, list) and output and all(isinstance(fold, Mapping) for fold in output):
        output = pd.DataFrame(output)
    if hasattr(output, "_asdict"):
        output = output._asdict()
    if isinstance(output, Mapping | pd.DataFrame) or (isinstance(output, pd.Series) and output.index.dtype.kind == "O"):
        return _by_name(output, draw)
    if isinstance(output, tuple):
        return _by_position(output, draw)
    return getattr(output, "best_score_", output)


def _by_name(results: Any, draw: Draw) -> Any:
    scores = {
        str(name).lower(): numbers
        for name, value in results.items()
        if (numbers := _as_scores(value, draw)) is not None
    }
    names = [name for name in scores if not NOT_A_SCORE.search(name)] or list(scores)
    for pattern in PREFERRED:
        names = list(filter(pattern.search, names)) or names
    if len({re.sub(r"\d+", "", name) for name in names}) > 1:
        raise SubjectError(f"returned several scores, {listed(names)}: {ALONE}")
    # Names that differ only in a number are folds.
    return [_mean(scores[name]) for name in names]


def _by_position(results: tuple[Any, ...], draw: Draw) -> Any:
    """The first number, as in (mean, deviation) or (model, score), unless another could be the score as well."""
    means = [_mean(scores) for item in results if (scores := _as_scores(item, draw)) is not None]
    for other in means[1:]:
        if max(LARGEST_DEVIATION, abs(means[0]) / 2) < abs(other) <= 2 * abs(means[0]) and other != means[0]:
            raise SubjectError(f"returned a tuple of several scores: {ALONE}, or a list of the folds' scores")
    return means[:1]


def _is_by_level(output: Any, X: pd.DataFrame) -> bool:
    if not isinstance(output, Mapping | pd.Series | pd.DataFrame):
        return False
    keys = set(output if isinstance(output, Mapping) else output.index)
    return len(keys) > 1 and any(keys == set(column.dropna().unique()) for _, column in X.items())
