"""Cross-fitted entity embeddings."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from leakgauge.data.level_keys import Array
from leakgauge.data.levels import Factor, factorize
from leakgauge.data.sample import Floats
from leakgauge.data.task import Task
from leakgauge.encoders.core.cross_fitting import CrossFittedEncoder
from leakgauge.encoders.core.folds import DEFAULT_FOLDS, Folds
from leakgauge.encoders.core.inputs import read_smoothing, whole_number
from leakgauge.encoders.core.labels import Labels, Selection
from leakgauge.encoders.core.means import estimate_smoothing
from leakgauge.encoders.core.network import Examples, learn_vectors


class EmbeddingEncoder(CrossFittedEncoder):
    """Replace each level by `dimensions` numbers, learned by a small network that predicts the target from all columns.

    Each training row gets its vectors from a network that never saw its fold. `smoothing` pulls a level towards the
    zero vector, which is what unseen levels get, as hard as that many rows would.

    Parameters
    ----------
    dimensions : int, default=4
        The length of each vector.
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
    >>> EmbeddingEncoder(dimensions=3).fit_transform(["a", "b"] * 4, [1, 0] * 4).shape
    (8, 3)
    """

    def __init__(
        self,
        *,
        dimensions: int = 4,
        smoothing: float | Literal["auto"] = "auto",
        cv: Any = DEFAULT_FOLDS,
        task: Task | None = None,
        groups: str | int | None = None,
        time: str | int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.dimensions = dimensions
        self.smoothing = smoothing
        self.cv = cv
        self.task = task
        self.groups = groups
        self.time = time
        self.random_state = random_state

    def _factorize(self, column: Array) -> Factor:
        # Sorted, so that sums are taken in one order whatever the column's dtype.
        return factorize(column).sorted()

    def _estimate(self, factors: list[Factor], labels: Labels, folds: Folds) -> Iterable[Iterator[Floats]]:
        dimensions, smoothing = whole_number("dimensions", self.dimensions, 1), read_smoothing(self.smoothing)
        sizes = [len(factor.levels) + 1 for factor in factors]
        examples = Examples.of([factor.codes for factor in factors], sizes)

        def penalties(seen: Selection) -> list[float]:
            if smoothing is not None:
                return [smoothing for _ in factors]
            known = labels.take(seen)
            tallies = (known.tally(factor.codes[seen], size) for factor, size in zip(factors, sizes, strict=True))
            return [estimate_smoothing(tally, known) for tally in tallies]

        self.smoothing_ = penalties(slice(None))
        training_sets = (
            examples.training_set(labels, seen, penalties(seen) if folds.forward else self.smoothing_)
            for seen in folds.all_then_each()
        )
        networks = learn_vectors(examples, training_sets, labels.target.task, dimensions, self._seed)
        return map(iter, zip(*networks, strict=True))

    def _suffixes(self) -> list[str]:
        return [f"_{dimension}" for dimension in range(self._tables[0].shape[1])]
