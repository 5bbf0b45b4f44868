"""The fits of an audit, all through `measure_gap`, and the sums over them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.problem import Problem
from leakgauge.data.sample import Rows, Sample
from leakgauge.data.structure import Structure
from leakgauge.diagnosis.audit.budget import plan_budget
from leakgauge.diagnosis.audit.findings import ColumnScores, Measurement, PipelineScores, TableScores
from leakgauge.diagnosis.audit.holdouts import Split, scorable_split, split_seeds
from leakgauge.diagnosis.audit.leaves import leaf_rows
from leakgauge.diagnosis.audit.model import fit_model
from leakgauge.diagnosis.audit.pipelines import encoding_of, pipeline_names, rows_for
from leakgauge.diagnosis.audit.verdicts import judge
from leakgauge.evaluation.gap import Scores, measure_gap
from leakgauge.evaluation.statistics import t_interval
from leakgauge.execution.parallel import parallel_map

WORKER_START_SECONDS = 3
COLUMN_JOB_CELLS = 3_000_000
"""Columns share a job, and with it the cutting of a split, up to this many cells."""

Key = tuple[str | None, str]
"""A column, or None for the whole table, and a pipeline."""
Outcome = list[tuple[Key, Scores]]


@dataclass(frozen=True)
class Series:
    """One pipeline's scores, split by split."""

    cv: NDArray[np.float64]
    holdout: NDArray[np.float64]

    @property
    def gaps(self) -> NDArray[np.float64]:
        return self.cv - self.holdout


def measure(
    problem: Problem,
    structure: Structure | None,
    *,
    seed: int,
    splits: int | None,
    progress: Callable[[int, int], object],
) -> Measurement:
    pipelines, names = pipeline_names(structure), list(problem.rows.levels.columns)
    budget = plan_budget(problem, len(pipelines), splits)
    in_time = structure is not None and structure.times is not None
    jobs = [
        partial(_fit_table, problem, structure, name, each)
        for index, each in enumerate(split_seeds(seed, budget.table_splits))
        for name in pipelines
        # Nothing is random in folds that follow time, so a second split would repeat the first.
        if not (index and in_time and name == "recommended")
    ]
    step = max(COLUMN_JOB_CELLS // len(problem.kept), 1)
    jobs += [
        partial(fit_columns, problem, names[start : start + step], each, index < budget.honest_splits)
        for index, each in enumerate(split_seeds(seed, budget.column_splits))
        for start in range(0, len(names), step)
    ]
    series = _run(jobs, progress, in_parallel=budget.cpu_seconds > 2 * WORKER_START_SECONDS)
    judgements = judge({name: series[name, "naive"].gaps for name in names})
    columns = {}
    for name in names:
        naive, honest = series[name, "naive"], series[name, "recommended"]
        honest_score = float(np.mean([honest.cv, honest.holdout]))
        columns[name] = ColumnScores(
            float(naive.cv.mean()), float(naive.holdout.mean()), honest_score, judgements[name]
        )
    return Measurement(columns, _table_scores({name: series[None, name] for name in pipelines}), budget, seed)


def _run(
    jobs: Sequence[Callable[[], Outcome]], progress: Callable[[int, int], object], *, in_parallel: bool
) -> dict[Key, Series]:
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
    return {key: Series(*np.transpose(pairs)) for key, pairs in scores.items()}


def fit_columns(problem: Problem, names: Sequence[str], seed: int, with_honest: bool = False) -> Outcome:
    """Each column alone. The split is always random, so whatever gap it shows is the encoding's."""
    split = scorable_split(problem, None, seed)
    outcome: Outcome = []
    for name in names:
        rows = Rows(problem.rows.levels[[name]], problem.rows.y)
        for pipeline in ("naive", "recommended") if with_honest else ("naive",):
            outcome.append(((name, pipeline), _fit(problem, rows, None, pipeline, split, seed)))
    return outcome


def _fit_table(problem: Problem, structure: Structure | None, pipeline: str, seed: int) -> Outcome:
    split = scorable_split(problem, structure, seed, matched_fold=pipeline == "recommended")
    if pipeline == "recommended" and structure is not None and structure.times is not None:
        return [((None, pipeline), _fit_forward(problem, structure, split, seed))]
    rows = rows_for(pipeline, problem.rows, structure)
    return [((None, pipeline), _fit(problem, rows, structure, pipeline, split, seed))]


def _fit_forward(problem: Problem, structure: Structure, split: Split, seed: int) -> Scores:
    """Validate, then refit: the fold's model has missed the rows just before the holdout, and so one step of drift."""
    # Training rows of a single time have no past to be encoded from.
    first = "recommended" if np.ptp(structure.keys[split.development[split.fold[0]]]) else "random_cv"
    validated = _fit(problem, rows_for(first, problem.rows, structure), structure, first, split, seed)
    both = np.concatenate([split.development, split.holdout])
    earlier, latest = np.split(np.arange(len(both)), [len(split.development)])
    rows = rows_for("recommended", problem.rows, structure)
    refitted = _fit(problem, rows, structure, "recommended", Split(both, split.holdout, (earlier, latest)), seed)
    return Scores(validated.cv_score, refitted.holdout_score)


def _fit(problem: Problem, rows: Rows, structure: Structure | None, pipeline: str, split: Split, seed: int) -> Scores:
    sample = Sample(rows.take(split.development), rows.take(split.holdout), problem.task)
    learner = partial(fit_model, leaf=leaf_rows(len(rows.y)))
    return measure_gap(sample, encoding_of(pipeline, problem.task, structure), learner, seed=seed, folds=[split.fold])


def _table_scores(series: dict[str, Series]) -> TableScores:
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
