"""A private copy of the project in which a test can edit code and run Snakemake."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import yaml

ROOT = Path(__file__).parents[2]
TINY = {"seeds": 2, "base": {"rows": 200, "smoothing": 0}, "sweeps": {"levels": [5, 50]}}


class Project:
    bin = Path(sys.executable).parent

    def __init__(self, folder, **studies):
        self.folder = folder
        for name in ["src", "workflow", "config", "profiles"]:
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "Snakefile", folder)
        self.environment = os.environ | {"PYTHONPATH": str(folder / "src")}
        self.configure(studies=studies or {"tiny": TINY})

    def configure(self, **config):
        (self.folder / "config/config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def start(self, *arguments, program=("snakemake", "-j8"), prefix=()):
        return subprocess.Popen(
            [*prefix, self.bin / program[0], *program[1:], *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, status=0, **how):
        process = self.start(*arguments, **how)
        output = process.communicate(timeout=600)[0]
        assert process.returncode == status, output
        return output

    def changed_by(self, *arguments):
        """Run, and return the cells and the other outputs that were written."""
        before = self.files()
        self.run(*arguments)
        written = {name for name, state in self.files().items() if before.get(name) != state}
        cells = {name for name in written if name.startswith("cells/")}
        return cells, written - cells

    def files(self, pattern="**/*"):
        """Each result's name, with its inode and time: a rewrite changes them."""
        results = self.folder / "results"
        return {
            name: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in results.glob(pattern)
            if path.is_file() and not (name := path.relative_to(results).as_posix()).startswith((".", "logs"))
            if not path.name.startswith(".")
        }

    def cells(self):
        return sorted(self.folder.glob("results/cells/**/*.parquet"))

    def wait_for_cells(self, count, process):
        while len(self.cells()) < count:
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.02)

    def scores(self, study="tiny"):
        return pd.read_parquet(self.folder / f"results/{study}/scores.parquet")

    def table(self, name, study="tiny"):
        return pd.read_csv(self.folder / f"results/{study}/{name}.csv")

    def edit(self, file, old, new):
        path = self.folder / "src/leakgauge" / file
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new, 1))

    def add_code(self, file):
        """An edit that changes a module's syntax tree."""
        with (self.folder / "src/leakgauge" / file).open("a") as module:
            module.write("\nEDITED = True\n")
