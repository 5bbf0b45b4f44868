"""`check`: test encoding code for leaks by its behaviour."""

from collections.abc import Callable
from typing import Any

from leakgauge.data.task import Task
from leakgauge.diagnosis.checking.judge import run_check
from leakgauge.diagnosis.checking.result import Finding
from leakgauge.reporting.check import as_html, as_json, as_text


class CheckResult(Finding):
    """A `Finding` that displays itself, in a terminal or a notebook."""

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)

    def to_json(self) -> str:
        return as_json(self)


def check(
    subject: Any,
    X: Any = None,
    y: Any = None,
    seed: int = 0,
    *,
    task: Task | None = None,
    metric: str | None = None,
    chance: float | None = None,
    progress: Callable[[], object] | None = None,
) -> CheckResult:
    """Feed `subject` columns of noise, and measure how much of the label comes out.

    Parameters
    ----------
    subject
        A transformer (an instance or a class), a function `(X, y) -> features` that runs before cross-validation,
        or a function `(X, y) -> score` that is a whole evaluation.
    X, y
        Your data, if the subject needs its column names, labels or row order. Noise replaces the values of `X`.
        `y` may be the name of a column of `X`. By default: one text column, and 4,000 labels of 0 and 1.
    seed
        The same seed gives the same result.
    task
        `"binary"`, `"multiclass"` or `"regression"`. Inferred from `y`; without `y`, the kind of labels to make up.
    metric, chance
        What an evaluation returns if it is not AUC: a name such as `"accuracy"` or `"rmse"`, or the score of a
        useless model in a metric where higher is better.
    progress
        Called after each draw.

    Raises `InputError` if the data cannot be used, or if the subject fails.

    >>> check(lambda X, y: y.groupby(X["canary"]).transform("mean")).mechanism
    'own label'
    """
    finding = run_check(subject, X, y, seed=seed, task=task, metric=metric, chance=chance, progress=progress)
    return CheckResult(**vars(finding))
