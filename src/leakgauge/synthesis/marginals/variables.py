"""A column as a variable with few cells: its levels, then runs of its numbers, then whatever is pooled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats, Indices
from leakgauge.synthesis.columns.domain import NUMBER, POOLED, Domain, Values
from leakgauge.synthesis.marginals.denoising import normalised, shrink
from leakgauge.synthesis.marginals.sampling import draw_within
from leakgauge.synthesis.privacy.budget import Budget, Noisy

RUN_SIGMAS = 10
"""Neighbouring pieces join until a run holds about this many σ of rows."""
MOST_RUNS = 64
FEW_VALUES = 20
"""Up to this many whole numbers stay apart, like levels."""
DECAYS = (1.0, 0.8, 0.6, 0.35, 0.1)
SMOOTHING_SIGMAS = 10
SHOWN_POOL = 0.1
"""Unlisted values are spread over the listed ones, unless they exceed this share and would distort them."""


@dataclass(frozen=True)
class Variable:
    domain: Domain
    runs: Indices
    """The run of each of the domain's pieces."""
    table: Floats
    """Estimated rows by group of the target (first axis) and cell."""

    @property
    def size(self) -> int:
        return int(self.table.shape[1])

    @cached_property
    def _merges(self) -> tuple[Indices, Floats]:
        # Levels that say the same about the target become neighbours; numbers keep their order.
        leaning = np.arange(len(self.table)) @ normalised(self.table, axis=0)
        levels = len(self.domain.levels)
        order = np.concatenate([leaning[:levels].argsort(kind="stable"), np.arange(levels, self.size)])
        return order, merge_costs(self.table.sum(axis=0)[order])

    def groups(self, count: int) -> Indices:
        """Each cell's group, out of at most `count`."""
        order, costs = self._merges
        groups = np.empty(self.size, np.intp)
        groups[order] = _cut(costs, count)
        return groups

    def values(self, cells: Codes, rng: np.random.Generator) -> Values:
        domain, levels = self.domain, len(self.domain.levels)
        is_number = (cells >= levels) & (cells <= levels + self.runs.max(initial=-1))
        numbers = np.zeros(len(cells))
        if domain.notation and len(domain.pieces):
            weights = (self.runs == np.arange(self.runs[-1] + 1)[:, None]) * domain.pieces.weights
            pieces = draw_within(cells[is_number] - levels, weights, rng)
            numbers[is_number] = domain.pieces.draw(pieces, domain.notation.whole_units, rng)
        return Values(np.select([cells < levels, is_number], [cells, NUMBER], POOLED), numbers)


def merge_costs(weights: Floats) -> Floats:
    """Join neighbours, the lightest pair first. For each border, the product of weights at which it went."""
    masses, borders = weights + 1e-9, np.arange(len(weights) - 1)
    costs = np.empty(len(borders))
    while len(borders):
        products = masses[:-1] * masses[1:]
        lightest = int(products.argmin())
        costs[borders[lightest]] = products[lightest]
        masses[lightest + 1] += masses[lightest]
        masses, borders = np.delete(masses, lightest), np.delete(borders, lightest)
    return costs


def _cut(costs: Floats, count: int) -> Indices:
    kept = np.zeros(len(costs) + 1, np.intp)
    kept[1 + np.argsort(-costs, kind="stable")[: count - 1]] = 1
    return kept.cumsum()


def _by_target(noisy: Noisy, margin: Floats, target_shares: Floats, levels: int) -> Floats:
    """Denoise a table whose columns are levels, runs and the pool. A run borrows strength from its neighbours."""
    shares = np.repeat(target_shares[:, None], len(margin), axis=1)
    runs = slice(levels, -1)
    counts, sizes = noisy.counts[:, runs], margin[runs] + 1
    if len(sizes) > 2:
        distance = np.abs(np.subtract.outer(*[np.arange(len(sizes))] * 2))

        def from_others(decay: float) -> Floats:
            kernel = decay**distance * (distance > 0) * sizes / (sizes + SMOOTHING_SIGMAS * noisy.sigma) / sizes
            return normalised((counts @ kernel.T).clip(min=0) + 1e-3 * target_shares[:, None], axis=0)

        # Each run is predicted without its own counts, so the error is an honest guide to the best reach.
        shares[:, runs] = min(map(from_others, DECAYS), key=lambda guess: np.abs(guess * sizes - counts).sum())
    return normalised(shrink(noisy, shares * margin), axis=0) * margin


def measure_variable(
    domain: Domain, values: Values, target: Codes, target_rows: Floats, budget: Budget, share: float
) -> tuple[Variable, Codes]:
    """Count a column against the groups of the target, whose estimated sizes are `target_rows`.

    Returns the variable, which is safe to publish, and each private row's cell, which is not.
    """
    levels, pieces = len(domain.levels), domain.pieces
    runs = np.empty(0, np.intp)
    cells = values.levels.astype(np.int32)
    if len(pieces):
        costs = merge_costs(pieces.weights)
        worthwhile = int((costs > (RUN_SIGMAS * budget.scale(share)) ** 2 * len(target_rows) / 2).sum())
        few = len(pieces) <= FEW_VALUES and (pieces.stops - pieces.starts <= 1).all()
        runs = _cut(costs, len(pieces) if few else min(max(worthwhile + 1, 2), MOST_RUNS))
        cells = np.where(cells == NUMBER, levels + runs[pieces.locate(values.numbers)], cells)
    listed = levels + runs.max(initial=-1) + 1
    cells[values.levels == POOLED] = listed

    shape = (len(target_rows), listed + 1)
    counts = np.bincount(target * shape[1] + cells, minlength=shape[0] * shape[1]).reshape(shape)
    noisy = budget.histogram(f"counts of {domain.name}{' by target' * (shape[0] > 1)}", counts, share)
    total = target_rows.sum()
    expected = np.concatenate(
        [np.full(levels, total / shape[1]), np.bincount(runs, pieces.weights), [total / shape[1]]]
    )
    margin = shrink(Noisy(noisy.counts.sum(axis=0), noisy.sigma * np.sqrt(shape[0])), expected)
    table = _by_target(noisy, margin, target_rows / total, levels) if shape[0] > 1 else margin[None]

    pool_matters = margin[-1] > max(SHOWN_POOL * total, 4 * noisy.sigma * np.sqrt(shape[0]))
    if listed and (domain.complete or not pool_matters):
        table = table[:, :-1]
        # Independent draws: were they stratified, one row would change the cells of others.
        pooled = np.flatnonzero(cells == listed)
        flat = normalised(table).cumsum().searchsorted(target[pooled] + budget.coins(len(pooled)), side="right")
        cells[pooled] = (flat - target[pooled] * listed).clip(0, listed - 1)
    return Variable(domain, runs, normalised(table) * target_rows[:, None]), cells.astype(np.int16)
