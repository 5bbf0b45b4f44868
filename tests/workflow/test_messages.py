import pytest

from tests.workflow.project import TINY

FAILING = """
from leakgauge.evaluation.learners import boosting

def fit(training):
    if training.seed == 43:
        raise RuntimeError("no luck")
    return boosting.fit(training)
"""


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"encoder": ["oof"]}, "studies.tiny.encoder: unknown key"),
        ({"base": {"rows": 200, "folds": 90}}, "studies.tiny.sweeps.levels.folds"),
        ({"conditions": {"far": {"data": "pmlb:no_such_table"}}}, "studies.tiny.conditions.far.data"),
    ],
)
def test_bad_config_stops_before_any_cell_with_one_message(project, change, key):
    project.configure(studies={"tiny": TINY | change})
    output = project.run(status=2)
    assert output.splitlines()[-1].startswith(f"leakgauge: config key {key}")
    assert "Traceback" not in output
    assert not project.cells()


def test_a_config_file_that_cannot_be_read_is_named(project):
    run = {"program": ("leakgauge", "run"), "status": 2}
    assert project.run("--configfile", "absent.yaml", **run).startswith("leakgauge: cannot read absent.yaml")
    (project.folder / "config/config.yaml").write_text("seeds: 1\nstudies: {a: [}")
    message = project.run(status=2).splitlines()[-1]
    assert message.startswith("leakgauge: cannot read config/config.yaml")
    assert "line 2" in message


def test_a_failing_cell_names_itself_and_its_log_and_the_others_are_kept(project):
    (project.folder / "mine.py").write_text(FAILING)
    study = {"seeds": 2, "encoders": ["oof"], "base": {"rows": 200, "levels": 5, "learner": "mine"}}
    project.configure(studies={"tiny": study}, learners={"mine": {"use": "mine.py:fit"}})
    output = project.run(status=1)
    assert "cell base, oof, seed 43 failed: RuntimeError: no luck" in output
    assert "glue.py" not in output
    log = output.partition("log: ")[2].split()[0]
    assert 'mine.py", line 6' in (project.folder / log).read_text()
    assert [path.name for path in project.cells()] == ["seed_42.parquet"]


def test_a_run_is_brief_and_ends_with_the_report_and_snakemakes_own_report_works(project):
    lines = project.run().splitlines()
    assert len(lines) < 15
    assert lines[-1] == f"The report is {project.folder / 'results/report.html'}"
    project.run("--report", "jobs.html")
    assert "sweep_levels.png" in (project.folder / "jobs.html").read_text()


def test_a_quiet_dry_run_counts_the_cells_and_lists_none(project):
    output = project.run("--dry-run", "--quiet", "rules")
    assert ["cell", "8"] in [line.split() for line in output.splitlines()]
    assert ".parquet" not in output


def test_prune_shows_first_and_removes_only_cells_that_are_no_longer_named(finished):
    prune = {"program": ("leakgauge", "prune")}
    finished.configure(studies={"tiny": TINY | {"sweeps": {"levels": [5]}, "seeds": 1}})
    (finished.cells()[-1].parent / "notes.txt").write_text("mine")
    before = finished.files()
    assert "would remove 6 files" in finished.run(**prune)
    assert finished.files() == before
    assert "Removed 4 files" in finished.run("--yes", "--config", "seeds=2", **prune)
    removed = before.keys() - finished.files().keys()
    assert [name.split("/")[2] for name in removed] == ["levels_50"] * 4
