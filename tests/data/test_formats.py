"""Formats, dialects and sheets."""

import gzip
import io
import json
import pickle
import sys
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from leakgauge import InputError, audit, read_table, synthesize

FRAME = pd.DataFrame({"town": ["Leeds", "New York", None] * 20, "size": np.arange(60) + 0.5, "n": np.arange(60)})
CSV = FRAME.to_csv(index=False)


def zipped(path, **members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def tarred(path):
    (inner := path.with_name("inner.csv")).write_text(CSV)
    with tarfile.open(path, "w:gz") as archive:
        archive.add(inner, "data/t.csv")


def parts(path):
    path.mkdir()
    FRAME[:30].to_parquet(path / "part-0.parquet", index=False)
    FRAME[30:].to_parquet(path / "part-1.parquet", index=False)
    (path / "_SUCCESS").touch()


def as_r_writes(separator, quote='"'):
    lines = [[f"{quote}{name}{quote}" for name in FRAME]]
    for row, (town, size, n) in enumerate(FRAME.fillna("").to_numpy(), start=1):
        lines.append([f"{quote}{row}{quote}", f"{quote}{town}{quote}", str(size), str(n)])
    return "".join(separator.join(line) + "\n" for line in lines)


WRITERS = {
    "macos.zip": lambda path: zipped(path, **{"t.csv": CSV, "__MACOSX/._t.csv": b"\0\5", ".DS_Store": b"\0"}),
    "folder.zip": lambda path: zipped(path, **{"data/": "", "data/t.csv": CSV}),
    "t.tgz": tarred,
    "t.csv.zst": lambda path: path.write_bytes(pa.compress(CSV.encode(), "zstd", asbytes=True)),
    "t.parquet.gz": lambda path: path.write_bytes(gzip.compress(FRAME.to_parquet())),
    "records.json": lambda path: FRAME.to_json(path, orient="records"),
    "columns.json": FRAME.to_json,
    "index.json": lambda path: FRAME.to_json(path, orient="index"),
    "titled.tsv": lambda path: path.write_text("Survey\n" + FRAME.fillna("").to_csv(sep="\t", index=False)),
    "joined.csv": lambda path: path.write_text(
        "".join(f"\ufeff{part.to_csv(index=False)}" for part in (FRAME[:9], FRAME[9:]))
    ),
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "table.json": lambda path: FRAME.to_json(path, orient="table", index=False),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.feather": FRAME.to_feather,
    "t.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "t.xpt": lambda path: pyreadstat.write_xport(FRAME, str(path), file_format_version=5),
    "t.sav": lambda path: pyreadstat.write_sav(FRAME, str(path)),
    "parts": parts,
    "tabs.xls": lambda path: FRAME.to_csv(path, sep="\t", index=False),
    "workbook.csv": lambda path: FRAME.to_excel(path.open("wb"), index=False),
    "spaces.txt": lambda path: FRAME.to_csv(path, sep=" ", index=False, quoting=2),
    "aligned.txt": lambda path: path.write_text(as_r_writes("   ").replace("\n", "  \n ")),
    "r.txt": lambda path: path.write_text(as_r_writes(" ")),
    "r.csv": lambda path: path.write_text(as_r_writes(",")),
    "r.tsv": lambda path: path.write_text(as_r_writes("\t", quote="")),
    "padded.csv": lambda path: path.write_text(FRAME.to_csv(index=False, quoting=1).replace(",", " , ")),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_table(tmp_path, name):
    WRITERS[name](tmp_path / name)
    table = read_table(tmp_path / name)
    assert table.fillna({"town": ""}).to_dict("list") == FRAME.fillna({"town": ""}).to_dict("list")
    assert table["town"].isna().sum() == 20


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV.encode()))))
    assert read_table("-")["size"].tolist() == FRAME["size"].tolist()


