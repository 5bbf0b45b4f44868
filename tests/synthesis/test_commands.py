"""`leakgauge synth`, `schema` and `evaluate`, as a user runs them."""

import json
import math
from pathlib import Path

import pandas as pd
import pytest
import yaml

from leakgauge.studies.synthesis.noise import SeededNoise
from tests.synthesis.tables import SCHEMA, visits

SYNTH = "synth real.csv --epsilon 4 --target outcome"


@pytest.fixture
def folder(command):
    visits().to_csv("real.csv", index=False)
    Path("schema.yaml").write_text(yaml.safe_dump(SCHEMA))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(command, line, words):
    before = files()
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err
    assert files() == before
    return err


@pytest.mark.parametrize("options", ["", "--schema schema.yaml", "--method tabpe --schema schema.yaml"])
def test_the_table_keeps_its_columns_and_the_ledger_adds_up(command, folder, options):
    status, out, _ = command(f"{SYNTH} --out new/made.csv --rows 300 --delta 1e-7 {options}")
    made, ledger = pd.read_csv("new/made.csv"), json.loads(Path("new/made.csv.ledger.json").read_text())
    assert status == 0
    assert "epsilon 4 and delta 1e-07" in out
    assert len(made) == 300
    pd.testing.assert_series_equal(made.dtypes, pd.read_csv("real.csv").dtypes)
    assert made.query("outcome == 'stay'")["age"].mean() > made.query("outcome == 'home'")["age"].mean() + 10
    assert (ledger["version"], ledger["epsilon"], ledger["delta"]) == (1, 4, 1e-7)
    assert ledger["neighbours"] == "add or remove one row"
    queries = pd.DataFrame(ledger["queries"])
    assert 0.999 < math.fsum(queries["share"]) <= 1
    assert queries["rho"].sum() == pytest.approx(ledger["rho"])
    assert queries["delta"].sum() <= 1e-7 / 2


@pytest.mark.parametrize(
    ("out", "separator", "written"), [("a.csv", ";", ";"), ("a.csv", "\t", ","), ("a.tsv", ",", "\t")]
)
def test_the_separator_is_the_inputs_unless_the_name_says_otherwise(command, out, separator, written):
    visits().to_csv("real.csv", index=False, sep=separator)
    assert command(f"{SYNTH} --out {out}")[0] == 0
    assert Path(out).read_text().splitlines()[0] == written.join(["age", "ward", "cost", "outcome"])


def test_a_spreadsheets_export_gives_the_same_rows_as_a_clean_file(command, folder, use_noise):
    body = visits().to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    Path("saved.csv").write_text(f"Visits;;;\r\n;;;\r\n{body};;;\r\n", encoding="utf-8-sig", newline="")
    for name in ("real", "saved"):
        use_noise(SeededNoise(0))
        assert command(f"synth {name}.csv --epsilon 4 --out {name}.parquet")[0] == 0
    pd.testing.assert_frame_equal(pd.read_parquet("saved.parquet"), pd.read_parquet("real.parquet"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--epsilon 0", "epsilon must be a positive number"),
        ("--epsilon=-1", "epsilon must be a positive number"),
        ("--epsilon nan", "epsilon must be a positive number"),
        ("--epsilon inf", "epsilon must be a positive number"),
        ("--epsilon 0.01", "too small for epsilon 0.01"),
        ("--delta 0", "delta must be positive"),
        ("--delta 0.5", "delta must be positive"),
        ("--rows 0", "rows must be a whole number"),
        ("--rows 20000 --method tabpe", "from 1 to 10,000"),
        ("--method gan", "default or tabpe"),
        ("--target outcom", "outcome"),
        ("--schema absent.yaml", "cannot read the schema"),
        ("--out made.txt", "must end in .csv"),
        ("--out real.csv", "is an input"),
        ("--out new/../real.csv", "is an input"),
        ("--out link.csv", "is an input"),
        ("--out real.csv/made.csv", "cannot be written"),
        pytest.param(f"--out {'a' * 250}.csv", "name too long", id="long name"),
    ],
)
def test_bad_requests_get_one_message_and_change_nothing(command, folder, options, words):
    Path("link.csv").symlink_to("real.csv")
    Path("made.csv").write_text("an earlier release")
    assert_refused(command, f"{SYNTH} --out made.csv {options}", words)


@pytest.mark.parametrize(
    ("age", "words"),
    [
        ("agee: {}", "not in the table: 'agee'; not in the schema: 'age'"),
        ("age: {type: float}", "type must be one of"),
        ("age: {type: integer, min: 9, max: 1}", "min is greater than max"),
        ("age: {type: integer, min: 1.2, max: 1.8}", "no value of its type"),
        ("age: {type: integer, min: young}", "min must be a number"),
        ("age: {min: 0}", "need the type"),
        ("age: {maximum: 3}", "keys among"),
        ("age: {levels: a}", "levels must be a list"),
        ("age: {levels: [a, a]}", "must not repeat"),
        ("age: {type: date, format: '%Y'}", "a year, month and day"),
        ("age: {type: date, format: '%d %j'}", "a year, month and day"),
        ("age: {}, age: {}", "a key is repeated"),
        ("age: [", "cannot read the schema"),
    ],
)
def test_a_bad_schema_gets_one_message(command, folder, age, words):
    Path("schema.yaml").write_text(f"columns: {{ward: , cost: , outcome: , {age}}}")
    assert_refused(command, f"{SYNTH} --out made.csv --schema schema.yaml", words)


