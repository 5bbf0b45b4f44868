"""A scikit-learn scorer as a function of labels and predictions."""

import difflib
import math
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from leakgauge.auditing.case import Case
from leakgauge.errors import InputError

Scoring = Callable[[NDArray[Any], NDArray[Any]], float]


class _Repeater(BaseEstimator):
    """Hands a scikit-learn scorer predictions that were already made, as if they were features."""

    classes_: NDArray[np.intp]


class _RepeatedNumbers(RegressorMixin, _Repeater):
    def predict(self, predicted: NDArray[Any]) -> NDArray[Any]:
        return predicted


class _RepeatedClasses(ClassifierMixin, _Repeater):
    def predict(self, predicted: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(predicted.argmax(axis=1))


class _RepeatedShares(_RepeatedClasses):
    def predict_proba(self, predicted: NDArray[Any]) -> NDArray[Any]:
        present = predicted[:, self.classes_] + 1e-15
        return np.asarray(present / present.sum(axis=1, keepdims=True))


class _RepeatedMargins(_RepeatedClasses):
    def decision_function(self, predicted: NDArray[Any]) -> NDArray[Any]:
        return predicted[:, 1] - 0.5 if predicted.shape[1] == 2 else predicted[:, self.classes_]


def named_metric(case: Case, own_model: Any) -> Scoring:
    name, y = str(case.options.metric), case.problem.target.values
    names = get_scorer_names()
    if name not in names:
        near = [f"neg_{name}"] if f"neg_{name}" in names else difflib.get_close_matches(name, names, 3, 0.4)
        hint = f"did you mean {' or '.join(map(repr, near))}?" if near else "see sklearn.metrics.get_scorer_names()"
        raise InputError(f"the metric {case.options.metric!r} is not the name of a scikit-learn scorer; {hint}")
    scorer, gives_shares = get_scorer(name), own_model is None or hasattr(own_model, "predict_proba")
    repeating = _RepeatedNumbers if not case.problem.classes else _RepeatedShares if gives_shares else _RepeatedMargins

    def strict(truth: NDArray[Any], predicted: NDArray[Any]) -> float:
        repeater = repeating()
        repeater.classes_ = np.unique(truth) if case.task == "multiclass" else np.arange(2)
        return float(scorer(repeater, predicted, truth))

    def metric(truth: NDArray[Any], predicted: NDArray[Any]) -> float:
        with suppress(ValueError):  # a half with one class
            return strict(truth, predicted)
        return math.nan

    rows = case.tally.even_sample(1000)
    try:
        with warnings.catch_warnings(action="ignore"):
            strict(y[rows], np.eye(len(case.problem.classes))[y[rows]] if case.problem.classes else y[rows])
    except (ValueError, AttributeError) as error:
        if isinstance(error, AttributeError) and repeating is _RepeatedMargins:
            raise InputError(f"the metric {name!r} needs probabilities, and the model has no predict_proba") from None
        raise InputError(f"the metric {name!r} does not suit a {case.task} target: {error}") from None
    return metric
