"""Draws that follow their distribution more closely than independent ones would."""

from collections.abc import Sequence

import numpy as np

from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats, Indices
from leakgauge.synthesis.marginals.denoising import normalised

CONTENDERS = 64
HERDING_STEPS = 1000
HERDING_WORK = 6e7
"""Cells looked up in all; it bounds the time, and larger outputs have little sampling error to remove."""


def draw_within(groups: Codes, weights: Floats, rng: np.random.Generator) -> Indices:
    """For each row a draw from `weights[group]`, stratified within its group."""
    sizes = np.bincount(groups, minlength=len(weights))
    shuffled = rng.permutation(len(groups))
    order = shuffled[groups[shuffled].astype(np.min_scalar_type(len(weights))).argsort(kind="stable")]
    ordered = groups[order]
    rank = np.arange(len(groups)) - (sizes.cumsum() - sizes)[ordered]
    quantiles = (rank + rng.random(len(weights))[ordered]) / sizes[ordered]
    flat = normalised(weights).cumsum().searchsorted(ordered + quantiles, side="right")
    draws = np.empty(len(groups), np.intp)
    draws[order] = (flat - ordered.astype(np.intp) * weights.shape[1]).clip(0, weights.shape[1] - 1)
    return draws


def herd(tables: Sequence[Codes], weights: Floats, count: int, rng: np.random.Generator) -> Indices:
    """Choose `count` rows by weight so that their counts in each table stay close to the expected ones.

    `tables` give each row's cell. Each pick is the best of a few random contenders: the one whose cells lag most.
    """
    contenders = int(min(CONTENDERS, HERDING_WORK // (count * len(tables))))
    drawn = draw_within(np.zeros(count * max(contenders, 1), np.intp), weights[None], rng)
    if contenders < 2:
        return drawn
    shares = [np.bincount(cells, weights) / weights.sum() for cells in tables]
    offsets = np.cumsum([0, *map(len, shares)])
    cells = np.column_stack(
        [table.astype(np.int32) + int(offset) for table, offset in zip(tables, offsets, strict=False)]
    )
    expected = np.concatenate(shares)
    lag = np.zeros(len(expected))
    picks = []
    for batch in np.array_split(drawn.reshape(count, contenders), min(count, HERDING_STEPS)):
        lag += len(batch) * expected
        best = batch[np.arange(len(batch)), lag[cells[batch]].sum(axis=2).argmax(axis=1)]
        lag -= np.bincount(cells[best].ravel(), minlength=len(lag))
        picks.append(best)
    return rng.permutation(np.concatenate(picks))
