"""The results folder: its lock, and the cell files that the config and the code no longer name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from leakgauge.atomic import PARTIAL_SUFFIX
from leakgauge.errors import InputError
from leakgauge.studies.engine.plan import Plan
from leakgauge.studies.grid import RESULTS

CELLS = Path(RESULTS, "cells")
_FOLDER = re.compile(r".+-[0-9a-f]{12}")
_CELL = re.compile(r"seed_\d+\.parquet")
_PARTIAL = re.compile(rf"\.[0-9a-f]{{32}}{re.escape(PARTIAL_SUFFIX)}")


def unnamed_cells(plan: Plan) -> list[Path]:
    """Old cells, and what killed writes left. Only names that the workflow makes count, and no link is followed."""
    return [
        path
        for path in sorted(CELLS.glob("*/*/*/*"))
        if _FOLDER.fullmatch(path.parent.name)
        and (_PARTIAL.fullmatch(path.name) or (_CELL.fullmatch(path.name) and not plan.names_cell(path.as_posix())))
        and path.is_file()
        and not any(part.is_symlink() for part in [path, *path.parents[:3]])
    ]


def remove(paths: list[Path]) -> None:
    for path in paths:
        path.unlink()
        with suppress(OSError):  # a folder goes only when it is empty
            for folder in path.parents[:3]:
                folder.rmdir()


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The system frees it when its holder dies, so it is never stale and never stolen."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is working in {folder.absolute()}; wait for it, or stop it") from None
    try:
        yield
    finally:
        lock.release()
