"""What a user asks of a release, checked before any row is read."""

import numbers
from dataclasses import dataclass

from leakgauge.errors import InputError

DEFAULT_DELTA = 1e-9
MOST_ROWS = {"default": 5_000_000, "tabpe": 10_000}
"""For each method, the most rows that it writes."""
TABPE_ROWS = 1000
"""Tab-PE's default. More rows share the same votes, and the noise drowns them."""


@dataclass(frozen=True)
class ReleaseOptions:
    epsilon: float
    delta: float = DEFAULT_DELTA
    rows: int | None = None
    method: str = "default"

    def __post_init__(self) -> None:
        if not _within(self.epsilon, 1e-6, 1e6):
            raise InputError(f"epsilon must be a positive number from 1e-6 to 1e6, not {self.epsilon!r}; 1 is usual")
        if not _within(self.delta, 1e-100, 0.01):
            raise InputError(f"delta must be positive and at most 0.01, not {self.delta!r}; keep it far below 1 / rows")
        if self.method not in MOST_ROWS:
            raise InputError(f"method must be {' or '.join(MOST_ROWS)}, not {self.method!r}")
        most = MOST_ROWS[self.method]
        if self.rows is not None and not (isinstance(self.rows, numbers.Integral) and _within(self.rows, 1, most)):
            raise InputError(f"rows must be a whole number from 1 to {most:,} for this method, not {self.rows!r}")


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and low <= float(value) <= high
