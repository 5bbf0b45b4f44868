"""An assertion that keeps leaks out of a code base."""

from typing import Any

from leakgauge.api.check import CheckResult, check


def assert_no_leak(subject: Any, X: Any = None, y: Any = None, seed: int = 0, **options: Any) -> CheckResult:
    """Raise `AssertionError`, with the leak's size, mechanism and remedy, if `check` finds that `subject` leaks.

    Takes the arguments of `check`. A subject that cannot be run raises `InputError`: it never passes.
    """
    __tracebackhide__ = True
    result = check(subject, X, y, seed, **options)
    if result.leaks:
        raise AssertionError(str(result))
    return result
