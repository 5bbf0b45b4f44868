"""The report of `evaluate`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from leakgauge.findings.blocks import Block, Gallery, Grid, Heading, Paragraph, Picture
from leakgauge.findings.finding import Finding
from leakgauge.findings.report import Report
from leakgauge.findings.style import BLUE, GREY
from leakgauge.findings.wording import number, quoted, shortened
from leakgauge.releases.fidelity import Binned

if TYPE_CHECKING:
    from matplotlib.figure import Figure

JSON_VERSION = 1
OUTSIDE_GUARANTEE = (
    "Outside the privacy guarantee: these figures come from real rows without noise. Do not publish them."
)
NOT_CHECKED = ("near copies", "whether an attacker can tell who is in the table", "what can be guessed about them")
PLOTTED_COLUMNS = 30
WORST_PAIRS = 5
METRICS = {"accuracy": "accuracy", "macro_f1": "macro F1", "auc": "AUC", "r2": "R²"}


@dataclass(frozen=True)
class Comparison:
    columns: Mapping[str, Binned]
    pairs: Mapping[tuple[str, str], float]
    """The total variation distance of each pair of columns."""
    target: str | None
    held_out: bool
    """Whether models were scored on rows that the generator never saw."""
    synthetic_scores: Mapping[str, float]
    """Of LightGBM trained on the synthetic rows and scored on real ones."""
    real_scores: Mapping[str, float]

    @property
    def column_distance(self) -> float:
        return float(np.mean([column.distance for column in self.columns.values()]))

    @property
    def pair_distance(self) -> float | None:
        return float(np.mean(list(self.pairs.values()))) if self.pairs else None


class ReleaseReport(Report):
    """A `Report` of `evaluate`."""

    page_name = "evaluation.html"

    def __init__(self, comparison: Comparison, findings: Iterable[Finding]) -> None:
        super().__init__("A release beside the real rows", findings, NOT_CHECKED)
        self.comparison = comparison

    def blocks(self) -> list[Block]:
        clean = [] if self.findings else [Paragraph("It repeats no more real rows exactly than fresh people would.")]
        return [
            Paragraph(OUTSIDE_GUARANTEE, "strong"),
            *clean,
            *self._finding_blocks(),
            *_utility(self.comparison),
            *_fidelity(self.comparison),
        ]

    def _details(self) -> dict[str, Any]:
        found = self.comparison
        return {
            "version": JSON_VERSION,
            "private": False,
            "notice": OUTSIDE_GUARANTEE,
            "target": found.target,
            "held_out": found.held_out,
            "utility": {"synthetic": found.synthetic_scores, "real": found.real_scores},
            "column_distance": found.column_distance,
            "pair_distance": found.pair_distance,
            "columns": [{"name": name, "distance": column.distance} for name, column in found.columns.items()],
        }


def _utility(found: Comparison) -> Iterator[Block]:
    if found.target is None:
        return
    rows = "the holdout" if found.held_out else "30% of the real rows (which the generator saw; --holdout avoids that)"
    yield Heading("Utility")
    yield Paragraph(f"LightGBM predicting {quoted([found.target])}, scored on {rows}.")
    yield Grid(
        ("trained on", "synthetic rows", "real rows"),
        [
            (METRICS[name], number(score), number(found.real_scores[name]))
            for name, score in found.synthetic_scores.items()
        ],
    )


def _fidelity(found: Comparison) -> Iterator[Block]:
    worst_first = sorted(found.columns.items(), key=lambda item: -item[1].distance)
    pairs = sorted(found.pairs.items(), key=lambda pair: -pair[1])[:WORST_PAIRS]
    over_pairs = f", and {number(found.pair_distance)} over pairs of columns" if pairs else ""
    yield Heading("Fidelity")
    yield Paragraph(
        "A distance is the share of synthetic rows that would have to change bins to match the real ones (total "
        f"variation). Its mean is {number(found.column_distance)} over columns{over_pairs}."
    )
    yield Grid(("column", "distance"), [(name, number(column.distance)) for name, column in worst_first])
    yield Grid(("pair that differs most", "distance"), [(" and ".join(pair), number(far)) for pair, far in pairs])
    yield Gallery(
        "The columns that differ most" if worst_first[PLOTTED_COLUMNS:] else "Each column, worst first",
        [
            Picture(f"{name}: distance {number(column.distance)}", partial(_plot, column))
            for name, column in worst_first[:PLOTTED_COLUMNS]
        ],
    )


def _plot(column: Binned) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    real, synthetic = column.shares
    shown = np.flatnonzero(real + synthetic)
    figure = Figure(figsize=(4.6, 0.8 + 0.22 * len(shown)))
    axes, places = figure.subplots(), np.arange(len(shown))
    axes.barh(places - 0.2, real[shown], 0.4, color=GREY, label="real")
    axes.barh(places + 0.2, synthetic[shown], 0.4, color=BLUE, label="synthetic")
    axes.set_yticks(places, [shortened(column.labels[position], 24) for position in shown])
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", visible=False)
    figure.legend(loc="outside upper right", ncols=2)
    return figure
