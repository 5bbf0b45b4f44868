"""The output keeps the input's types, spellings and structure."""

import datetime
import decimal
import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

from leakgauge import synthesize
from leakgauge.errors import InputError
from tests.synthesis.tables import SCHEMA, seeded, visits

ROWS = 3000
RNG = np.random.default_rng(0)
AMOUNTS = RNG.uniform(0, 5000, ROWS)
MOMENTS = pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(0, 700 * 86_400, ROWS), "s")


@pytest.mark.parametrize(
    "spell",
    [
        "{:.0f}".format,
        "{:.2f}".format,
        "${:,.2f}".format,
        "{:.1f}%".format,
        lambda amount: f"{amount:,.2f} €".translate(str.maketrans(",.", ".,")),
    ],
)
def test_numbers_keep_their_spelling(command, spell):
    pd.DataFrame({"amount": map(spell, AMOUNTS), "kind": "a"}).to_csv("real.csv", index=False)
    command("synth real.csv --epsilon 4 --out made.csv")
    made = pd.read_csv("made.csv", dtype=str)["amount"]
    digits = made.str.replace(r"\D", "", regex=True).astype(int)
    amounts = digits / int("".join(filter(str.isdigit, spell(1))))
    assert list(made) == list(map(spell, amounts))
    assert amounts.mean() == pytest.approx(2500, rel=0.05)


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%-m/%-d/%Y %-H:%M", "%d.%m.%y", "%b %d, %Y", "%Y%m%d", "%H:%M"),
        *("%m/%d/%Y %I:%M:%S %p", "%-I:%M %p", "%Y-%m-%dT%H:%M:%S.000Z", "%Y-%m-%d %H:%M:%S+00:00"),
    ],
)
def test_dates_are_real_and_keep_their_spelling(layout):
    def read(texts):
        return pd.to_datetime(texts.astype(str), format=layout.replace("%-", "%"))

    real = pd.Series(MOMENTS.strftime(layout))
    made = seeded(real.to_frame("when"))["when"]
    assert list(made.astype(str)) == list(read(made).dt.strftime(layout))
    for share in (0.1, 0.5, 0.9):
        assert (read(made) <= read(real).quantile(share)).mean() == pytest.approx(share, abs=0.03)


def test_eight_digits_that_are_not_all_dates_stay_numbers():
    made = seeded(pd.DataFrame({"order": np.arange(20_200_000, 20_203_000)}))["order"]
    assert (made % 100 > 31).mean() > 0.5


def test_codes_and_words_for_missing_stay_as_spelled():
    table = pd.DataFrame(
        {
            "code": np.resize(["0072", "072", "72"], ROWS),
            "region": np.resize(["NA", "EU", None, "null"], ROWS),
            "score": np.where(AMOUNTS < 1000, "n/a", AMOUNTS.astype(int).astype(str)),
        }
    )
    made = seeded(table)
    assert set(made["code"]) == {"0072", "072", "72"}
    assert set(made["region"].fillna("")) == {"NA", "EU", "", "null"}
    assert (made["score"] == "n/a").mean() == pytest.approx(0.2, abs=0.03)
    assert made["score"].str.fullmatch(r"n/a|\d+").all()


def test_a_frame_keeps_its_labels_and_dtypes_and_is_left_alone():
    whole = AMOUNTS.astype(int) // 50
    columns = [
        *(whole.astype(kind) for kind in ("int64", "int8", "uint16")),
        *(AMOUNTS.astype(kind) for kind in ("float64", "float32")),
        *(AMOUNTS > 1000, pd.array(np.where(whole < 20, None, whole), "Int64"), np.where(whole < 30, "a", "b")),
        *(MOMENTS, MOMENTS.tz_localize("Asia/Tokyo"), MOMENTS - MOMENTS.min()),
        pd.Categorical(np.where(whole < 30, "a", "b")),
    ]
    table = pd.DataFrame(dict(enumerate(columns))).set_axis([f"person {row}" for row in range(ROWS)])
    before = table.copy()
    made = synthesize(table, 30, target=5, rows=200)
    pd.testing.assert_series_equal(made.dtypes, table.dtypes)
    pd.testing.assert_index_equal(made.index, pd.RangeIndex(200))
    pd.testing.assert_frame_equal(table, before)
    assert made.drop(columns=6).notna().all(axis=None)


