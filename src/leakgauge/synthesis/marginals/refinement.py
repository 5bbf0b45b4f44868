"""Selection: reweight the population until it also matches the marginals that the network gets most wrong."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats
from leakgauge.synthesis.marginals.curator import CHOICE_SHARE, Curator
from leakgauge.synthesis.marginals.denoising import shrink
from leakgauge.synthesis.marginals.tables import (
    CodedRows,
    Marginal,
    View,
    at_each_resolution,
    other_columns,
    shape_of,
    size_of,
)

GENERATIONS = 2
MARGINALS_PER_COLUMN = 0.8
MOST_PAIRS = 400
"""Scored in one generation. A wider table gets a random choice of them."""
RAKING_ROUNDS = 3
LARGEST_FACTOR = 4


def refine(
    curator: Curator,
    population: CodedRows,
    target: View,
    known: Sequence[Marginal],
    share: float,
    rng: np.random.Generator,
) -> tuple[Floats, list[Marginal]]:
    """A weight for each row of the population, and the new marginals. The `known` ones keep their counts."""
    variables = population.variables
    others = other_columns(variables, target)
    pairs = list(combinations(others, 2))
    weights = np.full(len(population), curator.noisy_rows / len(population))
    if not pairs or not share:
        return weights, []

    def counted(marginal: Marginal) -> Floats:
        return np.asarray(np.bincount(population.index(marginal), weights, size_of(marginal)), float)

    goals = [(population.index(marginal), counted(marginal)) for marginal in known]
    picks = math.ceil(min(MARGINALS_PER_COLUMN * len(others), len(pairs)) / GENERATIONS)
    step = share / (picks * GENERATIONS)
    measured: list[Marginal] = []
    for _ in range(GENERATIONS):
        scores = {
            marginal: curator.worth(marginal, counted(marginal).reshape(shape_of(marginal)), step * (1 - CHOICE_SHARE))
            for pair in rng.permutation(len(pairs))[:MOST_PAIRS]
            for fixed in ((), (target,))[: 1 + (target.size > 1)]
            for marginal in at_each_resolution(pairs[pair], variables, fixed)
        }
        for _ in range(picks):
            chosen = curator.choose("a marginal to correct", scores, step * CHOICE_SHARE)
            chosen = curator.finest(chosen, len(chosen) - 2, step * (1 - CHOICE_SHARE))
            noisy = curator.measure(chosen, step * (1 - CHOICE_SHARE))
            goals.append((population.index(chosen), shrink(noisy, counted(chosen)).ravel()))
            _rake(weights, goals[-1:])
            measured.append(chosen)
            scores = {one: score for one, score in scores.items() if _pair(one) != _pair(chosen)} or scores
        for _ in range(RAKING_ROUNDS):
            _rake(weights, [*goals[len(known) :], *goals[: len(known)]])
    return weights, measured


def _pair(marginal: Marginal) -> tuple[int, int]:
    return marginal[-2].column, marginal[-1].column


def _rake(weights: Floats, goals: Sequence[tuple[Codes, Floats]]) -> None:
    for cells, goal in goals:
        factors = (goal + 1e-3) / (np.bincount(cells, weights, len(goal)) + 1e-3)
        weights *= factors.clip(max=LARGEST_FACTOR)[cells]
