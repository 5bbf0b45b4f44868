"""Every encoder is a scikit-learn transformer, whatever the container."""

import doctest
import pickle
import subprocess
import sys
from importlib import import_module

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from leakgauge import encoders
from leakgauge.errors import InputError

SUPERVISED = ["TargetEncoder", "WoeEncoder", "OrderedTargetEncoder", "EmbeddingEncoder"]
NUMERIC = [*SUPERVISED, "OneHotEncoder", "OrdinalEncoder", "CountEncoder", "HashingEncoder"]
ALL = [*NUMERIC, "PartsEncoder"]

CONTRADICTED = {
    "check_methods_subset_invariance": "a subset of the fitted table is new rows, and the whole is cross-fitted",
    "check_methods_sample_order_invariance": "the fitted table in another order is new rows",
}


def dense(output):
    return output.toarray() if sparse.issparse(output) else np.asarray(output)


@pytest.fixture
def table():
    generator = np.random.default_rng(0)
    towns = generator.choice(np.array(["Ōtsu 1", "Lund 2", "NA", "", None]), 120)
    X = pd.DataFrame({"town": towns, "shop": generator.integers(0, 9, 120) * 2**40})
    return X, (X["shop"] > 2**42).to_numpy().astype(int)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*ALL, pytest.param("PretrainedEncoder", marks=pytest.mark.slow)])
def test_scikit_learns_checks_fail_only_where_cross_fitting_contradicts_them(name):
    results = estimator_checks.check_estimator(getattr(encoders, name)(), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    expected = CONTRADICTED if name in SUPERVISED else {}
    assert failed == set(expected)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ALL)
def test_scikit_learns_checks_of_names_and_frames(name):
    encoder = getattr(encoders, name)()
    if "sparse_output" in encoder.get_params():
        encoder.set_params(sparse_output=False)
    estimator_checks.check_dataframe_column_names_consistency(name, encoder)
    estimator_checks.check_transformer_get_feature_names_out_pandas(name, encoder)
    estimator_checks.check_set_output_transform_pandas(name, encoder)
    estimator_checks.check_set_output_transform_polars(name, encoder)


CONTAINERS = {
    "categorical": lambda X: X.astype("category"),
    "object": lambda X: X.astype(object),
    "text": lambda X: X.astype("string"),
    "arrow dtypes": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "floats": lambda X: X.astype({"shop": float}),
    "numpy": lambda X: X.to_numpy(),
    "lists": lambda X: X.to_numpy().tolist(),
    "polars": pl.from_pandas,
    "polars categorical": lambda X: pl.from_pandas(X).with_columns(pl.col("town").cast(pl.Categorical)),
    "arrow chunks": lambda X: pa.concat_tables([pa.table(X[:1]).cast(pa.table(X).schema), pa.table(X)[1:]]),
}


@pytest.mark.filterwarnings("ignore:X does not have valid feature names", "ignore:X has feature names")
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", ALL)
def test_the_container_and_a_pickle_change_nothing(name, container, table):
    X, y = table
    convert, encoder = CONTAINERS[container], getattr(encoders, name)()
    expected = dense(encoder.fit_transform(X, y))
    restored = pickle.loads(pickle.dumps(encoder))
    np.testing.assert_array_equal(dense(restored.transform(convert(X))), expected)
    new = dense(encoder.transform(X[:100]))
    np.testing.assert_array_equal(dense(restored.transform(convert(X[:5]))), new[:5])
    if container != "text":  # Numbers written as text sort as text.
        refitted = dense(clone(encoder).fit(convert(X), y).transform(X[:100]))
        same = np.testing.assert_array_equal if name == "PartsEncoder" else np.testing.assert_allclose
        same(refitted, new)


@pytest.mark.parametrize("name", [name for name in NUMERIC if name != "CountEncoder"])
def test_in_a_pipeline(name, table):
    columns = make_column_transformer((getattr(encoders, name)(), ["shop", "town"]))
    scores = cross_val_score(make_pipeline(columns, LogisticRegression()), *table, cv=2, scoring="roc_auc")
    assert scores.min() > 0.95


@pytest.mark.parametrize("name", ALL)
def test_a_frame_keeps_its_index_and_an_empty_one_its_width(name, table):
    X, y = table[0].set_axis(range(500, 380, -1)), table[1]
    encoder = getattr(encoders, name)().set_output(transform="pandas")
    output = encoder.fit_transform(X, y)
    assert output.index.equals(X.index)
    assert list(output.columns) == list(encoder.get_feature_names_out())
    assert encoder.transform(X[:0]).shape == (0, output.shape[1])


@pytest.mark.parametrize("name", ALL)
def test_a_column_that_is_all_missing(name):
    encoder = getattr(encoders, name)()
    assert encoder.fit_transform([None] * 40, [0, 1] * 20).shape[0] == 40
    assert encoder.transform(["oak"] * 50).shape[0] == 50


def test_a_failed_refit_leaves_no_half_fitted_encoder(table):
    encoder = encoders.TargetEncoder().fit(*table)
    with pytest.raises(InputError, match="120 rows but y has 2"):
        encoder.fit(table[0], [0, 1])
    with pytest.raises(NotFittedError):
        encoder.transform(table[0])


@pytest.mark.parametrize("name", ALL)
def test_docstring_examples(name):
    results = doctest.testmod(import_module(getattr(encoders, name).__module__))
    assert (results.failed, results.attempted > 0) == (0, True)


def test_an_encoder_loads_no_other_and_the_leaky_ones_are_not_exported():
    code = "import sys; from leakgauge.encoders import WoeEncoder; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith("leakgauge.encoders.") and ".core" not in name] == [
        "leakgauge.encoders.woe"
    ]
    assert not hasattr(encoders, "NaiveTargetEncoder")
    assert not hasattr(encoders, "LeaveOneOutEncoder")
