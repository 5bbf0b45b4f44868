"""What has been measured of a table so far, for the detectors and the report to read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from leakgauge.auditing.inflation.counts import ColumnCounts
from leakgauge.auditing.inflation.results import Inflation
from leakgauge.auditing.leads import Lead
from leakgauge.auditing.scenario import Scenario

if TYPE_CHECKING:
    from leakgauge.auditing.scores import Scoreboard


@dataclass
class Measurements:
    counts: Mapping[str, ColumnCounts] = field(default_factory=dict)
    """Of the columns that could be target-encoded, worst first."""
    inflation: Inflation | None = None
    board: "Scoreboard | None" = None
    """Gives the score of any scenario. A quick audit has none."""
    leads: list[Lead] = field(default_factory=list)
    """Those of the detectors that have run."""
    honest: Scenario = field(default_factory=Scenario)
    """With every remedy that the score was found to need."""

    @property
    def named(self) -> set[str]:
        """The columns that an earlier lead would already take out."""
        return {name for lead in self.leads if not lead.cuts_folds for name in lead.remedy.dropped}
