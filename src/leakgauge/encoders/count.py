"""Count and frequency encoding."""

import numpy as np

from leakgauge.data.levels import Factor, factorize
from leakgauge.encoders.core.base import LevelEncoder
from leakgauge.encoders.core.inputs import Columns, flag


class CountEncoder(LevelEncoder):
    """Replace each level by its number of training rows, or by their share if `normalize`. Unseen levels get 0.

    Parameters
    ----------
    normalize : bool, default=False
        Give shares in place of counts.

    Examples
    --------
    >>> CountEncoder().fit(["a", "a", "b"]).transform(["a", "b", "new"]).ravel().tolist()
    [2, 1, 0]
    """

    def __init__(self, *, normalize: bool = False) -> None:
        self.normalize = normalize

    def _fit(self, table: Columns) -> list[Factor]:
        factors = [factorize(column) for column in table.columns]
        counts = [np.append(factor.counts(), 0)[:, None] for factor in factors]
        self._levels = [factor.levels for factor in factors]
        self._tables = [count / table.rows if flag("normalize", self.normalize) else count for count in counts]
        return factors
