"""What a report is made of. Features say things in blocks, and only `terminal` and `page` know a medium.

The workflow's planner reads these too, so they import no numerical library.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "note", "strong", "alert"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    title: str = ""
    link: str = ""
    """The anchor that the title leads to."""


@dataclass(frozen=True)
class Facts:
    """Short terms, each with its text."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    summary: str = ""
    """If set, a page folds the table under this line."""
    name: str = ""

    def holds_figures(self, position: int) -> bool:
        return position > 0 and not any(row[position][:1].isalpha() for row in self.rows)


@dataclass(frozen=True)
class Picture:
    """Left out of a terminal."""

    caption: str
    source: "bytes | Callable[[], Figure]"
    """SVG, or a function that draws it, so that Matplotlib loads only for a page."""


@dataclass(frozen=True)
class Gallery:
    title: str
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Listing:
    code: str


@dataclass(frozen=True)
class Section:
    """Blocks that were rendered earlier, as a study's section is."""

    anchor: str
    html: str


Block: TypeAlias = Heading | Paragraph | Bullets | Facts | Grid | Picture | Gallery | Listing | Section
ALARMING_CELLS = ("inflated", "leak", "suspect")
"""Cells of a grid that stand out."""
