"""The model behind the scores: LightGBM as a competent user would set it up, or the user's own."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from leakgauge.auditing.case import Case
from leakgauge.auditing.scenario import Scenario
from leakgauge.auditing.sizing import MOST_TRAINING_ROWS, model_settings, uses_own_categories
from leakgauge.data.sample import Floats, Indices
from leakgauge.encoders.target import TargetEncoder
from leakgauge.errors import InputError
from leakgauge.evaluation.learners import Training, for_every_class, on_seen_classes
from leakgauge.loading import builds_estimator, load_object

TRIAL_ROWS = 300


@dataclass(frozen=True)
class Predictions:
    values: NDArray[Any]
    """A score for each class, or the predicted number."""
    gains: dict[str, float]
    """How much the model used each column. Empty for a user's model."""


class Model:
    def __init__(self, case: Case) -> None:
        self._case, self._y = case, case.problem.target.values
        self._classes = len(case.problem.classes)
        self.own = None if case.options.model is None else _own_estimator(case)
        self._frame_error: Exception | None = None

    @cached_property
    def frame(self) -> pd.DataFrame | None:
        """What the user's model is given if it does its own preparation, as a Pipeline over named columns does."""
        if self.own is None or not any(hasattr(part, "steps") for part in [self.own, *self.own.get_params().values()]):
            return None
        case, features = self._case, [column.name for column in self._case.features]
        rows = case.tally.even_sample(TRIAL_ROWS)
        # The model may name a column that was excluded.
        for names in dict.fromkeys([tuple(features), tuple(case.coded)]):
            frame = _with_constant(pd.DataFrame({name: case.table[name].typed for name in names}), case.left_out)
            try:
                with warnings.catch_warnings(action="ignore"):
                    clone(self.own).fit(frame.iloc[rows], self._y[rows])
                return frame
            except Exception as error:
                self._frame_error = self._frame_error or error
        return None

    def predict(self, scenario: Scenario, training: Indices, scored: Indices) -> Predictions:
        """Fit on the training rows, and predict the scored ones."""
        names = [column.name for column in self._case.features if column.name not in scenario.unused]
        if self.frame is not None:
            frame = _with_constant(self.frame, scenario.unused)
            return Predictions(self._predict_own(self.own, frame.iloc[training], training, frame.iloc[scored]), {})
        sampled = np.arange(len(training))
        if len(training) > MOST_TRAINING_ROWS:
            sampled = np.sort(np.random.default_rng(0).choice(sampled, MOST_TRAINING_ROWS, replace=False))
        sources, categories, known, unseen = self._features(names, scenario, training, sampled, scored)
        if self.own is not None:
            filled = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), self.own)
            return Predictions(self._predict_own(filled, known, training[sampled], unseen), {})
        values, gains = self._boost(known, self._y[training[sampled]], categories, unseen)
        return Predictions(values, pd.Series(gains).groupby(sources).sum().to_dict() if names else {})

    def _features(
        self, names: Sequence[str], scenario: Scenario, training: Indices, sampled: Indices, scored: Indices
    ) -> tuple[list[str], int, Floats, Floats]:
        """Each feature's column, how many lead as level codes, and the features of the sampled and the scored rows."""
        case, levels = self._case, set(self._case.encoded)
        encoded, numbers = [name for name in names if name in levels], [name for name in names if name not in levels]
        as_codes = self.own is None and uses_own_categories(case)
        sources, known, unseen = [], [], []
        if encoded and not as_codes:
            codes = np.column_stack([case.coded[name].codes for name in encoded])
            groups = None if scenario.entity is None else scenario.entity.codes[training]
            encoder = TargetEncoder(task=case.task)
            known.append(encoder.fit_transform(codes[training], self._y[training], groups=groups)[sampled])
            unseen.append(encoder.transform(codes[scored]))
            sources += np.repeat(encoded, known[0].shape[1] // len(encoded)).tolist()
        for name in [*encoded, *numbers] if as_codes else numbers:
            values: Any = case.coded[name].codes if name in levels else case.coded[name].numbers
            known.append(values[training[sampled]])
            unseen.append(values[scored])
            sources.append(name)
        if not names:
            known, unseen = [np.zeros(len(sampled))], [np.zeros(len(scored))]
        return (
            sources,
            len(encoded) * as_codes,
            np.column_stack(known).astype(float),
            np.column_stack(unseen).astype(float),
        )

    def _boost(self, known: Floats, y: NDArray[Any], categories: int, unseen: Floats) -> tuple[Floats, Floats]:
        from leakgauge.evaluation.learners import boosting

        # LightGBM keeps seven digits of a label, which a large offset would use up.
        offset = 0 if self._classes else y.mean()
        training = Training(known, y - offset, self._case.task, 0, self._classes, categories)
        training, finish = on_seen_classes(training) if self._classes else (training, lambda values: values + offset)
        booster = boosting.train(training, fast_path=False, **model_settings(self._case))
        return finish(np.asarray(booster.predict(unseen, num_threads=1))), booster.feature_importance("gain")

    def _predict_own(self, estimator: Any, known: Any, rows: Indices, unseen: Any) -> NDArray[Any]:
        try:
            fitted = clone(estimator).fit(known, self._y[rows])
            if not self._classes:
                return np.asarray(fitted.predict(unseen), dtype=float).ravel()
            if hasattr(fitted, "predict_proba"):
                return for_every_class(fitted.predict_proba(unseen), fitted.classes_, self._classes)
            margins = np.asarray(fitted.decision_function(unseen))
        except Exception as error:
            # A Pipeline that fails either way was written for the table's own columns.
            cause = self._frame_error if self._frame_error and self.frame is None else error
            text = str(cause).strip().partition("\n")[0]
            raise InputError(f"the model fails on this table: {type(cause).__name__}: {text}") from cause
        margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
        return for_every_class(0.5 + np.arctan(margins) / np.pi, fitted.classes_, self._classes)


def _with_constant(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """The model may name its columns, so one that is dropped is made constant."""
    frame = frame.copy(deep=False)
    for name in frame.columns.intersection(list(names)):
        frame[name] = frame[name].take(np.full(len(frame), frame[name].notna().argmax())).array
    return frame


def _own_estimator(case: Case) -> Any:
    """An estimator, or its class, a function that builds it or `FILE:NAME`. Unset seeds become the audit's."""
    model = case.options.model
    model = load_object(model) if isinstance(model, str) else model
    try:
        model = clone(model() if builds_estimator(model) else model)
    except TypeError as error:
        raise InputError(f"the model must be a scikit-learn estimator: {error}") from None
    if (is_classifier if case.task == "regression" else is_regressor)(model):
        raise InputError(f"the target was read as {case.task}, which this model does not do; set the task or the model")
    unseeded = [name for name, value in model.get_params().items() if name.endswith("random_state") and value is None]
    return model.set_params(**dict.fromkeys(unseeded, case.options.seed))
