"""Rows that are copies of each other, exactly or nearly, beyond what chance gives."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.coded import CodedColumn
from leakgauge.data.reader.files import open_table
from leakgauge.data.sample import Indices
from leakgauge.data.task import read_target

Hashes = NDArray[np.uint64]
Pairs = tuple[Indices, Indices]
LEAST_PAIRS = 5
DISAGREEING = 0.05
"""Near copies may differ in their target this often, as a share of how often random rows do."""
DISAGREEING_BESIDE_NEIGHBOURS = 0.35
"""Or as a share of how often the next neighbours do: with few columns, some close pairs are chance."""
BEYOND_CHANCE = 2
"""How many times the chance number of twins there must be. The estimate of chance errs low."""
RARE_VALUE_ROWS = 8
DIMENSIONS = 16
NEIGHBOURS = 12
NEAR = 0.2
"""A near copy is this close, as a share of the distance to the row's twelfth neighbour."""
PROBED_ROWS, PROBED_PAIRS = 400, 30_000_000


@dataclass(frozen=True, eq=False)
class Copies:
    original: Indices
    """For each row, the first row that it is a copy of, or itself."""
    equal: Indices
    """The same for exact copies alone."""
    compared: tuple[str, ...]

    @property
    def is_first(self) -> NDArray[np.bool_]:
        return np.asarray(self.original == np.arange(len(self.original)))

    @property
    def count(self) -> int:
        return int(np.count_nonzero(~self.is_first))

    @property
    def exact(self) -> int:
        return int(np.count_nonzero(self.equal != np.arange(len(self.equal))))


def find_copies(table: Any, target: str | None = None) -> NDArray[np.intp]:
    """Number the rows of a table so that copies share a number, as the audit's `duplicates` finding does.

    A copy may have another ID, one other cell, or slightly other numbers. Rows that are equal only because the table
    has a few coarse columns are not copies.

    Parameters
    ----------
    table : DataFrame, str or path-like
        The columns to compare.
    target : str, optional
        The column to predict. Rows that are only alike then count as copies if they nearly always share it.

    Returns
    -------
    ndarray of int of shape (rows,)
        For each row, the position of its first copy. Use it to drop the others, or as the `groups` of a splitter.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> rows = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 4)))
    >>> find_copies(pd.concat([rows, rows[:20]]))[-2:].tolist()
    [18, 19]
    """
    read = open_table(table)
    name = None if target is None else read.find(target, "target")
    columns = [CodedColumn.of(read[other]) for other in read.names if other != name and read[other].kind != "list"]
    return copies_among(
        columns, None if name is None else CodedColumn.of_target(name, read_target(read[name].typed))
    ).original


def copies_among(columns: Sequence[CodedColumn], target: CodedColumn | None = None) -> Copies:
    """Honest rows can be very alike too. With a target, near copies count only if they nearly always share it."""
    rows = np.arange(len(columns[0].codes))
    features = [column for column in columns if not column.is_identifier and np.count_nonzero(column.counts) > 1]
    if not features:
        return Copies(rows, rows, ())
    compared = features if target is None else [*features, target]
    equal = _first_with_the_same(_row_hashes(compared))
    first = equal if len(compared) > 1 and _are_beyond_chance(compared, equal) else rows
    distinct = np.flatnonzero(equal == rows)
    links = [_sharing(target, _one_cell_apart(features, distinct)), _sharing(target, *_close_pairs(features, distinct))]
    return Copies(_joined(first, links), first, tuple(column.name for column in compared))


def _are_beyond_chance(columns: Sequence[CodedColumn], equal: Indices) -> bool:
    """Rows that agree on all else would agree on the last column too, about as often as any row holds that value."""
    sizes, whole, expected = np.bincount(equal)[equal], _row_hashes(columns), 0.0
    if (twins := np.count_nonzero(sizes > 1)) == 0:
        return False
    for column, own in zip(columns, _hashes(columns), strict=True):
        alike = pd.factorize(whole - own)[0]
        share = column.counts[column.codes] / len(equal)
        expected = max(expected, -np.expm1((sizes - np.bincount(alike)[alike]) * share / (1 - share)).sum())
    return bool(twins > BEYOND_CHANCE * expected + 3 * math.sqrt(expected)) or _has_favoured_size(np.bincount(equal))


