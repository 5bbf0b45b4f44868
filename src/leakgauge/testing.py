"""An assertion that keeps leaks out of a code base."""

from typing import Any

from leakgauge.checking.check import check
from leakgauge.checking.report import CheckReport

__all__ = ["assert_no_leak"]


def assert_no_leak(subject: Any, X: Any = None, y: Any = None, seed: int = 0, **options: Any) -> CheckReport:
    """Fail, with the leak's size, mechanism and remedy, if `check` finds that `subject` leaks.

    Parameters
    ----------
    subject : transformer or callable
        As for `check`.
    X, y : array-like, optional
        Your data, as for `check`.
    seed : int, default=0
        The same seed gives the same result.
    **options : dict
        The other keywords of `check`.

    Returns
    -------
    Report
        The report of a subject that passed.

    Raises
    ------
    AssertionError
        If the subject leaks.
    InputError
        If the subject cannot be run. It never passes then.

    Examples
    --------
    >>> from leakgauge.encoders import CountEncoder
    >>> assert_no_leak(CountEncoder()).leaks
    False
    """
    __tracebackhide__ = True
    report = check(subject, X, y, seed, **options)
    if report.leaks:
        raise AssertionError(str(report))
    return report
