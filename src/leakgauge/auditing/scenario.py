"""A way of scoring the table: which columns and rows are used, and how the folds are cut."""

from dataclasses import dataclass, field

from leakgauge.data.levels import Codes
from leakgauge.data.sample import Floats
from leakgauge.evaluation.copies import Copies


@dataclass(frozen=True)
class Entity:
    """What whole groups of rows are held out by."""

    column: str
    stem: str | None
    """A regular expression whose group is the part of the cell that names the entity."""
    codes: Codes = field(compare=False)
    """A row with a blank is an entity by itself."""


@dataclass(frozen=True)
class Timeline:
    columns: tuple[str, ...]
    """One column, or a year, a month and perhaps a day."""
    times: Floats = field(compare=False)


@dataclass(frozen=True)
class Scenario:
    """By default, the table as it stands on random folds."""

    dropped: frozenset[str] = frozenset()
    copies: Copies | None = None
    """If set, only the first of each set of copies is kept."""
    entity: Entity | None = None
    timeline: Timeline | None = None

    def __or__(self, other: "Scenario") -> "Scenario":
        return Scenario(
            self.dropped | other.dropped,
            self.copies or other.copies,
            self.entity or other.entity,
            self.timeline or other.timeline,
        )

    @property
    def unused(self) -> frozenset[str]:
        """The columns that are no features. A new entity's name tells a model nothing."""
        return self.dropped | {self.entity.column} if self.entity and not self.entity.stem else self.dropped


def without(*columns: str) -> Scenario:
    return Scenario(frozenset(columns))
