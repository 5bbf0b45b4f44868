"""What a pickle holds of an encoder: a version, and plain values that name no class of this package.

Version 1 was the encoder's own `__dict__`. Such a pickle names the classes registered here by their modules, so they
have to stay importable there; tests/stored holds one of each.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import pyarrow as pa

from leakgauge.data.level_keys import TEXT, from_utf8, utf8_bytes
from leakgauge.data.levels import Levels
from leakgauge.data.task import Target
from leakgauge.errors import InputError

FORMAT_VERSION = 2
_VERSION_KEY, _TAG = "leakgauge_format", "leakgauge_part"
Part = TypeVar("Part", bound=type)
_PARTS: dict[str, type] = {"target": Target}


def stored_as(tag: str) -> Callable[[Part], Part]:
    """Let instances of a class be part of an encoder's state, under a name that outlives the class's own."""

    def register(part: Part) -> Part:
        _PARTS[tag] = part
        return part

    return register


def pack(attributes: dict[str, Any]) -> dict[str, Any]:
    return {_VERSION_KEY: FORMAT_VERSION, "attributes": {name: _packed(value) for name, value in attributes.items()}}


def unpack(state: dict[str, Any]) -> dict[str, Any]:
    version = state.get(_VERSION_KEY, 1)
    if version > FORMAT_VERSION:
        raise InputError(f"this encoder was saved in format {version}, by a later leakgauge; upgrade to load it")
    return state if version == 1 else {name: _unpacked(value) for name, value in state["attributes"].items()}


def _packed(value: Any) -> Any:
    if type(value) is list:
        return list(map(_packed, value))
    if isinstance(value, Levels):
        offsets, data = utf8_bytes(value.keys) if value.keys.type == TEXT else (None, None)
        keys = {"integers": value.keys.to_numpy()} if data is None else {"offsets": offsets, "utf8": bytes(data)}
        return {_TAG: "levels", **keys, "has_missing": value.has_missing, "originals": value.originals}
    for tag, part in _PARTS.items():
        if type(value) is part:
            names = [field.name for field in fields(value)] if is_dataclass(value) else vars(value)
            return {_TAG: tag, **{name: _packed(getattr(value, name)) for name in names}}
    return value


def _unpacked(value: Any) -> Any:
    if type(value) is list:
        return list(map(_unpacked, value))
    if not isinstance(value, dict) or _TAG not in value:
        return value
    if value[_TAG] == "levels":
        keys = pa.array(value["integers"]) if "integers" in value else from_utf8(value["offsets"], value["utf8"])
        return Levels(keys, value["has_missing"], value["originals"])
    part: Any = object.__new__(_PARTS[value[_TAG]])
    vars(part).update({name: _unpacked(item) for name, item in value.items() if name != _TAG})
    return part
