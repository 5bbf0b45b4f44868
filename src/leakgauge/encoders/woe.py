"""Cross-fitted weight of evidence."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import numpy as np

from leakgauge.data.levels import Factor
from leakgauge.data.sample import Floats
from leakgauge.data.task import Task
from leakgauge.encoders.core.cross_fitting import CrossFittedEncoder, fold_tables
from leakgauge.encoders.core.folds import DEFAULT_FOLDS, Folds
from leakgauge.encoders.core.inputs import read_smoothing
from leakgauge.encoders.core.labels import Labels
from leakgauge.errors import InputError


class WoeEncoder(CrossFittedEncoder):
    """Replace each level by the log odds of its smoothed share of positives, less the log odds of the prior.

    An unseen level gets 0. A multiclass target gives a column for each class against the rest. Training rows are
    encoded from the other folds.

    Parameters
    ----------
    smoothing : float or "auto", default="auto"
        The weight of the prior, in rows. "auto" is each column's empirical-Bayes estimate.
    cv : int, splitter or list of splits, default=5
        A number of random folds, a scikit-learn splitter, or pairs of training and held-out positions.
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
    >>> encoder = WoeEncoder(smoothing=2).fit(["a", "a", "b", "b"], [1, 1, 0, 0])
    >>> encoder.transform(["a", "b", "new"]).ravel().round(3).tolist()
    [1.099, -1.099, 0.0]
    """

    def __init__(
        self,
        *,
        smoothing: float | Literal["auto"] = "auto",
        cv: Any = DEFAULT_FOLDS,
        task: Task | None = None,
        groups: str | int | None = None,
        time: str | int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.smoothing = smoothing
        self.cv = cv
        self.task = task
        self.groups = groups
        self.time = time
        self.random_state = random_state

    def _estimate(self, factors: list[Factor], labels: Labels, folds: Folds) -> Iterator[Iterator[Floats]]:
        if labels.target.task == "regression":
            raise InputError(
                "Weight of evidence needs classes, but the target was read as regression. "
                "Set task='multiclass' if its numbers are classes, or use TargetEncoder."
            )
        self.smoothing_: list[float] = []
        formula = partial(_log_odds, one_row=labels.one_row)
        for factor in factors:
            yield fold_tables(factor, labels, folds, read_smoothing(self.smoothing), formula, self.smoothing_)


def _log_odds(tally: Floats, prior: Floats, smoothing: float, one_row: float) -> Floats:
    counts, positives = tally[:, :1], tally[:, 1:]
    negatives = counts - positives
    # Unsmoothed, a level of one class would be infinite: it gets at least one row of the prior.
    rows = np.where(np.minimum(positives, negatives) <= 1e-12 * counts, max(smoothing, one_row), smoothing)
    with np.errstate(divide="ignore", invalid="ignore"):
        evidence = np.log((positives + rows * prior) / (negatives + rows * (1 - prior)) * ((1 - prior) / prior))
    return np.where((counts > 0) & (prior > 0) & (prior < 1), evidence, 0.0)