def test_parquet_keeps_its_types_and_none_of_its_metadata(command):
    cents = [decimal.Decimal(int(amount * 2)) / 100 for amount in AMOUNTS]
    table = pa.table(
        {
            "small": pa.array(AMOUNTS // 50, pa.int8(), mask=AMOUNTS < 500),
            "whole": pa.array(AMOUNTS // 1, pa.int64(), mask=AMOUNTS < 500),
            "price": pa.array(cents, pa.decimal128(4, 2)),
            "day": pa.array(MOMENTS.date),
            "clock": pa.array(MOMENTS.time),
            "moment": pa.array(MOMENTS, pa.timestamp("ms", "UTC")),
            "flag": pa.array(AMOUNTS > 2000, mask=AMOUNTS < 500),
        },
        metadata={"rows": "3000"},
    )
    parquet.write_table(table, "real.parquet")
    assert command("synth real.parquet --epsilon 8 --out made.parquet")[0] == 0
    made = parquet.read_table("made.parquet")
    assert made.schema.equals(table.schema.remove_metadata(), check_metadata=True)
    for name in table.column_names:
        assert made[name].null_count == pytest.approx(table[name].null_count, abs=60)


def test_a_schema_settles_types_that_the_values_leave_open():
    table = pd.DataFrame(
        {"digits": np.resize(["1", "2"], ROWS), "round": np.resize([1.0, 2.0], ROWS), "day": "3|2|2001"}
    )
    declared = {"digits": {"type": "text"}, "round": {"type": "number"}, "day": {"type": "date", "format": "%d|%m|%Y"}}
    made = seeded(table, schema={"columns": declared})
    pd.testing.assert_series_equal(made.dtypes, table.dtypes)
    assert made["day"].mode()[0] == "03|02|2001"


@pytest.mark.parametrize("schema", [SCHEMA, None], ids=["declared", "learned"])
@pytest.mark.parametrize("target", ["outcome", "cost", None])
def test_point_masses_blanks_and_dependence_survive(schema, target):
    made = seeded(visits(10_000), 2, schema=schema, target=target)
    north = made["ward"] == "north"
    assert len(made) == pytest.approx(10_000, abs=150)
    assert made["cost"].isna().mean() == pytest.approx(0.1, abs=0.02)
    assert (made["cost"][north].dropna() == 0).mean() > 0.95
    assert made["cost"][~north].dropna().between(90, 950).mean() > 0.95
    assert made["cost"].equals(made["cost"].round(2))
    assert (made.query("age > 65")["outcome"] == "stay").mean() == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_columns_gives_rows_that_resemble_it(seed):
    rng = np.random.default_rng(seed)
    rows, scale = int(rng.integers(1500, 4000)), 10.0 ** rng.integers(-9, 12)
    choices = {
        "normal": rng.normal(rng.normal() * scale, scale, rows),
        "skewed": rng.lognormal(0, 2, rows).round(1),
        "count": -rng.poisson(3, rows),
        "constant": np.full(rows, 7),
        "level": rng.zipf(2, rows).astype(str).astype(object) + "x",
        "day": np.resize([datetime.date(2020, 1, day) for day in range(1, 29)], rows),
    }
    table = pd.DataFrame(choices).sample(rng.integers(1, 7), axis=1, random_state=seed)
    made = seeded(table, seed=seed, target=rng.choice([None, *table.columns.difference(["constant"])]), rows=500)
    assert made.shape == (500, table.shape[1])
    assert made.notna().all(axis=None)
    for name in table.select_dtypes("number"):
        middle = table[name].median()
        assert (made[name] <= middle).mean() == pytest.approx((table[name] <= middle).mean(), abs=0.05)


@pytest.mark.parametrize("classes", [("fine", "fraud"), (0, 1), (0.5, 0.123456789)])
def test_a_target_that_would_lose_its_rare_class_is_refused_until_it_is_declared(classes):
    table = visits().assign(outcome=np.repeat(classes, [2998, 2]))
    with pytest.raises(InputError, match="fewer than two values of the target 'outcome'"):
        seeded(table, 1, target="outcome")
    schema = {"columns": dict.fromkeys(table) | {"outcome": {"levels": classes}}}
    assert set(seeded(table, 100, target="outcome", schema=schema, rows=20_000)["outcome"]) == set(classes)


def test_each_call_is_a_new_private_release():
    def release():
        np.random.seed(0)
        return synthesize(pl.from_pandas(visits()), 1, rows=50, schema=SCHEMA)

    first = release()
    assert (first.attrs["ledger"]["private"], first.attrs["ledger"]["delta"]) == (True, 1e-9)
    assert not first.equals(release())


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (np.zeros((5, 2)), "expected a path"),
        (visits().set_axis(list("aabc"), axis=1), "'a'"),
        (pd.read_csv(io.StringIO(visits().to_csv(index=False, header=False))), "header is in doubt"),
        (pd.DataFrame(np.ones((9, 2)), columns=["5.1", "-0.37"]), "header is in doubt"),
        (visits().head(0), "too small"),
        (pd.DataFrame(np.zeros((1, 201))), "1 to 200 columns"),
        (pl.DataFrame({"tags": [[1], [2]]}), "lists or records"),
        (pd.DataFrame({"name": [f"person {row}" for row in range(ROWS)]}), "common enough"),
    ],
)
def test_tables_that_cannot_be_synthesized_are_refused(table, words):
    with pytest.raises(InputError, match=words):
        synthesize(table, 4)
