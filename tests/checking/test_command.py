"""`leakgauge check`, and how a result is shown."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchmarks.check_subjects import level_mean
from leakgauge import check
from leakgauge.checking.user_table import read_user_table
from leakgauge.cli import main

SUBJECTS = """
import os
print("importing")

def leaky(X, y):
    os.write(1, b"from C\\n")
    return y.groupby(X.iloc[:, 0]).transform("mean")

def clean(X, y):
    return X.iloc[:, 0].str.len()

def by_name(X, y):
    return X.assign(half=X["amount"] / 2, rate=(y == "left").groupby(X["code"]).transform("mean"))

def broken(X, y):
    return 1 / 0
"""
MARKUP = "<img src=x onerror=alert(1)>\x1b[31m"


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    (tmp_path / "my_features.py").write_text(SUBJECTS)
    (tmp_path / "my_script.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield lambda *arguments: (main(["check", *arguments]), *capfd.readouterr())
    sys.modules.pop("my_features", None)


@pytest.fixture
def orders():
    rng = np.random.default_rng(0)
    status = pd.Series(rng.choice(["kept", "left"], 200)).mask(np.arange(200) < 3)
    codes = rng.choice(["0072", "072", "72"], 200)
    return pd.DataFrame({"code": codes, "amount": rng.lognormal(size=200).round(2), "status": status})


@pytest.mark.parametrize(("reference", "status"), [("my_features.py:leaky", 1), ("my_features:clean", 0)])
def test_the_status_is_the_verdict_and_stdout_holds_only_json(run, reference, status):
    code, out, _ = run(reference, "--json")
    result = json.loads(out)
    assert (code, result["leaks"], result["subject"], result["format_version"]) == (status, bool(status), reference, 1)
    assert result["gap_low"] <= result["gap"] <= result["gap_high"]


def test_a_module_is_found_after_a_change_of_folder(run, tmp_path, monkeypatch):
    assert run("nowhere:clean")[0] == 2
    (tmp_path / "deeper").mkdir()
    (tmp_path / "my_features.py").rename(tmp_path / "deeper/my_features.py")
    monkeypatch.chdir(tmp_path / "deeper")
    assert run("my_features:clean")[0] == 0


def test_a_table_gives_the_same_result_however_it_was_saved(run, orders):
    orders.to_csv("plain.csv", index=False)
    orders.to_csv("spreadsheet.csv", index=False, sep=";", decimal=",", encoding="utf-8-sig")
    orders.to_parquet("orders.parquet")
    first, *others = (
        run("my_features.py:by_name", "--data", table, "--target", "status")[:2]
        for table in ("plain.csv", "spreadsheet.csv", "orders.parquet")
    )
    assert others == [first, first]
    assert first[0] == 1
    assert all(text in first[1] for text in ("leaks: own label", "'rate'", "197 rows", "want of a target: 3"))


def test_a_table_is_typed_by_its_labelled_rows_and_codes_lose_no_digit(tmp_path):
    rows = [f"00{row % 3},{10**17 + row},{row},{row % 2 == 0},{row % 2}" for row in range(60)]
    (tmp_path / "table.csv").write_text("\n".join(["code,card,shop,flag,y", "1,,,,", *rows]))
    X = read_user_table(tmp_path / "table.csv", "y", None).X
    assert X.iloc[1].tolist() == ["001", "100000000000000001", 1, False]
    assert (X["shop"].dtype, X["flag"].dtype) == (np.int64, bool)


@pytest.mark.slow
def test_a_legacy_code_page_does_not_turn_a_pass_into_a_leak(tmp_path):
    (tmp_path / "mine.py").write_text("def score(X, y):\n    return 0.0")
    command = [sys.executable, "-m", "leakgauge", "check", "mine.py:score", "--task", "regression"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert (done.returncode, "R²" in done.stdout.decode()) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("my_features.py", "file.py:name"),
        ("absent.py:f", "no file absent.py"),
        ("my_features.py:absent", "'absent'"),
        ("my_features.py:broken", "ZeroDivisionError: division by zero (my_features.py, line 16)"),
        ("my_script.py:f", "exits when imported"),
        ("my_features.py:clean --data orders.csv", "go together"),
        ("my_features.py:clean --data orders.csv --target staus", "did you mean 'status'"),
        ("my_features.py:clean --data absent.csv --target status", "absent.csv"),
    ],
)
def test_bad_input_is_one_message_and_status_2(run, orders, arguments, message):
    orders.to_csv("orders.csv", index=False)
    code, out, err = run(*arguments.split())
    assert (code, out) == (2, "")
    [line] = err.removeprefix("importing\n").splitlines()
    assert message in line


@pytest.fixture(scope="module")
def marked_up():
    return check(lambda X, y: X.assign(**{MARKUP: level_mean(X, y)}))


def test_names_stay_text(marked_up):
    assert marked_up.feature == MARKUP
    assert "\x1b" not in str(marked_up)
    assert "<img" not in marked_up._repr_html_()


@pytest.mark.slow
def test_the_notebook_display(marked_up, browser_page):
    browser_page.set_content(marked_up._repr_html_())
    assert browser_page.locator("p.alert").inner_text() == "<lambda> leaks: own label"
    assert repr(MARKUP) in browser_page.locator("dd").all_inner_texts()
    assert browser_page.locator("tr").count() == 1 + len(marked_up.canaries)
