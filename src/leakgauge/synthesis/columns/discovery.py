"""Learn, through the budget, whatever the schema leaves out: notations, then common values, then ranges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from leakgauge.data.grammar.numbers import DecimalMark
from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats
from leakgauge.errors import InputError
from leakgauge.synthesis.columns.cells import BLANK, Cells
from leakgauge.synthesis.columns.domain import NUMBER, POOLED, Domain, Pieces, Values
from leakgauge.synthesis.columns.notation import MOST_PLACES, DateNotation, Notation, NumberNotation
from leakgauge.synthesis.columns.ranges import Line, learn_pieces
from leakgauge.synthesis.columns.shapes import CODE, Shape, best_notation, shapes_of, usual_decimal
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.schema import LISTED_TYPES, MOST_LEVELS, Declaration

NOTATION_SHARE, VALUE_SHARE, RANGE_SHARE = 0.12, 0.55, 0.85
"""Of a column's allowance. A numeric column, which alone needs a range, takes only part of the share for values."""
CLASS_SHARE = 0.08
"""Of the whole allowance: losing a class costs more than losing any other level."""
NUMBER_NEED = 0.35
"""How much of a category's share for common values a numeric column gets."""
MOST_POINT_MASSES = 1000

Candidate = TypeVar("Candidate", str, float)


@dataclass
class _Draft:
    """A column's private cells, and what has been learned of them so far."""

    declared: Declaration
    cells: Cells
    notation: Notation | None = None
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    """Of each distinct text; NaN where it is not a number."""
    levels: set[str] = field(default_factory=set)
    point_masses: set[float] = field(default_factory=set)

    @property
    def open(self) -> bool:
        """Whether any common text may become a level."""
        return self.declared.levels is None and self.declared.type in (None, *LISTED_TYPES)

    @property
    def line(self) -> Line:
        assert self.notation is not None
        low, high = self.declared.low, self.declared.high
        bounds = np.array([-math.inf if low is None else low, math.inf if high is None else high])
        units = self.notation.to_units(bounds)
        if self.notation.whole_units:  # rounding must not step outside the bounds
            units += (self.notation.values(units) < bounds) * [1, 0] - (self.notation.values(units) > bounds) * [0, 1]
        units = np.where(np.isinf(bounds), bounds, units)
        if units[0] > units[1]:
            raise InputError(f"schema, column {self.declared.name!r}: no value of its type lies between min and max")
        return Line(units[0], units[1], self.notation.whole_units)


def discover(
    cells: Sequence[Cells],
    declared: Sequence[Declaration],
    target: int | None,
    rows: int,
    budget: Budget,
    separator: str | None,
) -> tuple[list[Domain], list[Values]]:
    """Each column's public domain, and its private rows in those terms. `rows` is the noisy count."""
    drafts = [
        _Draft(
            column,
            text.spelled_as(column.levels) if column.levels else text,
            levels={*(column.levels or ()), *([BLANK] if column.blanks else [])},
        )
        for column, text in zip(declared, cells, strict=True)
    ]
    total = allowance(len(drafts), rows, budget)
    per_column = total / len(drafts)
    _learn_notations(drafts, budget, per_column * NOTATION_SHARE, separator)
    if target is not None and drafts[target].open and drafts[target].notation is None:
        _search("classes of the target", [drafts[target]], False, budget, total * CLASS_SHARE)
    _learn_common_values(drafts, budget, per_column * VALUE_SHARE)
    columns = [_finish(draft, rows, budget, per_column * RANGE_SHARE) for draft in drafts]
    return [domain for domain, _ in columns], [values for _, values in columns]


def allowance(columns: int, rows: int, budget: Budget) -> float:
    """About the most that discovery spends. The noisier the table, the more it takes to find anything."""
    return min(max(14 * math.sqrt(budget.scale(1 / columns) / max(rows, 1)), 0.1), 0.6)


def _learn_notations(drafts: Sequence[_Draft], budget: Budget, share: float, separator: str | None) -> None:
    unsure = [draft for draft in drafts if draft.declared.type not in LISTED_TYPES and not draft.declared.format]
    shaped = [shapes_of(draft.cells.texts) for draft in unsure]
    votes = [positions[draft.cells.codes] for draft, (positions, _) in zip(unsure, shaped, strict=True)]
    found = budget.search("types and spellings", votes, share * len(unsure)) if unsure else []
    weights = {
        draft.declared.name: {shapes[code]: weight for code, weight in common.items()}
        for draft, (_, shapes), common in zip(unsure, shaped, found, strict=True)
    }
    decimal = usual_decimal(weights.values(), separator) if separator else "."
    for draft in drafts:
        draft.notation = _notation(draft.declared, weights.get(draft.declared.name, {}), decimal)
        draft.numbers = np.full(len(draft.cells.texts), np.nan)
        if draft.notation is not None:
            words = draft.cells.positions(draft.declared.levels or ()) >= 0
            numbers = draft.notation.read(draft.cells.texts).clip(draft.line.low, draft.line.high)
            draft.numbers = np.where(words, np.nan, numbers)


