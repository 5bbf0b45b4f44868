"""Cross-fitted target encoding."""

from collections.abc import Iterator
from numbers import Real
from typing import Any, Literal

from leakgauge.data.levels import Factor
from leakgauge.data.sample import Floats
from leakgauge.data.task import Task
from leakgauge.encoders.core.cross_fitting import CrossFittedEncoder, fold_tables
from leakgauge.encoders.core.folds import DEFAULT_FOLDS, Folds
from leakgauge.encoders.core.inputs import read_smoothing
from leakgauge.encoders.core.labels import Labels
from leakgauge.encoders.core.means import smoothed_means
from leakgauge.encoders.core.quantiles import quantile_tables
from leakgauge.errors import InputError


class TargetEncoder(CrossFittedEncoder):
    """Replace each level by the target's smoothed mean: (sum + smoothing × prior) / (count + smoothing).

    Training rows are encoded from the other folds, by `fit_transform` and by `transform` alike. Any other table,
    a subset included, is new rows, encoded from all training rows. An unseen level gets the prior.

    Parameters
    ----------
    smoothing : float or "auto", default="auto"
        The weight of the prior, in rows. "auto" is each column's empirical-Bayes estimate.
    cv : int, splitter or list of splits, default=5
        A number of random folds, a scikit-learn splitter, or pairs of training and held-out positions.
    statistic : {"mean", "median"} or float, default="mean"
        What a level becomes. A number from 0 to 1 is that quantile.
    task : {"binary", "multiclass", "regression"}, optional
        Inferred from the target by default.
    groups : str or int, optional
        The column of X that holds each row's group. It is not encoded, and no row is encoded from its own group.
    time : str or int, optional
        The column of X that holds each row's time. It is not encoded, and a row is encoded from earlier rows only.
    random_state : int, RandomState, Generator or None, default=0
        The seed of all that is random in a fit.

    Attributes
    ----------
    task_ : str
        How the target was read.
    classes_ : ndarray or None
        The target's classes. Of two, the second is `positive_class_`.
    prior_ : float or ndarray
        What an unseen level gets.
    smoothing_ : list of float
        The smoothing of each column.
    categories_, encodings_ : list of ndarray
        Each column's sorted levels, and what new rows get for them.

    See Also
    --------
    OrderedTargetEncoder : Encodes a row from the rows before it.
    WoeEncoder : Gives log odds in place of shares.

    Examples
    --------
    >>> encoder = TargetEncoder(smoothing=0).fit(["a", "a", "b", "b"], [1, 0, 1, 1])
    >>> encoder.transform(["a", "b", "new"]).ravel().tolist()
    [0.5, 1.0, 0.75]
    """

    def __init__(
        self,
        *,
        smoothing: float | Literal["auto"] = "auto",
        cv: Any = DEFAULT_FOLDS,
        statistic: Literal["mean", "median"] | float = "mean",
        task: Task | None = None,
        groups: str | int | None = None,
        time: str | int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.smoothing = smoothing
        self.cv = cv
        self.statistic = statistic
        self.task = task
        self.groups = groups
        self.time = time
        self.random_state = random_state

    def _task_to_read(self) -> Task | None:
        if self._quantile() is None:
            return self.task
        if self.task not in (None, "regression"):
            raise InputError(f"A median or quantile needs a regression target, but the task is {self.task}.")
        return "regression"

    def _quantile(self) -> float | None:
        statistic: Any = self.statistic
        if isinstance(statistic, str) and statistic in ("mean", "median"):
            return None if statistic == "mean" else 0.5
        if not isinstance(statistic, Real) or isinstance(statistic, bool) or not 0 <= float(statistic) <= 1:
            raise InputError(f"statistic must be 'mean', 'median' or a quantile from 0 to 1, not {statistic!r}.")
        return float(statistic)

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> Floats | None:
        encoded = super()._learn(X, factors, labels)
        if self._quantile() is not None:
            self.prior_ = float(self._tables[0][-1, 0])
        return encoded

    def _estimate(self, factors: list[Factor], labels: Labels, folds: Folds) -> Iterator[Iterator[Floats]]:
        smoothing, quantile = read_smoothing(self.smoothing), self._quantile()
        self.smoothing_: list[float] = []
        for factor in factors:
            if quantile is None:
                yield fold_tables(factor, labels, folds, smoothing, smoothed_means, self.smoothing_)
            else:
                yield quantile_tables(factor, labels, folds, smoothing, quantile, self.smoothing_)
