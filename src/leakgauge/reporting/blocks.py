"""What a chapter of the report is made of. The planner reads these too, so they import no numerical library."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]
Tables = Callable[[str], list[Row]]
"""From the name of one of the study's CSV files to its rows."""


@dataclass(frozen=True)
class Chart:
    name: str
    kind: str
    """The module under `reporting.figures` that draws it."""
    caption: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    summary: str = ""
    """If set, the table is folded under this line."""


@dataclass(frozen=True)
class Item:
    title: str
    text: Sequence[str] = ()
    charts: Sequence[str] = ()
    grids: Sequence[Grid] = ()


@dataclass(frozen=True)
class Chapter:
    findings: Sequence[str]
    introduction: Sequence[str]
    items: Sequence[Item]
    terms: Mapping[str, str] = field(default_factory=dict)


def where(rows: Iterable[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row[column] == value for column, value in values.items())]


def one(rows: Iterable[Row], **values: Any) -> Row:
    """The first matching row, or an empty one."""
    return next(iter(where(rows, **values)), {})


def number(value: float | None, spec: str = ".3f") -> str:
    if value is None or math.isnan(value):
        return "–"
    # A signed figure keeps its sign when it rounds to zero, since a verdict can rest on it.
    return format(value + 0.0, spec if spec.startswith("+") else f"z{spec}").replace("-", "−")


def ranged(row: Row, column: str, spec: str = "+.3f", scale: float = 1) -> str:
    """A value with its interval, where it has one."""
    mean, low, high = (row.get(column + end, math.nan) * scale for end in ["", "_low", "_high"])
    return number(mean, spec) + ("" if math.isnan(low) else f" [{number(low, spec)}, {number(high, spec)}]")


def p_value(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.1e}" if value < 0.001 else f"{value:.3f}"


def listed(names: Iterable[object]) -> str:
    *others, last = [str(name) for name in names] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
