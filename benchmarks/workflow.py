"""The workflow beside a plain script of the same cells."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.harness import Cost, Result, time_command
from tests.workflow.project import Project
from tests.workflow.slurm import ON_SLURM, private_slurm

ROOT = Path(__file__).parents[1]
SNAKEMAKE = [Path(sys.executable).with_name("snakemake"), "--snakefile", ROOT / "Snakefile", "-j8"]
LEAKGAUGE = [Path(sys.executable).with_name("leakgauge"), "run", "-j8"]


def run(quick: bool) -> Iterator[Result]:
    for seeds in [2] if quick else [2, 20]:
        with tempfile.TemporaryDirectory() as name:
            yield from _leakage(Path(name), seeds)
    with tempfile.TemporaryDirectory() as name:
        for seeds in [157] if quick else [157, 625, 3125]:
            plan = [*SNAKEMAKE, "leakage", "--dry-run", "--quiet", "rules", "--config", f"seeds={seeds}"]
            yield Result(f"plan {seeds * 32:,} cells", time_command(plan, Path(name)))
        for study in [] if quick else ["encoders", "synthesis"]:
            yield Result(f"cold `{study}`", time_command([*SNAKEMAKE, study], Path(name)))
    with tempfile.TemporaryDirectory() as name:
        try:
            yield _slurm_overhead(Path(name))
        except pytest.skip.Exception as reason:
            print(f"No Slurm benchmark: {reason}", file=sys.stderr)


def _slurm_overhead(folder: Path, cells: int = 400, cores: int = 2) -> Result:
    """The core time that Slurm's jobs hold, less the cells' own work. Starting Python and the workers is included."""
    (folder / "project").mkdir()
    project = Project(folder / "project", tiny={"seeds": cells // 2, "base": {"rows": 1000, "levels": 50}})
    with private_slurm(folder, project.folder) as inside:
        project.run(program=ON_SLURM, prefix=inside)
        jobs = subprocess.check_output([*inside, "scontrol", "show", "job"], text=True)
    held = cores * sum(pd.Timedelta(span).total_seconds() for span in re.findall(r"RunTime=(\S+)", jobs))
    work = pd.read_parquet(project.folder / "results/tiny/times.parquet")["seconds"].sum()
    return Result("overhead of a cell in a Slurm job", Cost((held - work) / cells), note="core time")


def _leakage(folder: Path, seeds: int) -> Iterator[Result]:
    plain = time_command([sys.executable, "-m", "benchmarks.plain_study", folder / "plain.csv", str(seeds)], ROOT)
    target = ["leakage", "--config", f"seeds={seeds}"]
    cold = time_command([*SNAKEMAKE, *target], folder)
    keys = ["condition", "encoder", "seed"]
    ours = pd.read_parquet(folder / "results/leakage/scores.parquet").set_index(keys)
    error = ours - pd.read_csv(folder / "plain.csv").set_index(keys)
    means = error.groupby(keys[:2]).mean()
    note = (
        f"scores differ by at most {error.abs().max().max():.4f} in a cell and {means.abs().max().max():.4f} in a mean"
    )
    yield Result(f"cold `leakage`, {len(ours)} cells", cold, "plain script", plain, note)
    yield Result("idle rerun", time_command([*SNAKEMAKE, *target], folder), "plain script", plain)
    yield Result("idle rerun by `leakgauge run`", time_command([*LEAKGAUGE, *target], folder), "plain script", plain)
