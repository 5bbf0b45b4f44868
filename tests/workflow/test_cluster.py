import re
import subprocess

import pandas as pd
import pytest

from tests.workflow.project import TINY, Project
from tests.workflow.slurm import ON_SLURM, private_slurm

pytestmark = pytest.mark.cluster

# It notes each cell that starts, and the process that runs it.
SOURCE = """
import os
from leakgauge.data.sources.synthetic import noise

def noted(seed, **settings):
    with open("started.txt", "a") as notes:
        print(os.environ.get("SLURM_JOB_ID", "local"), os.getpid(), seed, settings["levels"], file=notes)
    return noise(seed, **settings)
"""
STUDY = TINY | {"seeds": 200, "encoders": ["oof"], "base": {"data": "noted", "rows": 1000}}


def make_project(folder):
    folder.mkdir()
    project = Project(folder)
    (folder / "source.py").write_text(SOURCE)
    project.configure(
        studies={"tiny": STUDY}, sources={"noted": {"use": "source.py:noted", "takes": ["rows", "levels"]}}
    )
    return project


def test_a_grid_runs_on_slurm_and_a_cancelled_job_loses_only_its_unfinished_cells(tmp_path):
    project = make_project(tmp_path / "cluster")
    with private_slurm(tmp_path, project.folder) as inside:
        run = project.start(program=ON_SLURM, prefix=inside)
        project.wait_for_cells(40, run)
        running = subprocess.check_output([*inside, "squeue", "-h", "-t", "RUNNING", "-o", "%i"], text=True).split()
        subprocess.run([*inside, "scancel", *running], check=True)
        output = run.communicate(timeout=600)[0]
        assert run.returncode == 0, output
        jobs = subprocess.check_output([*inside, "scontrol", "-o", "show", "job"], text=True).splitlines()

    # The profile took effect: two groups of 200 cells and one retry, each with the resources of two cells at once.
    assert sorted(re.search(r"JobState=(\w+)", job)[1] for job in jobs) == ["CANCELLED", "COMPLETED", "COMPLETED"]
    assert all("TimeLimit=01:40:00" in job and "MinMemoryNode=3000M" in job for job in jobs), jobs
    started = pd.read_csv(project.folder / "started.txt", sep=" ", names=["job", "pid", "seed", "levels"], dtype=str)
    on_slurm = started[started["job"] != "local"]
    assert on_slurm.groupby("job")["pid"].nunique().drop(running).max() <= 2, "cells did not share warm workers"
    assert len(on_slurm.drop_duplicates(["seed", "levels"])) == 400
    assert len(on_slurm) <= 400 + 4, "finished cells were computed again"

    local = make_project(tmp_path / "local")
    local.run()
    pd.testing.assert_frame_equal(project.scores(), local.scores())
