"""What the figures of means and intervals share."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from leakgauge.findings.style import COLOURS, MARKERS
from leakgauge.studies import results
from leakgauge.studies.grid import Study

AXIS_LABELS = {
    "gap": "Gap: CV score − holdout score",
    "cv_score": "CV score",
    "holdout_score": "Holdout score",
    "harm": "Harm: holdout score lost",
    "seconds": "CPU seconds a cell",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "auc": "AUC",
    "wsd_1": "1-way Wasserstein",
    "capital_gain_gap": "Capital-gain gap",
    "capital_loss_gap": "Capital-loss gap",
    "education_inconsistency": "Inconsistent education",
}
CROSS: dict[str, Any] = {"marker": "X", "linestyle": "none", "markeredgecolor": "black", "markeredgewidth": 0.7}


def read_estimates(study: Study) -> pd.DataFrame:
    """The summary, with `name` for the encoder or method and a `<metric>_published` column where there is one."""
    keys = ["condition", "encoder" if study.kind == "encoding" else "method"]
    table = results.read(study, "summary.csv")
    if study.kind == "encoding":
        table = table.merge(results.read(study, "times.csv")[[*keys, "seconds", "seconds_low", "seconds_high"]])
    published = results.read(study, "comparison.csv").groupby([*keys, "metric"])["published"].first()
    if len(published):
        table = table.join(published.unstack("metric").add_suffix("_published"), on=keys)
    return table.rename(columns={keys[1]: "name"})


def plot_estimates(
    axes: Axes, rows: pd.DataFrame, metric: str, at: Any, series: int, label: str, *, across: bool, joined: bool = False
) -> None:
    """Means with their intervals at the positions `at`, and any published value as a cross."""
    look: dict[str, Any] = {"color": COLOURS[series % len(COLOURS)], "markersize": 5}
    mean = rows[metric]
    error = [(mean - rows[f"{metric}_low"]).clip(lower=0), (rows[f"{metric}_high"] - mean).clip(lower=0)]
    bars: dict[str, Any] = {"x": mean, "y": at, "xerr": error} if across else {"x": at, "y": mean, "yerr": error}
    marker, line = MARKERS[series % len(MARKERS)], "-" if joined else "none"
    axes.errorbar(**bars, marker=marker, linestyle=line, linewidth=1.3, capsize=2.5, label=label, **look)
    published = rows.get(f"{metric}_published")
    if published is not None and published.notna().any():
        points = (published, at) if across else (at, published)
        axes.plot(*points, **CROSS, markerfacecolor=look["color"], label="published", zorder=3)


def add_legend(figure: Figure) -> None:
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if "published" in entries:  # each cross has its series' colour
        entries["published"] = Line2D([], [], **CROSS, markerfacecolor="white")
    labels = sorted(entries, key=lambda label: label == "published")
    if len(labels) > 1:
        # Inches for an entry: its marker, then its letters.
        fitting = int(figure.get_figwidth() / (0.7 + 0.075 * max(map(len, labels))))
        figure.legend([entries[label] for label in labels], labels, loc="outside upper center", ncols=max(fitting, 1))
