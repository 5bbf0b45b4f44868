"""A numeric target that a few columns add up to, or multiply to."""

from collections.abc import Iterator, Sequence

import numpy as np

from leakgauge.auditing.case import Case
from leakgauge.data.coded import CodedColumn
from leakgauge.data.sample import Floats
from leakgauge.findings.wording import quoted

MOST_TERMS = 15
SAMPLED_CELLS = 2_000_000
UNEXPLAINED = 0.002
"""Of the target's variance. Rounding leaves less; a good regression on honest columns leaves more."""


def find_formula(case: Case, columns: Sequence[CodedColumn]) -> tuple[list[str], str] | None:
    """The columns of the formula, and the evidence."""
    numeric = {column.name: column.numbers for column in columns if column.numbers is not None}
    if not numeric or case.task == "binary" or case.table[case.options.target].kind not in ("number", "whole number"):
        return None
    rows = case.tally.order[:: max(len(case.table) // max(SAMPLED_CELLS // max(len(numeric), 100), 500), 1)]
    # A blank part of a total is a zero.
    X = np.nan_to_num(np.column_stack([numbers[rows] for numbers in numeric.values()]))
    for verb, terms, total in _scales(X, case.table[case.options.target].numbers[rows]):
        if chosen := _exact_terms(terms, total):
            names = [list(numeric)[place] for place in sorted(chosen)]
            how = f"follows from {quoted(names)}" if len(names) == 1 else f"is a weighted {verb} of {quoted(names)}"
            return names, f"{quoted([case.options.target])} {how}, to within rounding."
    return None


def _scales(X: Floats, y: Floats) -> Iterator[tuple[str, Floats, Floats]]:
    yield "sum", X, y
    usable = y > 0
    if usable.mean() > 0.5:
        positive = (X[usable] > 0).all(axis=0)
        yield "product", np.log(np.where(positive, X[usable], 1)), np.log(y[usable])
    if 0 < np.ptp(y) < 20:
        yield "sum, on a log scale,", X, np.exp(y - y.max())


def _exact_terms(X: Floats, y: Floats) -> list[int]:
    """Add the column that explains most of what is left, and at the end drop those that turned out needless."""
    X, y = X - X.mean(axis=0), y - y.mean()
    X = X / np.where(np.ptp(X, axis=0) > 0, np.linalg.norm(X, axis=0), np.inf)
    rest, left, chosen = X.copy(), y.copy(), []
    for _ in range(min(MOST_TERMS, len(y) // 10, X.shape[1])):
        lengths = np.linalg.norm(rest, axis=0)
        reach = np.abs(left @ rest) / np.where(lengths > 1e-6, lengths, np.inf)
        if not reach.max() > 1e-7 * np.linalg.norm(y):
            break
        chosen.append(int(reach.argmax()))
        direction = rest[:, chosen[-1]] / lengths[chosen[-1]]
        left -= direction * (direction @ left)
        rest -= np.outer(direction, direction @ rest)
    # A few huge rows can carry all the variance, so the typical row must fit too.
    if not chosen or left @ left > UNEXPLAINED * (y @ y) or _typical(left) > 0.1 * _typical(y) + 1e-6 * y.std():
        return []
    needed = 2 * (left @ left) + 1e-10 * (y @ y)
    for place in chosen[::-1]:
        others = [other for other in chosen if other != place]
        error = y - X[:, others] @ np.linalg.lstsq(X[:, others], y, rcond=None)[0] if others else y
        chosen = others if error @ error <= needed else chosen
    return chosen


def _typical(values: Floats) -> float:
    return float(np.median(np.abs(values - np.median(values))))
