"""Loading a function or class that a user names."""

import importlib
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from leakgauge.errors import InputError

_FOLDERS: set[Path] = set()
"""The folders of the files that have been named."""


def split_reference(reference: str) -> tuple[str, str]:
    """Split `module:name`, `module.name` or `file.py:name`, and make the module importable.

    As for a script, the current folder and the file's own folder are searched.
    """
    source, _, name = reference.rpartition(":" if ":" in reference else ".")
    if not (source and name) or reference.endswith(".py"):
        raise InputError(f"{reference!r} must have the form module:name or file.py:name")
    # Unlike ".", which Python resolves once, this follows a change of folder.
    if "" not in sys.path:
        sys.path.append("")
    if not source.endswith(".py"):
        return source, name
    path = Path(source).resolve()
    if not path.is_file():
        raise InputError(f"there is no file {source}")
    if "." in path.stem:
        raise InputError(f"Python cannot import {path.name}, for the dot in {path.stem!r}; rename it")
    _FOLDERS.add(path.parent)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    return path.stem, name


def require_one_file(module: str) -> None:
    """Python keeps one module of a name, so of two such files one would run in place of the other."""
    if _FOLDERS:
        folders, names = {*_FOLDERS, Path.cwd()}, [f"{module}.py", f"{module}/__init__.py"]
        found = sorted(folder / name for folder in folders for name in names if (folder / name).exists())
        if len(found) > 1:
            raise InputError(f"{found[0]} and {found[1]} are both the module {module!r}; rename one")


def load_object(reference: str) -> Any:
    source, name = split_reference(reference)
    try:
        module = importlib.import_module(source)
    except Exception as error:
        raise InputError(f"cannot import {source}: {type(error).__name__}: {error}") from error
    named = reference.rpartition(":")[0]
    if named.endswith(".py") and Path(getattr(module, "__file__", "")).resolve() != Path(named).resolve():
        raise InputError(f"another module is already called {source!r}; rename {named}")
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        raise InputError(f"{module.__file__} defines no {name!r}") from None


def builds_estimator(model: object) -> bool:
    """Whether it is a class or a function that must be called to give the estimator."""
    return isinstance(model, type) or not hasattr(model, "fit")
