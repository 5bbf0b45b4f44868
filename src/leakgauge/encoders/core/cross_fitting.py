"""Encode each training row from the other folds, and keep enough to do so again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from leakgauge.data.levels import Codes, Factor, look_up
from leakgauge.encoders.core.base import side_by_side
from leakgauge.encoders.core.folds import Folds, plan_folds
from leakgauge.encoders.core.inputs import draw_seed
from leakgauge.encoders.core.labels import Floats, Labels
from leakgauge.encoders.core.means import estimate_smoothing
from leakgauge.encoders.core.supervised import SupervisedEncoder


class CrossFittedEncoder(SupervisedEncoder):
    """A subclass gives `_estimate`."""

    cross_fits = True
    cv: Any
    random_state: Any

    def _estimate(self, factors: list[Factor], labels: Labels, folds: Folds) -> Iterable[Iterator[Floats]]:
        """For each column, the table from all rows and then each fold's. Each ends with a row for unseen levels."""
        raise NotImplementedError

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> None:
        self._seed = draw_seed(self.random_state)
        folds = plan_folds(self.cv, X, labels, self._seed)
        self._folds = Folds(folds.of_row, folds.count)
        self._tables, self._fold_values = [], []
        for factor, tables in zip(factors, self._estimate(factors, labels, folds), strict=True):
            table = np.ascontiguousarray(next(tables))
            self._tables.append(table)
            if self._keeps_fold_tables(table):
                values = np.ascontiguousarray(np.concatenate(list(tables)))
            else:
                values = np.empty((len(factor.codes), table.shape[1]))
                for fold, fold_table in enumerate(tables):
                    held = np.flatnonzero(folds.of_row == fold)
                    values[held] = fold_table[factor.codes[held]]
            self._fold_values.append(values)

    def _keeps_fold_tables(self, table: Floats) -> bool:
        """With nearly as many levels as rows, the rows' own values are smaller than a table for each fold."""
        return self._folds.count * len(table) <= len(self._folds.of_row)

    def _encode_training(self, codes: Sequence[Codes]) -> Floats:
        blocks = (
            look_up(values, self._folds.cells(column, len(table))) if self._keeps_fold_tables(table) else values.copy()
            for table, values, column in zip(self._tables, self._fold_values, codes, strict=True)
        )
        return side_by_side(blocks, len(codes))


def fold_tables(
    factor: Factor,
    labels: Labels,
    folds: Folds,
    smoothing: float | None,
    formula: Callable[[Floats, Floats, float], Floats],
    chosen: list[float],
) -> Iterator[Floats]:
    """Apply `formula(tally, prior, smoothing)` to all rows and to each fold, and add the smoothing to `chosen`.

    The folds share one prior and one smoothing. A prior for each fold would be lowest where the fold's own labels
    are highest, and rare levels would carry that to the model. Only time order calls for one each.
    """
    tallies = folds.tallies(factor.codes, len(factor.levels) + 1, labels)
    tally, prior = next(tallies), labels.prior
    weight = estimate_smoothing(tally, labels) if smoothing is None else smoothing
    chosen.append(weight)
    yield formula(tally, prior, weight)
    for fold, tally in enumerate(tallies):
        if folds.forward:
            earlier = labels.take(folds.seen(fold))
            prior = earlier.prior
            weight = estimate_smoothing(tally, earlier) if smoothing is None else smoothing
        yield formula(tally, prior, weight)
