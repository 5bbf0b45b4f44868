"""A target that a few columns add up to or multiply to, or whose classes are bands of their sum or difference."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from leakgauge.auditing.case import Case
from leakgauge.data.coded import CodedColumn
from leakgauge.data.sample import Floats, Indices
from leakgauge.findings.wording import quoted

MOST_TERMS = 15
SAMPLED_CELLS = 2_000_000
UNEXPLAINED = 0.002
"""Of the target's variance. Rounding leaves less; a good regression on honest columns leaves more."""
RULE_DECIDES, ROOMY = 0.99, 0.9
"""Shares of the target that a sum explains: as it is, and when it is blurred."""
LEAST_RULE_ROWS = 30
TRIED_PAIRS, TRIED_CLASSES = 4, 3


def find_formula(case: Case, columns: Sequence[CodedColumn]) -> tuple[list[str], str] | None:
    """The columns of the formula, and the evidence."""
    numeric = {column.name: column.numbers for column in columns if column.numbers is not None}
    if not numeric or case.task == "binary" or case.table[case.options.target].kind not in ("number", "whole number"):
        return None
    rows, X = _sampled(case, list(numeric.values()))
    for verb, terms, total in _scales(X, case.table[case.options.target].numbers[rows]):
        if chosen := _exact_terms(terms, total):
            names = [list(numeric)[place] for place in sorted(chosen)]
            how = f"follows from {quoted(names)}" if len(names) == 1 else f"is a weighted {verb} of {quoted(names)}"
            return names, f"{quoted([case.options.target])} {how}, to within rounding."
    return None


def find_rule(case: Case, columns: Sequence[CodedColumn]) -> tuple[list[str], str] | None:
    """As `paid < due`. Terms have no weights, since a weighted sum separates the classes of many an easy table."""
    numeric = {c.name: c.numbers for c in columns if c.numbers is not None and not c.is_date and c.distinct > 2}
    if len(numeric) < 2 or not case.problem.classes:
        return None
    rows, X = _sampled(case, list(numeric.values()))
    tally, y = case.tally.among(rows), case.problem.target.values[rows]
    if len(y) - np.bincount(y).max() < LEAST_RULE_ROWS:
        return None

    def share(values: Floats) -> float:
        return tally.explained_by(CodedColumn.of_numbers("", values.round(9))).share

    blur = np.random.default_rng(0).normal(size=len(y)) / 4

    for signs, terms in (("-+", X), ("/*", np.log(np.where((X > 0).all(axis=0), X, 1)))):
        for label in np.argsort(-np.bincount(y))[: 1 if case.task == "binary" else TRIED_CLASSES]:
            for chosen in _plain_sums(terms, y == label):
                if share(total := terms[:, list(chosen)] @ list(chosen.values())) >= RULE_DECIDES:
                    # A rule cuts through a crowd of rows. The classes of an easy table have room between them.
                    if share(total + blur * total.std()) > ROOMY:
                        break
                    names = {list(numeric)[place]: sign for place, sign in chosen.items()}
                    rule = " ".join(f"{signs[sign > 0]} {quoted([name])}" for name, sign in names.items())
                    return list(names), f"The size of {rule[2:]} decides {quoted([case.options.target])}."
    return None


def _sampled(case: Case, columns: Sequence[Floats]) -> tuple[Indices, Floats]:
    """A blank part of a total is a zero."""
    rows = case.tally.even_sample(max(SAMPLED_CELLS // max(len(columns), 100), 500))
    return rows, np.nan_to_num(np.column_stack([numbers[rows] for numbers in columns]))


def _plain_sums(X: Floats, is_class: NDArray[np.bool_]) -> Iterator[dict[int, int]]:
    """Columns with their signs: the pairs that follow the class best, each then grown by the best next term."""
    X = X - X.mean(axis=0)
    products, with_class = X.T @ X, is_class @ X
    spreads, signs = products.diagonal(), np.array([[-1], [1]])

    def grown(chosen: dict[int, int]) -> tuple[float, dict[int, int]]:
        places, weights = list(chosen), np.array(list(chosen.values()))
        across = weights @ products[places]
        spread = across[places] @ weights + 2 * signs * across + spreads
        fit = (with_class[places] @ weights + signs * with_class) ** 2 / np.where(spread > 0, spread, np.inf)
        fit[:, places] = fit[:, spreads == 0] = 0
        side, place = divmod(int(fit.argmax()), len(spreads))
        return float(fit.max()), chosen | {place: 2 * side - 1}

    pairs = [grown({place: 1}) for place in np.flatnonzero(spreads).tolist()]
    for fit, chosen in sorted(pairs, key=lambda pair: -pair[0])[: 2 * TRIED_PAIRS]:
        before = 0.0
        while fit > before and len(chosen) <= MOST_TERMS:
            yield chosen
            before, (fit, chosen) = fit, grown(chosen)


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
