"""By which route a label reaches the features, and what closes that route."""

from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SubjectKind = Literal["transformer", "function", "evaluation"]
Mechanism = Literal["own label", "complement of the own label", "row order", "validation labels"]

OWN_LABEL: Mechanism = "own label"
COMPLEMENT: Mechanism = "complement of the own label"
ROW_ORDER: Mechanism = "row order"
VALIDATION_LABELS: Mechanism = "validation labels"

EXPLAINED = 0.4
"""The share of a feature's variance that levels must explain to count as what it encodes, and the share of
that which their labels must explain."""
MOST_PAIRED = 30
"""A feature may encode a pair of columns. Pairs are looked for among this many."""

_CAUSES: dict[Mechanism, str] = {
    OWN_LABEL: "Each row's own label goes into its feature.",
    COMPLEMENT: (
        "A row's label is left out of its level's total, so within a level the feature moves against the label, "
        "and a model reads the label in reverse."
    ),
    ROW_ORDER: "The labels follow the order of the rows, and so does the result. Shuffled, the leak is gone.",
    VALIDATION_LABELS: "The labels of the validation rows reach the model that is scored on them.",
}
_ENCODER = "leakgauge.encoders.TargetEncoder"
_REMEDIES: dict[SubjectKind, str] = {
    "transformer": (
        "In a Pipeline the CV score stays honest, but the model learns to trust a feature that is worse on new rows. "
        f"Use an encoder that cross-fits its training rows in about five folds, such as {_ENCODER}."
    ),
    "function": (
        "Do not encode before the split: put an encoder that cross-fits, "
        f"such as {_ENCODER}, in a Pipeline with the model, and cross-validate the Pipeline."
    ),
    "evaluation": (
        "Move every step that uses y (encoding, selection, resampling, tuning) into a Pipeline, cross-validate the "
        "Pipeline, and score only rows that no step was fitted on."
    ),
}
_ORDER_REMEDY = (
    "Shuffle the rows before encoding, or use an encoder that takes its own random order, such as "
    f"{_ENCODER}. If the order is time, encode each row from earlier rows only and validate on later rows, "
    "not on random folds."
)


def explain(mechanism: Mechanism) -> str:
    return _CAUSES[mechanism]


def remedy(mechanism: Mechanism, kind: SubjectKind) -> str:
    if mechanism == ROW_ORDER:
        return _ORDER_REMEDY
    return _REMEDIES["evaluation" if mechanism == VALIDATION_LABELS else kind]


def own_label_weight(feature: NDArray[Any], label: NDArray[Any], X: pd.DataFrame) -> float:
    """The feature's covariance with the label, as a share of the part that lies between levels.

    It is 1 for a level mean. Leaving rows out cancels the part between levels with an equal and opposite part within
    them, which gives 0. The feature's sign and scale drop out.
    """
    ranks = pd.Series(feature).rank().to_numpy()
    known = ~np.isnan(ranks)
    if not known.any():
        return 1.0
    ranks, label = ranks[known] - ranks[known].mean(), label[known] - label[known].mean()
    columns = [pd.factorize(column[known], use_na_sentinel=False)[0] for _, column in X.items()]

    def between(codes: NDArray[np.intp], one: NDArray[Any], other: NDArray[Any]) -> float:
        return float((np.bincount(codes, one) * np.bincount(codes, other) / np.maximum(np.bincount(codes), 1)).sum())

    def explained(codes: NDArray[np.intp]) -> float:
        """Adjusted for the number of levels, or a column of IDs would explain everything."""
        by_chance = codes.max() / len(codes)
        return float((between(codes, ranks, ranks) / max(ranks @ ranks, 1) - by_chance) / max(1 - by_chance, 0.01))

    pairs = (pd.factorize(a * (b.max() + 1) + b)[0] for a, b in combinations(columns[:MOST_PAIRED], 2))
    for groupings in (columns, pairs):
        source = max(groupings, key=explained, default=None)
        if source is None or explained(source) < EXPLAINED:
            continue
        shared = between(source, ranks, label)
        if shared**2 > EXPLAINED * between(source, ranks, ranks) * between(source, label, label):
            return float(ranks @ label / shared)
    # A feature that does not follow the labels of its levels carries the label by some more direct route.
    return 1.0
