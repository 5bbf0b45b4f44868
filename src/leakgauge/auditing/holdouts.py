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

from leakgauge.auditing.case import LEAST_CLASS_ROWS, ModelData
from leakgauge.data.sample import Indices
from leakgauge.data.structure import LEAST_GROUPS, LEAST_TIMES, Structure
from leakgauge.errors import InputError

PARTS = 5
ATTEMPTS = 20
ATTEMPT_STRIDE = 1_000_003
"""Far enough that a second attempt at a split is never another split of the audit."""


@dataclass(frozen=True)
class Split:
    development: Indices
    holdout: Indices
    fold: tuple[Indices, Indices]
    """The training and validation rows, as positions among the development rows."""


def split_seeds(seed: int, splits: int) -> range:
    first = PARTS * int(np.random.default_rng(seed).integers(2**28))
    return range(first, first + splits)


def scorable_split(data: ModelData, structure: Structure | None, seed: int, *, matched_fold: bool = False) -> Split:
    """The first split from this seed on whose every part has a score. One class, or one value, has none."""
    y = data.rows.y
    strata = strata_of(y, data.task != "regression")
    for attempt in range(seed, seed + ATTEMPTS * ATTEMPT_STRIDE, ATTEMPT_STRIDE):
        if structure is None:
            split = random_split(strata, attempt)
        else:
            split = structured_split(strata, structure, attempt, matched_fold=matched_fold)
        parts = [y[split.holdout], *(y[split.development[part]] for part in split.fold)]
        if all(len(part) and np.ptp(part) for part in parts):
            return split
    cut = "rows" if structure is None else "groups" if structure.times is None else "times"
    raise InputError(
        f"the target {data.target_name!r} has a single value in the {cut} set apart for training, validation or "
        "the holdout, so there is no score to measure"
    )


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
        keys, least = structure.times, LEAST_TIMES
    else:
        assert structure.groups is not None
        groups, least = structure.groups.max() + 1, LEAST_GROUPS
        keys = (np.random.default_rng(shuffle).permutation(groups) / groups + turn / PARTS)[structure.groups] % 1
    development, holdout = _last_fifth(keys, spare=least - 1)
    holdout = holdout[strata[holdout] >= 0]
    if matched_fold:
        training, validation = _last_fifth(keys[development], spare=least - 2)
        return Split(development, holdout, (training, validation[strata[development[validation]] >= 0]))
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


def _last_fifth(keys: NDArray[np.float64], spare: int) -> tuple[Indices, Indices]:
    """Cut between two keys, as near four fifths of the rows as can be. A row without a key is on neither side.

    Where there are enough keys, `spare` of them stay before the cut, so that the rest can be cut again.
    """
    values, counts = np.unique(keys[~np.isnan(keys)], return_counts=True)
    before = np.cumsum(counts)
    nearest = int(np.abs(before - before[-1] * (1 - 1 / PARTS)).argmin())
    last = values[min(max(nearest, spare - 1), len(values) - 2)]
    return np.flatnonzero(keys <= last), np.flatnonzero(keys > last)
