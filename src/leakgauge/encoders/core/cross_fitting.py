"""Encode each training row from the other folds, and keep enough to do so again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from leakgauge.data.levels import Codes, Factor, cross, look_up
from leakgauge.data.sample import Floats
from leakgauge.data.task import Target
from leakgauge.encoders.core.base import side_by_side
from leakgauge.encoders.core.folds import Folds, plan_folds
from leakgauge.encoders.core.inputs import draw_seed
from leakgauge.encoders.core.labels import Labels
from leakgauge.encoders.core.means import estimate_smoothing
from leakgauge.encoders.core.state import stored_as
from leakgauge.encoders.core.supervised import SupervisedEncoder


class CrossFittedEncoder(SupervisedEncoder):
    """A subclass gives `_estimate`."""

    cross_fits = True
    cv: Any
    random_state: Any

    def _estimate(self, factors: list[Factor], labels: Labels, folds: Folds) -> Iterable[Iterator[Floats]]:
        """For each column, the table from all rows and then each fold's. Each ends with a row for unseen levels."""
        raise NotImplementedError

    def _learn(self, X: Any, factors: list[Factor], labels: Labels) -> Floats | None:
        self._seed = draw_seed(self.random_state)
        folds = plan_folds(self.cv, X, labels, self._seed)
        self._tables = []
        self._kept: _FoldsAndClasses | _FoldValues

        def fold_values() -> Iterator[Floats]:
            for factor, tables in zip(factors, self._estimate(factors, labels, folds), strict=True):
                self._tables.append(np.ascontiguousarray(next(tables)))
                yield _gathered(tables, factor, folds)

        if not _FoldsAndClasses.can_hold(folds, labels):
            self._kept = _FoldValues(Folds(folds.of_row, folds.count), list(fold_values()))
            return None
        self._kept = _FoldsAndClasses(folds, labels.target)
        self._settings = self.get_params(deep=False)
        return _spread(fold_values(), factors, folds)

    def _encode_training(self, codes: Sequence[Codes]) -> Floats:
        factors = list(map(Factor, codes, self._levels))
        if isinstance(self._kept, _FoldValues):
            return _spread((values.copy() for values in self._kept.columns), factors, self._kept.folds)
        # A twin, so that neither does `transform` change the encoder nor `set_params` its output.
        twin = type(self)(**self._settings)
        twin._seed = self._seed
        folds, labels = self._kept.unpacked()
        columns = zip(factors, twin._estimate(factors, labels, folds), strict=True)
        return _spread(
            (_gathered(islice(tables, 1, None), factor, folds) for factor, tables in columns), factors, folds
        )


@stored_as("folds and classes")
class _FoldsAndClasses:
    """Each training row's fold and class in one byte, from which its values are computed again."""

    def __init__(self, folds: Folds, target: Target) -> None:
        self._bytes = cross(folds.of_row, folds.count, target.values, len(target.classes))
        self._folds = replace(folds, of_row=np.empty(0, dtype=np.uint8))
        self._task, self._classes = target.task, target.classes

    @staticmethod
    def can_hold(folds: Folds, labels: Labels) -> bool:
        pairs = folds.count * len(labels.target.classes)
        return 0 < pairs < 256 and labels.weights is None and not callable(folds.sees)

    def unpacked(self) -> tuple[Folds, Labels]:
        of_row = (self._bytes // len(self._classes)).astype(np.uint8, copy=False)
        values = (self._bytes - of_row * len(self._classes)).astype(np.intp)
        return replace(self._folds, of_row=of_row), Labels(Target(self._task, values, self._classes))


@stored_as("fold values")
@dataclass(frozen=True)
class _FoldValues:
    """For labels that no byte can hold: each row's fold, and what `_gathered` gave for each column."""

    folds: Folds
    columns: list[Floats]


def _has_few_levels(factor: Factor, folds: Folds) -> bool:
    """With nearly as many levels as rows, the rows' own values are smaller than a table for each fold."""
    return folds.count * (len(factor.levels) + 1) <= len(factor.codes)


def _gathered(tables: Iterator[Floats], factor: Factor, folds: Folds) -> Floats:
    """The folds' tables one below the other, or else each row's values."""
    if _has_few_levels(factor, folds):
        return np.ascontiguousarray(np.concatenate(list(tables)))
    for fold, table in enumerate(tables):
        if fold == 0:
            values = np.empty((len(factor.codes), table.shape[1]))
        held = np.flatnonzero(folds.of_row == fold)
        values[held] = table.take(factor.codes.take(held), axis=0)
    return values


def _spread(gathered: Iterator[Floats], factors: list[Factor], folds: Folds) -> Floats:
    """Each row's values."""
    blocks = (
        look_up(values, folds.cells(factor.codes, len(factor.levels) + 1)) if _has_few_levels(factor, folds) else values
        for values, factor in zip(gathered, factors, strict=True)
    )
    return side_by_side(blocks, len(factors))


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
