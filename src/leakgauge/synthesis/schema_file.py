"""A schema as YAML or JSON."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from leakgauge.errors import InputError
from leakgauge.synthesis.columns.cells import private_text
from leakgauge.synthesis.schema import Declaration, Schema

SCHEMA_VERSION = 1
KEYS = ("type", "min", "max", "levels", "blanks", "decimals", "format")
_INSTRUCTIONS = f"""\
# All that you write here is treated as public: take it from a codebook or a form, never from the rows.
# What you leave empty is learned privately, out of the same budget.
#   type:     category, integer, number or date; text is a category whose digits never become numbers
#   min, max: bounds of an integer, a number or a date (as 2020-12-31)
#   levels:   every value of a category, as [a, b, c]; for other types, words such as [NA]
#   blanks:   true if cells may be empty
version: {SCHEMA_VERSION}
columns:
"""


class _TextLoader(yaml.BaseLoader):
    """Keeps `NO`, `0072` and `1.10` as written, and refuses a key that would silently replace another."""

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("null", "~") else super().construct_scalar(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, _ in node.value:
            key.style = '"'  # A column may be named null.
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.YAMLError(f"a key is repeated in the block at line {node.start_mark.line + 1}")
        return mapping


def template(names: Sequence[str]) -> str:
    """A schema to fill in."""
    keys = (json.dumps(name, ensure_ascii=not name.isprintable()) for name in names)
    return _INSTRUCTIONS + "".join(f"  {key}: {{type: , min: , max: , levels: , blanks: }}\n" for key in keys)


def load_schema(source: Schema | Mapping[str, Any] | str | os.PathLike[str]) -> Schema:
    """From a file, or from the mapping that such a file holds."""
    if isinstance(source, Schema):
        return source
    document: Any = source
    if isinstance(source, str | os.PathLike):
        try:
            document = yaml.load(Path(source).read_bytes(), _TextLoader)
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"cannot read the schema {source}: {' '.join(str(error).split())}") from error
    if not isinstance(document, Mapping) or not isinstance(document.get("columns"), Mapping):
        raise InputError("a schema maps each name under `columns:` to its type; `leakgauge schema TABLE` prints one")
    if str(document.get("version", SCHEMA_VERSION)) != str(SCHEMA_VERSION):
        raise InputError(f"this release reads schemas of version {SCHEMA_VERSION}, not {document['version']!r}")
    if unknown := [key for key in document if key not in ("version", "columns")]:
        raise InputError(f"a schema holds only `version` and `columns`, not {unknown[0]!r}")
    return Schema(tuple(_column(str(name), fields or {}) for name, fields in document["columns"].items()))


def _column(name: str, fields: Any) -> Declaration:
    if not isinstance(fields, Mapping) or not set(fields) <= set(KEYS):
        raise InputError(f"schema, column {name!r}: expected a mapping with keys among {', '.join(KEYS)}")
    given = {key: value for key, value in fields.items() if value is not None and str(value)}
    kind = str(given["type"]).lower() if "type" in given else "category" if "levels" in given else None

    def read(key: str, convert: Any, expected: str) -> Any:
        try:
            return convert(given[key]) if key in given else None
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"schema, column {name!r}: {key} must be {expected}, not {given[key]!r}") from error

    bound = (_seconds, "a date such as 2020-12-31") if kind == "date" else (float, "a number")
    return Declaration(
        name,
        kind,  # type: ignore[arg-type]
        low=read("min", *bound),
        high=read("max", *bound),
        levels=read("levels", _levels, "a list such as [a, b]"),
        blanks=read("blanks", lambda value: {"true": True, "false": False}[str(value).lower()], "true or false"),
        decimals=read("decimals", lambda value: int(str(value)), "a whole number"),
        format=read("format", str, "text"),
    )


def _seconds(value: object) -> float:
    return float(pd.to_datetime(str(value), format="ISO8601").tz_localize(None).timestamp())


def _levels(values: Any) -> tuple[str, ...] | None:
    if (
        not pd.api.types.is_list_like(values)
        or isinstance(values, Mapping)
        or any(map(pd.api.types.is_list_like, values))
    ):
        raise TypeError(values)
    return tuple(map(private_text, values)) or None
