"""Which rows' labels an encoder may see, and the features that each fold gets as a result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from leakgauge.data.sample import Rows, Sample
from leakgauge.data.splits import Fold
from leakgauge.evaluation.learners import Features

Scope = Literal["before_split", "in_fold", "cross_fitted"]


@dataclass(frozen=True)
class Encoding:
    """An unfitted transformer and its scope.

    `before_split` calls `fit_transform` on all development rows, and `in_fold` on each fold's training rows, as
    a `Pipeline` does. `cross_fitted` encodes each training row from the other inner folds.
    """

    encoder: Any
    scope: Scope
    as_categories: bool = False
    """Hand the output to the learner as level codes."""


@dataclass(frozen=True)
class FoldFeatures:
    training: Features
    validation: Features
    holdout: Features


def encode_folds(sample: Sample, encoding: Encoding, folds: Sequence[Fold], inner: Any) -> Iterator[FoldFeatures]:
    """Yield each fold's features. `inner` is the splitter that `cross_fitted` uses."""
    if encoding.scope == "before_split":
        features, holdout = _encode_all(sample, encoding)
        yield from (FoldFeatures(features[training], features[validation], holdout) for training, validation in folds)
    else:
        yield from (_encode_fold(sample, encoding, fold, inner) for fold in folds)


# These two return before the learner starts, which frees their encoders and their copies of the rows.
def _encode_all(sample: Sample, encoding: Encoding) -> tuple[Features, Features]:
    encoder, rows = clone(encoding.encoder, safe=False), sample.development
    return _features(encoder.fit_transform(rows.levels, rows.y), rows), _transform(encoder, sample.holdout)


def _encode_fold(sample: Sample, encoding: Encoding, fold: Fold, inner: Any) -> FoldFeatures:
    encoder, rows = clone(encoding.encoder, safe=False), sample.development.take(fold[0])
    encoded = (
        encoder.fit_transform(rows.levels, rows.y) if encoding.scope == "in_fold" else _cross_fit(encoder, rows, inner)
    )
    validation = _transform(encoder, sample.development.take(fold[1]))
    return FoldFeatures(_features(encoded, rows), validation, _transform(encoder, sample.holdout))


def _cross_fit(encoder: Any, rows: Rows, inner: Any) -> Any:
    """Fit `encoder` on all the rows, and return each row's features from the other inner folds."""
    if getattr(encoder, "cross_fits", False):
        return encoder.set_params(cv=inner).fit_transform(rows.levels, rows.y)
    parts, positions = [], []
    for seen, held in inner.split(rows.y, rows.y):
        others = rows.take(seen)
        fitted = clone(encoder, safe=False).fit(others.levels, others.y)
        parts.append(_matrix(fitted.transform(rows.take(held).levels)))
        positions.append(held)
    encoder.fit(rows.levels, rows.y)
    stacked = sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts)
    return stacked[np.argsort(np.concatenate(positions))]


def _transform(encoder: Any, rows: Rows) -> Features:
    return _features(encoder.transform(rows.levels), rows)


def _features(encoded: Any, rows: Rows) -> Features:
    matrix = _matrix(encoded)
    if rows.numbers is None:
        return matrix
    if sparse.issparse(matrix):
        return sparse.hstack([matrix, sparse.csr_matrix(rows.numbers)], format="csr")
    return np.hstack([matrix, rows.numbers])


def _matrix(encoded: Any) -> Features:
    if sparse.issparse(encoded):
        return sparse.csr_matrix(encoded, dtype=np.float64)
    if isinstance(encoded, pd.DataFrame):
        return encoded.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.asarray(encoded, dtype=np.float64).reshape(len(encoded), -1)
