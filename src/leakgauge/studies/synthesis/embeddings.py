"""The embeddings that the study compares, each as changes to another."""

from collections.abc import Mapping

import numpy as np

from leakgauge.studies.synthesis.adult import BOUNDS, LEVELS
from leakgauge.synthesis.tabpe.embedding import (
    Derived,
    Embedding,
    LogAmount,
    OneHot,
    Presence,
    Steps,
    plain_embedding,
)
from leakgauge.synthesis.tabpe.features import Categorical, Matrix, Numeric, RowSpace

FEATURES: RowSpace = {
    **{name: Categorical(len(levels)) for name, levels in LEVELS.items()},
    **{name: Numeric(*bounds) for name, bounds in BOUNDS.items()},
    # The published runs took bounds from the private rows, which differ from the public ones only here.
    "fnlwgt": Numeric(13_492, 1_490_400),
}


def _capital(presence: float, amount: float) -> Embedding:
    return {name: (Presence(presence), LogAmount(BOUNDS[name][1], amount)) for name in ("capital-gain", "capital-loss")}


def _inconsistent(columns: Mapping[str, Matrix]) -> Matrix:
    return np.asarray(columns["education-num"].round() != columns["education"] + 1, float)


def _capital_state(columns: Mapping[str, Matrix]) -> Matrix:
    return np.select([columns["capital-gain"] > 0, columns["capital-loss"] > 0], [0.0, 1.0], 2.0)


def _capital_total(columns: Mapping[str, Matrix]) -> Matrix:
    return columns["capital-gain"] + columns["capital-loss"]


def _born_abroad(columns: Mapping[str, Matrix]) -> Matrix:
    return np.asarray(columns["native-country"] != LEVELS["native-country"].index("United-States"), float)


_OFFICIAL = plain_embedding(FEATURES)
_ROBUST: Embedding = {**_OFFICIAL, "fnlwgt": (LogAmount(1_500_000, 0.25),), **_capital(presence=1 / 3, amount=1)}

EMBEDDINGS: Mapping[str, Embedding] = {
    "official": _OFFICIAL,
    "robust_numeric": _ROBUST,
    "adult_semantic": {**_ROBUST, "education": (Derived(_inconsistent, Presence(1 / 3)),)},
    "public_fe": {
        **_OFFICIAL,
        "age": (Steps((35, 50)),),
        "hours-per-week": (Steps((30, 40, 60)),),
        "fnlwgt": (),
        "capital-gain": (Derived(_capital_state, OneHot(3)), Derived(_capital_total, LogAmount(99_999))),
        "capital-loss": (),
        "education": (),
        "native-country": (Derived(_born_abroad, OneHot(2)),),
    },
    "robust_no_presence": {**_ROBUST, **_capital(presence=0, amount=1)},
    "robust_no_capital": {**_ROBUST, **_capital(presence=0, amount=0)},
}
