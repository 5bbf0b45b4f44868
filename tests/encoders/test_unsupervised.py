"""One-hot, ordinal, count, hashing and parts."""

import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy import stats
from sklearn import feature_extraction, preprocessing
from sklearn.pipeline import make_pipeline

from leakgauge.encoders import CountEncoder, HashingEncoder, OneHotEncoder, OrdinalEncoder, PartsEncoder
from leakgauge.errors import InputError

EXAMPLE = ["A1", "A2", "A3", "B1", "B2", "A1", "A2", "A1"]


def test_the_worked_example():
    assert OrdinalEncoder().fit_transform(EXAMPLE)[:, 0].tolist() == [0, 1, 2, 3, 4, 0, 1, 0]
    assert CountEncoder().fit_transform(EXAMPLE)[:, 0].tolist() == [3, 2, 1, 1, 1, 3, 2, 3]
    assert CountEncoder(normalize=True).fit(EXAMPLE).transform(["A1", "new"])[:, 0].tolist() == [3 / 8, 0]


@pytest.mark.parametrize("convert", [lambda X: X, lambda X: X * 10**12, lambda X: X / 8, lambda X: X.astype(str)])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn_and_a_counter(seed, convert):
    X, new = map(convert, np.random.default_rng(seed).integers(-20, 40, (2, 80, 3)))
    theirs = preprocessing.OneHotEncoder(handle_unknown="ignore").fit(X)
    assert_array_equal(OneHotEncoder().fit(X).transform(new).toarray(), theirs.transform(new).toarray())
    theirs = preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1).fit(X)
    assert_array_equal(OrdinalEncoder().fit(X).transform(new), theirs.transform(new))
    assert CountEncoder().fit(X).transform(new)[:, 1].tolist() == [Counter(X[:, 1])[level] for level in new[:, 1]]


def test_rare_and_unseen_levels_share_a_column():
    X = pd.DataFrame({"x": ["b"] * 3 + [None] * 2 + ["a", "c"]})
    encoder = OneHotEncoder(min_count=2).fit(X)
    assert encoder.get_feature_names_out().tolist() == ["x_b", "x_missing", "x_rare"]
    assert encoder.transform(pd.DataFrame({"x": ["a", "new", None, "b"]})).indices.tolist() == [2, 2, 1, 0]
    assert OneHotEncoder(max_levels=1).fit(X).get_feature_names_out().tolist() == ["x_b", "x_rare"]


def test_output_names_never_repeat():
    names = OneHotEncoder().fit(["missing", None, "missing_2"]).get_feature_names_out().tolist()
    assert names == ["x0_missing", "x0_missing_2", "x0_missing_3"]


@pytest.mark.parametrize("encoder", [OneHotEncoder, OrdinalEncoder])
def test_inverse_transform(encoder):
    fitted = encoder().fit([["b", 7], ["a", None], ["c", 3]])
    rows = [["a", 7], ["new", 3], ["c", None]]
    assert fitted.inverse_transform(fitted.transform(rows)).tolist() == [["a", 7], [None, 3], ["c", None]]


def test_a_given_order():
    sizes = ["low", "mid", "high"]
    X = pd.DataFrame({"size": ["high", "low", None], "shop": [9, 10, 9]})
    encoder = OrdinalEncoder(order={"size": sizes})
    assert encoder.fit_transform(X).tolist() == [[2, 0], [0, 1], [-1, 0]]
    assert encoder.transform(X.assign(size="mid"))[:, 0].tolist() == [1, 1, 1]
    assert OrdinalEncoder(order=[[None, *sizes], ["10", "9"]]).fit_transform(X).tolist() == [[3, 1], [1, 0], [0, 1]]
    for column in (pd.Categorical(sizes[::-1], sizes, ordered=True), pl.Series(sizes[::-1], dtype=pl.Enum(sizes))):
        assert OrdinalEncoder().fit_transform(column)[:, 0].tolist() == [2, 1, 0]


def test_buckets_are_scikit_learns_in_every_process():
    texts = ["oak", "", "41", "a level of more than eight bytes: 樫"]
    expected = feature_extraction.FeatureHasher(1024, input_type="string").transform(zip(texts)).indices.tolist()
    code = f"from leakgauge.encoders import HashingEncoder as H; print(H().fit_transform({texts!a}).indices.tolist())"
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == f"{expected}\n"


def test_a_batch_hashes_as_its_single_rows_do():
    generator = np.random.default_rng(0)
    texts = ["".join(generator.choice(["a", "é", "樫", "\0 "], length)) for length in range(70)] * 8 + [None]
    encoder = HashingEncoder(n_features=2**20)
    rows = [[text, text] for text in texts]
    assert encoder.fit_transform(rows).indices.tolist() == [
        at for row in rows for at in encoder.transform([row]).indices
    ]


@pytest.mark.parametrize("template", ["{}", "customer-{:09}"])
def test_buckets_fill_evenly(template):
    encoded = HashingEncoder(n_features=256).fit_transform([template.format(number) for number in range(70_000)])
    assert stats.chisquare(np.bincount(encoded.indices)).pvalue > 0.001


def test_columns_hash_apart_and_collisions_add_up():
    assert HashingEncoder().fit_transform([["oak", "oak"]]).nnz == 2
    assert HashingEncoder(n_features=1).fit_transform([["oak", "oak"]]).data.tolist() == [2]


def test_parts():
    assert PartsEncoder().fit_transform(["A1", "棚-07", "C", None]).tolist() == [
        ["A", "1"],
        ["棚", "07"],
        ["C", None],
        [None, None],
    ]
    assert PartsEncoder(separator=".").fit(["a.b"]).transform(["c", "d.e.f"]).tolist() == [["c", None], ["d", "e"]]
    encoder = PartsEncoder(pattern=r"(?P<year>\d{4})(\d\d)")
    assert encoder.fit_transform(pd.DataFrame({"day": [20240331]})).tolist() == [[2024, 3]]
    assert encoder.get_feature_names_out().tolist() == ["day_year", "day_1"]
    assert make_pipeline(PartsEncoder(), CountEncoder()).fit(EXAMPLE).transform(["B3"]).tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("encoder", "message"),
    [
        (OrdinalEncoder(order=["A1", "A2"]), "does not list .'A3'"),
        (OrdinalEncoder(order=["A1", "A1"]), "twice"),
        (OrdinalEncoder(order={"size": ["A1"]}), "names the column 'size'"),
        (OrdinalEncoder(order=[["A1"], ["A2"]]), "2 lists"),
        (OneHotEncoder(min_count=0.1), "min_count must be"),
        (OneHotEncoder(sparse_output="no"), "True or False"),
        (HashingEncoder(n_features=0), "n_features must be"),
        (HashingEncoder(n_features=2**31), "below"),
        (PartsEncoder(pattern="("), "not a regular expression"),
        (PartsEncoder(pattern="A"), "needs a group"),
        (PartsEncoder(pattern="(Z)"), "matches no value"),
        (PartsEncoder(pattern="(A)", separator="-"), "not both"),
    ],
)
def test_bad_settings_get_one_message(encoder, message):
    with pytest.raises(InputError, match=message):
        encoder.fit_transform(EXAMPLE)
