"""The cross-validated score of each scenario, with its noise. Each is fitted once."""

import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from leakgauge.auditing.case import Case
from leakgauge.auditing.estimate import Estimate
from leakgauge.auditing.holdouts import strata_of
from leakgauge.auditing.model import Model, Predictions
from leakgauge.auditing.named_metric import Scoring, named_metric
from leakgauge.auditing.scenario import Scenario
from leakgauge.auditing.sizing import FOLDS, fit_seconds, model_shape, pools_folds, stratifies_groups
from leakgauge.data.sample import Floats, Indices
from leakgauge.data.splits import Fold, random_splitter
from leakgauge.evaluation.folds import forward_folds
from leakgauge.evaluation.metrics import score
from leakgauge.evaluation.parallel import in_threads

HALVES = 24
"""A score on a random half of the rows differs from the whole's about as much as the whole's does from the truth."""
ENOUGH_SCORED_ROWS = 15_000
MOST_SCORED_ROWS = 50_000
REPEATED_BELOW_SECONDS = 0.2


class Scoreboard:
    def __init__(self, case: Case, advance: Callable[[], object]) -> None:
        self._case, self._advance, self.model = case, advance, Model(case)
        self._y = y = case.problem.target.values
        self._known: dict[Scenario, Estimate] = {}
        self._halves = np.random.default_rng(case.options.seed).integers(2**HALVES, size=len(y))
        self._is_scored = strata_of(y, bool(case.problem.classes)) >= 0
        self._metric = None if case.options.metric is None else named_metric(case, self.model.own)

    def __getitem__(self, scenario: Scenario) -> Estimate:
        return self.measure([scenario])[0]

    def measure(self, scenarios: Sequence[Scenario]) -> list[Estimate]:
        """Asking for several at once keeps every core busy."""
        folds = {scenario: self._folds(scenario) for scenario in scenarios if scenario not in self._known}
        self.model.frame  # noqa: B018  decided once, before the threads start
        jobs = [partial(self._fold_estimate, key, *fold, own) for key, own in folds.items() for fold in own]
        estimates = []
        with warnings.catch_warnings(action="ignore"):
            for estimate in in_threads(jobs, len(self._y)):
                estimates.append(estimate)
                self._advance()
        in_turn = iter(estimates)
        self._known |= {scenario: Estimate.mean(list(islice(in_turn, len(own)))) for scenario, own in folds.items()}
        return [self._known[scenario] for scenario in scenarios]

    def with_seen_rows(self, scenario: Scenario, share: float) -> Estimate:
        """The score if this share of the scored rows had been trained on."""
        rng, estimates = np.random.default_rng(self._case.options.seed), []
        with warnings.catch_warnings(action="ignore"):
            for training, scored in (folds := self._folds(scenario)):
                is_swapped = rng.random(len(scored)) < share
                mixed = np.where(is_swapped, rng.choice(training, len(scored)), scored)
                estimates.append(self._fold_estimate(scenario, training, mixed, folds))
                self._advance()
        return Estimate.mean(estimates)

    def _folds(self, scenario: Scenario) -> list[Fold]:
        """Those of the recommended script. A large table uses only the first, and a small one is cut twice."""
        case = self._case
        rows = np.arange(len(self._y)) if scenario.copies is None else np.flatnonzero(scenario.copies.is_first)
        y, groups = self._y[rows], None if scenario.entity is None else scenario.entity.codes[rows]
        if scenario.timeline is not None:
            folds = forward_folds(scenario.timeline.times[rows], groups)
        else:
            entities = len(rows) if groups is None else len(pd.unique(groups))
            wanted = FOLDS * (1 + (fit_seconds(*model_shape(case)) < REPEATED_BELOW_SECONDS and len(rows) < 2000))
            wanted = min(wanted, max(math.ceil(FOLDS * ENOUGH_SCORED_ROWS / entities), 2))
            folds, seed = [], case.options.seed
            with warnings.catch_warnings(action="ignore"), suppress(ValueError):  # too few rows of any class
                while len(folds) < wanted:
                    folds += islice(self._splitter(groups, entities, seed).split(y, y, groups), wanted - len(folds))
                    seed += 1
        thinned = (
            (rows[training], rows[scored][:: -(-len(scored) // MOST_SCORED_ROWS) or 1]) for training, scored in folds
        )
        return [fold for fold in thinned if all(len(part) and np.ptp(self._y[part]) for part in fold)]

    def _splitter(self, groups: Any, entities: int, seed: int) -> Any:
        if groups is None:
            return random_splitter(self._case.task, FOLDS, seed)
        splitter = StratifiedGroupKFold if stratifies_groups(self._case, entities) else GroupKFold
        return splitter(min(FOLDS, entities), shuffle=True, random_state=seed)

    def _fold_estimate(self, scenario: Scenario, training: Indices, scored: Indices, folds: Sequence[Fold]) -> Estimate:
        predictions = self.model.predict(scenario, training, scored)
        usual = self._scores(self._usual_metric, predictions, scored, self._halves[scored])
        is_pooled = pools_folds(self._case, scenario)
        if is_pooled:
            usual = self._pooled(usual, scored, folds, self._halves)
        if self._metric is None and scenario.entity is None:
            return Estimate(usual, usual, predictions.gains)
        # Rows of one entity are not independent, so they share their halves.
        halves = self._halves if scenario.entity is None else self._halves[scenario.entity.codes % len(self._halves)]
        shown = self._scores(self._metric or self._usual_metric, predictions, scored, halves[scored])
        if is_pooled and self._metric is None:
            shown = self._pooled(shown, scored, folds, halves)
        return Estimate(shown, usual, predictions.gains)

    def _pooled(self, r2: Floats, scored: Indices, folds: Sequence[Fold], halves: Indices) -> Floats:
        """A fold's R², against the variance of all the folds' scored rows in place of its own."""
        own, pooled = (
            np.array([self._y[rows][mask].var() for mask in self._masks(rows, halves[rows])])
            for rows in (scored, np.concatenate([rows for _, rows in folds]))
        )
        return np.asarray(1 - (1 - r2) * own / pooled)

    def _masks(self, scored: Indices, halves: Indices) -> list[NDArray[np.bool_]]:
        kept = self._is_scored[scored]
        return [kept, *(kept & (halves >> half & 1 > 0) for half in range(HALVES))]

    def _scores(
        self, metric: Scoring, predictions: Predictions, scored: Indices, halves: Indices
    ) -> NDArray[np.float64]:
        """On all the scored rows, and then on each half."""
        y, masks = self._y[scored], self._masks(scored, halves)
        return np.array([metric(y[mask], predictions.values[mask]) if mask.any() else math.nan for mask in masks])

    def _usual_metric(self, y: NDArray[Any], predicted: NDArray[Any]) -> float:
        return score(self._case.task, y, predicted[:, 1] if self._case.task == "binary" else predicted)
