"""The package works from a wheel and from a git URL, outside the checkout, in a folder with a space in its name."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
LEAKY = "def encode(X, y):\n    return X.apply(lambda column: y.groupby(column).transform('mean'))\n"

pytestmark = pytest.mark.slow


def call(*command, cwd, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A fresh environment's `bin`, with only the dependencies that the package declares."""
    folder = tmp_path_factory.mktemp("my tools")
    call(sys.executable, "-m", "venv", "env", cwd=folder)
    return folder / "env/bin"


def requirements(folder):
    """A wheel, and a git URL of the files as they are now, committed or not."""
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
    yield next(folder.glob("leakgauge-*.whl"))
    git = ["git", "--git-dir", folder / "project.git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    call(*git, "init", "--bare", cwd=folder)
    call(*git, "--work-tree", ROOT, "add", "--all", cwd=ROOT)
    call(*git, "--work-tree", ROOT, "commit", "--message", "Snapshot", cwd=ROOT)
    yield f"git+{(folder / 'project.git').as_uri()}"


def test_an_installed_package_does_every_job(environment, tmp_path):
    pip, leakgauge = (environment / "python", "-m", "pip"), environment / "leakgauge"
    for number, requirement in enumerate(requirements(tmp_path)):
        work = tmp_path / f"my study {number}"
        work.mkdir()
        call(*pip, "install", "--no-compile", "-c", ROOT / "envs/requirements.txt", requirement, cwd=work)

        call(leakgauge, "run", "leakage", "--config", "seeds=1", cwd=work)
        scores = pd.read_parquet(work / "results/leakage/scores.parquet").set_index(["condition", "encoder"])
        assert len(scores) == 32
        assert scores.loc[("levels_1000", "naive"), "gap"] > 0.25
        assert "1. The gap against the number of levels" in (work / "results/report.html").read_text()

        call(leakgauge, "init", cwd=work)
        config = work / "config/config.yaml"
        config.write_text(config.read_text().replace("levels: [5, 20,", "levels: [5, 10, 20,"))
        call(leakgauge, "init", cwd=work, status=2)
        call(leakgauge, "run", "leakage", "--config", "seeds=1", cwd=work)
        assert len(list(work.glob("results/cells/**/*.parquet"))) == 34

        rows = range(3000)
        table = {"shop": [f"s{row % 7}" for row in rows], "bought": [row % 3 == 0 for row in rows]}
        pd.DataFrame(table).to_csv(work / "my table.csv", index=False)
        (work / "features.py").write_text(LEAKY)
        assert "shop" in call(leakgauge, "audit", "my table.csv", "--target", "bought", "--out", "audit", cwd=work)
        call(leakgauge, "check", "features.py:encode", cwd=work, status=1)
        call(leakgauge, "synth", "my table.csv", "--epsilon", "4", "--out", "made up.csv", cwd=work)
        assert list(pd.read_csv(work / "made up.csv")) == list(table)
        call(*pip, "uninstall", "--yes", "leakgauge", cwd=work)
