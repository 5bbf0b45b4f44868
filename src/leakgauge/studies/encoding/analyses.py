"""The analyses that name conditions or sweeps: `matched`, `pooled` and `anatomy`."""

import re
from collections.abc import Mapping
from typing import Any

from leakgauge.studies.config import Config, require_known


def named_analyses(key: str, entry: Config, conditions: Mapping[str, str]) -> dict[str, Any]:
    """The study's options. `conditions` maps every name, aliases included, to the condition that is computed.

    A name that was dropped, or a number that a sweep no longer has, skips its analysis. Any other is a typo.
    """
    sweeps, named = entry.get("sweeps") or {}, entry.get("conditions") or {}

    def condition(name: str, option: str) -> str:
        point = re.fullmatch(r"(.+)_[\d.]+", name)
        if name not in named and not (point and point[1] in sweeps):
            require_known(f"{key}.{option}", "condition", name, conditions)
        return conditions.get(name, name)

    options: dict[str, Any] = {}
    if entry.get("matched"):
        options["matched"] = [[condition(name, "matched") for name in pair] for pair in entry["matched"]]
    if entry.get("anatomy"):
        options["anatomy"] = condition(entry["anatomy"], "anatomy")
    if entry.get("pooled"):
        for name in entry["pooled"]:
            require_known(f"{key}.pooled", "sweep", name, sweeps)
        options["pooled"] = entry["pooled"]
    return options
