"""What a chapter of the report is made of. The planner reads these too, so they import no numerical library."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from leakgauge.findings.blocks import Grid
from leakgauge.findings.wording import with_interval

Row = dict[str, Any]
Tables = Callable[[str], list[Row]]
"""From the name of one of the study's CSV files to its rows."""


@dataclass(frozen=True)
class Chart:
    name: str
    kind: str
    """The module under `studies.figures` that draws it."""
    caption: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Item:
    title: str
    text: Sequence[str] = ()
    charts: Sequence[str] = ()
    grids: Sequence[Grid] = ()


@dataclass(frozen=True)
class Chapter:
    summary: Sequence[str]
    introduction: Sequence[str]
    items: Sequence[Item]
    terms: Mapping[str, str] = field(default_factory=dict)


def where(rows: Iterable[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row[column] == value for column, value in values.items())]


def one(rows: Iterable[Row], **values: Any) -> Row:
    """The first matching row, or an empty one."""
    return next(iter(where(rows, **values)), {})


def ranged(row: Row, column: str, spec: str = "+.3f", scale: float = 1) -> str:
    """A value with its interval, where it has one."""
    mean, low, high = (row.get(column + end, math.nan) * scale for end in ["", "_low", "_high"])
    return with_interval(mean, low, high, spec)
