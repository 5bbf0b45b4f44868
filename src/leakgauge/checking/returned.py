"""Finding the features in what a subject returns, and the rows of X that they belong to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from leakgauge.checking.canaries import Draw
from leakgauge.checking.scores import as_numbers, most_scores
from leakgauge.checking.subjects import SubjectError
from leakgauge.evaluation.metrics import auc

FeatureBlock: TypeAlias = pd.DataFrame | sparse.csc_array

POOLED_AUC_WITHIN = 0.02
"""How near the mean AUC of folds lies to the AUC of their predictions taken together."""


@dataclass(frozen=True)
class Returned:
    blocks: list[FeatureBlock]
    rows: NDArray[np.intp]
    """For each row of the blocks, a row of X with the same label: its own, where that can be told."""


def holds_features(output: Any, draw: Draw) -> bool:
    blocks = _blocks(output, draw)
    return bool(blocks) and not _scores_its_predictions(output, blocks[0], draw)


def is_untouched(output: Any, draw: Draw) -> bool:
    frame, *others = find_features(output, draw).blocks
    if others or not isinstance(frame, pd.DataFrame) or frame.shape != draw.X.shape:
        return False
    return bool(frame.set_axis(draw.X.columns, axis=1).astype(object).equals(draw.X.astype(object)))


def find_features(output: Any, draw: Draw) -> Returned:
    blocks = _blocks(output, draw)
    if not blocks:
        raise SubjectError(f"did not return features for the {len(draw.y):,} rows it was given")
    first, *others = [block for block in blocks if block.shape[0] == len(draw.y)] or blocks
    if any(block.shape[0] != first.shape[0] for block in others):
        raise SubjectError("split the rows: return the features of all rows, or fit a model and return its score")
    rows = _rows_by_index(first, draw)
    for block in others:
        by_label = _rows_by_label(block, draw)
        if by_label is not None and (rows is None or not np.array_equal(draw.values[rows], draw.values[by_label])):
            rows = by_label
    if rows is None:
        raise SubjectError(
            "returned other rows, or another order, than it was given: keep the index of X, or return (features, y)"
        )
    return Returned([first, *(block for block in others if not _restates(block, draw.values[rows]))], rows)


def _blocks(output: Any, draw: Draw) -> list[FeatureBlock]:
    """Everything in the output that is too long to be the scores of folds. Models and mappings are left out."""
    if hasattr(output, "collect"):
        output = output.collect()
    if hasattr(output, "to_pandas"):
        output = output.to_pandas()
    least = most_scores(draw)
    if isinstance(output, Mapping | tuple | list) and len(output) <= least:
        named = output.items() if isinstance(output, Mapping) else enumerate(output)
        return [_named(block, name) for name, item in named for block in _blocks(item, draw)]
    if not (isinstance(output, list | tuple) or getattr(output, "shape", None)):
        return []
    if sparse.issparse(output):
        return [sparse.csc_array(output, dtype=float)]
    if not isinstance(output, list | tuple | pd.Series | pd.DataFrame):
        output = np.asarray(output).reshape(len(output), -1) if output.ndim > 2 else np.asarray(output)
    frame = pd.DataFrame(output)
    # A table with a row for each level is a mapping.
    is_by_row = len(frame) == len(draw.y) or (len(frame) > least and not _is_keyed(frame, draw.X))
    return [frame] if is_by_row else []


def _named(block: FeatureBlock, name: Any) -> FeatureBlock:
    is_column = isinstance(block, pd.DataFrame) and block.shape[1] == 1 and isinstance(name, str)
    return block.set_axis([name], axis=1) if is_column else block


def _is_keyed(frame: pd.DataFrame, X: pd.DataFrame) -> bool:
    return any(name in X.columns for name in frame.index.names) or frame.index.dtype.kind == "O"


def _scores_its_predictions(output: Any, block: FeatureBlock, draw: Draw) -> bool:
    """An evaluation may return its out-of-fold predictions beside its score."""
    items = list(output.values()) if isinstance(output, Mapping) else output if isinstance(output, tuple) else ()
    scores = [float(item) for item in items if isinstance(item, float | np.floating)]
    labels = draw.values
    # An encoding may come with its prior.
    if not 0 < len(scores) <= most_scores(draw) or (abs(scores[0] - labels.mean()) < 1e-9 and len(scores) == 1):
        return False
    if isinstance(items[0], float | np.floating):
        return True
    predicted = as_numbers(block) if block.shape == (len(labels), 1) else None
    return predicted is not None and abs(scores[0] - auc(labels, predicted[:, 0])) < POOLED_AUC_WITHIN


def _rows_by_index(block: FeatureBlock, draw: Draw) -> NDArray[np.intp] | None:
    count, in_place = block.shape[0], np.arange(block.shape[0])
    if not isinstance(block, pd.DataFrame):
        return in_place if count == len(draw.y) else None
    # groupby.apply puts its keys before the rows' own index.
    rows = draw.X.index.get_indexer(block.index.get_level_values(-1))
    if count == len(draw.y):
        rows = rows if np.array_equal(np.sort(rows), in_place) else in_place
    elif rows.min() < 0 or np.array_equal(rows, in_place) or _is_keyed(block, draw.X):
        return None
    if block.columns.is_unique and draw.X.columns.is_unique:
        # A sort that lost the index would hide any leak. It shows in the columns that were passed through.
        for name in draw.X.columns.intersection(block.columns):
            if draw.X[name].dtype.kind == "O" and _is_reordered(draw.X[name].array.take(rows), block[name].array):
                return None
    return np.asarray(rows)


def _rows_by_label(block: FeatureBlock, draw: Draw) -> NDArray[np.intp] | None:
    """None unless the block is the labels, returned in the order of the features."""
    if not isinstance(block, pd.DataFrame) or block.shape[1] != 1:
        return None
    given, returned = draw.y.drop_duplicates(), block.iloc[:, 0]
    found = pd.Index(given).get_indexer(returned)
    if found.min() < 0:
        return None
    rows = given.index.to_numpy()[found]
    # A flag of 0 and 1 is not the labels unless it has as many of each.
    is_flag = len(rows) == len(draw.y) and not np.array_equal(np.sort(draw.values[rows]), np.sort(draw.values))
    return None if is_flag else rows


def _restates(block: FeatureBlock, labels: NDArray[Any]) -> bool:
    """Whether a block beside the features is the labels in some form: coded, logged, or as class weights."""
    if not isinstance(block, pd.DataFrame):
        return False
    if labels.dtype.kind != "f":
        return bool((block.groupby(labels).nunique() <= 1).all(axis=None))
    ordered = block.take(labels.argsort())
    return all(column.is_monotonic_increasing or column.is_monotonic_decreasing for _, column in ordered.items())


def _is_reordered(given: Any, returned: Any) -> bool:
    if given.dtype != returned.dtype or given.equals(returned):
        return False
    return bool(given.take(given.argsort()).equals(returned.take(returned.argsort())))
