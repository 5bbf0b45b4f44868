"""Each fault hits a real run. No finished cell may be lost, and the final scores equal an undisturbed run's."""

import os
import random
import shutil
import signal
import subprocess
import time

import pandas as pd
import psutil
import pytest

from tests.workflow.project import ROOT, TINY, Project

pytestmark = pytest.mark.slow

STUDY = TINY | {"seeds": 30, "base": {"rows": 2000}}


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed"), tiny=STUDY)
    project.run()
    return project.scores()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, tiny=STUDY)


def recovers(project, undisturbed, **how):
    finished = project.files("cells/**/*")
    project.run(**how)
    now = project.files("cells/**/*")
    assert {name: now[name][0] for name in finished} == {name: inode for name, (inode, _) in finished.items()}
    pd.testing.assert_frame_equal(project.scores(), undisturbed, check_exact=True)


def workers(process):
    return [child for child in psutil.Process(process.pid).children(True) if "engine.worker" in str(child.cmdline())]


def gone(processes):
    deadline = time.monotonic() + 20
    while (
        alive := [one for one in processes if one.is_running() and one.status() != "zombie"]
    ) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not alive


def test_kill_9_at_random_moments_then_make_run(project, undisturbed):
    make = {"program": (shutil.which("make"), "-f", ROOT / "Makefile", "run", f"BIN={project.bin}", "READY=")}
    generator = random.Random(0)
    kept = {}
    for cells in [0, 1, 30, 70, 120]:
        process = project.start(**make)
        project.wait_for_cells(cells, process)
        time.sleep(generator.random() * (0.3 if cells else 2))
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        now = {name: inode for name, (inode, _) in project.files("cells/**/*").items()}
        assert kept.items() <= now.items()
        kept = now
    recovers(project, undisturbed, **make)


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)]
)
def test_a_stopped_run_leaves_no_worker(project, undisturbed, send, number):
    process = project.start()
    project.wait_for_cells(10, process)
    started = workers(process)
    send(process.pid, number)
    output = process.communicate()[0]
    assert started
    assert gone(started)
    assert process.returncode != 0
    assert "Traceback" not in output
    assert "failed" not in output
    assert len(project.cells()) < 60
    recovers(project, undisturbed)


def test_a_killed_worker_is_replaced(project, undisturbed):
    process = project.start()
    project.wait_for_cells(10, process)
    workers(process)[0].kill()
    output = process.communicate()[0]
    assert process.returncode == 0, output
    pd.testing.assert_frame_equal(project.scores(), undisturbed, check_exact=True)


def test_a_full_disk(project, undisturbed):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("cannot make a mount namespace for a small disk")
    script = 'mount -t tmpfs -o size=120k tmpfs results && "$@"; status=$?; cp -a results/. kept; exit $status'
    (project.folder / "results").mkdir()
    output = project.run(prefix=["unshare", "--mount", "sh", "-c", script, "sh"], status=1)
    assert "No space left on device" in output
    assert "Traceback" not in output
    (project.folder / "kept").replace(project.folder / "results")
    assert 0 < len(project.cells()) < 120
    recovers(project, undisturbed)


def test_damaged_cells_are_rebuilt_or_named_with_their_remedy(project, undisturbed):
    project.run()
    deleted, truncated, emptied, garbled = project.cells()[:4]
    deleted.unlink()
    truncated.write_bytes(truncated.read_bytes()[:500])
    emptied.write_bytes(b"")
    assert len(project.changed_by()[0]) == 3
    score = pd.read_parquet(garbled)["cv_score"].to_numpy().tobytes()
    garbled.write_bytes(garbled.read_bytes().replace(score, bytes(8)))
    remedy = project.run(status=1).partition("run again: ")[2].splitlines()[0]
    assert remedy == f"rm {garbled.relative_to(project.folder)}"
    subprocess.run(remedy, shell=True, cwd=project.folder, check=True)
    recovers(project, undisturbed)


def test_code_edited_in_mid_run_writes_nothing_under_the_old_digest(project, undisturbed):
    right, wrong = "return auc(y, predicted)", "return 0.25"
    process = project.start()
    project.wait_for_cells(10, process)
    project.edit("evaluation/metrics.py", right, wrong)
    for worker in workers(process):
        worker.kill()  # so that new workers load the edited code
    assert "metrics.py changed during the run" in process.communicate()[0]
    project.edit("evaluation/metrics.py", wrong, right)
    recovers(project, undisturbed)


def test_a_second_run_is_refused_and_the_first_goes_on(project, undisturbed):
    first = project.start()
    project.wait_for_cells(1, first)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        for program in [("snakemake", "-j8"), ("snakemake", "-j8"), ("leakgauge", "prune", "--yes")]:
            assert "another run is working in" in project.run(program=program, status=2)
    finally:
        os.killpg(first.pid, signal.SIGCONT)
    output = first.communicate()[0]
    assert first.returncode == 0, output
    pd.testing.assert_frame_equal(project.scores(), undisturbed, check_exact=True)
