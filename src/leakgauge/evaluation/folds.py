"""Folds that validate forward in time."""

from typing import Any

import numpy as np
import pandas as pd

from leakgauge.data.sample import Indices

FORWARD_FOLDS = 5
LATER_SHARE_OF_GROUPS = 0.3


def forward_folds(times: Any, groups: Any = None) -> list[tuple[Indices, Indices]]:
    """Folds for scikit-learn's `cv` that train on earlier rows only, as the audit's `time` finding does.

    Each tenth of the later half of the rows is validated in turn. Unlike `TimeSeriesSplit`, the rows need not be
    sorted, and rows of one time stay together. A row without a time is in no fold.

    Parameters
    ----------
    times : array-like of shape (rows,)
        Dates or numbers.
    groups : array-like of shape (rows,), optional
        With groups, each fold validates the latest 30% of the rows of a fifth of the groups, and trains on the earlier
        rows of the other groups.

    Returns
    -------
    list of (ndarray, ndarray)
        The positions of each fold's training and validation rows. There are fewer than five if times are few.

    Examples
    --------
    >>> [(len(earlier), later.tolist()) for earlier, later in forward_folds([1, 1, 2, 2, 3, 3])]
    [(2, [2, 3]), (4, [4, 5])]
    """
    ranks = pd.factorize(pd.Series(times), sort=True)[0]
    known = ranks >= 0
    if ranks.max() < 1:
        return []

    def start_of(shares: Any) -> Indices:
        return np.unique(np.quantile(ranks[known], shares, method="lower").clip(min=1)).astype(np.intp)

    if groups is None:
        cuts = start_of(np.arange(FORWARD_FOLDS, 2 * FORWARD_FOLDS) / (2 * FORWARD_FOLDS))
        ends = [*cuts[1:], ranks.max() + 1]
        masks = [(ranks < cut, (ranks >= cut) & (ranks < end)) for cut, end in zip(cuts, ends, strict=True)]
    else:
        codes = pd.factorize(pd.Series(groups), use_na_sentinel=False)[0]
        part = np.random.default_rng(0).permutation(codes.max() + 1)[codes] % FORWARD_FOLDS
        is_later = ranks >= start_of([1 - LATER_SHARE_OF_GROUPS])[0]
        masks = [(~is_later & (part != fold), is_later & (part == fold)) for fold in range(FORWARD_FOLDS)]
    folds = [(np.flatnonzero(earlier & known), np.flatnonzero(later)) for earlier, later in masks]
    return [fold for fold in folds if all(map(len, fold))]
