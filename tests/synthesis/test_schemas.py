"""A schema as people write it means what they meant."""

import json

import numpy as np
import pandas as pd
import pytest

from leakgauge.errors import InputError
from leakgauge.synthesis.columns.cells import Cells
from leakgauge.synthesis.schema import Declaration
from leakgauge.synthesis.schema_file import load_schema
from tests.synthesis.tables import seeded


@pytest.mark.parametrize(
    ("cells", "declared", "written"),
    [
        ([True, False], {"levels": ["true", "false"]}, [True, False]),
        ([1.0, 2.0], {"levels": ["1.0", "2.0"]}, [1.0, 2.0]),
        (["F ", "M"], {"levels": ["f", "m"]}, ["f", "m"]),
        (pd.to_datetime(["2020-01-01", "2021-01-01"]), {"levels": ["2020-01-01", "2021-01-01"]}, None),
        ([-99, 7], {"type": "integer", "levels": [-99]}, [-99, 7]),
    ],
)
def test_declared_levels_keep_their_shares_and_their_type(cells, declared, written):
    table = pd.DataFrame({"answer": pd.Series(cells).repeat([1800, 200])})
    made = seeded(table, schema={"columns": {"answer": declared}})["answer"]
    assert made.dtype == table["answer"].dtype
    assert [(made == value).mean() for value in written or cells] == pytest.approx([0.9, 0.1], abs=0.02)


def test_a_cell_is_respelled_only_where_one_level_can_be_meant():
    cells = Cells.of(pd.Series(["aa", "AA", "Aa", "0072", "0.5", "10", "100", None]))
    spelled = cells.spelled_as(("aa", "AA", "72", "0.50", "10.0"))
    assert spelled.texts.take(spelled.codes).to_pylist() == ["aa", "AA", "Aa", "0072", "0.50", "10.0", "100", ""]


def test_null_in_a_file_means_what_none_means_in_a_mapping(tmp_path):
    mapping = {"columns": {"age": None, "sex": {"type": None, "levels": ["F", None, "null"]}}}
    (tmp_path / "schema.json").write_text(json.dumps(mapping))
    (tmp_path / "schema.yaml").write_text("columns: {null: ~, sex: {min: ~}}")
    assert load_schema(tmp_path / "schema.json") == load_schema(mapping)
    assert load_schema(mapping).columns[1].levels == ("F", "", "null")
    assert load_schema(tmp_path / "schema.yaml").columns == (Declaration("null"), Declaration("sex"))


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        (["age"], "maps each name"),
        ({"columns": {}, "delta": 1e-12}, "not 'delta'"),
        ({"columns": {"age": {"type": "number", "decimals": 1.7}}}, "a whole number"),
    ],
)
def test_a_mistake_is_not_passed_over(schema, words):
    with pytest.raises(InputError, match=words):
        load_schema(schema)


@pytest.mark.parametrize("nullable", [False, True])
def test_one_huge_number_does_not_show_in_the_type(nullable):
    numbers = pd.Series([*np.arange(2000) % 50, 2**63], dtype="UInt64" if nullable else "uint64")
    assert str(seeded(numbers.to_frame("count"))["count"].dtype).lower() == "int64"
