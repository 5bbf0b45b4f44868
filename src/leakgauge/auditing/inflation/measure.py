"""The fits of an audit, all through `measure_gap`, and the sums over them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.case import ModelData
from leakgauge.auditing.holdouts import Split, scorable_split, split_seeds
from leakgauge.auditing.inflation.effort import Effort, plan_effort
from leakgauge.auditing.inflation.learners import fit_by_counting, fit_model
from leakgauge.auditing.inflation.pipelines import encoding_of, pipeline_names, rows_for
from leakgauge.auditing.inflation.results import ColumnScores, Inflation, PipelineScores, TableScores
from leakgauge.auditing.inflation.verdicts import judge
from leakgauge.auditing.sizing import lightgbm_settings
from leakgauge.data.sample import Rows, Sample
from leakgauge.data.structure import Structure
from leakgauge.evaluation.gap import Scores, measure_gap
from leakgauge.evaluation.learners import Learner, leaf_rows
from leakgauge.evaluation.parallel import in_processes, in_threads
from leakgauge.evaluation.statistics import t_interval

WORKER_START_SECONDS = 3
LEAST_THREADED_ROWS = 200_000
"""From here little of a fit holds the interpreter's lock, and a worker's copy of the table is dear."""
COLUMN_JOB_SECONDS = 1.5
"""Columns share a job, and with it the cutting of a split, up to this long."""

Fitted = tuple[str | None, str]
"""A column, or None for the whole table, and a pipeline."""
Outcome = list[tuple[Fitted, Scores]]


@dataclass(frozen=True)
class SplitScores:
    """One pipeline's scores, split by split."""

    cv: NDArray[np.float64]
    holdout: NDArray[np.float64]

    @property
    def gaps(self) -> NDArray[np.float64]:
        return self.cv - self.holdout


def measure(
    data: ModelData,
    structure: Structure | None,
    *,
    seed: int,
    splits: int | None,
    progress: Callable[[int, int], object],
) -> Inflation:
    pipelines, names = pipeline_names(structure), list(data.rows.levels.columns)
    effort = plan_effort(data, len(pipelines), splits)
    in_time = structure is not None and structure.times is not None
    jobs = [
        partial(_fit_table, data, effort, structure, name, each)
        for index, each in enumerate(split_seeds(seed, effort.table_splits))
        for name in pipelines
        # Nothing is random in folds that follow time, so a second split would repeat the first.
        if not (index and in_time and name == "recommended")
    ]
    step = max(int(COLUMN_JOB_SECONDS / effort.column_seconds), 1)
    jobs += [
        partial(fit_columns, _only(data, names[start : start + step]), effort, each, index < effort.honest_splits)
        for index, each in enumerate(split_seeds(seed, effort.column_splits))
        for start in range(0, len(names), step)
    ]
    if (rows := len(data.rows.y)) >= LEAST_THREADED_ROWS:
        outcomes = in_threads(jobs, rows)
    else:
        outcomes = in_processes(jobs) if effort.cpu_seconds > 2 * WORKER_START_SECONDS else (job() for job in jobs)
    series = _collect(outcomes, lambda done: progress(done, len(jobs)))
    judgements = judge({name: series[name, "naive"].gaps for name in names})
    columns = {}
    for name in names:
        naive, honest = series[name, "naive"], series[name, "recommended"]
        honest_score = float(np.mean([honest.cv, honest.holdout]))
        columns[name] = ColumnScores(
            float(naive.cv.mean()), float(naive.holdout.mean()), honest_score, judgements[name]
        )
    return Inflation(columns, _table_scores({name: series[None, name] for name in pipelines}), effort, seed)


def _collect(outcomes: Iterable[Outcome], progress: Callable[[int], object]) -> dict[Fitted, SplitScores]:
    progress(0)
    scores = defaultdict(list)
    for done, outcome in enumerate(outcomes, start=1):
        progress(done)
        for key, found in outcome:
            scores[key].append((found.cv_score, found.holdout_score))
    return {key: SplitScores(*np.transpose(pairs)) for key, pairs in scores.items()}


def _only(data: ModelData, names: Sequence[str]) -> ModelData:
    return replace(data, rows=Rows(data.rows.levels[list(names)], data.rows.y))


def fit_columns(data: ModelData, effort: Effort, seed: int, with_honest: bool = False) -> Outcome:
    """Each column alone. The split is always random, so whatever gap it shows is the encoding's."""
    split, rows = scorable_split(data, None, seed), len(data.rows.y)
    learner: Learner = partial(fit_model, settings=lightgbm_settings(min(rows, 1000), 1, 1), columns=1)
    if effort.counts_columns:
        learner = partial(fit_by_counting, leaf=leaf_rows(rows))
    return [
        ((name, pipeline), _fit(_only(data, [name]), None, pipeline, learner, split, seed))
        for name in data.rows.levels
        for pipeline in (("naive", "recommended") if with_honest else ("naive",))
    ]


def _fit_table(data: ModelData, effort: Effort, structure: Structure | None, pipeline: str, seed: int) -> Outcome:
    split = scorable_split(data, structure, seed, matched_fold=pipeline == "recommended")
    learner = partial(fit_model, settings=effort.settings, columns=data.rows.levels.shape[1])
    if pipeline == "recommended" and structure is not None and structure.times is not None:
        return [((None, pipeline), _fit_forward(data, structure, learner, split, seed))]
    return [((None, pipeline), _fit(data, structure, pipeline, learner, split, seed))]


def _fit_forward(data: ModelData, structure: Structure, learner: Learner, split: Split, seed: int) -> Scores:
    """Validate, then refit: the fold's model has missed the rows just before the holdout, and so one step of drift."""
    # Training rows of a single time have no past to be encoded from.
    first = "recommended" if np.ptp(structure.keys[split.development[split.fold[0]]]) else "random_cv"
    validated = _fit(data, structure, first, learner, split, seed)
    both = np.concatenate([split.development, split.holdout])
    earlier, latest = np.split(np.arange(len(both)), [len(split.development)])
    refitted = _fit(data, structure, "recommended", learner, Split(both, split.holdout, (earlier, latest)), seed)
    return Scores(validated.cv_score, refitted.holdout_score)


def _fit(
    data: ModelData, structure: Structure | None, pipeline: str, learner: Learner, split: Split, seed: int
) -> Scores:
    rows = rows_for(pipeline, data.rows, structure)
    sample = Sample(rows.take(split.development), rows.take(split.holdout), data.task)
    return measure_gap(sample, encoding_of(pipeline, data.task, structure), learner, seed=seed, folds=[split.fold])


def _table_scores(series: dict[str, SplitScores]) -> TableScores:
    naive, in_fold, clean = series["naive"], series["in_fold"], series.get("random_cv")
    # The same encoder on the same validation rows, with and without their labels. No holdout enters, so no drift can.
    from_encoding = naive.cv - in_fold.cv
    return TableScores(
        {
            name: PipelineScores(float(scores.cv.mean()), float(scores.holdout.mean()), t_interval(scores.gaps))
            for name, scores in series.items()
        },
        harm=t_interval((clean or series["recommended"]).holdout - in_fold.holdout),
        from_encoding=None if clean is None else t_interval(from_encoding),
        from_split=None if clean is None else t_interval(naive.gaps - from_encoding),
    )