def _one_cell_apart(columns: Sequence[CodedColumn], rows: Indices) -> Pairs:
    """Rows that agree in all cells but one, a rare value among them."""
    found = [(rows[:0], rows[:0])]
    if _fingerprints_are_telling(columns):
        is_rare = [(column.counts <= RARE_VALUE_ROWS)[column.codes] for column in columns]
        rare_values = np.asarray(np.sum(is_rare, axis=0, dtype=np.int16))
        rows = rows[rare_values[rows] > 0]
        whole = _row_hashes(columns)[rows]
        for own, rare in zip(_hashes(columns), is_rare, strict=True):
            alike = _first_with_the_same(whole - own[rows])
            is_linked = (alike != np.arange(len(rows))) & (np.bincount(alike)[alike] <= RARE_VALUE_ROWS)
            is_linked &= (rare_values > rare)[rows]
            found.append((rows[is_linked], rows[alike[is_linked]]))
    one, other = zip(*found, strict=True)
    return np.concatenate(one), np.concatenate(other)


def _sharing(target: CodedColumn | None, pairs: Pairs, neighbours: Pairs | None = None) -> Pairs:
    """The pairs that share their target, if nearly all do, or far more of them than of mere neighbours."""
    one, other = pairs
    if target is None or not len(one):
        return pairs
    differs, by_chance = _differ(target, pairs), _disagreement(target, one) if target.numbers is None else 0.5
    allowed = DISAGREEING * by_chance
    if neighbours is not None and (unlike := _differ(target, neighbours)).sum() >= 4 * LEAST_PAIRS:
        allowed = max(allowed, DISAGREEING_BESIDE_NEIGHBOURS * unlike.mean())
    is_copy = ~differs & (by_chance * len(one) >= LEAST_PAIRS and differs.mean() <= allowed)
    return one[is_copy], other[is_copy]


def _differ(target: CodedColumn, pairs: Pairs) -> NDArray[np.bool_]:
    one, other = pairs
    if target.numbers is None:
        return np.asarray(target.codes[one] != target.codes[other])
    return np.asarray(np.abs(target.numbers[one] - target.numbers[other]) > 0.1 * target.numbers.std())


def _disagreement(target: CodedColumn, rows: Indices) -> float:
    """How often a random row has another class than one of these."""
    return float(1 - target.counts[target.codes[rows]].sum() / max(len(rows), 1) / len(target.codes))


def _row_hashes(columns: Sequence[CodedColumn]) -> Hashes:
    return sum(_hashes(columns), start=np.zeros(len(columns[0].codes), np.uint64))


def _hashes(columns: Sequence[CodedColumn]) -> Iterator[Hashes]:
    rng = np.random.default_rng(0)
    return (rng.integers(2**64, size=len(column.counts), dtype=np.uint64)[column.codes] for column in columns)


def _first_with_the_same(hashes: Hashes) -> Indices:
    codes, distinct = pd.factorize(hashes)
    first = np.empty(len(distinct), np.intp)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return np.asarray(first[codes])


def _has_favoured_size(sizes: Indices) -> bool:
    """Independent rows give sets of k equal rows in numbers f(k) for which k! f(k) is log-convex. Copying does not."""
    sets = np.bincount(sizes, minlength=12)[:12]
    k, fewest, most = np.arange(2, 11), (sets - 3 * np.sqrt(sets)).clip(0), sets + 3 * np.sqrt(sets) + 3
    return bool((k * fewest[k] ** 2 > 2 * (k + 1) * most[k - 1] * most[k + 1]).any())


