"""One table gives one result in every container, and every feature reads a cell alike."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from leakgauge import audit, evaluate, read_table, synthesize
from leakgauge.data.grammar.dates import parse_dates
from leakgauge.encoders import CountEncoder, TargetEncoder


def random_table(seed, rows=150):
    rng = np.random.default_rng(seed)

    def blanked(values):
        return pd.Series(values).mask(rng.random(rows) < rng.choice([0, 0.2]))

    start, signal = pd.Timestamp("2023-12-20"), rng.normal(size=rows)
    targets = [np.where(signal > 0, "yes", "no"), signal > 0, np.digitize(signal, [-0.4, 0.4]), signal.round(3)]
    columns = {
        "word": blanked(rng.choice(["NA", "a, b", 'q"r', "Été", "x|y", "none"], rows)),
        "count": blanked(rng.integers(-5, rng.choice([3, 500]), rows)),
        "amount": blanked((signal + rng.normal(size=rows)).round(rng.integers(1, 6)) + 0.5),
        "flag": rng.random(rows) < 0.3,
        "day": blanked(start + pd.to_timedelta(rng.integers(40, size=rows), "D")),
        "moment": blanked(start + pd.to_timedelta(rng.integers(10**7, size=rows), "s")),
        "ticket": [f"T{number}" for number in rng.integers(rows // 2, size=rows)],
    }
    return pd.DataFrame(columns).sample(frac=1, axis=1, random_state=seed).assign(y=targets[seed % 4])


@pytest.mark.parametrize("seed", range(8))
def test_one_audit_from_every_container_with_the_encoders_levels(tmp_path, seed):
    def audited(source):
        report = audit(source, "y", quick=seed >= 2, splits=3, progress=False).to_dict()
        return {key: value for key, value in report.items() if key != "code"}

    frame = random_table(seed)
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    expected = audited(frame)
    for source in (*tmp_path.iterdir(), pl.from_pandas(frame)):
        assert audited(source) == expected, source
    for column in expected["columns"]:
        counts = CountEncoder().fit(frame[[column["name"]]]).encodings_[0]
        assert (len(counts), counts.max()) == (column["levels"], column["most_rows"])


@pytest.mark.parametrize(
    "cells",
    [
        ["a", "a ", " a", "b"],
        ["250.01", "250.1", "250.10", "401.9"],
        ["", None, "NA", "n/a"],
        [41, 41.0, "41", "041"],
        [True, 1, "True", None],
        ["Köln", "Ko\u0308ln", "2024-01-31", datetime.date(2024, 1, 31)],
        [2**62, 2**62 + 1, None, 7],
        [Decimal("1.0"), Decimal(1), Decimal(2), None],
    ],
    ids=str,
)
def test_a_frames_levels_are_the_encoders(cells):
    frame = pd.DataFrame({"x": pd.Series(cells * 15, dtype=object), "y": [0, 1, 1] * 20})
    levels = len(CountEncoder().fit(frame[["x"]]).categories_[0])
    assert audit(frame, "y", quick=True).columns.loc["x", "levels"] == levels
    assert len(CountEncoder().fit(read_table(frame)[["x"]]).categories_[0]) == levels


@pytest.mark.parametrize(
    "labels",
    [["Yes", "yes.", "No", "Yes"], ["y", "Y", "n", "n"], ["AA", "Aa", "aa", "aa"], pd.Categorical([3, 8, 15, 210])],
    ids=str,
)
def test_a_frames_classes_are_the_encoders(labels):
    frame = pd.concat([pd.DataFrame({"x": list("abab"), "y": labels})] * 15, ignore_index=True)
    encoder, report = TargetEncoder().fit(frame[["x"]], frame["y"]), audit(frame, "y", quick=True).to_dict()
    assert (report["task"], report["classes"]) == (encoder.task_, [str(label) for label in encoder.classes_])


def test_a_column_of_lists_is_left_out_and_named():
    frame = pl.DataFrame({"tags": [[1], [2]] * 30, "x": ["a", "b", "c"] * 20, "y": [0, 1] * 30})
    assert audit(frame, "y", quick=True).to_dict()["left_out"] == ["tags"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-01-31T23:30:00.25+01:00", "2024-01-31T22:30:00.25"),
        ("2024-01-31 01:00 -0330", "2024-01-31T04:30"),
        ("Wed, 31 Jan 2024 12:05 AM GMT", "2024-01-31T00:05"),
        ("September 3rd, 1969 12:05 pm", "1969-09-03T12:05"),
        ("31JAN68:10:30:00", "2068-01-31T10:30"),
        ("Mar 2024", "2024-03-01"),
        ("2024年2月29日", "2024-02-29"),
        *((text, "NaT") for text in ["2023-02-29", "2024-13-01", "2024-01-00", "2024-01-31 24:30", "Market 12"]),
    ],
)
def test_dates(text, moment):
    np.testing.assert_array_equal(parse_dates([text]), np.array([moment], "M8[us]"))


def test_every_feature_reads_dates_and_amounts_alike(tmp_path):
    rng = np.random.default_rng(0)
    typed = pd.DataFrame({"day": pd.to_datetime([f"2024-{month}-01" for month in rng.integers(1, 13, 4000)])})
    typed["price"] = rng.integers(1000, 900_000, 4000)
    lakhs = [f"₹{price // 10**5},{price // 1000 % 100:02},{price % 1000:03}" for price in typed["price"]]
    prices = np.where(typed["price"] < 10**5, typed["price"].map("₹{:,}".format), lakhs)
    pd.DataFrame({"day": typed["day"].dt.strftime("%d.%m.%Y"), "price": prices}).to_csv(
        path := tmp_path / "t.csv", index=False
    )
    pd.testing.assert_frame_equal(read_table(path), typed, check_dtype=False)
    assert evaluate(path, typed).to_dict()["column_distance"] == 0
    made = synthesize(path, 8)
    assert made["price"].str.fullmatch(r"₹(\d\d?,)*\d{1,3}").all()
    assert evaluate(typed, made).to_dict()["column_distance"] < 0.1


def test_synth_settles_a_decimal_mark_as_the_reader_does(tmp_path):
    rows = [f"{1 + row % 8}.{100 + row % 899};{row % 90},5" for row in range(4000)]
    (path := tmp_path / "t.csv").write_text("\n".join(["grams;share", *rows]))
    schema = {"columns": {"grams": {"type": "integer", "min": 0, "max": 9000}, "share": None}}
    made = synthesize(path, 8, schema=schema)["grams"].str.replace(".", "").astype(int)
    assert made.mean() == pytest.approx(read_table(path)["grams"].mean(), rel=0.05)


def test_polars_categories_and_infinite_dates_are_synthesized():
    days = pa.array([2**31 - 1, *range(19_000, 19_030)] * 100, pa.int32()).cast(pa.date32())
    sizes = ["S", "L"] * 1550
    frame = pl.DataFrame({"day": days, "kind": pl.Series(sizes, dtype=pl.Categorical)})
    made = synthesize(frame.with_columns(size=pl.Series(sizes, dtype=pl.Enum(["S", "L"]))), 8)
    assert set(made["kind"]) == set(made["size"]) == {"S", "L"}
    assert made["day"].isna().mean() == pytest.approx(1 / 31, abs=0.02)


def test_a_release_of_zoned_days_and_text_codes_is_judged_close_whatever_one_row_holds():
    days = np.array([*np.resize(np.arange(19_000, 19_005), 899) * 86_400 - 9 * 3600, 253_402_300_799])
    zoned = pa.array(days * 1000).cast(pa.timestamp("ms", "Asia/Tokyo"))
    real = pa.table({"day": zoned, "code": ["250.10", "401.90", "250.01"] * 300})
    assert evaluate(real, synthesize(real, 8)).to_dict()["column_distance"] < 0.05


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_frame_keeps_its_outer_spaces(dtype):
    cells = ["a", "a ", " a", "b"]
    assert read_table(pd.DataFrame({"c": pd.array(cells, dtype)}))["c"].tolist() == cells
