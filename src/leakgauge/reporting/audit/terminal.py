"""An audit in a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from leakgauge.diagnosis.audit.findings import Findings
from leakgauge.reporting.audit import words
from leakgauge.reporting.blocks import Grid

PIPED_WIDTH = 120
PIPED_TABLE_WIDTH = 200
"""Wider than the prose, so that a search of a log finds a long name whole."""
NARROWEST_NAME = 12
GUTTER = 2


def print_audit(findings: Findings, code: str, console: Console) -> None:
    def section(title: str, grid: Grid, note: str) -> None:
        console.print(Text(f"\n{title}", "bold"))
        width = console.width if console.is_terminal else PIPED_TABLE_WIDTH
        for part in _parts(grid, width):
            console.print(_table(part, width), crop=False)
        console.print(Text(note, "dim"))

    setup, measurement = findings.setup, findings.measurement
    console.print(Text("\n".join(words.reading(setup))))
    section("Level counts", words.counts_grid(findings), words.counts_note(setup))
    if measurement is not None:
        section("Each column", words.gaps_grid(findings, measurement), words.gaps_note(setup, measurement))
        section("The whole table", words.table_grid(measurement.table), words.table_note(setup, measurement))
        console.print(Text("\nCode for the recommended score", "bold"))
        console.print(Text(code), soft_wrap=True)
    # Last, so that it is what stays on the screen.
    console.print(Text("\nFindings", "bold"))
    for line in words.conclusions(findings):
        console.print(Text(f"- {line}"))


def standard_output() -> Console:
    console = Console()
    return console if console.is_terminal else Console(width=PIPED_WIDTH)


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


def _table(grid: Grid, width: int) -> Table:
    """Only names and headings are folded to fit: a figure is never cut."""
    titles, rows = grid.header[1:], [row[1:] for row in grid.rows]
    columns = list(zip(titles, *rows, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    if sum(widths) + GUTTER * len(widths) + max(cell_len(row[0]) for row in grid.rows) > width:
        widths = _folded_widths(grid)
    others = sum(widths) + GUTTER * len(widths)
    name_width = min(max(cell_len(row[0]) for row in [grid.header, *grid.rows]), max(width - others, NARROWEST_NAME))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False, width=name_width + others)
    table.add_column(grid.header[0], overflow="fold", width=name_width)
    for title, cells in zip(titles, widths, strict=True):
        table.add_column(Text(title), justify="left" if title.startswith("verdict") else "right", width=cells)
    for name, *figures in grid.rows:
        table.add_row(Text(name), *(Text(cell, "bold red" if cell == "inflated" else "") for cell in figures))
    return table


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """On standard error: a bar in a terminal, and a line for each quarter in a log."""
    console = Console(stderr=True, force_jupyter=False)
    columns = "Fitting", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=2, redirect_stdout=False)
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        if console.is_terminal:
            bar.update(task, completed=done, total=total)
            bar.start()
        elif 4 * done // total > 4 * (done - 1) // total:
            console.print(f"Fitting: {done} of {total} jobs done", highlight=False)

    try:
        yield show
    finally:
        if console.is_terminal:
            bar.stop()
