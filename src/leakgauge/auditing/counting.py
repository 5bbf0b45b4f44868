"""What a column says about the target, by counting alone. Detectors screen with this, and fit only to confirm."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats, Indices
from leakgauge.data.task import Target

BINS = 32
ROWS_A_BIN = 10
CLEAR = 5
"""Standard errors from which a share is beyond doubt, however many columns are tried."""
MOST_ORDINAL_VALUES = 20


@dataclass(frozen=True)
class Explained:
    share: float
    """Of the target's variance, adjusted for the number of levels: 0 for noise, 1 where a level fixes the label."""
    error: float

    @property
    def is_clear(self) -> bool:
        return self.share > CLEAR * self.error


@dataclass(frozen=True, eq=False)
class Tally:
    """The target, ready to be counted against columns. Numbers count by their rank, so that no outlier decides."""

    target: Target

    @cached_property
    def ranks(self) -> Floats:
        return np.asarray(pd.Series(self.target.values).rank(pct=True))

    @cached_property
    def order(self) -> Indices:
        """The rows by their target. Ties are shuffled, so that the file's own order plays no part."""
        shuffled = np.random.default_rng(0).permutation(len(self.target.values))
        return shuffled[self.target.values[shuffled].argsort(kind="stable")]

    def even_sample(self, rows: int) -> Indices:
        """At least that many rows, if there are, spread evenly over the target."""
        return self.order[:: max(len(self.order) // rows, 1)]

    def among(self, rows: Indices) -> "Tally":
        return Tally(replace(self.target, values=self.target.values[rows]))

    def explained(self, codes: Codes) -> Explained:
        rows, sizes = len(codes), np.bincount(codes)
        levels = int(np.count_nonzero(sizes))
        if not 1 < levels < rows or self._spread < 1e-9:
            return Explained(0.0, 1.0)
        share = 1 - self._spread_within(codes, sizes) / (rows - levels) / (self._spread / (rows - 1))
        # With a rare class, the few repeats that hold it decide the share.
        luck = self._rarity / (rows - levels) * np.count_nonzero(sizes == 1) / rows
        return Explained(float(share), math.sqrt(2 * levels / (rows - levels) / rows + luck))

    def explained_by(self, column: CodedColumn) -> Explained:
        """By its levels, or by bins of its numbers."""
        return self.explained(column.codes if column.numbers is None else self.bins(column))

    def bins(self, column: CodedColumn) -> Codes:
        """Bins of about equal size, and one for the blank. They also end where a threshold for the classes would."""
        count = int(np.clip(len(column.codes) // ROWS_A_BIN, 2, BINS))
        if column.distinct <= count:
            return column.codes
        cuts = np.arange(1, count) / count
        if self.target.classes:
            known = column.codes != BLANK_CODE
            sizes = np.bincount(self.target.values[known])
            middles = np.bincount(self.target.values[known], column.codes[known]) / np.maximum(sizes, 1)
            cuts = np.union1d(cuts, sizes[middles.argsort()].cumsum() / known.sum())
        middle = (column.counts[1:].cumsum() - column.counts[1:] / 2) / column.counts[1:].sum()
        return np.asarray(np.append(BLANK_CODE, cuts.searchsorted(middle) + 1)[column.codes])

    def explained_by_ranges(self, column: CodedColumn) -> float:
        """With a few neighbouring values joined, which costs an amount little and a code most of what it tells."""
        step = max(4, -(-column.distinct // (2 * BINS)))
        return self.explained((column.codes + step - 1) // step).share

    def acts_as_code(self, column: CodedColumn) -> bool:
        """Whether whole numbers predict by which they are, and not by how large: neighbouring values are unalike."""
        if not column.is_whole or column.distinct <= MOST_ORDINAL_VALUES:
            return False
        by_value = self.explained(column.codes)
        if not by_value.is_clear:
            return False
        by_range = max(self.explained_by_ranges(column), self.explained_by(column).share)
        return by_value.share > max(2 * by_range, by_range + CLEAR * by_value.error)

    @cached_property
    def _spread(self) -> float:
        rows = len(self.target.values)
        return self._spread_within(np.zeros(rows, np.intp), np.array([rows]))

    @cached_property
    def _rarity(self) -> float:
        return len(self.target.values) / self._spread / 2 - 0.5 if self.target.classes else 0.0

    def _spread_within(self, codes: Codes, sizes: Indices) -> float:
        if not self.target.classes:
            return float(self.ranks @ self.ranks - (np.bincount(codes, self.ranks) ** 2 / np.maximum(sizes, 1)).sum())
        cells = codes.astype(np.intp) * len(self.target.classes) + self.target.values
        cells = cells if cells.max() < 4 * len(cells) else pd.factorize(cells)[0]
        return float(len(codes) - (np.bincount(cells)[cells] / sizes[codes]).sum())
