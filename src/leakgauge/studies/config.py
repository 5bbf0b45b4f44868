"""Finding the config, checking it against its schema, and looking names up in it. Every error names its key."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from leakgauge.errors import InputError
from leakgauge.studies.component import Component
from leakgauge.studies.grid import Study

Config = Mapping[str, Any]

LOCAL_CONFIG = Path("config/config.yaml")
MOVED_MODULES = {
    f"leakgauge.synthesis.study.{name}": f"leakgauge.studies.synthesis.{name}"
    for name in ("ceilings", "default", "tabpe")
}
"""Where the methods that a stored config names under `use` are now."""
RESERVED_NAMES = ("all", "cell", "cells", "logs", "prune", "report")


class ConfigError(InputError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"config key {key}: {problem}")


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Report bad input, or arguments that a class or function refuses, as the fault of a config key."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ConfigError(key, str(error)) from None


@cache
def _schema() -> dict[str, Any]:
    text = (workflow_home() / "workflow/schemas/config.schema.yaml").read_bytes()
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def validate(value: Config, definition: str = "", key: str = "") -> None:
    """Check a whole config, or the part at `key` against one of the schema's definitions."""
    schema = {"$defs": _schema()["$defs"], "$ref": f"#/$defs/{definition}"} if definition else _schema()
    error = next(jsonschema.Draft202012Validator(schema).iter_errors(value), None)
    if error is None:
        return
    path = [str(part) for part in [key, *error.absolute_path] if part != ""]
    if error.validator == "additionalProperties":
        instance: Any = error.instance
        known = dict(error.schema)["properties"]
        unknown = next(str(key) for key in instance if key not in known)
        raise ConfigError(".".join([*path, unknown]), f"unknown key{suggestion(unknown, known)}")
    raise ConfigError(".".join(path) or "(top level)", error.message)


def load_studies(config: Config) -> dict[str, Study]:
    validate(config)
    studies = {}
    for name, entry in present(config["studies"]).items():
        if name in RESERVED_NAMES:
            raise ConfigError(f"studies.{name}", "the workflow uses this name; choose another")
        first = entry.get("first_seed", 42)
        seeds = range(int(first), int(first + (config.get("seeds") or entry.get("seeds", 20))))
        grid = import_module(f"leakgauge.studies.{entry.get('kind', 'encoding')}.grid")
        studies[name] = grid.build(name, entry, seeds, config)
    return studies


def present(entries: Config | None) -> dict[str, Any]:
    """The entries that are not null. Snakemake merges configs, so null is how a shipped entry is dropped."""
    return {name: entry for name, entry in (entries or {}).items() if entry is not None}


def suggestion(name: str, known: Iterable[str]) -> str:
    names = list(known)
    near = difflib.get_close_matches(name, names, n=1)
    return f"; did you mean {near[0]!r}?" if near else f"; choose from {', '.join(names)}"


def require_known(key: str, what: str, name: str, known: Iterable[str]) -> None:
    if name not in (names := list(known)):
        raise ConfigError(key, f"unknown {what} {name!r}{suggestion(name, names)}")


def look_up(config: Config, catalog: str, name: str, key: str) -> Config:
    """The entry `name` of a catalog: `encoders`, `learners`, `sources` or `methods`."""
    entries = present(config.get(catalog))
    require_known(key, catalog.removesuffix("s"), name, entries)
    return dict(entries[name])


def component(entry: Config, settings: Config) -> Component:
    """A catalog entry, given those of a condition's settings that it takes."""
    taken = {name: settings[name] for name in entry.get("takes", []) if settings.get(name) is not None}
    return Component(_moved(entry["use"]), dict(sorted(((entry.get("params") or {}) | taken).items())))


def _moved(reference: str) -> str:
    module, mark, name = reference.rpartition(":" if ":" in reference else ".")
    return MOVED_MODULES.get(module, module) + mark + name


def workflow_home() -> Path:
    """The folder of the Snakefile: inside the package when installed from a wheel, or else the checkout."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def config_files() -> list[Path]:
    """The catalog, then this folder's config or, without one, the shipped config."""
    home = workflow_home()
    return [home / "config/catalog.yaml", LOCAL_CONFIG if LOCAL_CONFIG.exists() else home / LOCAL_CONFIG]
