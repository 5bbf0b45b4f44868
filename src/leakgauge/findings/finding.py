"""One thing that `audit`, `check` or `evaluate` found."""

from dataclasses import dataclass
from typing import Literal, get_args

Severity = Literal["leak", "suspect", "note"]
"""Worst first."""


@dataclass(frozen=True)
class Finding:
    """One leak, or one thing worth knowing.

    Attributes
    ----------
    kind : str
        What was found, such as `"groups"` or `"labels"`.
    severity : {"leak", "suspect", "note"}
        A `leak` is shown by measurement. Only you can settle a `suspect`, and its remedy asks the question. A `note`
        is no reason to doubt the score.
    evidence, remedy : str
        What was seen, and what to do.
    columns : tuple of str
        The columns at fault. May be empty.
    effect, effect_low, effect_high : float or None
        How much of the score it accounts for, with an interval. None where that was not measured.
    file : str or None
        For code, the file.
    line, cell : int or None
        For code, the line. In a notebook, `cell` counts the code cells from 1 and `line` counts within the cell.

    Examples
    --------
    >>> Finding("groups", "suspect", "Rows of one patient share a label.", "Hold out whole patients.").effect is None
    True
    """

    kind: str
    severity: Severity
    evidence: str
    remedy: str
    columns: tuple[str, ...] = ()
    effect: float | None = None
    effect_low: float | None = None
    effect_high: float | None = None
    file: str | None = None
    line: int | None = None
    cell: int | None = None

    @property
    def rank(self) -> tuple[int, float]:
        """Sorts the worst first."""
        return get_args(Severity).index(self.severity), -(self.effect or 0)
