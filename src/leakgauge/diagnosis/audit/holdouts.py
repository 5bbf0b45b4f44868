"""How an audit cuts a table: at random, by whole groups, or at a point in time.

A split is one holdout and one fold of a five-fold CV. The other four folds would have the same expected gap and
share the holdout, whose noise dominates, so a fit is better spent on a new split.

Five seeds in a row, from a multiple of five, share one shuffle and hold out each fifth of it in turn. A lucky row
then helps the holdout in one split and the validation in another, and cancels from the mean gap.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.sample import Indices
from leakgauge.data.structure import Structure

PARTS = 5
LEAST_CLASS_ROWS = 10
"""A rarer class only ever trains: scored in some parts and absent from others, it would pass for a gap."""


@dataclass(frozen=True)
class Split:
    development: Indices
    holdout: Indices
    fold: tuple[Indices, Indices]
    """The training and validation rows, as positions among the development rows."""


def random_split(strata: NDArray[Any], seed: int) -> Split:
    shuffle, turn = divmod(seed, PARTS)
    ranks = _ranks(strata, np.random.default_rng(shuffle))
    held = (ranks % PARTS == turn) & (strata >= 0)
    # Four fifths of the next part are a fifth of the development rows.
    validated = (ranks % PARTS == (turn + 1) % PARTS) & (ranks // PARTS % PARTS > 0) & (strata >= 0)
    return Split(*_apart(held), _apart(validated[~held]))


def structured_split(strata: NDArray[Any], structure: Structure, seed: int, *, matched_fold: bool) -> Split:
    """Hold out whole groups or the latest rows. The fold is random, as a user's is, or else cut the same way."""
    shuffle, turn = divmod(seed, PARTS)
    if structure.times is not None:
        keys = structure.times
    else:
        assert structure.groups is not None
        groups = structure.groups.max() + 1
        keys = (np.random.default_rng(shuffle).permutation(groups) / groups + turn / PARTS)[structure.groups] % 1
    development, holdout = _last_fifth(keys)
    if matched_fold:
        return Split(development, holdout, _last_fifth(keys[development]))
    ranks = _ranks(strata[development], np.random.default_rng([shuffle, turn]))
    return Split(development, holdout, _apart((ranks % PARTS == 0) & (strata[development] >= 0)))


def strata_of(y: NDArray[Any], classified: bool) -> NDArray[np.int16]:
    """Each row's class, or -1 where the class is too rare to score."""
    if not classified:
        return np.zeros(len(y), dtype=np.int16)
    return np.where(np.bincount(y)[y] < LEAST_CLASS_ROWS, -1, y).astype(np.int16)


def _ranks(strata: NDArray[Any], rng: np.random.Generator) -> Indices:
    """Line the rows up by stratum, shuffled within it. scikit-learn's splitters refuse rare classes, and are slow."""
    order = rng.permutation(len(strata))
    ranks = np.empty_like(order)
    ranks[order[np.argsort(strata[order], kind="stable")]] = np.arange(len(order)) + rng.integers(PARTS**2)
    return ranks


def _apart(chosen: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    return np.flatnonzero(~chosen), np.flatnonzero(chosen)


def _last_fifth(keys: NDArray[np.float64]) -> tuple[Indices, Indices]:
    """Cut between two keys, as near four fifths of the rows as can be. A row without a key is on neither side."""
    values, counts = np.unique(keys[~np.isnan(keys)], return_counts=True)
    before = np.cumsum(counts)
    last = values[np.abs(before[:-1] - before[-1] * (1 - 1 / PARTS)).argmin() if len(values) > 1 else 0]
    return np.flatnonzero(keys <= last), np.flatnonzero(keys > last)
