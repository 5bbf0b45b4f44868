"""A study as the planner sees it. Nothing here imports a numerical library."""

from dataclasses import dataclass, field
from typing import Any

from leakgauge.studies.component import Component

RESULTS = "results"
STAMPS = f"{RESULTS}/.stamps"


@dataclass(frozen=True)
class Arm:
    """A (condition, encoder or method) pair: a cell for each of its seeds."""

    condition: str
    name: str
    key: str
    """The config key to blame when it cannot run."""
    labels: dict[str, Any]
    """The columns that name its rows in the scores."""
    seeds: range
    components: dict[str, Component]
    """What the cell function loads by name: the data source, the encoder, the learner."""
    settings: dict[str, Any]
    """The cell function's other arguments."""
    files: tuple[str, ...] = ()
    binary_for: str = ""
    """The config key, if any, that needs its target to have two classes."""


@dataclass(frozen=True)
class Sweep:
    name: str
    setting: str
    conditions: dict[str, Any]
    """Each condition's name, and its value of the setting."""


@dataclass(frozen=True)
class TableStep:
    """A step that makes tables from the scores. Its function takes the study."""

    name: str
    function: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class Study:
    name: str
    kind: str
    """The package under `leakgauge.studies` whose `grid` and `cell` modules run it."""
    title: str
    chapter: str
    seeds: range
    arms: tuple[Arm, ...]
    tables: tuple[TableStep, ...]
    sweeps: tuple[Sweep, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(arm.condition for arm in self.arms))

    @property
    def cells(self) -> int:
        return sum(arm.seeds.stop - arm.seeds.start for arm in self.arms)

    def path(self, file: str) -> str:
        return f"{RESULTS}/{self.name}/{file}"

    def figure_rule(self, chart: str) -> str:
        return f"{self.name}__figure_{chart}".replace(".", "_dot_").replace("-", "_dash_")

    def arm(self, condition: str, name: str) -> Arm | None:
        return next((arm for arm in self.arms if (arm.condition, arm.name) == (condition, name)), None)

    def sweep(self, name: str) -> Sweep | None:
        return next((sweep for sweep in self.sweeps if sweep.name == name), None)
