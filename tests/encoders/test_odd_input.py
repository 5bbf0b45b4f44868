"""Types, labels and weights that are easy to misread."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from leakgauge.encoders import (
    CountEncoder,
    HashingEncoder,
    OrderedTargetEncoder,
    OrdinalEncoder,
    PartsEncoder,
    TargetEncoder,
    WoeEncoder,
)
from leakgauge.errors import InputError

ROWS = 200
LEVELS = np.arange(ROWS) % 40
Y = np.random.default_rng(0).integers(0, 2, ROWS)


@pytest.mark.parametrize("encoder", [TargetEncoder(), HashingEncoder(sparse_output=False)], ids=type)
@pytest.mark.parametrize("dtype", ["float32", "Float32"])
@pytest.mark.parametrize("convert", [lambda X: X.astype(object), lambda X: X.astype(float), pl.from_pandas])
def test_single_precision_levels_are_found_once_widened(encoder, dtype, convert):
    X = pd.DataFrame({"dose": [None, *LEVELS[1:] / 10]}, dtype=dtype)
    expected = encoder.fit_transform(X, Y)
    np.testing.assert_array_equal(encoder.transform(convert(X)), expected)


def test_close_doubles_stay_apart():
    values = [1000000.125, 1000000.1, 0.1, np.nextafter(0.1, 1)]
    assert CountEncoder().fit_transform(values).ravel().tolist() == [1, 1, 1, 1]


def test_an_arrow_backed_categorical_keeps_its_order():
    sizes = pd.DataFrame({"size": pd.Categorical(["high", "low", None], ["low", "high"], ordered=True)})
    X = pa.table(sizes).to_pandas(types_mapper=pd.ArrowDtype)
    assert OrdinalEncoder().fit_transform(X).ravel().tolist() == [1, 0, 2]


@pytest.mark.parametrize("labels", [[0, 1], ["shop", 1]])
def test_reordered_columns_are_refused_whatever_their_labels(labels):
    X = pd.DataFrame([["a", "b"]], columns=labels)
    with pytest.raises(InputError, match="fitted on"):
        CountEncoder().fit(X).transform(X.iloc[:, ::-1])


@pytest.mark.parametrize("encoder", [WoeEncoder(), OrderedTargetEncoder(), TargetEncoder()], ids=type)
@pytest.mark.parametrize("time", [None, np.arange(ROWS)], ids=["shuffled", "in time"])
def test_weights_that_sum_to_one_give_the_unweighted_values(encoder, time):
    X, y = LEVELS[:, None], np.where(LEVELS < 20, LEVELS % 2, Y)
    expected = encoder.fit_transform(X, y, time=time)
    weighted = encoder.fit_transform(X, y, sample_weight=np.full(ROWS, 1 / ROWS), time=time)
    np.testing.assert_allclose(weighted, expected, atol=1e-9)


def test_bands_joined_by_an_underscore_are_classes():
    bands = ["18_25", "1_11", "11_1", "26_35"]
    encoder = TargetEncoder().fit(LEVELS[:, None], np.resize(bands, ROWS))
    assert (encoder.task_, set(encoder.classes_)) == ("multiclass", set(bands))


@pytest.mark.parametrize("y", [pd.to_timedelta(LEVELS, "h"), pd.to_datetime(LEVELS, unit="D")])
def test_durations_and_dates_are_classes_only_on_request(y):
    with pytest.raises(InputError, match="dates or durations"):
        TargetEncoder().fit(LEVELS[:, None], y)
    assert len(TargetEncoder(task="multiclass").fit(LEVELS[:, None], y).classes_) == 40


def test_a_position_may_be_a_numpy_integer_but_not_a_flag():
    X = pd.DataFrame({"shop": LEVELS, "customer": LEVELS % 7})
    assert TargetEncoder(groups=np.int64(1)).fit(X, Y).get_feature_names_out().tolist() == ["shop"]
    with pytest.raises(InputError, match="must name a column"):
        TargetEncoder(groups=True).fit(X, Y)


def test_numbers_split_at_a_separator_keep_their_zeros():
    assert PartsEncoder(separator=".").fit_transform([1.05, 1.5]).tolist() == [["1", "05"], ["1", "5"]]
