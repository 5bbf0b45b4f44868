"""The loop of voting, selection and variation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.synthesis.tabpe.embedding import Embedding, embed
from leakgauge.synthesis.tabpe.features import Matrix, RowSpace, draw_rows, vary_rows
from leakgauge.synthesis.tabpe.voting import Voters

STEPS = 30
VOTES = STEPS - 1
"""Step 0 draws the first pool and reads no private row."""
SAMPLING_STEPS = 4
VARIATIONS = 3


@dataclass(frozen=True)
class Population:
    selected: Matrix
    pool: Matrix
    """The selected rows after their variations."""


def variation_rate(step: int) -> float:
    return float(0.5 - 0.49 * ((step - 1) / STEPS) ** 0.2)


def apportion(weights: NDArray[Any], total: int) -> NDArray[np.intp]:
    """Whole shares of `total`: round down, then give what is left to the largest remainders."""
    exact = total * weights / weights.sum()
    sizes = np.floor(exact).astype(np.intp)
    sizes[np.argsort(sizes - exact, kind="stable")[: total - sizes.sum()]] += 1
    return np.asarray(sizes)


def evolve(
    classes: Sequence[Matrix],
    sizes: Sequence[int],
    features: RowSpace,
    embedding: Embedding,
    add_noise: Callable[[NDArray[np.int64]], NDArray[Any]],
    rng: np.random.Generator,
) -> list[Population]:
    """Evolve `sizes[c]` rows towards the private rows `classes[c]`.

    `add_noise` is called once a step, on the votes of all classes together: a row is in one class and has one vote.
    """
    voters = [Voters(embed(embedding, features, rows)) for rows in classes]
    populations = [Population(pool, pool) for pool in (draw_rows(features, size, rng) for size in sizes)]
    for step in range(1, STEPS):
        votes = [
            group.votes(embed(embedding, features, population.pool))
            for group, population in zip(voters, populations, strict=True)
        ]
        noisy = np.split(add_noise(np.concatenate(votes)), np.cumsum([len(part) for part in votes])[:-1])
        populations = [
            _next_population(population, counts, step, features, rng)
            for population, counts in zip(populations, noisy, strict=True)
        ]
    return populations


def _next_population(
    population: Population, votes: NDArray[Any], step: int, features: RowSpace, rng: np.random.Generator
) -> Population:
    size, rate = len(population.selected), variation_rate(step)
    if step <= SAMPLING_STEPS:
        weights = votes.clip(min=0)
        drawn = population.pool[rng.choice(len(votes), size, p=weights / weights.sum() if weights.any() else None)]
        return Population(drawn, vary_rows(features, drawn, rate, rng))
    best = population.pool[np.lexsort((rng.random(len(votes)), -votes))[:size]]
    return Population(best, np.vstack([vary_rows(features, np.tile(best, (VARIATIONS, 1)), rate, rng), best]))
