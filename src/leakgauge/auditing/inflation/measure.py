"""The fits of an audit, all through `measure_gap`, and the sums over them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.case import ModelData
from leakgauge.auditing.holdouts import Split, scorable_split, split_seeds
from leakgauge.auditing.inflation.effort import plan_effort
from leakgauge.auditing.inflation.pipelines import encoding_of, pipeline_names, rows_for
from leakgauge.auditing.inflation.results import ColumnScores, Inflation, PipelineScores, TableScores
from leakgauge.auditing.inflation.verdicts import judge
from leakgauge.auditing.model import fit_model
from leakgauge.data.sample import Rows, Sample
from leakgauge.data.structure import Structure
from leakgauge.evaluation.gap import Scores, measure_gap
from leakgauge.evaluation.learners import leaf_rows
from leakgauge.evaluation.parallel import parallel_map
from leakgauge.evaluation.statistics import t_interval

WORKER_START_SECONDS = 3
COLUMN_JOB_CELLS = 3_000_000
"""Columns share a job, and with it the cutting of a split, up to this many cells."""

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
        partial(_fit_table, data, structure, name, each)
        for index, each in enumerate(split_seeds(seed, effort.table_splits))
        for name in pipelines
        # Nothing is random in folds that follow time, so a second split would repeat the first.
        if not (index and in_time and name == "recommended")
    ]
    step = max(COLUMN_JOB_CELLS // len(data.rows.y), 1)
    jobs += [
        partial(fit_columns, data, names[start : start + step], each, index < effort.honest_splits)
        for index, each in enumerate(split_seeds(seed, effort.column_splits))
        for start in range(0, len(names), step)
    ]
    series = _run(jobs, progress, in_parallel=effort.cpu_seconds > 2 * WORKER_START_SECONDS)
    judgements = judge({name: series[name, "naive"].gaps for name in names})
    columns = {}
    for name in names:
        naive, honest = series[name, "naive"], series[name, "recommended"]
        honest_score = float(np.mean([honest.cv, honest.holdout]))
        columns[name] = ColumnScores(
            float(naive.cv.mean()), float(naive.holdout.mean()), honest_score, judgements[name]
        )
    return Inflation(columns, _table_scores({name: series[None, name] for name in pipelines}), effort, seed)


def _run(
    jobs: Sequence[Callable[[], Outcome]], progress: Callable[[int, int], object], *, in_parallel: bool
) -> dict[Fitted, SplitScores]:
    done = count()

    def advance() -> None:
        progress(next(done), len(jobs))

    advance()
    outcomes = parallel_map(lambda job: job(), jobs, progress=advance) if in_parallel else []
    for job in jobs[len(outcomes) :]:
        outcomes.append(job())
        advance()
    scores = defaultdict(list)
    for outcome in outcomes:
        for key, found in outcome:
            scores[key].append((found.cv_score, found.holdout_score))
    return {key: SplitScores(*np.transpose(pairs)) for key, pairs in scores.items()}


def fit_columns(data: ModelData, names: Sequence[str], seed: int, with_honest: bool = False) -> Outcome:
    """Each column alone. The split is always random, so whatever gap it shows is the encoding's."""
    split = scorable_split(data, None, seed)
    outcome: Outcome = []
    for name in names:
        rows = Rows(data.rows.levels[[name]], data.rows.y)
        for pipeline in ("naive", "recommended") if with_honest else ("naive",):
            outcome.append(((name, pipeline), _fit(data, rows, None, pipeline, split, seed)))
    return outcome


def _fit_table(data: ModelData, structure: Structure | None, pipeline: str, seed: int) -> Outcome:
    split = scorable_split(data, structure, seed, matched_fold=pipeline == "recommended")
    if pipeline == "recommended" and structure is not None and structure.times is not None:
        return [((None, pipeline), _fit_forward(data, structure, split, seed))]
    rows = rows_for(pipeline, data.rows, structure)
    return [((None, pipeline), _fit(data, rows, structure, pipeline, split, seed))]


def _fit_forward(data: ModelData, structure: Structure, split: Split, seed: int) -> Scores:
    """Validate, then refit: the fold's model has missed the rows just before the holdout, and so one step of drift."""
    # Training rows of a single time have no past to be encoded from.
    first = "recommended" if np.ptp(structure.keys[split.development[split.fold[0]]]) else "random_cv"
    validated = _fit(data, rows_for(first, data.rows, structure), structure, first, split, seed)
    both = np.concatenate([split.development, split.holdout])
    earlier, latest = np.split(np.arange(len(both)), [len(split.development)])
    rows = rows_for("recommended", data.rows, structure)
    refitted = _fit(data, rows, structure, "recommended", Split(both, split.holdout, (earlier, latest)), seed)
    return Scores(validated.cv_score, refitted.holdout_score)


def _fit(data: ModelData, rows: Rows, structure: Structure | None, pipeline: str, split: Split, seed: int) -> Scores:
    sample = Sample(rows.take(split.development), rows.take(split.holdout), data.task)
    learner = partial(fit_model, leaf=leaf_rows(len(rows.y)))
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
