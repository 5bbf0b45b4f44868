"""The check itself: look at every canary, measure the worst on fresh noise, and name the mechanism.

Measuring afresh keeps the choice of canary out of the estimate, so there is one test and not one for each canary.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

from leakgauge.checking import mechanism as mechanisms
from leakgauge.checking.canaries import container_of, make_canaries
from leakgauge.checking.chance import INSENSITIVE_METRICS, Metric, confirmed, named_metric, recognise_metric, tightened
from leakgauge.checking.mechanism import Mechanism
from leakgauge.checking.probe import scored_classes
from leakgauge.checking.result import CanaryGap, CanaryResult, canary_name
from leakgauge.checking.rule import CONFIDENCE, MANY_ROWS, Rule, rule_for
from leakgauge.checking.subjects import Form, SubjectError, as_subject
from leakgauge.checking.trial import Harness, Trial, build_harness
from leakgauge.data.task import Task
from leakgauge.errors import InputError
from leakgauge.evaluation.statistics import Interval, t_interval

MAX_DENSE_CELLS = 50_000_000
TRACES = 5
"""Draws on which the route of the label is traced."""


@dataclass
class _Run:
    rng: np.random.Generator
    rule: Rule
    notes: list[str]
    progress: Callable[[], object]
    failures: dict[int | None, SubjectError] = field(default_factory=dict)

    def repeat(self, harness: Harness, levels: int | None, count: int) -> list[Trial]:
        """Some code fails on the odd draw, as when a level is missing from a fold. It gets as many tries again."""
        trials: list[Trial] = []
        for attempt in range(2 * count):
            try:
                trials.append(harness.run(levels, self.rng))
            except SubjectError as error:
                self.failures[levels] = error
            self.progress()
            if len(trials) == count or (attempt and not trials):
                break
        return trials


def run_check(
    subject: Any,
    X: Any,
    y: Any,
    *,
    seed: int,
    task: Task | None,
    metric: str | None,
    chance: float | None,
    progress: Callable[[], object] | None,
) -> CanaryResult:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"the seed must be a whole number from 0, not {seed!r}")
    rng, plain, calls = np.random.default_rng(seed), as_subject(subject), 0

    def counted(X: Any, y: Any) -> Any:
        nonlocal calls
        calls += 1
        return plain.function(X, y)

    canaries = make_canaries(X, y, task, rng)
    stated = _stated_metric(metric, chance, canaries.task, canaries.values)
    # On few rows, the threads of BLAS and OpenMP spend longer waiting for each other than working.
    with threadpool_limits(1 if canaries.rows < MANY_ROWS else None):
        harness = build_harness(replace(plain, function=counted), canaries, Form(container_of(X), container_of(y)), rng)
        notes = [plain.note, *harness.notes] if plain.note else [*harness.notes]
        if harness.kind == "evaluation":
            score = partial(harness.shuffled().score, rng)
            if stated and chance is None:
                stated = confirmed(stated, score, canaries.task, canaries.values)
            scored_in = stated or recognise_metric(score, canaries.task, canaries.values)
            harness = replace(harness, metric=tightened(scored_in, score))
            if not stated and scored_in.name not in ("auc", "r2"):
                notes.append(f"Its score on a blank column is that of {scored_in.label}, so it was read as that.")
            if scored_in.name in INSENSITIVE_METRICS:
                harness = replace(harness, canaries=harness.canaries.with_row_ids())
                notes.append(f"Only large leaks show in {scored_in.label}: return the AUC for a sharper check.")
        rule = rule_for(harness.kind, scored_classes(canaries.task, canaries.values), harness.metric.unit)
        result = _judge(harness, _Run(rng, rule, notes, progress or (lambda: None)))
    return replace(result, calls=calls)


def _stated_metric(name: str | None, chance: float | None, task: Task, values: Any) -> Metric | None:
    metric = None if name is None else named_metric(name, task, values)
    if chance is None:
        return metric
    if not math.isfinite(chance):
        raise InputError(f"chance must be a finite number, not {chance}")
    if metric and metric.is_loss and chance:
        return replace(metric, chance=abs(chance), unit=abs(chance), slack=0)
    return replace(metric or Metric("score", "score", chance), chance=chance, unit=max(1.0, abs(chance)), slack=0)


def _judge(harness: Harness, run: _Run) -> CanaryResult:
    screened = _screen(harness, run)
    levels = max(screened, key=lambda canary: canary.gap).levels
    trials = _measure(harness, run, levels)
    interval = _interval(trials)
    mechanism = _mechanism(harness, run, levels, trials) if run.rule.shows_leak(_gaps(trials)) else None
    for failed, error in run.failures.items():
        run.notes.append(f"Draws of {canary_name(failed)} were left out where it {error}.")
    return CanaryResult(
        subject=harness.subject.name,
        kind=harness.kind,
        leaks=mechanism is not None,
        mechanism=mechanism,
        gap=interval.mean,
        gap_low=interval.low,
        gap_high=interval.high,
        confidence=CONFIDENCE,
        allowance=run.rule.allowance,
        metric=harness.metric.label,
        chance=harness.metric.chance,
        task=harness.canaries.task,
        rows=harness.canaries.rows,
        levels=levels,
        repeats=len(trials),
        feature=Counter(trial.feature for trial in trials).most_common(1)[0][0] if mechanism else None,
        cause=mechanisms.explain(mechanism) if mechanism else None,
        advice=mechanisms.remedy(mechanism, harness.kind) if mechanism else None,
        canaries=tuple(screened),
        notes=tuple(run.notes),
        calls=0,
    )


def _screen(harness: Harness, run: _Run) -> list[CanaryGap]:
    screened: list[CanaryGap] = []
    widths: dict[int, int] = {}
    for levels in harness.canaries.cardinalities():
        if _dense_cells(widths, levels or harness.canaries.most_levels(), harness.canaries.rows) > MAX_DENSE_CELLS:
            run.notes.append(f"It returns a dense column a level, so a canary of {canary_name(levels)} was not tried.")
        elif trials := run.repeat(harness, levels, run.rule.screening):
            screened.append(CanaryGap(levels, _interval(trials).mean, len(trials)))
            widths |= {levels: trials[0].dense_width} if levels else {}
    if not screened:
        raise _failure(harness, run, next(iter(run.failures)))
    return screened


def _dense_cells(widths: dict[int, int], levels: int, rows: int) -> float:
    """The size of the output on so many levels, if its width grows on as it did over the last two canaries."""
    if len(widths) < 2:
        return 0
    (fewer, narrower), (more, wider) = list(widths.items())[-2:]
    return (wider - narrower) / (more - fewer) * levels * rows


def _measure(harness: Harness, run: _Run, levels: int | None) -> list[Trial]:
    """Repeat until the interval shows a leak, or shows that none worth reporting is left."""
    trials: list[Trial] = []
    for look in run.rule.looks:
        trials += run.repeat(harness, levels, look - len(trials))
        if len(trials) < 3:
            raise _failure(harness, run, levels)
        if run.rule.is_settled(_gaps(trials)):
            break
    return trials


def _mechanism(harness: Harness, run: _Run, levels: int | None, trials: list[Trial]) -> Mechanism | None:
    """None if the gap proves to be the luck of the one order that the user's labels came in."""
    if harness.canaries.keep_order:
        harness = harness.shuffled()
        shuffled, gap = _measure(harness, run, levels), _interval(trials).mean
        rest = _interval(shuffled)
        # Every repeat kept the same labels, so their order is one draw: it is set against single shuffled draws.
        spread = float(np.std(_gaps(shuffled), ddof=1)) * math.sqrt(1 + 1 / len(shuffled))
        stands_out = gap - rest.mean > stats.t.ppf((1 + CONFIDENCE) / 2, len(shuffled) - 1) * spread
        persists = run.rule.shows_leak(_gaps(shuffled))
        if stands_out and (not persists or rest.mean < gap / 4):
            return mechanisms.ROW_ORDER
        if not persists:
            run.notes.append("The gap is no more than one order of these labels gives by luck: shuffled, it is gone.")
            return None
    if harness.kind == "evaluation" or trials[0].adds_rows:
        return mechanisms.VALIDATION_LABELS
    weights = [trial.own_label_weight for trial in run.repeat(replace(harness, traces_label=True), levels, TRACES)]
    return mechanisms.COMPLEMENT if weights and np.median(weights) < 0.5 else mechanisms.OWN_LABEL


def _gaps(trials: list[Trial]) -> list[float]:
    return [trial.gap for trial in trials]


def _interval(trials: list[Trial]) -> Interval:
    return t_interval(_gaps(trials), CONFIDENCE)


def _failure(harness: Harness, run: _Run, levels: int | None) -> InputError:
    error = InputError(f"on a canary of {canary_name(levels)}, {harness.subject.name} {run.failures[levels]}")
    error.__cause__ = run.failures[levels].__cause__
    return error
