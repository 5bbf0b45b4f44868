"""Target means without the row itself. A subject of study: do not use it in a model."""

from collections.abc import Sequence
from typing import Any, Literal

from leakgauge.data.levels import Codes, Factor
from leakgauge.data.sample import Floats
from leakgauge.data.task import Task
from leakgauge.encoders.core.base import side_by_side
from leakgauge.encoders.core.labels import Labels
from leakgauge.encoders.core.means import smoothed_means
from leakgauge.encoders.core.unfolded import MeanEncoder


class LeaveOneOutEncoder(MeanEncoder):
    """A training row gets the smoothed mean of its level's other rows.

    Within a level the value is lower exactly where the label is higher, so a tree reads the label off it.
    """

    def __init__(self, *, smoothing: float | Literal["auto"] = 0, task: Task | None = None) -> None:
        self.smoothing = smoothing
        self.task = task

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> None:
        super()._learn(X, factors, labels)
        own = labels.row_tallies()
        blocks = (
            smoothed_means(labels.tally(factor.codes, len(factor.levels))[factor.codes] - own, labels.prior, weight)
            for factor, weight in zip(factors, self.smoothing_, strict=True)
        )
        self._training_values = side_by_side(blocks, len(factors))

    def _encode_training(self, codes: Sequence[Codes]) -> Floats:
        return self._training_values.copy()
