"""A synthetic table's assessment as text, JSON and a page."""

import json
import math
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from leakgauge.errors import InputError
from leakgauge.execution.atomic import write_text
from leakgauge.reporting.page import render
from leakgauge.synthesis.assessment import OUTSIDE_GUARANTEE, Assessment
from leakgauge.synthesis.fidelity import Binned

JSON_VERSION = 1
PLOTTED_COLUMNS = 30
WORST_PAIRS = 5
METRICS = {"accuracy": "accuracy", "macro_f1": "macro F1", "auc": "AUC", "r2": "R²"}


def as_json(found: Assessment) -> str:
    def finite(scores: Mapping[str, float]) -> dict[str, float | None]:
        return {name: None if math.isnan(score) else score for name, score in scores.items()}

    document = {
        "version": JSON_VERSION,
        "private": False,
        "notice": OUTSIDE_GUARANTEE,
        "target": found.target,
        "held_out": found.held_out,
        "utility": {"synthetic": finite(found.synthetic_scores), "real": finite(found.real_scores)},
        "column_distance": found.column_distance,
        "pair_distance": found.pair_distance,
        "columns": [{"name": name, "distance": column.distance} for name, column in found.columns.items()],
    }
    return json.dumps(document, indent=2)


def as_text(found: Assessment) -> str:
    lines = [OUTSIDE_GUARANTEE, ""]
    if found.target is not None:
        lines += [_model_caption(found), f"  {'trained on':<10}  synthetic   real"]
        lines += [f"  {metric:<10}  {made:>9.3f}  {real:.3f}" for metric, made, real in _scores(found)]
        lines.append("")
    lines += ["Total variation distance from the real rows (0 is the same, 1 shares nothing)"]
    lines += [f"  {distance:.3f}  {_label(name, 80)}" for name, distance in _distances(found)]
    return "\n".join(lines)


def write_page(found: Assessment, folder: Path) -> Path:
    from leakgauge.reporting.style import styled, svg_uri

    with styled(), warnings.catch_warnings():
        # The browser draws the text, with fonts that Matplotlib may lack.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        plots = [
            (name, column.distance, svg_uri(_plot(column))) for name, column in _worst_first(found)[:PLOTTED_COLUMNS]
        ]
    page = render(
        "assessment.html",
        notice=OUTSIDE_GUARANTEE,
        caption=_model_caption(found),
        scores=_scores(found),
        found=found,
        pairs=sorted(found.pairs.items(), key=lambda pair: -pair[1])[:WORST_PAIRS],
        plots=plots,
    )
    try:
        write_text(folder / "evaluation.html", page)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    return folder / "evaluation.html"


def _model_caption(found: Assessment) -> str:
    rows = "the holdout" if found.held_out else "30% of the real rows (which the generator saw; --holdout avoids that)"
    return f"LightGBM predicting {found.target!r}, scored on {rows}"


def _scores(found: Assessment) -> list[tuple[str, float, float]]:
    return [(METRICS[name], score, found.real_scores[name]) for name, score in found.synthetic_scores.items()]


def _worst_first(found: Assessment) -> list[tuple[str, Binned]]:
    return sorted(found.columns.items(), key=lambda item: -item[1].distance)


def _distances(found: Assessment) -> list[tuple[str, float]]:
    pairs = [] if found.pair_distance is None else [("(mean over pairs of columns)", found.pair_distance)]
    columns = [(name, column.distance) for name, column in _worst_first(found)]
    return [*pairs, ("(mean over columns)", found.column_distance), *columns]


def _label(text: str, width: int) -> str:
    shown = text if text.isprintable() else repr(text)
    return shown if len(shown) <= width else f"{shown[: width - 1]}…"


def _plot(column: Binned) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    from leakgauge.reporting.style import BLUE, GREY, svg_bytes

    real, synthetic = column.shares
    shown = np.flatnonzero(real + synthetic)
    figure = Figure(figsize=(4.6, 0.8 + 0.22 * len(shown)))
    axes, places = figure.subplots(), np.arange(len(shown))
    axes.barh(places - 0.2, real[shown], 0.4, color=GREY, label="real")
    axes.barh(places + 0.2, synthetic[shown], 0.4, color=BLUE, label="synthetic")
    axes.set_yticks(places, [_label(column.labels[position], 24) for position in shown])
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", visible=False)
    figure.legend(loc="outside upper right", ncols=2)
    return svg_bytes(figure)