def _notation(declared: Declaration, weights: dict[Shape, float], decimal: DecimalMark) -> Notation | None:
    if declared.type in (None, *LISTED_TYPES):
        return None if CODE in weights else best_notation(weights, decimal)
    if declared.format:
        return replace(DateNotation.of(declared.format), is_exact=True)
    if declared.type == "date":
        return best_notation(weights, decimal, DateNotation) or DateNotation()
    seen = best_notation(weights, decimal, NumberNotation)
    number = seen if isinstance(seen, NumberNotation) else NumberNotation(places=MOST_PLACES + 1)
    places = 0 if declared.type == "integer" else declared.decimals
    if places is None:
        return replace(number, places=max(number.places, 1))
    return replace(number, places=places, padded=number.padded if number.places == places else places)


def _learn_common_values(drafts: Sequence[_Draft], budget: Budget, share: float) -> None:
    """Search twice. Cells explained by the first search abstain from the second, so the others' votes weigh more."""
    searched = [draft for draft in drafts if draft.open or draft.notation or draft.declared.blanks is None]
    need = sum(NUMBER_NEED if draft.notation else 1 if draft.open else NUMBER_NEED / 4 for draft in searched)
    if searched:
        _search("common values", searched, True, budget, share * need / 2)
        _search("less common values", searched, False, budget, share * need / 2)


def _search(title: str, drafts: Sequence[_Draft], all_numbers_vote: bool, budget: Budget, share: float) -> None:
    # Numbers that have shown no point mass would only dilute the other votes of their rows.
    ballots = [_ballot(draft, all_numbers_vote or bool(draft.point_masses)) for draft in drafts]
    found = budget.search(title, [votes for votes, _ in ballots], share)
    for draft, (_, numbers), common in zip(drafts, ballots, found, strict=True):
        texts = len(draft.cells.texts)
        words = {draft.cells.texts[code].as_py(): weight for code, weight in common.items() if code < texts}
        points = {float(numbers[code - texts]): weight for code, weight in common.items() if code >= texts}
        draft.levels |= _heaviest(words, MOST_LEVELS - len(draft.levels))
        draft.point_masses |= _heaviest(points, MOST_POINT_MASSES - len(draft.point_masses))


def _heaviest(weights: Mapping[Candidate, float], count: int) -> set[Candidate]:
    """Ties go by value, because the mapping's order is that of the rows."""
    return set(sorted(weights, key=lambda key: (-weights[key], key))[: max(count, 0)])


def _ballot(draft: _Draft, numbers_vote: bool) -> tuple[Codes, Floats]:
    """Each row's vote: a text's position, or after those a number's, so that `0` and `0.0` vote together."""
    cells, is_number = draft.cells, ~np.isnan(draft.numbers)
    eligible = np.where(cells.positions((BLANK,)) >= 0, draft.declared.blanks is None, draft.open)
    eligible &= ~is_number & (cells.positions(tuple(draft.levels)) < 0)
    votes = np.where(eligible, np.arange(len(eligible)), -1).astype(np.int32)
    voting = is_number & numbers_vote & ~np.isin(draft.numbers, list(draft.point_masses))
    codes, numbers = pd.factorize(draft.numbers[voting])
    votes[voting] = len(votes) + codes
    return votes[cells.codes], numbers


def _finish(draft: _Draft, rows: int, budget: Budget, share: float) -> tuple[Domain, Values]:
    name, levels, codes = draft.declared.name, tuple(sorted(draft.levels)), draft.cells.codes
    positions = draft.cells.positions(levels)
    positions = np.where(positions < 0, POOLED, positions).astype(np.int32)
    if draft.notation is None:
        domain = Domain(name, levels, not draft.open, text=draft.declared.type == "text")
        return domain, Values(positions[codes], np.broadcast_to(0.0, len(codes)))
    numbers, is_number = draft.numbers[codes], ~np.isnan(draft.numbers)
    pieces: Pieces = learn_pieces(
        name, numbers[is_number[codes]], draft.line, sorted(draft.point_masses), rows, budget, share
    )
    if len(pieces):
        positions[is_number] = NUMBER
    return Domain(name, levels, not draft.open, draft.notation, pieces), Values(positions[codes], numbers)
