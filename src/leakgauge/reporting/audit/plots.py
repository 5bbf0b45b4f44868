"""The figures of an audit's page."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leakgauge.diagnosis.audit.findings import Findings, TableScores
from leakgauge.evaluation.metrics import METRIC_NAMES
from leakgauge.reporting.audit.words import pipeline_label, visible
from leakgauge.reporting.style import BLUE, GREY, INK, ORANGE, styled, svg_bytes, svg_uri

MOST_COLUMNS = 30
LONGEST_LABEL = 44


@dataclass(frozen=True)
class Plot:
    uri: str
    caption: str


def draw_plots(findings: Findings) -> dict[str, Plot]:
    with styled(), warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        plots = {"columns": _columns(findings)}
        if findings.measurement is not None:
            plots["table"] = _table(findings.measurement.table, METRIC_NAMES[findings.setup.task])
    return plots


def _columns(findings: Findings) -> Plot:
    names = list(findings.counts)[:MOST_COLUMNS]
    figure, axes = _rows([_shortened(visible(name)) for name in names])
    forecasts = [findings.counts[name].forecast_gap for name in names]
    axes.barh(range(len(names)), forecasts, height=0.6, color="#d5d5d5", label="forecast for noise")
    caption = "The gap that each column's level counts forecast, were it pure noise"
    if findings.measurement is not None:
        caption = "Each column's measured gap with its 95% interval, beside the gap forecast for pure noise"
        judged = [findings.measurement.columns[name].judgement for name in names]
        for verdict in dict.fromkeys(each.verdict for each in judged):
            rows = [row for row, each in enumerate(judged) if each.verdict == verdict]
            gaps, reach = [judged[row].gap for row in rows], [judged[row].gap_high - judged[row].gap for row in rows]
            marker, colour = ("o", ORANGE) if judged[rows[0]].gap_low > 0 else ("s", BLUE)
            axes.errorbar(gaps, rows, xerr=reach, fmt=marker, color=colour, markersize=5, label=verdict)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.set_xlabel(f"naive CV score minus holdout score ({METRIC_NAMES[findings.setup.task]})")
    return _finish(figure, caption + (f" (the worst {MOST_COLUMNS})." if len(findings.counts) > len(names) else "."))


def _table(table: TableScores, metric: str) -> Plot:
    figure, axes = _rows([pipeline_label(name, table) for name in table.pipelines])
    rows = range(len(table.pipelines))
    believed = [scores.cv_score for scores in table.pipelines.values()]
    real = [scores.holdout_score for scores in table.pipelines.values()]
    axes.hlines(rows, real, believed, color=GREY)
    axes.plot(believed, rows, "o", color=ORANGE, markersize=11, fillstyle="none", label="CV: what you would believe")
    axes.plot(real, rows, "s", color=BLUE, label="holdout: what you would get")
    axes.set_xlabel(metric)
    return _finish(figure, "The line is the gap. A holdout score further left with no line is harm without inflation.")


def _rows(labels: Sequence[str]) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(9, 1.3 + 0.3 * len(labels)))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    return figure, axes


def _finish(figure: Figure, caption: str) -> Plot:
    figure.legend(loc="outside upper right", ncols=3)
    return Plot(svg_uri(svg_bytes(figure)), caption)


def _shortened(name: str) -> str:
    """From the middle, since long names often share their start."""
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[-half:]}"
