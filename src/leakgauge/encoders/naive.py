"""Target means that hand each training row its own label. A subject of study: do not use it in a model."""

from collections.abc import Sequence
from typing import Any, Literal

from leakgauge.data.levels import Codes
from leakgauge.data.task import Task
from leakgauge.encoders.core.unfolded import MeanEncoder


class NaiveTargetEncoder(MeanEncoder):
    """(sum + smoothing × prior) / (count + smoothing) over all rows, for training rows and new rows alike."""

    def __init__(self, *, smoothing: float | Literal["auto"] = 0, task: Task | None = None) -> None:
        self.smoothing = smoothing
        self.task = task

    def _encode_training(self, codes: Sequence[Codes]) -> Any:
        return self._encode(codes)
