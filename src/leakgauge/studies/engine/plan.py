"""From studies to the files that a run makes. A cell's digest is in its path, so a stale cell is never asked for."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from leakgauge.errors import InputError
from leakgauge.studies.config import ConfigError
from leakgauge.studies.engine.digests import CodeIndex, digest
from leakgauge.studies.engine.jobs import CellJob, Code, Step
from leakgauge.studies.grid import RESULTS, STAMPS, Arm, Study

CELL_FOLDER = RESULTS + "/cells/{study}/{condition}/{name}-{digest}"
CELL_NAME = "seed_{seed}.parquet"
CELL_RUNNER = "leakgauge.studies.engine.cells:run_cell"
MAX_CELLS = 100_000


class Plan:
    def __init__(self, studies: dict[str, Study], index: CodeIndex) -> None:
        self.studies = studies
        self.steps: dict[str, Step] = {}
        self._index = index
        self._digests = {name: digest(study) for name, study in studies.items()}
        self._arms: dict[str, tuple[Study, Arm, Code]] = {}
        self._folders: dict[str, list[tuple[str, range]]] = {}
        for study in studies.values():
            self._folders[study.name] = [(self._add_arm(study, arm), arm.seeds) for arm in study.arms]
            self._add_tables(study)

    def add_step(
        self,
        name: str,
        function: str,
        arguments: dict[str, Any],
        after: Sequence[Step],
        outputs: Sequence[str],
        loads: Sequence[str] = (),
    ) -> Step:
        """Plan a job that reruns when its code, what it `loads` by name, its arguments or an earlier step changes."""
        code = self._index.code([function, *loads])
        # A study is large and goes to many steps, so its digest stands in for it.
        brief = {
            key: self._digests[value.name] if isinstance(value, Study) else value for key, value in arguments.items()
        }
        step_digest = digest(code.digest, code.versions, brief, [step.digest for step in after])
        inputs = tuple(path for step in after for path in step.outputs)
        stamp = f"{STAMPS}/{name}.{step_digest}"
        self.steps[name] = Step(name, function, arguments, inputs, tuple(outputs), code, step_digest, stamp)
        return self.steps[name]

    def table_steps(self, study: Study) -> list[Step]:
        return [self.steps[f"{study.name}__{name}"] for name in ["scores", *(table.name for table in study.tables)]]

    def cells(self, study: str) -> list[str]:
        self.require_size([study])
        return [f"{folder}/{CELL_NAME.format(seed=seed)}" for folder, seeds in self._folders[study] for seed in seeds]

    def require_size(self, studies: Iterable[str]) -> None:
        if (cells := sum(self.studies[name].cells for name in studies)) > MAX_CELLS:
            raise ConfigError(
                "seeds",
                f"the run has {cells:,} cells, and one run holds {MAX_CELLS:,}. "
                "Split it into studies with fewer conditions each, and run one study at a time",
            )

    def arm_of(self, path: str) -> tuple[Study, Arm]:
        return self._look_up(path)[:2]

    def cell_job(self, path: str) -> CellJob:
        study, arm, code = self._look_up(path)
        return CellJob(path, _measure(study), _seed(path), arm.labels, arm.components, arm.settings, code)

    def names_cell(self, path: str) -> bool:
        found = self._arms.get(path.rpartition("/")[0])
        return found is not None and _seed(path) in found[1].seeds

    def truncated_cells(self, study: str) -> Iterator[str]:
        """Cell files that lack Parquet's closing mark, as after a crash of the disk or a broken copy."""
        for path in self.cells(study):
            try:
                with Path(path).open("rb", buffering=0) as file:
                    if file.seek(0, os.SEEK_END) < 12 or (file.seek(-4, os.SEEK_END) and file.read() != b"PAR1"):
                        yield path
            except FileNotFoundError:
                continue

    def _look_up(self, path: str) -> tuple[Study, Arm, Code]:
        if (found := self._arms.get(path.rpartition("/")[0])) is None:
            raise InputError(f"{path} is not a cell of the present code and config; start the run again")
        return found

    def _add_arm(self, study: Study, arm: Arm) -> str:
        try:
            code = self._index.code(
                [CELL_RUNNER, _measure(study), *(part.use for part in arm.components.values())], arm.files
            )
        except InputError as error:
            raise ConfigError(arm.key, f"{arm.name}: {error}") from None
        arm_digest = digest(code.digest, code.versions, arm.components, arm.settings)
        folder = CELL_FOLDER.format(study=study.name, condition=arm.condition, name=arm.name, digest=arm_digest)
        self._arms[folder] = (study, arm, code)
        return folder

    def _add_tables(self, study: Study) -> None:
        files = {"scores": study.path("scores.parquet"), "times": study.path("times.parquet")}
        arguments = {"folders": self._folders[study.name], "cell_name": CELL_NAME, **files}
        collect = "leakgauge.studies.engine.collect:collect"
        scores = self.add_step(f"{study.name}__scores", collect, arguments, [], list(files.values()))
        for table in study.tables:
            outputs = [study.path(file) for file in table.files]
            self.add_step(f"{study.name}__{table.name}", table.function, {"study": study}, [scores], outputs)


def _measure(study: Study) -> str:
    return f"leakgauge.studies.{study.kind}.cell:measure"


def _seed(path: str) -> int:
    return int(path.rpartition("_")[2].removesuffix(".parquet"))