def test_a_schema_of_a_later_version_is_refused(command, folder):
    Path("schema.yaml").write_text(yaml.safe_dump(SCHEMA | {"version": 2}))
    assert_refused(command, f"{SYNTH} --out made.csv --schema schema.yaml", "version 1, not '2'")


@pytest.mark.parametrize(
    "line", [f"{SYNTH} --out made.csv", f"{SYNTH} --out made.csv --schema schema.yaml", "schema real.csv"]
)
def test_a_first_row_of_data_is_neither_published_nor_quoted(command, folder, line):
    Path("real.csv").write_text("41,Zebedee,12.5,stay\n" + visits().to_csv(index=False, header=False))
    assert "Zebedee" not in assert_refused(command, line, "header")


def test_a_failed_write_keeps_the_earlier_release(command, folder, monkeypatch):
    def fail(table, path, **options):
        path.write_text("half a table")
        raise OSError(28, "No space left on device")

    command(f"{SYNTH} --out made.csv")
    monkeypatch.setattr(pd.DataFrame, "to_csv", fail)
    assert_refused(command, f"{SYNTH} --out made.csv", "No space left")


def test_the_printed_schema_has_names_and_no_values_and_works_unfilled(command):
    names = ["age: years", "#ward", "費用", "outcome"]
    visits().set_axis(names, axis=1).to_csv("real.csv", index=False)
    status, printed, _ = command("schema real.csv")
    columns = yaml.safe_load(printed)["columns"]
    assert (status, list(columns)) == (0, names)
    assert {value for fields in columns.values() for value in fields.values()} == {None}
    Path("schema.yaml").write_text(printed, encoding="utf-8")
    assert command(f"{SYNTH} --out made.csv --schema schema.yaml")[0] == 0


def test_values_outside_a_schema_are_clamped_or_pooled_without_a_word(command, folder):
    narrow = {"age": {"type": "integer", "min": 30, "max": 50}, "ward": {"levels": ["north", "south"]}}
    Path("schema.yaml").write_text(yaml.safe_dump({"columns": SCHEMA["columns"] | narrow}))
    status, _, err = command(f"{SYNTH} --out made.csv --schema schema.yaml")
    made = pd.read_csv("made.csv")
    assert (status, err) == (0, "")
    assert (made["age"].min(), made["age"].max()) == (30, 50)
    assert (made["age"] == 50).mean() == pytest.approx(41 / 73, abs=0.05)
    assert set(made["ward"]) == {"north", "south"}


def test_identifiers_are_never_written_and_a_note_says_so(command):
    table = visits().assign(name=[f"person {row}" for row in range(3000)])
    table.assign(town=table["ward"].where(table.index % 2 == 0, table["name"])).to_csv("real.csv", index=False)
    _, _, err = command(f"{SYNTH} --out made.csv")
    assert "person" not in Path("made.csv").read_text() + Path("made.csv.ledger.json").read_text()
    assert "'name' is left blank" in err
    assert "'town' is (other) in" in err


def test_evaluate_tells_a_release_from_shuffled_columns(command, folder):
    command(f"{SYNTH} --out made.csv")
    visits(seed=1).to_csv("holdout.csv", index=False)
    shuffled = {name: column.sample(frac=1, random_state=len(name)).to_numpy() for name, column in visits().items()}
    pd.DataFrame(shuffled).to_csv("shuffled.csv", index=False)
    made, shuffled = (
        json.loads(command(f"evaluate real.csv {name}.csv --target outcome --holdout holdout.csv --json")[1])
        for name in ("made", "shuffled")
    )
    assert (made["private"], made["held_out"]) == (False, True)
    assert made["utility"]["synthetic"]["auc"] == pytest.approx(made["utility"]["real"]["auc"], abs=0.04)
    assert shuffled["utility"]["synthetic"]["auc"] < 0.65
    assert shuffled["column_distance"] == 0
    assert shuffled["pair_distance"] > 2 * made["pair_distance"]


def test_evaluate_is_marked_as_not_private_and_shows_text_as_text(command):
    table = visits(300).rename(columns={"ward": "<script>\x1b[2J"}).replace({"north": r"$\bad{ <b>"})
    table.to_csv("real.csv", index=False)
    status, out, _ = command("evaluate real.csv real.csv --target cost --out page")
    page = Path("page/evaluation.html").read_text(encoding="utf-8")
    assert status == 0
    assert all("Outside the privacy guarantee" in shown and "R²" in shown for shown in (out, page))
    assert "\x1b" not in out
    assert "<script>" not in page
    assert page.count("<img") == 4


@pytest.mark.parametrize(
    ("options", "words"),
    [("fewer.csv", "only some have 'cost'"), ("real.csv --holdout real.csv", "--target"), ("absent.csv", "no such")],
)
def test_evaluate_refuses_bad_input(command, folder, options, words):
    visits(50).drop(columns="cost").to_csv("fewer.csv", index=False)
    assert_refused(command, f"evaluate real.csv {options}", words)
