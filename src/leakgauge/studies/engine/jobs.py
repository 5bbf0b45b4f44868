"""What is handed to a worker, and the guard that keeps new code from writing under an old digest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leakgauge.atomic import write_text
from leakgauge.errors import InputError
from leakgauge.loading import load_object
from leakgauge.studies.component import Component

FileState = tuple[str, int, int, int]


def file_state(path: str) -> FileState:
    try:
        status = Path(path).stat()
    except FileNotFoundError:
        return path, 0, 0, 0
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class Code:
    digest: str
    """Of the source in the import closure and the content of its data files."""
    versions: dict[str, str]
    states: tuple[FileState, ...]
    """Those files, as they were when the run was planned."""

    def require_unchanged(self) -> None:
        for state in self.states:
            if file_state(state[0]) != state:
                raise InputError(f"{state[0]} changed during the run. Start it again; finished cells are kept.")


@dataclass(frozen=True)
class Step:
    """A job after the cells. Its outputs have fixed names, so a stamp file carries the digest."""

    name: str
    function: str
    arguments: dict[str, Any]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    code: Code
    digest: str
    stamp: str


def run_step(step: Step) -> None:
    stamp = Path(step.stamp)
    # An older stamp would vouch for the new outputs if the config went back to what it was.
    for older in stamp.parent.glob(f"{step.name}.*"):
        older.unlink()
    load_object(step.function)(**step.arguments)
    step.code.require_unchanged()
    write_text(stamp, "")


@dataclass(frozen=True)
class CellJob:
    path: str
    function: str
    seed: int
    labels: dict[str, Any]
    components: dict[str, Component]
    settings: dict[str, Any]
    code: Code
