"""Target means from all rows at once, for the encoders that use no folds."""

from typing import Any

import numpy as np

from leakgauge.data.levels import Factor
from leakgauge.encoders.core.inputs import read_smoothing
from leakgauge.encoders.core.labels import Labels
from leakgauge.encoders.core.means import estimate_smoothing, smoothed_means
from leakgauge.encoders.core.supervised import SupervisedEncoder


class MeanEncoder(SupervisedEncoder):
    """New rows get each level's smoothed mean. A subclass decides what the training rows get."""

    smoothing: Any

    def _smoothing(self, labels: Labels) -> float | None:
        return read_smoothing(self.smoothing)

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> None:
        smoothing = self._smoothing(labels)
        self._tables, self.smoothing_ = [], []
        for factor in factors:
            tally = labels.tally(factor.codes, len(factor.levels) + 1)
            weight = estimate_smoothing(tally, labels) if smoothing is None else smoothing
            self._tables.append(np.ascontiguousarray(smoothed_means(tally, labels.prior, weight)))
            self.smoothing_.append(weight)
