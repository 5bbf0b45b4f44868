"""Blocks as text in a terminal or a log, and the progress of long work."""

import io
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from leakgauge.findings.blocks import ALARMING_CELLS, Block, Bullets, Facts, Grid, Heading, Listing, Paragraph
from leakgauge.findings.wording import visible

PIPED_WIDTH = 110
PIPED_TABLE_WIDTH = 200
"""Wider than the prose, so that a search of a log finds a long name whole."""
NARROWEST_NAME = 12
GUTTER = 2
SECONDS_BETWEEN_LINES = 3
_STYLES = {"plain": "", "note": "dim", "strong": "bold", "alert": "bold red"}


def show(blocks: Sequence[Block]) -> None:
    """On standard output."""
    console = Console()
    if console.is_terminal:
        print_blocks(blocks, console)
    else:
        print(as_text(blocks))


def as_text(blocks: Sequence[Block]) -> str:
    text = io.StringIO()
    print_blocks(blocks, Console(file=text, width=PIPED_WIDTH, force_terminal=False, force_jupyter=False))
    return "\n".join(line.rstrip() for line in text.getvalue().strip("\n").split("\n"))


def print_blocks(blocks: Sequence[Block], console: Console) -> None:
    def hanging(lead: str, text: str) -> None:
        lines = Text(visible(text)).wrap(console, max(console.width - len(lead), NARROWEST_NAME), overflow="fold")
        for position, line in enumerate(lines):
            line.rstrip()
            console.print(Text(" " * len(lead) if position else lead) + line, soft_wrap=True)

    for position, block in enumerate(blocks):
        gap = "\n" if position and not isinstance(blocks[position - 1], Heading) else ""
        match block:
            case Heading(text):
                console.print(Text(gap + visible(text), "bold"))
            case Paragraph(text, tone):
                console.print(Text(gap * (tone != "note") + visible(text), _STYLES[tone]))
            case Bullets(items, title):
                console.print(Text(gap + visible(title), "bold"), end="\n" if title else "")
                for item in items:
                    hanging("- ", item)
            case Facts(pairs):
                for term, text in pairs:
                    hanging(f"  {term:<{max(len(term) for term, _ in pairs) + GUTTER}}", text)
            case Grid(header, rows) if rows:
                width = console.width if console.is_terminal else PIPED_TABLE_WIDTH
                header, *rows = ([*map(visible, row)] for row in [header, *rows])
                console.print(gap, end="")
                for part in _parts(replace(block, header=header, rows=rows), width):
                    console.print(_table(part, width), crop=False)
            case Listing(code):
                console.print(Text(gap + code), soft_wrap=True)


def _parts(grid: Grid, width: int) -> Iterator[Grid]:
    """Where the figures do not fit side by side, the rest go below, under the same names."""
    room = width - min(max(cell_len(row[0]) for row in [grid.header, *grid.rows]), NARROWEST_NAME)
    parts: list[list[int]] = []
    used = room
    for position, cells in enumerate(_folded_widths(grid), start=1):
        if used + cells + GUTTER > room:
            parts.append([0])
            used = 0
        parts[-1].append(position)
        used += cells + GUTTER
    for part in parts:
        header, *rows = (tuple(row[position] for position in part) for row in [grid.header, *grid.rows])
        yield Grid(header, rows)


def _folded_widths(grid: Grid) -> list[int]:
    """Of each column of figures, with its heading folded between words."""
    _, *columns = zip(grid.header, *grid.rows, strict=True)
    return [max(map(cell_len, [*title.split(), *cells])) for title, *cells in columns]


def _table(grid: Grid, width: int) -> RichTable:
    """Only names and headings are folded to fit: a figure is never cut."""
    titles, rows = grid.header[1:], [row[1:] for row in grid.rows]
    columns = list(zip(titles, *rows, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    if sum(widths) + GUTTER * len(widths) + max(cell_len(row[0]) for row in grid.rows) > width:
        widths = _folded_widths(grid)
    others = sum(widths) + GUTTER * len(widths)
    name_width = min(max(cell_len(row[0]) for row in [grid.header, *grid.rows]), max(width - others, NARROWEST_NAME))
    # The gutter is in the cells, since versions of rich count padding differently.
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=0, width=name_width + others)
    table.add_column(Text(grid.header[0]), overflow="fold", width=name_width)
    for position, (title, cells) in enumerate(zip(titles, widths, strict=True), start=1):
        justify: JustifyMethod = "right" if grid.holds_figures(position) else "left"
        table.add_column(Padding(Text(title, justify=justify), (0, 0, 0, 1)), justify=justify, width=cells + 1)
    for name, *figures in grid.rows:
        cells_of_row = (Text(f" {cell}", _STYLES["alert"] if cell in ALARMING_CELLS else "") for cell in figures)
        table.add_row(Text(name), *cells_of_row)
    return table


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Show what is being done on standard error: in place in a terminal, and every few seconds in a log."""
    console, started = Console(stderr=True, force_jupyter=False), time.monotonic()
    shown = -math.inf

    def advance(text: str) -> None:
        nonlocal shown
        if status is not None:
            status.update(Text(text))
        elif (now := time.monotonic()) - shown >= SECONDS_BETWEEN_LINES:
            shown = now
            console.print(Text(f"{text} ({now - started:.0f} s)"))

    with console.status("") if console.is_terminal else nullcontext() as status:
        yield advance
