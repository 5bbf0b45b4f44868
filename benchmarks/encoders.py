"""The encoders beside scikit-learn, category_encoders and hand-written polars."""

import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any

import category_encoders
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from sklearn import feature_extraction, preprocessing

from benchmarks.harness import Cost, Result, time_call
from leakgauge import encoders

BUDGET = 0.3
KINDS = ("text", "integer", "categorical")


class PolarsTargetEncoder:
    """Five-fold target means in one grouping and one join."""

    def fit_transform(self, X: pl.DataFrame, y: np.ndarray) -> np.ndarray:
        rows = X.with_columns(y=y, fold=np.random.default_rng(0).integers(0, 5, len(y), dtype=np.uint8))
        self.prior = y.mean()
        total, count = pl.col("total"), pl.col("count")
        own = rows.group_by("x", "fold").agg(total=pl.col("y").sum(), count=pl.len())
        self.means = own.group_by("x").agg(value=(total.sum() + 10 * self.prior) / (count.sum() + 10))
        others = (total.sum().over("x") - total + 10 * self.prior) / (count.sum().over("x") - count + 10)
        values = own.select("x", "fold", value=others)
        return rows.join(values, on=["x", "fold"], how="left", maintain_order="left")["value"].to_numpy()

    def transform(self, X: pl.DataFrame) -> np.ndarray:
        return X.join(self.means, on="x", how="left", maintain_order="left")["value"].fill_null(self.prior).to_numpy()


class ColumnHasher:
    """scikit-learn's hasher, which takes rows of text."""

    def fit_transform(self, X: pd.DataFrame, y: np.ndarray) -> Any:
        return self.transform(X)

    def transform(self, X: pd.DataFrame) -> Any:
        return feature_extraction.FeatureHasher(1024, input_type="string").transform(zip(X["x"].astype(str).tolist()))


SKLEARN, OTHER = "scikit-learn", "category_encoders"
PEERS: dict[tuple[str, str], Callable[[], Any]] = {
    ("Target", SKLEARN): preprocessing.TargetEncoder,
    ("Target", "polars"): PolarsTargetEncoder,
    ("Target", OTHER): partial(category_encoders.TargetEncoder, cols=["x"]),
    ("OneHot", SKLEARN): partial(preprocessing.OneHotEncoder, handle_unknown="ignore"),
    ("Ordinal", SKLEARN): partial(preprocessing.OrdinalEncoder, handle_unknown="use_encoded_value", unknown_value=-1),
    ("Ordinal", OTHER): partial(category_encoders.OrdinalEncoder, cols=["x"]),
    ("Count", OTHER): partial(category_encoders.CountEncoder, cols=["x"]),
    ("Hashing", SKLEARN): ColumnHasher,
    ("OrderedTarget", OTHER): partial(category_encoders.CatBoostEncoder, cols=["x"]),
    ("Woe", OTHER): partial(category_encoders.WOEEncoder, cols=["x"]),
}


@dataclass(frozen=True)
class Case:
    """Gives two results: `fit_transform`, and `transform` of new rows."""

    encoder: str
    peer: str
    rows: int
    levels: int
    kind: str = "text"
    new_rows: int | None = None
    """As many as were fitted, by default."""
    memory: bool = False


def run(quick: bool) -> Iterator[Result]:
    for case in _cases(quick):
        X, y = _table(case.rows, case.levels, case.kind)
        # Reversed, so that it is not recognised as the fitted table.
        new = X.take(np.arange(case.new_rows or case.rows)[::-1])
        if case.peer == "polars":
            X, new = pl.from_pandas(X), pl.from_pandas(new)
        ours = _measure(getattr(encoders, f"{case.encoder}Encoder"), X, y, new, case.memory)
        theirs = _measure(PEERS[case.encoder, case.peer], X, y, new, case.memory) if case.peer else (None, None)
        table = f"{case.rows:,} rows, {case.levels:,} {case.kind} levels"
        note = "the peer does not cross-fit" if case.peer == OTHER and case.encoder in ("Target", "Woe") else ""
        yield Result(f"{case.encoder} fit_transform: {table}", ours[0], case.peer, theirs[0], note)
        call = f"transform of {case.new_rows:,}" if case.new_rows else "transform"
        yield Result(f"{case.encoder} {call}: {table}", ours[1], case.peer, theirs[1])


def _cases(quick: bool) -> Iterator[Case]:
    large = 50_000 if quick else 1_000_000
    for kind, levels in product(KINDS, (10, 1000, large)):
        yield Case("Target", SKLEARN, large, levels, kind, memory=levels == 1000 or kind == "integer")
    yield Case("Target", SKLEARN, large, 1000, "object")
    for levels in (10, 1000, large):
        yield Case("Target", "polars", large, levels)
    yield Case("Target", SKLEARN, large // 10, 1000, memory=True)
    yield Case("Target", SKLEARN, large // 10, large // 10, memory=True)
    yield Case("Target", SKLEARN, large * 10, 1000)
    yield Case("Target", "polars", large * 10, 1000)
    yield Case("Target", "", large * 10, 1000, memory=True)
    for encoder, peer in (("OneHot", SKLEARN), ("Ordinal", SKLEARN), ("Hashing", SKLEARN), ("Count", OTHER)):
        for kind in KINDS:
            yield Case(encoder, peer, large, 1000, kind, memory=kind == "text")
        yield Case(encoder, peer, large, large)
    for encoder in ("Target", "Ordinal", "OrderedTarget", "Woe"):
        yield Case(encoder, OTHER, large, 1000)
    for encoder in ("Target", "OneHot", "Ordinal", "Hashing"):
        yield Case(encoder, SKLEARN, 100, 10, new_rows=1)
    yield Case("Target", SKLEARN, large, large, "integer", new_rows=1)
    for encoder in ("Embedding", "Parts"):
        yield Case(encoder, "", large, 1000, memory=True)


def _measure(make: Callable[[], Any], X: Any, y: np.ndarray, new: Any, memory: bool) -> tuple[Cost, Cost]:
    encoder = make()
    fit, transform = (
        Cost(time_call(call, BUDGET).seconds, _peak_mb(call) if memory else None)
        for call in (partial(encoder.fit_transform, X, y), partial(encoder.transform, new))
    )
    return fit, transform


def _table(rows: int, levels: int, kind: str) -> tuple[pd.DataFrame, np.ndarray]:
    generator = np.random.default_rng(0)
    codes, y = generator.integers(0, levels, rows), (generator.random(rows) < 0.3).astype(int)
    if kind == "integer":
        return pd.DataFrame({"x": codes * 1_000_003}), y
    column = pd.Series(_names(levels).take(codes))
    return pd.DataFrame({"x": column.astype({"text": "str", "object": object, "categorical": "category"}[kind])}), y


@cache
def _names(levels: int) -> pd.Index:
    return pd.Index([f"level_{number}" for number in range(levels)])


_POOLS: list[pa.MemoryPool] = []
"""A pool must outlive every buffer that it gave out."""


def _peak_mb(call: Callable[[], object]) -> float:
    """At most what the call allocates beyond its input: the peak of Python and numpy, plus the peak of Arrow."""
    usual = pa.default_memory_pool()
    _POOLS.append(pa.proxy_memory_pool(usual))
    pa.set_memory_pool(_POOLS[-1])
    tracemalloc.start()
    try:
        call()
        return (tracemalloc.get_traced_memory()[1] + _POOLS[-1].max_memory()) / 1e6
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(usual)
