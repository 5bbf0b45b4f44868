"""All that a worker needs to compute one cell."""

from dataclasses import dataclass
from typing import Any

from leakgauge.execution.jobs import Code
from leakgauge.studies.component import Component


@dataclass(frozen=True)
class CellJob:
    path: str
    function: str
    seed: int
    labels: dict[str, Any]
    components: dict[str, Component]
    settings: dict[str, Any]
    code: Code
