"""One run of the workflow: its plan, its lock and its workers. The rules call nothing else."""

import atexit
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from leakgauge.atomic import atomic_path
from leakgauge.studies.config import Config, load_studies
from leakgauge.studies.engine.digests import CodeIndex
from leakgauge.studies.engine.folder import lock_folder
from leakgauge.studies.engine.plan import CELL_RUNNER, Plan
from leakgauge.studies.engine.pool import JobError, WorkerPool, usable_cpus
from leakgauge.studies.engine.report_steps import ReportSteps
from leakgauge.studies.grid import RESULTS, Arm

OUTLINE_CACHE = Path(".snakemake/leakgauge-outlines.json")
SPARES = Path(RESULTS, ".spares")


class Session:
    def __init__(self, config: Config, *, cores: int | None, removes_truncated_cells: bool) -> None:
        """`removes_truncated_cells` allows truncated cell files to be removed, so that they are rebuilt."""
        index = CodeIndex(OUTLINE_CACHE)
        self.plan = Plan(load_studies(config), index)
        self.report = ReportSteps(self.plan)
        index.save()
        self.default_studies = [name for name in self.plan.studies if config["studies"][name].get("default", True)]
        self._mends = removes_truncated_cells
        self._pool = WorkerPool(min(usable_cpus(), cores or sys.maxsize))
        self._held = ExitStack()
        atexit.register(self._held.close)
        atexit.register(self.close)

    def requested(self, targets: Iterable[str]) -> list[str]:
        """The studies that these command-line targets ask for."""
        names = set(targets)
        named = [study for study in self.plan.studies if study in names]
        studies = list(dict.fromkeys(named + self.default_studies)) if "all" in names or not named else named
        self.plan.require_size(studies)
        return studies

    def targets(self, studies: Sequence[str]) -> list[str]:
        """Every file of these studies. Snakemake rebuilds a missing file only if a target lists it."""
        self.plan.require_size(studies)
        steps = [self.report.page]
        for study in studies:
            steps += [*self.plan.table_steps(self.plan.studies[study]), *self.report.sections[study].steps]
            if self._mends:
                for path in self.plan.truncated_cells(study):
                    Path(path).unlink()
        cells = [path for study in studies for path in self.plan.cells(study)]
        return cells + [path for step in steps for path in (*step.outputs, step.stamp)]

    def sections(self, studies: Iterable[str]) -> list[str]:
        steps = [self.report.sections[study].step for study in studies]
        return [path for step in steps for path in (*step.outputs, step.stamp)]

    def start(self, cells: Iterable[str]) -> None:
        """Take the folder's lock, and check the conditions of the cells that are about to run."""
        self._held.enter_context(lock_folder(Path(RESULTS)))
        conditions: dict[tuple[str, str, str], dict[str, Arm]] = defaultdict(dict)
        for study, arm in map(self.plan.arm_of, sorted(cells)):
            conditions[study.kind, study.name, arm.condition][arm.name] = arm

        def check(condition: tuple[str, str, str]) -> None:
            self._pool.check(f"leakgauge.studies.{condition[0]}.preflight:check", list(conditions[condition].values()))

        with ThreadPoolExecutor(self._pool.size) as threads:
            list(threads.map(check, conditions))

    def run_cell(self, path: str, *, keep_spare: bool = False) -> None:
        """`keep_spare` is for cluster jobs: when one is retried, Snakemake first deletes all its cells."""
        job = self.plan.cell_job(path)
        spare = SPARES / path.replace("/", "_")
        if keep_spare and spare.exists():
            _copy(spare, Path(path))
            return
        self._call(f"cell {', '.join(map(str, job.labels.values()))}, seed {job.seed}", CELL_RUNNER, job)
        if keep_spare:
            _copy(Path(path), spare)

    def run_step(self, name: str) -> None:
        self._call(name, "leakgauge.studies.engine.jobs:run_step", self.plan.steps[name])

    def finish(self) -> None:
        shutil.rmtree(SPARES, ignore_errors=True)
        self.close()
        self.show_report()

    def show_report(self) -> None:
        if Path(self.report.page.stamp).exists():
            print(f"The report is {Path(self.report.page.outputs[0]).absolute()}", file=sys.stderr)

    def close(self) -> None:
        self._pool.close()

    def _call(self, name: str, function: str, argument: object) -> None:
        try:
            self._pool.call(function, argument)
        except JobError as error:
            raise JobError(f"{name} failed: {error}", error.details) from None


def _copy(source: Path, target: Path) -> None:
    with atomic_path(target) as partial:
        shutil.copyfile(source, partial)
