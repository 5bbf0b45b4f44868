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
from leakgauge.diagnosis.audit.holdouts import PARTS, Split, random_split, strata_of, structured_split
from leakgauge.diagnosis.audit.pipelines import encoding_of, pipeline_names, rows_for
from leakgauge.diagnosis.audit.verdicts import judge
from leakgauge.errors import InputError
from leakgauge.evaluation.gap import Scores, measure_gap
from leakgauge.evaluation.learners import boosting
from leakgauge.evaluation.statistics import t_interval
from leakgauge.execution.parallel import parallel_map

WORKER_START_SECONDS = 3
ATTEMPT_STRIDE = 1_000_003
"""Far enough that a second attempt at a split is never another split of the audit."""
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
    first = PARTS * int(np.random.default_rng(seed).integers(2**28))
    table_seeds = range(first, first + budget.table_splits)
    jobs = [partial(_fit_table, problem, structure, name, each) for each in table_seeds for name in pipelines]
    step = max(COLUMN_JOB_CELLS // len(problem.kept), 1)
    jobs += [
        partial(_fit_columns, problem, names[start : start + step], each, index < budget.honest_splits)
        for index, each in enumerate(range(first, first + budget.column_splits))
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


def _fit_columns(problem: Problem, names: Sequence[str], seed: int, with_honest: bool) -> Outcome:
    # Always a random split: whatever gap it shows is the encoding's.
    split = _split(problem, None, seed)
    outcome: Outcome = []
    for name in names:
        rows = Rows(problem.rows.levels[[name]], problem.rows.y)
        for pipeline in ("naive", "recommended") if with_honest else ("naive",):
            outcome.append(((name, pipeline), _fit(problem, rows, None, pipeline, split, seed)))
    return outcome


def _fit_table(problem: Problem, structure: Structure | None, pipeline: str, seed: int) -> Outcome:
    split = _split(problem, structure, seed, matched_fold=pipeline == "recommended")
    rows = rows_for(pipeline, problem.rows, structure)
    return [((None, pipeline), _fit(problem, rows, structure, pipeline, split, seed))]


def _fit(problem: Problem, rows: Rows, structure: Structure | None, pipeline: str, split: Split, seed: int) -> Scores:
    sample = Sample(rows.take(split.development), rows.take(split.holdout), problem.task)
    encoding = encoding_of(pipeline, problem.task, structure, seed)
    return measure_gap(sample, encoding, boosting.fit, seed=seed, folds=[split.fold])


def _split(problem: Problem, structure: Structure | None, seed: int, *, matched_fold: bool = False) -> Split:
    """The first split from this seed on whose every part has a score. One class, or one value, has none."""
    y = problem.rows.y
    strata = strata_of(y, problem.task != "regression")
    for attempt in range(seed, seed + 20 * ATTEMPT_STRIDE, ATTEMPT_STRIDE):
        if structure is None:
            split = random_split(strata, attempt)
        else:
            split = structured_split(strata, structure, attempt, matched_fold=matched_fold)
        parts = [y[split.holdout], *(y[split.development[part]] for part in split.fold)]
        if all(len(part) and np.ptp(part) for part in parts):
            return split
    cut = "rows" if structure is None else "groups" if structure.times is None else "times"
    raise InputError(
        f"the target {problem.target!r} has a single value in the {cut} set apart for training, validation or "
        "the holdout, so there is no score to measure"
    )


def _table_scores(series: dict[str, Series]) -> TableScores:
    clean = series.get("random_cv")
    return TableScores(
        {
            name: PipelineScores(float(scores.cv.mean()), float(scores.holdout.mean()), t_interval(scores.gaps))
            for name, scores in series.items()
        },
        harm=t_interval((clean or series["recommended"]).holdout - series["in_fold"].holdout),
        from_encoding=None if clean is None else t_interval(series["naive"].gaps - clean.gaps),
        from_split=None if clean is None else t_interval(clean.gaps),
    )
