"""What a check measured."""

from dataclasses import dataclass

from leakgauge.checking.mechanism import Mechanism, SubjectKind
from leakgauge.data.task import Task


@dataclass(frozen=True)
class CanaryGap:
    levels: int | None
    """None for the user's own values, shuffled."""
    gap: float
    repeats: int


@dataclass(frozen=True)
class CanaryResult:
    subject: str
    kind: SubjectKind
    leaks: bool
    mechanism: Mechanism | None
    gap: float
    """How far the score on noise lies beyond chance, on the canary that leaked most."""
    gap_low: float
    gap_high: float
    confidence: float
    allowance: float
    """The subject leaks if the interval lies above this."""
    metric: str
    chance: float
    task: Task
    rows: int
    levels: int | None
    """Of the canary that `gap` was measured on."""
    repeats: int
    feature: str | None
    """The returned column that leaks most, if it has a name."""
    cause: str | None
    advice: str | None
    canaries: tuple[CanaryGap, ...]
    """The first look at each canary, which picked the one to measure."""
    notes: tuple[str, ...]
    calls: int


def canary_name(levels: int | None) -> str:
    return "shuffled values" if levels is None else f"{levels:,} levels"
