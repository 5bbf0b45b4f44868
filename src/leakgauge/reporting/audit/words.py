"""The sentences and tables of an audit. The terminal and the page show the same ones."""

import math
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from leakgauge.diagnosis.audit.findings import Findings, Measurement, Setup, TableScores
from leakgauge.diagnosis.audit.holdouts import LEAST_CLASS_ROWS
from leakgauge.diagnosis.audit.leaves import leaf_rows
from leakgauge.diagnosis.forecast import chance_score
from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS
from leakgauge.evaluation.metrics import METRIC_NAMES
from leakgauge.reporting.blocks import Grid, listed, number, ranged

if TYPE_CHECKING:
    from leakgauge.evaluation.statistics import Interval

NAMED_COLUMNS = 5
NAMED_CLASSES = 8

PIPELINES = {
    "naive": "naive: encode, then split",
    "in_fold": "in-fold: rows see their own label",
    "random_cv": "cross-fitted, random folds",
    "recommended": "recommended: cross-fitted",
}


def visible(name: str) -> str:
    """A user's text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in name)


def reading(setup: Setup) -> list[str]:
    """How the table was read."""
    request, classes = setup.request, list(setup.classes)
    task = f"{setup.task} ({'as set' if request.task else 'inferred'})"
    if setup.task == "binary":
        task += f", positive class {_names(classes[1:])} ({setup.classes[classes[1]] / setup.rows:.1%} of rows)"
    elif classes:
        task += f", {len(classes)} classes ({_names(classes, NAMED_CLASSES)})"
    sheet = "" if setup.layout.sheet is None else f" of sheet {_names([setup.layout.sheet])}"
    lines = [
        f"{setup.rows:,} rows{sheet}. Target {_names([request.target])}: {task}, scored by {METRIC_NAMES[setup.task]}."
    ]
    if setup.layout.saved_index:
        lines.append("The first column has no name, so it is left out as a saved index. Name it to audit it.")
    if index := setup.layout.index_names:
        lines.append(f"The pandas index {_names(index)} is left out. To audit it, call reset_index() first.")
    if setup.rows_without_target:
        lines.append(f"Rows without a target, left out: {setup.rows_without_target:,}.")
    if setup.rows_without_time:
        lines.append(f"Rows without a time, left out of the whole-table scores: {setup.rows_without_time:,}.")
    if rare := [name for name, rows in setup.classes.items() if rows < LEAST_CLASS_ROWS]:
        lines.append(f"Classes with fewer than {LEAST_CLASS_ROWS} rows, trained on but not scored: {_names(rare)}.")
    for kind in ("text", "whole number", "date", "number", "timestamp", "empty"):
        if names := [name for name in setup.levels if setup.kinds[name] == kind]:
            lines.append(f"Audited as levels ({kind}): {_names(names)}.")
    if setup.numbers:
        lines.append(f"In the model as numbers: {_names(setup.numbers)}.")
    for name, cells in setup.unread.items():
        lines.append(f"Cells of {_names([name])} that hold no finite number, taken as blank: {cells:,}.")
    if setup.left_out:
        lines.append(f"Not in the model: {_names(setup.left_out)}.")
    return lines


def conclusions(findings: Findings) -> list[str]:
    metric, measurement = METRIC_NAMES[findings.setup.task], findings.measurement
    if measurement is None:
        name, worst = next(iter(findings.counts.items()))
        return [
            f"Most at risk is {_names([name])}: if it were pure noise, naive target encoding could still give it a CV "
            f"{metric} of {number(worst.forecast)}, where chance is {chance_score(findings.setup.task):g}.",
            "No model was fitted. A full audit measures the gaps.",
        ]
    naive, recommended = measurement.table.pipelines["naive"], measurement.table.pipelines["recommended"]
    inflated = [name for name in findings.counts if measurement.columns[name].judgement.gap_low > 0]
    return [
        f"With naive target encoding you would believe {metric} {number(naive.cv_score)} and get "
        f"{number(naive.holdout_score)}. With the recommended encoders you get {number(recommended.holdout_score)}.",
        f"Inflated, worst first: {_names(inflated, NAMED_COLUMNS)}."
        if inflated
        else "No column shows clear inflation.",
        *_split_conclusion(findings.setup, measurement.table),
        _harm_conclusion(measurement.table.harm, metric),
    ]


def _harm_conclusion(harm: "Interval", metric: str) -> str:
    if harm.low > 0:
        return (
            "Moving the naive encoder inside the folds is not enough: training rows still see their own label, "
            f"which costs {_ranged(harm, '.3f')} of holdout {metric} against cross-fitting."
        )
    if harm.high < 0:
        gain = _with_ends(-harm.mean, -harm.high, -harm.low, ".3f")
        return f"In-fold encoding does no harm here: its holdout {metric} is {gain} above cross-fitting on those folds."
    return f"In-fold encoding shows no clear cost against cross-fitting: {_ranged(harm)}."


def _split_conclusion(setup: Setup, table: TableScores) -> list[str]:
    if table.from_encoding is None or table.from_split is None:
        return []
    clean = table.pipelines["random_cv"].gap
    return [
        f"The naive gap of {number(table.pipelines['naive'].gap.mean, '+.3f')} has two parts: "
        f"{_ranged(table.from_encoding)} comes from the encoding and {_ranged(table.from_split)} from validating on a "
        f"random split when new data is {holdout_kind(setup)}.",
        f"Cross-fitted encoders on random folds still show a gap of {_ranged(clean)}: cut the folds like the holdout."
        if clean.low > 0
        else f"Cross-fitted encoders on random folds show no clear gap: {_ranged(clean)}.",
    ]


def holdout_kind(setup: Setup) -> str:
    group, time = setup.request.group, setup.request.time
    if group is None:
        return "a random fifth of the rows" if time is None else f"the latest rows by {_names([time])}"
    return f"whole groups of {_names([group])}" + ("" if time is None else f" that start latest by {_names([time])}")


def counts_grid(findings: Findings) -> Grid:
    return Grid(
        ("column", "levels", "least rows", "median rows", "most rows", "one-row levels", "unseen rows", "forecast"),
        [
            (
                visible(name),
                *(f"{count:,.1f}".removesuffix(".0") for count in (c.levels, c.least_rows, c.median_rows, c.most_rows)),
                *(f"{share:.1%}" for share in (c.singleton_share, c.unseen_share)),
                number(c.forecast),
            )
            for name, c in findings.counts.items()
        ],
    )


def gaps_grid(findings: Findings, measurement: Measurement) -> Grid:
    rows = []
    for name in findings.counts:
        scores = measurement.columns[name]
        judged = scores.judgement
        verdict = judged.verdict
        if not math.isnan(judged.detectable_gap):
            verdict += f" ({number(max(judged.detectable_gap, 0.001))})"
        elif judged.gap_low <= 0:
            verdict += " (–)"
        gap = _with_ends(judged.gap, judged.gap_low, judged.gap_high, "+.3f")
        rows.append((visible(name), number(scores.cv_score), number(scores.honest_score), gap, verdict))
    return Grid(("column", "naive CV", "honest", "gap [95% interval]", "verdict (detectable gap)"), rows)


def table_grid(table: TableScores) -> Grid:
    return Grid(
        ("encoding", "CV score", "holdout", "gap [95% interval]"),
        [
            (pipeline_label(name, table), number(scores.cv_score), number(scores.holdout_score), _ranged(scores.gap))
            for name, scores in table.pipelines.items()
        ],
    )


def pipeline_label(name: str, table: TableScores) -> str:
    return "recommended: matching folds" if name == "recommended" and table.from_split else PIPELINES[name]


def counts_note(setup: Setup) -> str:
    return (
        "Least, median and most are rows a level. Unseen rows are holdout rows whose level is new. The forecast is the "
        f"CV {METRIC_NAMES[setup.task]} that naive encoding gives pure noise with these counts (chance is "
        f"{chance_score(setup.task):g}); trees stay below it where levels are few."
    )


def gaps_note(setup: Setup, measurement: Measurement) -> str:
    leaf = leaf_rows(setup.rows)
    model = "default LightGBM" if leaf == DEFAULT_LEAF_ROWS else f"LightGBM with leaves of at least {leaf} rows"
    return (
        f"Each column alone, in {model}. The gap is the naive CV score minus the holdout score, over "
        f"{measurement.budget.column_splits} random splits (a fifth held out, one fold of five validated), with t "
        "intervals widened by Holm's method. Honest is the cross-fitted score. “No clear inflation” is not proof of "
        "safety: beside it stands the smallest gap that this run would detect four times in five, or – if the model "
        "learned nothing."
    )


def table_note(setup: Setup, measurement: Measurement) -> str:
    fixed = (
        " That holdout is the same in every split, so the intervals leave out its noise. Matching folds validate on "
        "the rows just before it, once, and the model is then refitted."
        if setup.request.time
        else ""
    )
    splits = measurement.budget.table_splits
    return f"All columns together, over {splits} splits. The holdout is {holdout_kind(setup)}.{fixed}"


def _ranged(interval: "Interval", spec: str = "+.3f") -> str:
    return _with_ends(interval.mean, interval.low, interval.high, spec)


def _with_ends(mean: float, low: float, high: float, spec: str) -> str:
    return ranged({"value": mean, "value_low": low if low < high else math.nan, "value_high": high}, "value", spec)


def _names(names: Iterable[str], most: int = 15) -> str:
    quoted = [f"“{visible(name)}”" for name in names]
    return listed([*quoted[:most], f"{len(quoted) - most} more"] if len(quoted) > most + 1 else quoted)
