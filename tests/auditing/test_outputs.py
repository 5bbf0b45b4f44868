import csv
import io
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from rich.console import Console

from leakgauge import audit
from leakgauge.cli import main
from leakgauge.findings.blocks import Listing
from leakgauge.findings.terminal import print_blocks
from tests.auditing.tables import orders

MARKUP, FORMULA, CONTROL = "<img src=x onerror=document.title=1>", "=1+1", "[red]$a$\x1b[2J店"


@pytest.fixture(scope="module")
def awkward():
    frame = orders().rename(columns={"plan": MARKUP, "region": FORMULA, "ticket": CONTROL})
    return audit(frame, "y", splits=5, progress=False)


@pytest.fixture
def path(tmp_path):
    orders().to_csv(tmp_path / "orders.csv", index=False)
    return tmp_path / "orders.csv"


def test_json_and_files(path, tmp_path, capsys):
    assert main(["audit", str(path), "--target", "Y", "--splits", "5", "--json", "--out", str(tmp_path / "a/b")]) == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert [result[key] for key in ("task", "metric", "rows", "positive_class")] == ["binary", "AUC", 400, "yes"]
    assert result["numbers"] == ["price"]
    worst = result["columns"][0]
    assert (worst["name"], worst["verdict"], worst["detectable_gap"]) == ("ticket", "inflated", None)
    assert 0 < worst["gap_low"] < worst["gap"] < worst["gap_high"]
    assert "Counting" in err
    with (tmp_path / "a/b/columns.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["gap"]) for row in csv.DictReader(file)] == [column["gap"] for column in result["columns"]]
    assert "ticket" in (tmp_path / "a/b/report.html").read_text(encoding="utf-8")


def test_it_opens_with_the_answer_and_strict_fails_on_it(tmp_path, capsys):
    orders().assign(account=lambda rows: rows["y"].str.upper()).to_csv(tmp_path / "t.csv", index=False)
    command = ["audit", str(tmp_path / "t.csv"), "--target", "y"]
    assert main([*command, "--splits", "3"]) == 0
    opening = capsys.readouterr().out.splitlines()[:9]
    assert opening[0].startswith("Apparent AUC 1.000, honest AUC 0.8")
    assert any("proxy (“account”)" in line and "−0.2" in line for line in opening)
    assert main([*command, "--quick", "--strict"]) == 1
    assert main([*command, "--quick", "--strict", "--trust", "account"]) == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_message(path):
    command = [sys.executable, "-m", "leakgauge", "audit", path, "--target=y", "--quick", "--json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


@pytest.mark.slow
@pytest.mark.skipif(os.cpu_count() == 1, reason="one core starts no worker")
@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_no_worker_outlives_an_audit(tmp_path, stop):
    orders(20_000).to_csv(tmp_path / "t.csv", index=False)
    command = [sys.executable, "-m", "leakgauge", "audit", tmp_path / "t.csv", "--target=y", "--splits=500"]
    parent = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while len(parent.children()) < 3:
        assert parent.poll() is None
        time.sleep(0.1)
    workers = parent.children()
    getattr(parent, stop)()
    parent.wait()
    alive = psutil.wait_procs(workers, timeout=20)[1]
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []


def test_quick_json_of_chosen_columns(path, capsys):
    assert main(["audit", str(path), "--target", "y", "--quick", "--json", "--columns", "plan, price"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [(column["name"], column["levels"]) for column in result["columns"]] == [("price", 400), ("plan", 3)]
    assert (result["numbers"], result["left_out"]) == (["ticket"], ["region"])
    assert not {"gap", "verdict"} & set(result["columns"][0])
    assert "table" not in result


def test_it_says_how_the_table_was_read(tmp_path, capsys):
    frame = orders()
    frame.loc[:2, "y"] = None
    frame.assign(price=[*frame["price"][:-1], "about 3"]).to_csv(tmp_path / "indexed.csv")
    assert main(["audit", str(tmp_path / "indexed.csv"), "--target", "y", "--quick"]) == 0
    out = capsys.readouterr().out
    for phrase in (
        "binary (inferred), positive class “yes”",
        "saved index",
        "without a target, left out: 3",
        "Levels: “plan” and “region”",
        "Numbers: “ticket” and “price”",
        "“price” that hold no finite number, taken as blank: 1",
    ):
        assert phrase in out


def test_bad_input_is_one_line_and_status_2(path, capsys):
    table = path.rename(path.with_name("columns.csv"))
    before = table.read_bytes()
    for options, cause in [
        (["--target", "tickte"], "did you mean 'ticket'?"),
        (["--target", "y", "--out", str(table.parent)], "would overwrite the table"),
        (["--target", "y", "--out", str(table / "out")], "cannot write"),
    ]:
        assert main(["audit", str(table), *options]) == 2
        out, err = capsys.readouterr()
        assert (out, err.count("\n")) == ("", 1)
        assert cause in err
    assert table.read_bytes() == before


def test_names_stay_text(awkward, tmp_path):
    for shown in (repr(awkward), awkward.to_json(), awkward._repr_html_()):
        assert "\x1b" not in shown
    assert "[red]$a$\\x1b[2J店" in repr(awkward)
    assert MARKUP not in awkward._repr_html_()
    assert "<html" not in awkward._repr_html_()
    awkward.save(tmp_path)
    with (tmp_path / "columns.csv").open(encoding="utf-8-sig") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {MARKUP, CONTROL, "'=1+1"}


@pytest.mark.parametrize("width", [40, 60, 80])
def test_a_narrow_terminal_shows_every_figure(awkward, width):
    screen = io.StringIO()
    print_blocks(
        [block for block in awkward.blocks() if not isinstance(block, Listing)],
        Console(file=screen, width=width, force_terminal=True, color_system=None),
    )
    assert max(map(len, screen.getvalue().splitlines())) <= width
    assert f"{awkward.columns['gap_high'].iloc[0]:+.3f}]" in screen.getvalue()
    assert f"{awkward.columns['forecast'].iloc[0]:.3f}" in screen.getvalue()
    assert screen.getvalue().count("no clear inflation (") == 2
    assert "…" not in screen.getvalue()


def test_a_long_name_squeezes_no_figure_in_a_log():
    shown = repr(audit(orders().rename(columns={"plan": "p" * 70}), "y", quick=True))
    assert "…" not in shown
    assert any("p" * 70 in line and line.count("%") == 2 for line in shown.splitlines())


def test_it_names_the_classes_and_an_index_that_is_left_out(tmp_path):
    frame = orders(task="multiclass").set_index("ticket")
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, tmp_path / "t.parquet"):
        shown = repr(audit(source, "y", quick=True))
        assert "3 classes (“high”, “low” and “mid”)" in shown
        assert "index “ticket” is left out" in shown


def python(script, *arguments, **environment):
    done = subprocess.run([sys.executable, script, *arguments], capture_output=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_a_quick_audit_loads_no_learner_and_prints_under_a_legacy_code_page(tmp_path):
    orders().rename(columns={"plan": "店舗"}).to_csv(tmp_path / "t.csv", index=False)
    script = "import sys, leakgauge.cli as c; c.main(sys.argv[1:]); assert not {'lightgbm', 'sklearn'} & {*sys.modules}"
    assert "店舗" in python(
        "-c", script, "audit", tmp_path / "t.csv", "--target=y", "--quick", PYTHONIOENCODING="ascii"
    )


@pytest.mark.slow
def test_workers_give_the_same_report_from_a_script_without_a_guard(path, tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, leakgauge\n"
        "from leakgauge.auditing.inflation import measure\n"
        "measure.WORKER_START_SECONDS = 0\n"
        "print(leakgauge.audit(sys.argv[1], 'y', splits=5).to_json())\n"
    )
    assert json.loads(python(tmp_path / "script.py", path)) == audit(path, "y", splits=5, progress=False).to_dict()


@pytest.mark.slow
@pytest.mark.parametrize("width", [1200, 390])
def test_the_page_in_a_browser(awkward, tmp_path, browser_page, width):
    awkward.save(tmp_path)
    requests, errors = [], []
    browser_page.on("request", lambda request: requests.append(request.url))
    browser_page.on("pageerror", lambda error: errors.append(error))
    browser_page.set_viewport_size({"width": width, "height": 800})
    browser_page.goto((tmp_path / "report.html").as_uri())
    assert browser_page.title() == "Leakage audit: y"
    assert [url for url in requests if not url.startswith("data:")] == [browser_page.url]
    assert not errors
    assert browser_page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert browser_page.evaluate("document.documentElement.scrollWidth") <= width
    assert MARKUP in browser_page.locator("[data-table=gaps] td:first-child").all_inner_texts()
    assert browser_page.locator("[data-table=gaps] .alert").count() == 1
    assert browser_page.locator("pre").inner_text() == awkward.code
