"""Means and intervals side by side: a panel for each metric."""

from collections.abc import Sequence
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from leakgauge.findings.style import GREY
from leakgauge.studies.figures.estimates import AXIS_LABELS, add_legend, plot_estimates, read_estimates
from leakgauge.studies.grid import Study


def draw(
    study: Study,
    conditions: Sequence[str],
    metrics: Sequence[str] = ("gap", "holdout_score"),
    down: Literal["condition", "name"] = "condition",
) -> Figure:
    """`down` is what the rows are: conditions, or encoders and methods. The other is told apart by colour."""
    table = read_estimates(study).set_index("condition").loc[list(conditions)].reset_index()
    groups = list(table.groupby("name" if down == "condition" else "condition", sort=False))
    rows = {label: position for position, label in enumerate(table[down].unique())}
    figure = Figure(figsize=(7.5 if len(metrics) == 1 else 9.6, 1.2 + len(rows) * (0.2 + 0.11 * len(groups))))
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(panels, metrics, strict=True):
        for index, (label, group) in enumerate(groups):
            offset = (index - (len(groups) - 1) / 2) * 0.6 / len(groups)
            plot_estimates(axes, group, metric, group[down].map(rows) + offset, index, label, across=True)
        if metric in ("gap", "harm"):
            axes.axvline(0, color=GREY, linewidth=1)
        if metric == "seconds":
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.xaxis.set(
                major_formatter=FuncFormatter(lambda value, _: f"{value:g}"), minor_formatter=NullFormatter()
            )
        else:
            axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set_xlabel(AXIS_LABELS[metric])
    panels[0].set_yticks(list(rows.values()), list(rows))
    panels[0].set(ylim=(len(rows) - 0.5, -0.5), ylabel=_row_label(study, down))
    add_legend(figure)
    return figure


def _row_label(study: Study, down: str) -> str:
    return "Condition" if down == "condition" else "Encoder" if study.kind == "encoding" else "Method"
