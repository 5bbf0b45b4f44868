"""Which rows' labels each training row is encoded from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.levels import Codes, cross
from leakgauge.data.sample import Floats
from leakgauge.encoders.core.inputs import seeded, whole_number
from leakgauge.encoders.core.labels import Labels, Selection
from leakgauge.encoders.core.state import stored_as
from leakgauge.errors import InputError

FoldNumbers = NDArray[np.unsignedinteger[Any]]

DEFAULT_FOLDS = 5
TIME_BLOCKS = 32


@stored_as("folds")
@dataclass(frozen=True)
class Folds:
    of_row: FoldNumbers
    count: int
    sees: Literal["others", "earlier"] | Callable[[int], Selection] = "others"
    forward: bool = False
    """Rows are in time order, so not even the prior may come from later ones."""

    def seen(self, fold: int) -> Selection:
        """The rows that encode a fold."""
        if callable(self.sees):
            return self.sees(fold)
        return self.of_row < fold if self.sees == "earlier" else self.of_row != fold

    def all_then_each(self) -> Iterator[Selection]:
        """All rows, and then for each fold the rows that encode it."""
        yield slice(None)
        yield from map(self.seen, range(self.count))

    def cells(self, codes: Codes, size: int) -> Codes:
        """Each row's position in a table of folds by levels."""
        return cross(self.of_row, self.count, codes, size)

    def tallies(self, codes: Codes, size: int, labels: Labels) -> Iterator[Floats]:
        """The tally of all rows, and then for each fold the tally of the rows that encode it."""
        if callable(self.sees) or self.count > 64 or self.count * size > max(len(codes), 10_000):
            for seen in self.all_then_each():
                yield labels.take(seen).tally(codes[seen], size)
            return
        own = labels.tally(self.cells(codes, size), self.count * size).T.reshape(-1, self.count, size)
        yield own.sum(axis=1).T
        for fold in range(self.count):
            # Not the total less the fold's own: rounding would leave a trace of its labels.
            earlier = own[:, :fold].sum(axis=1)
            yield (earlier if self.sees == "earlier" else earlier + own[:, fold + 1 :].sum(axis=1)).T


def plan_folds(cv: Any, X: Any, labels: Labels, seed: int) -> Folds:
    if not isinstance(cv, Integral):
        return _from_splits(_splits(cv, X, labels), labels)
    count, groups = whole_number("cv", cv, 2), labels.groups
    if groups is None:
        return _deal(len(labels.target.values), count, seed) if labels.times is None else _time_blocks(labels.times)
    if groups.max() == 0:
        raise InputError("All rows are in one group, so no other group is left to encode them from.")
    dealt = _deal(int(groups.max()) + 1, count, seed)
    # Numbered by first appearance, so that the folds do not depend on the dtype of the groups.
    first_rows = np.empty(len(dealt.of_row), dtype=np.intp)
    first_rows[groups[::-1]] = np.arange(len(groups))[::-1]
    by_group = Folds(dealt.of_row[first_rows.argsort().argsort()][groups], dealt.count)
    return by_group if labels.times is None else _crossed(_time_blocks(labels.times), by_group)


def _deal(items: int, count: int, seed: int) -> Folds:
    """Random folds. They are not stratified, so that a row's fold says nothing about its label."""
    # Folds of one row would be leave-one-out, which has to be asked for.
    count = min(count, items if count > DEFAULT_FOLDS else max(2, items // 2))
    generator = seeded(seed)
    if count <= 20 and items >= 1000 * count:  # Chance balances large folds, at a fraction of the cost of a shuffle.
        draws = generator.bit_generator.random_raw(items // 8 + 1).view(np.uint8)[:items]
        return Folds(draws - draws // count * count, count)
    return Folds(_compact(generator.permutation(items) % count, count), count)


def _time_blocks(times: Codes) -> Folds:
    """Blocks of consecutive times. The first ones double in size, so that only the first time has no history."""
    rows_before = np.append(0, np.bincount(times).cumsum()[:-1])
    step = max(1, len(times) // TIME_BLOCKS + (len(times) > 2 * TIME_BLOCKS))
    edges = np.union1d(2 ** np.arange(step.bit_length()), np.arange(0, len(times), step))
    blocks, of_time = np.unique(edges.searchsorted(rows_before, side="right"), return_inverse=True)
    return Folds(_compact(of_time, len(blocks))[times], len(blocks), "earlier", forward=True)


def _crossed(by_time: Folds, by_group: Folds) -> Folds:
    def earlier_rows_of_other_groups(fold: int) -> Selection:
        block, part = divmod(int(pairs[fold]), by_group.count)
        return np.asarray((by_time.of_row < block) & (by_group.of_row != part))

    pairs, of_row = np.unique(by_time.of_row.astype(np.intp) * by_group.count + by_group.of_row, return_inverse=True)
    return Folds(_compact(of_row, len(pairs)), len(pairs), earlier_rows_of_other_groups, forward=True)


def _splits(cv: Any, X: Any, labels: Labels) -> Iterator[tuple[Codes, Codes]]:
    y, groups, times = labels.target.values, labels.groups, labels.times
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise InputError(f"cv must be a number of folds, a splitter or a list of splits, not {cv!r}.")
    if not hasattr(cv, "split"):
        positions = np.arange(len(y))
        splits = ((positions[seen], positions[held]) for seen, held in cv)
    elif times is None:
        splits = cv.split(X, y) if groups is None else cv.split(X, y, groups)
    else:
        order = times.argsort(kind="stable")
        in_order = cv.split(order, y[order], None if groups is None else groups[order])
        splits = ((order[seen], order[held]) for seen, held in in_order)
    for seen, held in splits:
        if groups is not None and np.isin(groups[held], groups[seen]).any():
            raise InputError("cv puts rows of one group on both sides of a split. Use a number, or GroupKFold.")
        if times is not None and len(seen) and len(held):
            start = times[held].min()
            if times[seen].max() > start:
                raise InputError("cv encodes rows from later ones. Use a number, or TimeSeriesSplit.")
            seen = seen[times[seen] < start]
        yield seen, held


def _from_splits(splits: Iterable[tuple[Codes, Codes]], labels: Labels) -> Folds:
    """A row is encoded in the first split that holds it out."""
    rows = len(labels.target.values)
    of_row = np.full(rows, -1)
    ever_seen = np.zeros(rows, dtype=bool)
    irregular: dict[int, Selection] = {}
    count, forward = 0, True
    for seen, held in splits:
        is_seen = np.zeros(rows, dtype=bool)
        is_seen[seen] = True
        if is_seen[held].any():
            raise InputError("cv has a split with a row on both sides, which would hand that row its own label.")
        ever_seen |= is_seen
        forward = forward and not ever_seen[held].any()
        fresh = held[of_row[held] < 0]
        of_row[fresh] = count
        if np.count_nonzero(is_seen) + len(fresh) != rows:
            irregular[count] = is_seen
        count += 1
    if count == 0:
        raise InputError("cv gave no splits. A generator can be used only once: pass the splitter, or a list.")
    if (never_held := of_row < 0).any():
        of_row[never_held] = count
        irregular[count] = slice(0) if forward else ~never_held
        count += 1
    numbers = _compact(of_row, count)
    if not irregular:
        return Folds(numbers, count, forward=forward)
    return Folds(numbers, count, lambda fold: irregular.get(fold, numbers != fold), forward)


def _compact(folds: NDArray[Any], count: int) -> FoldNumbers:
    return folds.astype(np.min_scalar_type(count - 1))
