"""`check`: test encoding code for leaks by its behaviour."""

from collections.abc import Callable
from typing import Any

from leakgauge.checking.judge import run_check
from leakgauge.checking.report import CheckReport
from leakgauge.data.task import Task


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
) -> CheckReport:
    """Feed `subject` columns of noise, and measure how much of the label comes out.

    Parameters
    ----------
    subject : transformer or callable
        A transformer (an instance or a class), a function `(X, y) -> features` that runs before cross-validation,
        or a function `(X, y) -> score` that is a whole evaluation.
    X : DataFrame or array-like, optional
        Your data, if the subject needs its column names or row order. Noise replaces its values. By default, one
        column of text.
    y : array-like or str, optional
        Your labels, or the name of their column in `X`. By default, 4,000 labels of 0 and 1.
    seed : int, default=0
        The same seed gives the same result.
    task : {"binary", "multiclass", "regression"}, optional
        Inferred from `y`. Without `y`, the kind of labels to make up.
    metric : str, optional
        What an evaluation returns if it is not AUC, such as `"accuracy"` or `"rmse"`.
    chance : float, optional
        The score of a useless model, for any other metric in which higher is better.
    progress : callable, optional
        Called after each draw.

    Returns
    -------
    Report
        Beside `findings` and `leaks`, it has the measurement's fields, such as `mechanism` and `gap`.

    Raises
    ------
    InputError
        If the data cannot be used, or if the subject fails.

    See Also
    --------
    leakgauge.testing.assert_no_leak : The same, as an assertion.

    Examples
    --------
    >>> check(lambda X, y: y.groupby(X["canary"]).transform("mean")).mechanism
    'own label'
    """
    return CheckReport(run_check(subject, X, y, seed=seed, task=task, metric=metric, chance=chance, progress=progress))
