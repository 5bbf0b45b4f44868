"""The only holder of the private rows while the network grows."""

from collections.abc import Mapping

import numpy as np

from leakgauge.data.sample import Floats
from leakgauge.synthesis.marginals.tables import CodedRows, Marginal, at_each_resolution, size_of
from leakgauge.synthesis.privacy.budget import Budget, Noisy

CHOICE_SHARE = 0.12
"""Of each step, for choosing a marginal. The rest measures it."""
SCOUT_ROWS = 100_000
"""About this many rows are enough to rank marginals by."""
CELL_SIGMAS = 6
"""The mean count, in σ, down to which a marginal is worth refining."""
NOISE_PRICE, IDLE_PRICE = 0.15, 0.33
"""In σ: the error left in a corrected cell, and the error added to any cell."""


class Curator:
    def __init__(self, private: CodedRows, noisy_rows: int, budget: Budget) -> None:
        self.noisy_rows = noisy_rows
        self._private, self._budget = private, budget
        self._scouted = min(SCOUT_ROWS / noisy_rows, 1)
        self._scout = private.take(np.flatnonzero(budget.coins(len(private)) < self._scouted))

    def worth(self, marginal: Marginal, predicted: Floats, share: float) -> int:
        """The error that measuring would correct, less the noise it would add. Private: only `choose` may see it.

        `predicted` is public, so one row moves the result by at most 1.
        """
        predicted, sigma = predicted * self._scouted, self._budget.scale(share) * self._scouted
        errors = np.abs(self._scout.count(marginal) - predicted.round().astype(np.int64))
        noise = (NOISE_PRICE * sigma + np.sqrt(predicted)).round().astype(np.int64)
        # Denoising keeps the prediction where it was nearly right, so such a cell loses only a little.
        return int((errors - noise).clip(min=0).sum()) - round(IDLE_PRICE * sigma * errors.size)

    def choose(self, name: str, worths: Mapping[Marginal, int], share: float) -> Marginal:
        return list(worths)[self._budget.choose(name, list(worths.values()), share)]

    def finest(self, marginal: Marginal, fixed: int, share: float) -> Marginal:
        """The same columns, as fine as this share can afford. The first `fixed` views stay.

        Worth cannot tell groups apart that err in the same direction, so it would settle for coarse ones.
        """
        affordable = max(self.noisy_rows / max(CELL_SIGMAS * self._budget.scale(share), 20), size_of(marginal))
        columns = [view.column for view in marginal[fixed:]]
        finer = at_each_resolution(columns, self._private.variables, marginal[:fixed])
        return max((one for one in finer if size_of(one) <= affordable), key=size_of)

    def measure(self, marginal: Marginal, share: float) -> Noisy:
        names = (self._private.variables[view.column].domain.name for view in marginal if view.size > 1)
        return self._budget.histogram(f"counts of {' × '.join(names)}", self._private.count(marginal), share)
