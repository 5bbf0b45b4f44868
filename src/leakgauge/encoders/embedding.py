"""Cross-fitted entity embeddings."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from leakgauge.data.level_keys import Column
from leakgauge.data.levels import Factor, factorize
from leakgauge.data.task import Task
from leakgauge.encoders.core.cross_fitting import CrossFittedEncoder
from leakgauge.encoders.core.folds import DEFAULT_FOLDS, Folds
from leakgauge.encoders.core.inputs import read_smoothing, whole_number
from leakgauge.encoders.core.labels import Floats, Labels, Selection
from leakgauge.encoders.core.means import estimate_smoothing
from leakgauge.encoders.core.network import Examples, learn_vectors


class EmbeddingEncoder(CrossFittedEncoder):
    """Replace each level by `dimensions` numbers, learned by a small network that predicts the target from all columns.

    Each training row gets its vectors from a network that never saw its fold. `smoothing` pulls a level towards the
    zero vector, which is what unseen levels get, as hard as that many rows would. The other parameters, the
    attributes and the treatment of training rows are those of `TargetEncoder`.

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

    def _factorize(self, column: Column) -> Factor:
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
        lessons = (
            examples.lesson(labels, seen, penalties(seen) if folds.forward else self.smoothing_)
            for seen in folds.all_then_each()
        )
        networks = learn_vectors(examples, lessons, labels.target.task, dimensions, self._seed)
        return map(iter, zip(*networks, strict=True))

    def _suffixes(self) -> list[str]:
        return [f"_{dimension}" for dimension in range(self._tables[0].shape[1])]
