"""The shipped studies, run by Snakemake from the shipped config."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.workflow.project import ROOT, Project

pytestmark = pytest.mark.slow

ARM = ["condition", "encoder"]


def shipped(folder):
    project = Project(folder)
    shutil.copy(ROOT / "config/config.yaml", folder / "config")
    return project


def test_the_leakage_study_reproduces_the_reference_and_the_published_figures(tmp_path):
    project = shipped(tmp_path)
    project.run("leakage")
    assert len(project.cells()) == len(project.scores("leakage")) == 640

    reference = pd.read_csv(Path(__file__).with_name("leakage_reference.csv"), comment="#", index_col=ARM)
    ours = project.table("summary", "leakage").set_index(ARM).loc[reference.index, reference.columns]
    assert (ours - reference).abs().to_numpy().max() <= 0.0006

    published = project.table("comparison", "leakage").query("condition != 'anatomy'")
    assert len(published) == len(
        pd.read_csv(ROOT / "src/leakgauge/studies/published/leakage.csv", comment="#").query("condition != 'anatomy'")
    )
    assert published["difference"].abs().max() <= 0.008

    primary = project.table("tests", "leakage").query("family == 'primary'").squeeze()
    assert (primary["statistic"], primary["p_value"]) == (5, pytest.approx(1.9e-05, rel=0.01))


def test_every_study_runs_with_one_seed_and_the_report_shows_it_in_a_browser(tmp_path, browser_page):
    project = shipped(tmp_path)
    # Distances over triples of columns cost a minute a table, and have tests of their own.
    (tmp_path / "less.yaml").write_text("studies: {synthesis: {runs: {ablations: {first_seed_ways: 1}}}}")
    project.run("all", "extensions", "--configfile", "less.yaml", "--config", "seeds=1")

    adult = project.table("summary", "encoders").set_index(ARM).loc["adult_tree"]
    assert len(adult) == 12
    assert adult["gap"].idxmax() == "naive"
    assert adult.loc["in_fold", "harm"] > 0.1 > 0.01 > adult.loc["oof", "harm"]

    accuracy = project.scores("synthesis").set_index(["method", "epsilon"])["accuracy"]
    assert accuracy["official", 1] == pytest.approx(0.804, abs=0.025)
    assert accuracy["majority"].item() == pytest.approx(0.7577, abs=5e-5)
    assert accuracy["real_full"].item() == pytest.approx(0.8687, abs=5e-4)
    assert set(project.table("verdicts", "synthesis")["verdict"]) == {"undecided"}

    forecast = project.table("forecast", "extensions").query("is_noise and learner == 'linear'")
    assert len(forecast) > 10
    assert (forecast["forecast"] - forecast["cv_score"]).abs().max() < 0.04

    requests, errors = [], []
    browser_page.on("request", lambda request: requests.append(request.url))
    browser_page.on("pageerror", errors.append)
    browser_page.set_viewport_size({"width": 420, "height": 800})
    page = (tmp_path / "results/report.html").as_uri()
    browser_page.goto(page)
    assert browser_page.locator("section").count() == 4
    widths = browser_page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == len(list(tmp_path.glob("results/*/figures/*.png")))
    assert min(widths) > 0
    assert [url for url in requests if not url.startswith("data:")] == [page]
    assert browser_page.evaluate("document.documentElement.scrollWidth") <= 420
    assert not {"nan", "+nan", "None"} & set(browser_page.text_content("body").split())
    assert not errors
