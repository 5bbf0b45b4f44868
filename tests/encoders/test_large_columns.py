"""Large columns take short cuts that depend on their container and their number of levels. All give one result."""

from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from sklearn.utils import murmurhash3_32

from leakgauge.encoders import CountEncoder, HashingEncoder, TargetEncoder

ROWS = 70_000


def chunked(values):
    return pa.chunked_array([values[:11], values[11:]], pa.array(values).type)


TEXT = {
    "shared objects": lambda values: np.array(values, dtype=object)[:, None],
    "separate objects": lambda values: pd.Series(pa.array(values).to_pylist(), dtype=object),
    "numpy text": lambda values: np.array([values, values]).T[:, :1],
    "pandas": pd.Series,
    "categorical": lambda values: pd.Categorical(pd.array(values, "string[pyarrow]")),
    "polars": pl.Series,
    "polars categorical": lambda values: pl.Series(values, dtype=pl.Categorical),
    "arrow chunks": chunked,
}
NUMBERS = {
    "numpy": lambda values: np.array(values)[:, None],
    "floats": lambda values: pd.Series(values, dtype=float),
    "nullable": lambda values: pd.Series(values, dtype="Int64"),
    "polars": pl.Series,
    "arrow chunks": chunked,
}
SHAPES = {
    "few": lambda generator: generator.integers(0, 9, ROWS),
    "long tail": lambda generator: generator.zipf(1.3, ROWS) % 50_000,
    "late variety": lambda generator: np.append(np.zeros(ROWS // 2, int), generator.integers(0, 10**6, ROWS // 2)),
    "many": lambda generator: generator.integers(0, 50_000, ROWS),
}


@cache
def draw(shape, text, missing, seed):
    numbers = SHAPES[shape](np.random.default_rng(seed)).tolist()
    levels = {number: f"樫\0{number}" if text else number * 1_000_003 - 5 for number in set(numbers)}
    return [None if missing and row % 101 == 7 else levels[number] for row, number in enumerate(numbers)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("text", "container"), [*((True, name) for name in TEXT), *((False, name) for name in NUMBERS)]
)
def test_counts_and_buckets_match_the_oracle(text, container, shape):
    convert = (TEXT if text else NUMBERS)[container]
    missing = not container.startswith("numpy") and shape != "many"
    fitted, new = (draw(shape, text, missing, seed) for seed in (0, 1))
    counts, encoder = Counter(fitted), CountEncoder()
    assert_array_equal(encoder.fit_transform(convert(fitted))[:, 0], [counts[level] for level in fitted])
    assert_array_equal(encoder.transform(convert(new))[:, 0], [counts[level] for level in new])
    buckets = [abs(murmurhash3_32(b"\xff" if level is None else str(level))) % 1024 for level in new[::50]]
    assert_array_equal(HashingEncoder().fit_transform(convert(new)).indices[::50], buckets)


@pytest.mark.parametrize("shape", ["few", "long tail"])
def test_the_fitted_table_is_recognised_in_every_container(shape):
    values, y = draw(shape, True, False, 0), np.random.default_rng(2).integers(0, 2, ROWS)
    encoder = TargetEncoder()
    expected = encoder.fit_transform(pl.Series(values), y)
    for convert in TEXT.values():
        assert_array_equal(encoder.transform(convert(values)), expected)


def test_polars_text_in_threads():
    values = pl.Series(draw("long tail", True, True, 0) * 9)
    threads = pa.cpu_count()
    try:
        pa.set_cpu_count(3)
        counts = CountEncoder().fit_transform(values)
    finally:
        pa.set_cpu_count(threads)
    assert_array_equal(counts, values.to_frame("x").select(pl.len().over("x")))
