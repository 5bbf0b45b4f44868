"""Scores along one or more sweeps: a panel for each sweep and metric, and a line for each encoder or method."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leakgauge.findings.style import GREY
from leakgauge.studies.figures.estimates import AXIS_LABELS, add_legend, plot_estimates, read_estimates
from leakgauge.studies.grid import Study, Sweep

SETTING_LABELS = {
    "levels": "Levels in the column",
    "rows": "Development rows",
    "smoothing": "Smoothing m",
    "epsilon": "Privacy budget ε",
}
MOST_COLUMNS = 3


def draw(
    study: Study,
    sweeps: Sequence[str],
    metrics: Sequence[str] = ("gap",),
    titles: Sequence[str] = (),
    names: Sequence[str] = (),
    ceilings: Sequence[str] = (),
) -> Figure:
    table = read_estimates(study)
    panels = [(sweep, metric) for name in sweeps if (sweep := study.sweep(name)) for metric in metrics]
    columns = 2 if len(panels) == 4 else min(len(panels), MOST_COLUMNS)
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(7.5 if len(panels) == 1 else 9.6, 0.6 + 3.3 * rows))
    swept = table[table["condition"].isin([name for sweep, _ in panels for name in sweep.conditions])]
    series = list(names or swept["name"].unique())
    for index, (sweep, metric) in enumerate(panels):
        # Titled panels are variations of one experiment, so they share a scale.
        like = figure.axes[index % len(metrics)] if titles and index >= len(metrics) else None
        axes = figure.add_subplot(rows, columns, index + 1, sharey=like)
        _panel(axes, table, sweep, metric, series, columns)
        if titles:
            axes.set_title(titles[index // len(metrics)])
        for ceiling in table[table["name"].isin(ceilings)].to_dict("records"):
            axes.axhline(ceiling[metric], color=GREY, linestyle="--", linewidth=1)
            place = {"xycoords": ("axes fraction", "data"), "va": "center"}
            axes.annotate(ceiling["name"], (1.01, ceiling[metric]), color=GREY, fontsize=9, **place)  # type: ignore[arg-type]
    add_legend(figure)
    return figure


def _panel(axes: Axes, table: pd.DataFrame, sweep: Sweep, metric: str, series: Sequence[str], columns: int) -> None:
    values = pd.Series(sweep.conditions)
    is_numeric = pd.api.types.is_any_real_numeric_dtype(values)
    values = values.sort_values() if is_numeric else values
    on_log_scale = is_numeric and bool(values.between(0, math.inf, inclusive="neither").all())
    positions = values if on_log_scale else pd.Series(np.arange(len(values)), values.index)
    for index, name in enumerate(series):
        rows = table[table["name"] == name].set_index("condition").reindex(values.index).dropna(subset=metric)
        if len(rows):
            plot_estimates(axes, rows, metric, positions[rows.index], index, name, across=False, joined=is_numeric)
    if on_log_scale:
        axes.set_xscale("log")
        axes.minorticks_off()
    if metric == "gap":
        axes.axhline(0, color=GREY, linewidth=1)
    axes.set_xticks(positions, [f"{value:,g}".replace("inf", "∞") if is_numeric else str(value) for value in values])
    if len(values) * max(len(label.get_text()) for label in axes.get_xticklabels()) > 90 / columns:
        axes.tick_params(axis="x", labelrotation=45)
    scale = " (log scale)" if on_log_scale else ""
    axes.set(xlabel=SETTING_LABELS.get(sweep.setting, sweep.setting) + scale, ylabel=AXIS_LABELS[metric])
