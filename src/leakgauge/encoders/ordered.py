"""Ordered target statistics, as in CatBoost."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from leakgauge.data.levels import Codes, Factor, cross, look_up
from leakgauge.data.sample import Floats
from leakgauge.data.task import Target, Task
from leakgauge.encoders.core.base import side_by_side
from leakgauge.encoders.core.inputs import draw_seed, read_smoothing, seeded
from leakgauge.encoders.core.labels import Labels
from leakgauge.encoders.core.means import smoothed_means
from leakgauge.encoders.core.unfolded import MeanEncoder


class OrderedTargetEncoder(MeanEncoder):
    """Encode each training row from the rows of its level that come before it. New rows are encoded from all.

    The order is a seeded shuffle, so that a table sorted by its target leaks nothing. With `time` it is the order
    in time: the prior too then comes from earlier rows, "auto" smoothing is one row, and rows of equal time do not
    see each other. With `groups`, whole groups are shuffled, and no row sees its own group.

    Parameters
    ----------
    smoothing : float or "auto", default="auto"
        The weight of the prior, in rows. "auto" is each column's empirical-Bayes estimate.
    task : {"binary", "multiclass", "regression"}, optional
        Inferred from the target by default.
    groups : str or int, optional
        The column of X that holds each row's group. It is not encoded, and no row is encoded from its own group.
    time : str or int, optional
        The column of X that holds each row's time. It is not encoded, and a row is encoded from earlier rows only.
    random_state : int, RandomState, Generator or None, default=0
        The seed of all that is random in a fit.

    See Also
    --------
    TargetEncoder : Lists the fitted attributes, which this encoder shares.

    Examples
    --------
    >>> encoder = OrderedTargetEncoder(smoothing=0)
    >>> encoder.fit_transform(["a", "a", "a", "a"], [1, 0, 0, 1], time=[1, 2, 3, 4]).ravel().round(2).tolist()
    [0.5, 1.0, 0.5, 0.33]
    """

    def __init__(
        self,
        *,
        smoothing: float | Literal["auto"] = "auto",
        task: Task | None = None,
        groups: str | int | None = None,
        time: str | int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.smoothing = smoothing
        self.task = task
        self.groups = groups
        self.time = time
        self.random_state = random_state

    def _smoothing(self, labels: Labels) -> float | None:
        # An estimate would come from later rows too.
        smoothing = read_smoothing(self.smoothing)
        return labels.one_row if smoothing is None and labels.times is not None else smoothing

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> None:
        super()._learn(X, factors, labels)
        self._seed = draw_seed(self.random_state)
        target = labels.target
        self._labels = Labels(
            Target(target.task, _narrowed(target.values) if target.classes else target.values.copy(), target.classes),
            None if labels.weights is None else labels.weights.copy(),
            None if labels.groups is None else _narrowed(labels.groups),
            None if labels.times is None else _narrowed(labels.times),
        )

    def _encode_training(self, codes: Sequence[Codes]) -> Floats:
        labels, own = self._labels, self._labels.row_tallies()
        turns, prior = labels.times, labels.prior
        if turns is None:
            units = None if labels.groups is None else pd.factorize(labels.groups)[0]
            shuffled = _narrowed(seeded(self._seed).permutation(len(own) if units is None else units.max() + 1))
            turns = shuffled if units is None else shuffled[units]
        else:
            # One prior for each time: without the row's own group, it would give that group's labels away in reverse.
            prior = smoothed_means(_before(np.zeros_like(turns), turns, own), labels.blind_prior, 0)
        blocks = (
            smoothed_means(self._history(column, turns, own), prior, smoothing)
            for column, smoothing in zip(codes, self.smoothing_, strict=True)
        )
        return side_by_side(blocks, len(codes))

    def _history(self, codes: Codes, turns: Codes, own: Floats) -> Floats:
        history, groups = _before(codes, turns, own), self._labels.groups
        if groups is not None and self._labels.times is not None:
            history -= _before(pd.factorize(cross(codes, len(codes), groups, len(codes)))[0], turns, own)
            history[history[:, 0] < 1e-9 * own[:, 0].max()] = 0
        return history


def _narrowed(codes: Codes) -> Codes:
    return codes.astype(np.min_scalar_type(codes.max()))


def _before(codes: Codes, turns: Codes, own: Floats) -> Floats:
    """For each row, the tally of the rows with its code and an earlier turn."""
    order, previous = _sequence(codes, turns)
    levels = pd.Categorical.from_codes(codes[order], pd.RangeIndex(int(codes.max()) + 1), validate=False)
    history = np.empty(own.shape, order="F")
    for column in range(own.shape[1]):
        # Summed within each level: a difference of one long running sum would carry rounding from later rows.
        running = pd.Series(own[order, column], copy=False).groupby(levels, observed=False).cumsum()
        history[:, column] = look_up(np.append(running, 0), previous)
    return history


def _sequence(codes: Codes, turns: Codes) -> tuple[Codes, Codes]:
    """The rows by code and turn, and for each row the last place of an earlier turn of its code, or -1."""
    keys = cross(codes, int(codes.max()) + 1, turns, int(turns.max()) + 1)
    order = _narrowed(keys.argsort())
    keys, codes = keys[order], codes[order]
    places = np.arange(-1, len(keys) - 1, dtype=np.min_scalar_type(-len(keys) - 1))
    places[1:][keys[1:] == keys[:-1]] = -1
    np.maximum.accumulate(places, out=places)
    places[codes[places] != codes] = -1
    previous = np.empty_like(places)
    previous[order] = places
    return order, previous
