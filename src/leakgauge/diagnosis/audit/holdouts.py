"""How an audit cuts a table: at random, by whole groups, or at a point in time.

A split is one holdout and one fold of a five-fold CV. The other four folds would have the same expected gap and
share the holdout, whose noise dominates, so a fit is better spent on a new split.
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
    rng = np.random.default_rng(seed)
    development, holdout = _random_part(strata, rng)
    return Split(development, holdout, _random_part(strata[development], rng))


def structured_split(strata: NDArray[Any], structure: Structure, seed: int, *, matched_fold: bool) -> Split:
    """Hold out whole groups or the latest rows. The fold is random, as a user's is, or else cut the same way."""
    rng = np.random.default_rng(seed)
    development, holdout = _structured_part(structure, rng)
    fold = (
        _structured_part(structure.take(development), rng) if matched_fold else _random_part(strata[development], rng)
    )
    return Split(development, holdout, fold)


def strata_of(y: NDArray[Any], classified: bool) -> NDArray[np.int16]:
    """Each row's class, or -1 where the class is too rare to score."""
    if not classified:
        return np.zeros(len(y), dtype=np.int16)
    return np.where(np.bincount(y)[y] < LEAST_CLASS_ROWS, -1, y).astype(np.int16)


def _random_part(strata: NDArray[Any], rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Set a fifth of each stratum apart. scikit-learn's splitters refuse rare classes, and cost more than a fit."""
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    apart = np.zeros(len(strata), dtype=bool)
    apart[order[rng.integers(PARTS) :: PARTS]] = True
    apart &= strata >= 0
    return np.flatnonzero(~apart), np.flatnonzero(apart)


def _structured_part(structure: Structure, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Order the groups at random, or the rows by time, and cut between two of them as near four fifths as can be."""
    if structure.times is not None:
        keys = structure.times
    else:
        assert structure.groups is not None
        keys = rng.random(structure.groups.max() + 1)[structure.groups]
    values, counts = np.unique(keys[~np.isnan(keys)], return_counts=True)
    before = np.cumsum(counts)
    last = values[np.abs(before[:-1] - before[-1] * (1 - 1 / PARTS)).argmin() if len(values) > 1 else 0]
    return np.flatnonzero(keys <= last), np.flatnonzero(keys > last)