def test_parts_keep_their_partitions_and_columns_that_only_some_have(tmp_path):
    for year, part in [(2023, FRAME[["n"]]), (2024, FRAME[["n", "size"]])]:
        (tmp_path / f"year={year}").mkdir()
        part.to_parquet(tmp_path / f"year={year}/0.parquet", index=False)
    assert read_table(tmp_path).groupby("year")["size"].count().to_dict() == {2023: 0, 2024: 60}


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"% Trees\n\n@RELATION trees\n@attribute a {x,y}\n@data\nx,1\ny,2\n", "ARFF"),
        (b"<html><table><tr><td>1,2", "HTML"),
        (b"SQLite format 3\0", "SQLite"),
        (pickle.dumps([1]), "pickle"),
        (b"[1, 2]", "no table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(tmp_path, content, named):
    (tmp_path / "t.json").write_bytes(content)
    with pytest.raises(InputError, match=named):
        read_table(tmp_path / "t.json")


def test_an_archive_of_two_tables_names_them(tmp_path):
    zipped(tmp_path / "t.zip", a=CSV, b=CSV)
    with pytest.raises(InputError, match="'a', 'b'"):
        read_table(tmp_path / "t.zip")


@pytest.mark.parametrize("word", ["Été", "SÍ", "≥65", "Ñ", "µg", "€", "°C", "店", "~{ab~}", "a\x1fb"])
@pytest.mark.parametrize("rows", [3, 30_000])
def test_utf8_is_read_as_written(tmp_path, word, rows):
    (tmp_path / "t.csv").write_text("group,n\n" + "plain,1\n" * rows + f"{word},2\n", encoding="utf-8")
    assert read_table(tmp_path / "t.csv")["group"].iloc[-1] == word


@pytest.mark.parametrize(
    ("header", "row", "cells"),
    [
        ("id,a|b,y", "{},x|z,yes", [0, "x|z", "yes"]),
        ("a|b|c,y", "x|z|w,{}", ["x|z|w", 0]),
        ("tags;more,y", "x;z,{}", ["x;z", 0]),
        ("name, first|town|y", "Doe, J|Leeds|{}", ["Doe, J", "Leeds", 0]),
        ("price, net;weight, kg", "1,5;{},25", [1.5, 0.25]),
        ("first name,home town", "Ann Lee,No{} York", ["Ann Lee", "No0 York"]),
        ("full name", "Ann Lee{}", ["Ann Lee0"]),
        ("a b", "1,5 {},5", [1.5, 0.5]),
        ("said,n", '"say \\"hi\\"",{}', ['say "hi"', 0]),
        ("a|b,y", "1|{},yes", ["1|0", "yes"]),
        ("PAR1,PAR2", "x,{}", ["x", 0]),
    ],
)
def test_the_separator_is_the_one_that_leaves_clean_cells(tmp_path, header, row, cells):
    (tmp_path / "t.csv").write_text("\n".join([header, *map(row.format, range(30))]))
    assert read_table(tmp_path / "t.csv").iloc[0].tolist() == cells


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def people(word, count):
    return [["group", "age"], *([word, 20 + row % 50] for row in range(count))]


def test_a_hidden_sheet_is_read_only_when_named(tmp_path):
    path = workbook(tmp_path / "t.xlsx", hidden=people("secret", 900), shown=people("open", 400))
    assert set(read_table(path)["group"]) == set(synthesize(path, 8)["group"]) == {"open"}
    assert set(read_table(path, sheet="Hidden")["group"]) == {"secret"}
    with pytest.raises(InputError, match="no sheet 'other'"):
        read_table(path, sheet="other")


def test_a_few_far_cells_do_not_make_a_sheet_the_table_and_synth_asks(tmp_path):
    notes = [["Notes"], *[[]] * 38, [None] * 25 + ["end"]]
    path = workbook(tmp_path / "t.xlsx", notes=notes, data=people("open", 400))
    assert len(read_table(path)) == 400
    with pytest.raises(InputError, match="'notes', 'data'; name one with --sheet"):
        synthesize(path, 8)
    assert set(synthesize(path, 8, sheet="data")["group"]) == {"open"}


@pytest.mark.parametrize("step", [0.5, 1])
def test_a_spreadsheets_errors_are_blank_and_counted(tmp_path, step):
    rows = [["ab"[row % 2], "#DIV/0!" if row < 9 else row * step, row % 3 == 0] for row in range(60)]
    report = audit(workbook(tmp_path / "t.xlsx", data=[["kind", "ratio", "y"], *rows]), "y", quick=True)
    assert report.to_dict()["unread_cells"] == {"ratio": 9}


def test_a_spreadsheets_error_in_the_target_is_no_class(tmp_path):
    rows = [[row % 4, "ab"[row % 3 == 0] if row else "#DIV/0!"] for row in range(60)]
    report = audit(workbook(tmp_path / "t.xlsx", data=[["x", "y"], *rows]), "y", quick=True).to_dict()
    assert (report["classes"], report["rows_without_target"]) == (["a", "b"], 1)


def test_codes_keep_their_zeros_and_letters(tmp_path):
    pd.DataFrame({"zip": ["02134", "2134"], "n": 1}).to_parquet(tmp_path / "parts", partition_cols=["zip"])
    assert sorted(read_table(tmp_path / "parts")["zip"]) == ["02134", "2134"]
    (tmp_path / "t.csv").write_text("well,n\n1E1,1\n10,1\n0E12,1\n")
    assert read_table(tmp_path / "t.csv")["well"].tolist() == ["1E1", "10", "0E12"]


@pytest.mark.parametrize("records", [[{"a": 1}, {"a": 2, "Ann Lee": 3}], {"Ann Lee": {"a": 1}, "Bo": {"a": 2}}])
def test_a_key_that_could_be_data_is_not_published(tmp_path, records):
    (tmp_path / "t.json").write_text(json.dumps(records))
    with pytest.raises(InputError, match="header is in doubt"):
        synthesize(tmp_path / "t.json", 8)
