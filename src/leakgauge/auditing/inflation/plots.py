"""The figures about target encoding. Matplotlib is imported only when one is drawn."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from leakgauge.auditing.inflation.counts import ColumnCounts
from leakgauge.auditing.inflation.results import Inflation, TableScores
from leakgauge.findings.style import BLUE, GREY, INK, ORANGE, labelled_rows
from leakgauge.findings.wording import shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_COLUMNS = 30
LONGEST_LABEL = 44


def each_column(counts: Mapping[str, ColumnCounts], inflation: Inflation | None, metric: str) -> "Figure":
    names = list(counts)[:MOST_COLUMNS]
    figure, axes = labelled_rows([shortened(name, LONGEST_LABEL) for name in names])
    forecasts = [counts[name].forecast_gap for name in names]
    axes.barh(range(len(names)), forecasts, height=0.6, color="#d5d5d5", label="forecast for noise")
    if inflation is not None:
        judged = [inflation.columns[name].judgement for name in names]
        for verdict in dict.fromkeys(each.verdict for each in judged):
            rows = [row for row, each in enumerate(judged) if each.verdict == verdict]
            gaps, reach = [judged[row].gap for row in rows], [judged[row].gap_high - judged[row].gap for row in rows]
            marker, colour = ("o", ORANGE) if judged[rows[0]].gap_low > 0 else ("s", BLUE)
            axes.errorbar(gaps, rows, xerr=reach, fmt=marker, color=colour, markersize=5, label=verdict)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.set_xlabel(f"naive CV score minus holdout score ({metric})")
    figure.legend(loc="outside upper right", ncols=3)
    return figure


def whole_table(table: TableScores, labels: Sequence[str], metric: str) -> "Figure":
    figure, axes = labelled_rows(labels)
    rows = range(len(table.pipelines))
    believed = [scores.cv_score for scores in table.pipelines.values()]
    real = [scores.holdout_score for scores in table.pipelines.values()]
    axes.hlines(rows, real, believed, color=GREY)
    axes.plot(believed, rows, "o", color=ORANGE, markersize=11, fillstyle="none", label="CV: what you would believe")
    axes.plot(real, rows, "s", color=BLUE, label="holdout: what you would get")
    axes.set_xlabel(metric)
    figure.legend(loc="outside upper right", ncols=3)
    return figure
