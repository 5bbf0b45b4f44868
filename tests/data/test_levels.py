import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from leakgauge.data.level_keys import as_column
from leakgauge.data.levels import factorize

# A few rows and many rows take different paths.
each_size = pytest.mark.parametrize("repeats", [1, 40])


def repeated(values, repeats):
    if isinstance(values, list):
        return as_column(values * repeats)
    return as_column(pl.concat([values] * repeats) if isinstance(values, pl.Series) else pd.concat([values] * repeats))


def levels_of(values):
    return factorize(as_column(values)).sorted().levels


@each_size
@pytest.mark.parametrize(
    "values",
    [
        ["oak", None, np.nan, pd.NA],
        [7, None, np.nan, pd.NaT],
        *(
            pd.Series(["oak", None, np.nan, pd.NA], dtype=dtype)
            for dtype in ("str", "string[python]", "category", object)
        ),
        *(
            pd.Series([1, None, None, None], dtype=dtype)
            for dtype in ("Int8", "Float64", "float32", "boolean", "M8[s]")
        ),
        pl.Series([0.5, None, np.nan, None]),
        pl.Series(["oak", None, None, None], dtype=pl.Categorical),
        pl.Series([True, None, None, None]),
    ],
)
def test_one_missing_level(values, repeats):
    factor = factorize(repeated(values, repeats))
    assert factor.counts().tolist() == [repeats, 3 * repeats]
    assert factor.levels.find(repeated([None, np.nan, pd.NA, "elm"], repeats))[:4].tolist() == [1, 1, 1, 2]
    assert levels_of(["x", "y", None]).find(repeated(values, repeats))[:4].tolist() == [3, 2, 2, 2]
    assert levels_of(["x", "y"]).find(repeated(values, repeats))[:4].tolist() == [2, 2, 2, 2]


DAYS = [datetime.date(2024, 1, 2), datetime.date(2024, 3, 1)]
SPELLINGS = [
    [
        [41, 58],
        ["41", "58"],
        [41.0, "58"],
        [Decimal("41.0"), Decimal(58)],
        pd.Series([41.0, 58.0]),
        pl.Series([41, 58]),
    ],
    [
        pd.Series([41, 58], dtype="category"),
        pd.Series([41.0, 58.0], dtype="category"),
        pd.Series([41, 58], dtype="uint8"),
    ],
    [[0.1, 2], ["0.1", "2"], pd.Series([0.1, 2], dtype="float32"), pl.Series([0.1, 2], dtype=pl.Float32)],
    [[2**53, 2**53 + 1], pd.Series([2**53, 2**53 + 1]), [str(2**53), str(2**53 + 1)]],
    [pd.Series([2**64 - 2, 2**64 - 1], dtype="uint64"), [2**64 - 2, 2**64 - 1]],
    [pd.Series([-(2**63), 2**63 - 1]), [-(2**63), 2**63 - 1]],
    [pd.Series([False, True]), pl.Series([False, True]), pd.Series([0.0, 1.0]), ["False", "True"], ["false", "true"]],
    [DAYS, pd.Series(pd.to_datetime(DAYS)), pl.Series(DAYS), ["2024-01-02", "2024-03-01"]],
]


@each_size
@pytest.mark.parametrize("spellings", SPELLINGS)
def test_a_level_is_the_same_in_every_dtype(spellings, repeats):
    for fitted in spellings:
        for given in spellings:
            assert levels_of(fitted).find(repeated(given, repeats)).tolist() == [0, 1] * repeats, (fitted, given)


@each_size
@pytest.mark.parametrize("seed", range(20))
def test_a_mixed_column_is_found_as_it_was_numbered(seed, repeats):
    cells = [True, np.False_, 0, 1, 1.0, "1", "True", 1.5, Decimal("1.50"), "oak", b"oak", None, np.nan, DAYS[0]]
    column = repeated([cells[at] for at in np.random.default_rng(seed).integers(0, len(cells), 8)], repeats)
    factor = factorize(column)
    assert factor.levels.find(column).tolist() == factor.codes.tolist()
    assert factor.levels.find(column[:8]).tolist() == factor.codes[:8].tolist()


@each_size
def test_other_text_is_another_level(repeats):
    assert levels_of([41, 41, 58]).find(repeated(["041", " 41", 41.5, "nan"], repeats)).tolist() == [2] * 4 * repeats
    assert factorize(repeated([41, "41", "041", 41.0, "None"], repeats)).codes[:5].tolist() == [0, 0, 1, 0, 2]


@pytest.mark.parametrize("spell", [int, str])
@pytest.mark.parametrize("missing", [[], [None]])
def test_the_first_and_the_later_small_batches_among_many_levels(spell, missing):
    fitted = [spell(3 * number - 3) for number in range(5000)] + missing
    levels = factorize(as_column(pd.Series(fitted, dtype="Int64" if spell is int else "str"))).levels
    asked, unseen = ["3", -3, 6.0, None, "4", "03", "-0", "oak", 2**63, "9" * 5000], len(fitted)
    for repeats in [1, 5] * 20:
        assert levels.find(as_column(asked * repeats)).tolist() == [2, 0, 3, 5000, *[unseen] * 6] * repeats
        assert [levels.find(as_column([one]))[0] for one in (None, "3", 4)] == [5000, 2, unseen]


def test_threads_give_the_same_codes():
    column = as_column(pd.Series(["b", "a", None, "c"]).take(np.sort(np.random.default_rng(0).integers(0, 4, 650_001))))
    threads = pa.cpu_count()
    try:
        pa.set_cpu_count(3)
        factor = factorize(column)
    finally:
        pa.set_cpu_count(threads)
    assert factor.levels.values().tolist() == ["b", "a", "c", None]
    np.testing.assert_array_equal(factor.codes, pd.factorize(column)[0] % 4)
