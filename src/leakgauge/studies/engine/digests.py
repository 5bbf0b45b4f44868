"""Digests of all that a job depends on. Snakemake sees no change in imported code, so these go into paths."""

import dataclasses
import hashlib
import json
import platform
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from leakgauge.atomic import write_text
from leakgauge.errors import InputError
from leakgauge.loading import require_one_file, split_reference
from leakgauge.studies.engine.jobs import Code, FileState, file_state
from leakgauge.studies.engine.syntax import WHOLE, Import, Outline, outline

# Spares the search of every installed distribution, which takes longer than all the rest of planning.
DISTRIBUTIONS = {"sklearn": "scikit-learn", "yaml": "pyyaml"}


def plain(value: Any) -> Any:
    """For `json.dumps`: settings are dataclasses, and seeds are ranges."""
    return vars(value) if dataclasses.is_dataclass(value) else repr(value)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=plain).encode()).hexdigest()[:12]


class CodeIndex:
    """Follows imports from named functions. Each file is read once, so one plan sees one state of the code."""

    def __init__(self, cache_file: Path | None = None) -> None:
        self._cache_file = cache_file
        self._known: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        self._states: dict[Path, FileState] = {}
        self._outlines: dict[Path, Outline] = {}
        self._contents: dict[Path, str] = {}
        self._locations: dict[str, Path | None] = {}
        self._closures: dict[tuple[tuple[str, ...], tuple[str, ...]], Code] = {}
        self._parser = digest(sys.version, Path(outline.__code__.co_filename).read_text(encoding="utf-8"))
        if cache_file:
            with suppress(OSError, ValueError):
                self._known = json.loads(cache_file.read_bytes())

    def code(self, references: Iterable[str], files: Iterable[str] = ()) -> Code:
        """Digest the import closure of `references`, the libraries it uses and the content of `files`."""
        key = (tuple(references), tuple(files))
        if key not in self._closures:
            self._closures[key] = self._closure(*key)
        return self._closures[key]

    def save(self) -> None:
        if self._cache_file and self._used != self._known:
            with suppress(OSError):
                write_text(self._cache_file, json.dumps(self._used))

    def _closure(self, references: tuple[str, ...], files: tuple[str, ...]) -> Code:
        pending: list[Import] = [split_reference(reference) for reference in references]
        for (module, _), reference in zip(pending, references, strict=True):
            if self._locate(module.partition(".")[0]) is None:
                raise InputError(f"cannot find the module of {reference!r}; is it installed?")
            if ".py:" in reference and module in sys.stdlib_module_names:
                raise InputError(f"{module}.py has the name of a module of Python's own; rename it")
        parts = {f"file {index}": self._content(Path(name)) for index, name in enumerate(files)}
        watched = {Path(name) for name in files}
        versions = {"python": platform.python_version()}
        seen: set[Import] = set()
        while pending:
            module, name = item = pending.pop()
            top = module.partition(".")[0]
            if item in seen or top in sys.stdlib_module_names or (origin := self._locate(top)) is None:
                continue
            seen.add(item)
            if top != "leakgauge" and {"site-packages", "dist-packages"} & set(origin.parts):
                versions.update(_versions(top))
                watched.add(origin)
            elif path := self._locate(module):
                found = self._outline(path, module)
                parts[module] = found.digest
                data = {f"{module}/{file}": path.parent / file for file in found.data_files}
                parts.update((label, self._content(file)) for label, file in data.items())
                watched.update([path, *data.values()])
                pending += [*found.imports, (module.rpartition(".")[0] or module, "")]
                if name == WHOLE:
                    lazy = found.lazy if path.name == "__init__.py" else {}
                    pending += [(home, member) for member, home in lazy.items()]
                elif name:
                    pending.append((found.lazy[name], name) if name in found.lazy else (f"{module}.{name}", WHOLE))
        for top in sorted({module.partition(".")[0] for module, _ in seen}):
            require_one_file(top)
        states = tuple(self._state(path) for path in sorted(watched))
        return Code(digest(sorted(parts.items())), dict(sorted(versions.items())), states)

    def _locate(self, module: str) -> Path | None:
        """A module's file, or the folder of a package without `__init__.py`. Nothing is imported."""
        if module not in self._locations:
            parent, _, name = module.rpartition(".")
            candidates: list[Path] = []
            if not parent:
                if name and (spec := find_spec(name)):
                    candidates = [Path(spec.origin or next(iter(spec.submodule_search_locations or [""])))]
            elif (above := self._locate(parent)) and (above.is_dir() or above.name == "__init__.py"):
                folder = above if above.is_dir() else above.parent
                candidates = [folder / name / "__init__.py", folder / f"{name}.py", folder / name]
            self._locations[module] = next((path for path in candidates if path.exists()), None)
        return self._locations[module]

    def _state(self, path: Path) -> FileState:
        if path not in self._states:
            self._states[path] = file_state(str(path.absolute()))
        return self._states[path]

    def _content(self, path: Path) -> str:
        if path not in self._contents:
            self._state(path)  # before reading, so that an edit in between is noticed
            with path.open("rb") as file:
                self._contents[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._contents[path]

    def _outline(self, path: Path, module: str) -> Outline:
        if path.suffix != ".py":
            return Outline("" if path.is_dir() else self._content(path), [], {}, [])
        if path not in self._outlines:
            package = module if path.name == "__init__.py" else module.rpartition(".")[0]
            self._state(path)
            source = path.read_bytes()
            key = digest(self._parser, package, hashlib.sha256(source).hexdigest())
            try:
                facts = self._used[key] = self._known.get(key) or json.loads(
                    json.dumps(outline(source, package), default=plain)
                )
            except SyntaxError as error:
                raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
            self._outlines[path] = Outline(**{**facts, "imports": [tuple(item) for item in facts["imports"]]})
        return self._outlines[path]


@cache
def _versions(module: str) -> dict[str, str]:
    name = DISTRIBUTIONS.get(module, module)
    try:
        return {name: metadata.version(name)}
    except metadata.PackageNotFoundError:
        return {name: metadata.version(name) for name in metadata.packages_distributions().get(module, [])}