def _fingerprints_are_telling(columns: Sequence[CodedColumn]) -> bool:
    """Whether two rows would hardly ever agree by chance on all columns but the finest."""
    agreements = sorted(float(np.square(column.counts / len(column.codes)).sum()) for column in columns)
    return math.prod(agreements[1:]) * len(columns[0].codes) < 0.002


def _close_pairs(columns: Sequence[CodedColumn], rows: Indices) -> tuple[Pairs, Pairs]:
    """Pairs of rows far closer than a smooth spread would put them, and some such rows with their next neighbours."""
    none = rows[:0], rows[:0]
    if len(rows) <= 3 * NEIGHBOURS or all(column.numbers is None for column in columns):
        return none, none
    rng = np.random.default_rng(0)
    points = _points(columns, rows, rng)
    norms = np.einsum("ij,ij->i", points, points)
    probed = rng.permutation(len(rows))[: np.clip(PROBED_PAIRS // len(rows), 40, PROBED_ROWS)]
    nearest, beyond = np.empty((len(probed), NEIGHBOURS)), np.empty((len(probed), 3), np.intp)
    for place, row in enumerate(probed):
        around = np.argpartition(norms - 2 * (points @ points[row]), NEIGHBOURS)[: NEIGHBOURS + 1]
        distances = np.linalg.norm(points[around] - points[row], axis=1)
        nearest[place], beyond[place] = np.sort(distances)[1:], around[distances.argsort()[2:5]]
    is_near, is_within_twice = (nearest[:, 0] < reach * nearest[:, -1] for reach in (NEAR, 2 * NEAR))
    # Any smooth spread has at least as many neighbours in the next ring out.
    if is_near.sum() < max(0.03 * len(probed), 5, 2 * (is_within_twice.sum() - is_near.sum())):
        return none, none
    if not _huddle(nearest):
        return none, none
    from scipy.spatial import KDTree

    radius = 1.5 * np.quantile(nearest[is_near, 0], 0.9)
    found = KDTree(points).query(points, k=4, distance_upper_bound=radius)[1]
    one, rank = np.nonzero(found < np.arange(len(rows))[:, None])
    return (rows[one], rows[found[one, rank]]), (rows[probed[is_near].repeat(3)], rows[beyond[is_near].ravel()])


def _huddle(distances: NDArray[np.float64]) -> bool:
    """Along one amount every row has a close neighbour, but then just as many lie in the ring around those."""
    shares = (distances / distances[:, -1:].clip(min=1e-30)).ravel()
    rings = np.histogram(shares[shares > 0], [0, *(NEAR * 2.0 ** np.arange(-5, 2))])[0]
    inner, around = rings.cumsum()[:-1], rings[1:]
    return bool((inner > 1.5 * around + 3 * np.sqrt(around + 1)).any())


def _points(columns: Sequence[CodedColumn], rows: Indices, rng: np.random.Generator) -> NDArray[np.float32]:
    """A random projection of standardised numbers and one-hot levels, which keeps distances roughly."""
    points = np.zeros((len(rows), DIMENSIONS), np.float32)
    for column in columns:
        if column.numbers is None:
            points += rng.standard_normal((len(column.counts), DIMENSIONS), np.float32)[column.codes[rows]]
        else:
            standard = (column.numbers[rows] - np.nanmean(column.numbers)) / (np.nanstd(column.numbers) or 1)
            points += np.outer(np.nan_to_num(standard).astype(np.float32), rng.standard_normal(DIMENSIONS, np.float32))
    return points


def _joined(first: Indices, links: Sequence[Pairs]) -> Indices:
    if not any(len(one) for one, _ in links):
        return first
    from scipy.sparse import coo_array, csgraph

    one, other = (
        np.concatenate(ends).astype(np.int32) for ends in zip((np.arange(len(first)), first), *links, strict=True)
    )
    graph = coo_array((np.ones(len(one)), (one, other)), shape=(len(first),) * 2)
    return _first_with_the_same(csgraph.connected_components(graph, directed=False)[1])
