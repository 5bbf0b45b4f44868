"""Grow a Bayesian network one column at a time, drawing a population of synthetic rows along with it.

Every column depends on the target. Its other parents are a placed column and, optionally, parents of that column,
so that each set of parents has already been measured together.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from leakgauge.data.sample import Floats
from leakgauge.synthesis.marginals.curator import CHOICE_SHARE, Curator
from leakgauge.synthesis.marginals.denoising import normalised, shrink
from leakgauge.synthesis.marginals.sampling import draw_within
from leakgauge.synthesis.marginals.tables import CodedRows, Marginal, View, at_each_resolution
from leakgauge.synthesis.marginals.variables import Variable
from leakgauge.synthesis.privacy.budget import Noisy

MOST_PARENTS = 3
WIDE = 30
"""Beyond this many columns, candidates with several parents are too many to score."""
FITTING_ROUNDS = 20


def grow_network(
    curator: Curator, population: CodedRows, target: View, share: float, rng: np.random.Generator
) -> list[Marginal]:
    """Add every other column to `population`, which holds the target. Returns the marginals that were measured."""
    variables = population.variables
    waiting = [column for column in range(len(variables)) if column not in population.cells]
    if not waiting:
        return []
    scale = curator.noisy_rows / len(population)
    # The last view of a candidate is the child. One with no parent but the target needs no measurement.
    candidates: dict[Marginal, int] = {(target, View(column, 1)): 0 for column in waiting}
    chosen: Marginal = (target, View(max(waiting, key=lambda column: _relevance(variables[column])), 1))
    step = 0.0
    measured = []
    while True:
        parents, child = chosen[:-1], chosen[-1].column
        weights = variables[child].table
        if len(parents) > 1:
            noisy = curator.measure(chosen, step * (1 - CHOICE_SHARE))
            share -= step * (1 - CHOICE_SHARE)
            weights = _conditional(noisy, population.count(parents).astype(float) * scale, variables[child])
            measured.append(chosen)
        population.cells[child] = draw_within(population.index(parents), weights, rng)
        waiting.remove(child)
        if not waiting:
            return measured

        step = share / len(waiting)
        candidates = {marginal: score for marginal, score in candidates.items() if marginal[-1].column != child}
        known: dict[Marginal, Floats] = {}
        for marginal in _new_candidates(chosen, waiting, variables):
            if marginal[:-1] not in known:
                known[marginal[:-1]] = population.count(marginal[:-1]).astype(float) * scale
            predicted = _independent(known[marginal[:-1]], variables[marginal[-1].column], marginal[-1].size)
            candidates[marginal] = curator.worth(marginal, predicted, step * (1 - CHOICE_SHARE))
        chosen = curator.choose("the next column and its parents", candidates, step * CHOICE_SHARE)
        share -= step * CHOICE_SHARE
        if len(chosen) > 2:
            chosen = curator.finest(chosen, 1, step * (1 - CHOICE_SHARE))


def _relevance(variable: Variable) -> float:
    table = variable.table
    return float(np.abs(table - np.outer(table.sum(axis=1), normalised(table.sum(axis=0)))).sum())


def _new_candidates(placed: Marginal, waiting: Sequence[int], variables: Sequence[Variable]) -> list[Marginal]:
    target, *parents, newest = placed
    return [
        marginal
        for count in range(MOST_PARENTS if len(variables) <= WIDE else 1)
        for others in combinations([view.column for view in parents], count)
        for child in waiting
        if variables[child].size > 1 and variables[newest.column].size > 1
        for marginal in at_each_resolution([*others, newest.column, child], variables, (target,))
    ]


def _by_group(child: Variable, size: int) -> Floats:
    """The share of each of the child's groups, given the target."""
    return normalised(child.table @ (child.groups(size)[:, None] == np.arange(size)))


def _independent(parents: Floats, child: Variable, size: int) -> Floats:
    """The counts expected if the child depended on the target alone."""
    return parents[..., None] * np.expand_dims(_by_group(child, size), tuple(range(1, parents.ndim)))


def _conditional(noisy: Noisy, parents: Floats, child: Variable) -> Floats:
    """Weights of the child's cells for each cell of its parents, in agreement with all that is known."""
    size = noisy.counts.shape[-1]
    expected = _independent(parents, child, size)
    wanted = expected.sum(axis=tuple(range(1, parents.ndim)), keepdims=True)

    def agreeing(table: Floats) -> Floats:
        table = table + 1e-4 * expected
        for _ in range(FITTING_ROUNDS):
            table = table * wanted / (table.sum(axis=tuple(range(1, parents.ndim)), keepdims=True) + 1e-12)
            table = normalised(table) * parents[..., None]
        return table

    # Sums over the other axes are less noisy, and each tells the full table what to expect.
    estimate = expected
    for axis in range(1, parents.ndim) if parents.ndim > 2 else ():
        estimate = agreeing(_corrected(estimate, noisy, tuple(set(range(parents.ndim)) - {axis})))
    if len(parents) > 1:
        estimate = agreeing(_corrected(estimate, noisy, (0,)))
    estimate = agreeing(shrink(noisy, estimate))

    groups = child.groups(size)
    within = normalised(child.table) / _by_group(child, size)[:, groups]
    weights = normalised(estimate).reshape(len(parents), -1, size)[..., groups] * within[:, None]
    return np.asarray(weights.reshape(-1, child.size))


def _corrected(estimate: Floats, noisy: Noisy, summed: tuple[int, ...]) -> Floats:
    before, counts = (table.sum(axis=summed, keepdims=True) for table in (estimate, noisy.counts))
    after = shrink(Noisy(counts, noisy.sigma * np.sqrt(estimate.size / counts.size)), before)
    return np.asarray(estimate * after / (before + 1e-12))
