"""The `default` method: count each column against the target, grow a network, refine it, and pick the rows."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from leakgauge.synthesis.columns.domain import Domain, Values
from leakgauge.synthesis.marginals.curator import Curator
from leakgauge.synthesis.marginals.network import grow_network
from leakgauge.synthesis.marginals.refinement import refine
from leakgauge.synthesis.marginals.sampling import draw_within, herd
from leakgauge.synthesis.marginals.tables import CodedRows, Marginal, View, other_columns
from leakgauge.synthesis.marginals.variables import measure_variable
from leakgauge.synthesis.privacy.budget import Budget

COLUMN_SHARE, NETWORK_SHARE = 0.3, 0.5
"""Of what discovery leaves. Refinement takes the rest."""
POPULATION = 40_000, 250_000
CLASS_SIGMAS, NUMBER_SIGMAS = 15, 60
"""Rows in a group of the target, in σ. Classes are worth keeping apart; neighbouring numbers less so."""
MOST_TARGET_GROUPS = 12
LEAST_GROUP_ROWS = 500
BALANCED_PAIRS, BALANCED_GROUPS = 120, 8


def generate(
    domains: Sequence[Domain],
    private: Sequence[Values],
    target: int | None,
    *,
    noisy_rows: int,
    rows: int,
    budget: Budget,
    rng: np.random.Generator,
) -> list[Values]:
    left = budget.spendable
    has_pairs = len(domains) - (target is not None) > 1
    real, root = _count_columns(domains, private, target, noisy_rows, budget, left * (COLUMN_SHARE if has_pairs else 1))
    variables, curator = real.variables, Curator(real, noisy_rows, budget)

    everyone = np.zeros(np.clip(2 * rows, *POPULATION), np.intp)
    population = CodedRows(variables, {}, len(everyone))
    if target is not None:
        population.cells[target] = draw_within(everyone, variables[target].table, rng)
    known: list[Marginal] = [
        (View(column, variable.size),) if column == target else (root, View(column, variable.size))
        for column, variable in enumerate(variables)
    ]
    linked = grow_network(curator, population, root, left * NETWORK_SHARE, rng)
    weights, corrected = refine(curator, population, root, known, budget.spendable, rng)

    balanced = [*known, *linked, *corrected, *_coarse_pairs(population, root, rng)]
    picked = population.take(herd([population.index(marginal) for marginal in balanced], weights, rows, rng))
    return [variable.values(picked.cells[column], rng) for column, variable in enumerate(variables)]


def _count_columns(
    domains: Sequence[Domain], private: Sequence[Values], target: int | None, rows: int, budget: Budget, share: float
) -> tuple[CodedRows, View]:
    """The private rows as cells, and the groups of the target. Without a target there is one group."""
    share /= len(domains)
    size = len(private[0].levels)
    root, groups, group_rows = View(0, 1), np.zeros(size, np.intp), np.array([rows], float)
    measured = {}
    if target is not None:
        variable, cells = measured[target] = measure_variable(
            domains[target], private[target], groups, group_rows, budget, share
        )
        few_values = variable.size <= MOST_TARGET_GROUPS and len(variable.domain.pieces) <= MOST_TARGET_GROUPS
        sigmas = CLASS_SIGMAS if few_values or not len(variable.domain.pieces) else NUMBER_SIGMAS
        affordable = np.clip(rows // max(sigmas * budget.scale(share), LEAST_GROUP_ROWS), 2, MOST_TARGET_GROUPS)
        root = View(target, min(int(affordable), variable.size))
        groups = variable.groups(root.size)[cells]
        group_rows = np.bincount(variable.groups(root.size), variable.table[0]) + 1e-9
    for column, (domain, values) in enumerate(zip(domains, private, strict=True)):
        if column != target:
            measured[column] = measure_variable(domain, values, groups, group_rows, budget, share)
    variables = [measured[column][0] for column in range(len(domains))]
    return CodedRows(variables, {column: cells for column, (_, cells) in measured.items()}, size), root


def _coarse_pairs(population: CodedRows, root: View, rng: np.random.Generator) -> list[Marginal]:
    """Balancing these too keeps chance interactions out of a small output, where a model would learn them."""
    variables = population.variables
    views = [View(column, min(BALANCED_GROUPS, variables[column].size)) for column in other_columns(variables, root)]
    pairs = list(combinations(views, 2))
    return [(root, *pairs[pair]) for pair in rng.permutation(len(pairs))[:BALANCED_PAIRS]]
