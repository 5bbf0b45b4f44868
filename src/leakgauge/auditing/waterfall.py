"""The figure that leads from the apparent score to the honest one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from leakgauge.findings.style import BLUE, GREY, INK, ORANGE, labelled_rows
from leakgauge.findings.wording import number, shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_waterfall(
    apparent: float, steps: Sequence[tuple[str, float]], honest: float, interval: tuple[float, float], metric: str
) -> "Figure":
    figure, axes = labelled_rows(["apparent", *(shortened(label, 44) for label, _ in steps), "honest"])
    left = 0.5 if "auc" in metric.lower() and min(apparent, honest) > 0.5 else 0.0

    def bar(row: int, start: float, end: float, colour: str, text: str, reach: float | None = None) -> None:
        axes.barh(row, end - start, 0.6, start, color=colour)
        right = max(start, end) if reach is None else max(start, end, reach)
        axes.annotate(text, (right, row), (5, 0), textcoords="offset points", va="center")

    bar(0, left, apparent, GREY, number(apparent))
    level = apparent
    for row, (_, cost) in enumerate(steps, start=1):
        axes.vlines(level, row - 1, row, color=INK, linewidth=0.6)
        bar(row, level, level - cost, ORANGE, number(-cost, "+.3f"))
        level -= cost
    last = len(steps) + 1
    axes.vlines(level, last - 1, last, color=INK, linewidth=0.6)
    bar(last, left, honest, BLUE, number(honest), interval[1])
    axes.hlines(last, *interval, color=INK)
    low, high = min(left, apparent, interval[0]), max(left, apparent, interval[1])
    axes.set(xlim=(low, high + 0.12 * (high - low or 1)), xlabel=metric)
    axes.grid(axis="y", visible=False)
    return figure
