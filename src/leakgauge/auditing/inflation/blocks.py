"""The sentences and tables about target encoding."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from leakgauge.auditing.case import Case
from leakgauge.auditing.inflation import plots
from leakgauge.auditing.inflation.counts import ColumnCounts
from leakgauge.auditing.inflation.forecast import chance_score
from leakgauge.auditing.inflation.results import Inflation, TableScores
from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS, leaf_rows
from leakgauge.evaluation.metrics import METRIC_NAMES
from leakgauge.findings.blocks import Block, Bullets, Grid, Heading, Paragraph, Picture
from leakgauge.findings.wording import number, quoted, with_interval

if TYPE_CHECKING:
    from leakgauge.evaluation.statistics import Interval

NAMED_COLUMNS = 5
LISTED_COLUMNS = 40
PIPELINES = {
    "naive": "naive: encode, then split",
    "in_fold": "in-fold: rows see their own label",
    "random_cv": "cross-fitted, random folds",
    "recommended": "recommended: cross-fitted",
}


def inflation_blocks(case: Case, counts: Mapping[str, ColumnCounts], inflation: Inflation | None) -> Iterator[Block]:
    if not counts:
        return
    metric = METRIC_NAMES[case.task]
    yield Heading("If you target-encode")
    yield Paragraph(
        "This part takes every column as it stands, whole numbers as levels, and ignores the findings above.", "note"
    )
    yield Bullets(conclusions(case, counts, inflation))
    caption = "The gap that each column's level counts forecast, were it pure noise"
    if inflation is not None:
        labels = [pipeline_label(name, inflation.table) for name in inflation.table.pipelines]
        yield Heading("The whole table", level=3)
        yield Picture(
            "The line is the gap. A holdout score further left with no line is harm without inflation.",
            partial(plots.whole_table, inflation.table, labels, metric),
        )
        yield table_grid(inflation.table)
        yield Paragraph(table_note(case, inflation), "note")
        caption = "Each column's measured gap with its 95% interval, beside the gap forecast for pure noise"
    caption += f" (the worst {plots.MOST_COLUMNS})." if len(counts) > plots.MOST_COLUMNS else "."
    yield Heading("Each column", level=3)
    if len(counts) > LISTED_COLUMNS:
        yield Paragraph(f"These are the worst {LISTED_COLUMNS} of {len(counts):,}. The JSON and columns.csv have all.")
        counts = dict(islice(counts.items(), LISTED_COLUMNS))
    yield Picture(caption, partial(plots.each_column, counts, inflation, metric))
    if inflation is not None:
        yield gaps_grid(counts, inflation)
        yield Paragraph(gaps_note(case, inflation), "note")
    yield counts_grid(counts)
    yield Paragraph(counts_note(case), "note")


def conclusions(case: Case, counts: Mapping[str, ColumnCounts], inflation: Inflation | None) -> list[str]:
    metric = METRIC_NAMES[case.task]
    if inflation is None:
        name, worst = next(iter(counts.items()))
        return [
            f"Most at risk is {quoted([name])}: if it were pure noise, naive target encoding could still give it a CV "
            f"{metric} of {number(worst.forecast)}, where chance is {chance_score(case.task):g}.",
            "No model was fitted. A full audit measures the gaps.",
        ]
    naive, recommended = inflation.table.pipelines["naive"], inflation.table.pipelines["recommended"]
    inflated = [name for name in counts if inflation.columns[name].judgement.gap_low > 0]
    return [
        f"With naive target encoding you would believe {metric} {number(naive.cv_score)} and get "
        f"{number(naive.holdout_score)}. With cross-fitting you get {number(recommended.holdout_score)}.",
        f"Inflated, worst first: {quoted(inflated, NAMED_COLUMNS)}."
        if inflated
        else "No column shows clear inflation.",
        *_split_conclusion(case, inflation.table),
        _harm_conclusion(inflation.table.harm, metric),
    ]


def _harm_conclusion(harm: "Interval", metric: str) -> str:
    if harm.low > 0:
        return (
            "Moving the naive encoder inside the folds is not enough: training rows still see their own label, "
            f"which costs {ranged(harm, '.3f')} of holdout {metric} against cross-fitting."
        )
    if harm.high < 0:
        gain = _with_ends(-harm.mean, -harm.high, -harm.low, ".3f")
        return f"In-fold encoding does no harm here: its holdout {metric} is {gain} above cross-fitting on those folds."
    return f"In-fold encoding shows no clear cost against cross-fitting: {ranged(harm)}."


def _split_conclusion(case: Case, table: TableScores) -> list[str]:
    if table.from_encoding is None or table.from_split is None:
        return []
    clean = table.pipelines["random_cv"].gap
    return [
        f"The naive gap of {number(table.pipelines['naive'].gap.mean, '+.3f')} has two parts: "
        f"{ranged(table.from_encoding)} comes from the encoding and {ranged(table.from_split)} from validating on a "
        f"random split when new data is {holdout_kind(case)}.",
        f"Cross-fitted encoders on random folds still show a gap of {ranged(clean)}: cut the folds like the holdout."
        if clean.low > 0
        else f"Cross-fitted encoders on random folds show no clear gap: {ranged(clean)}.",
    ]


def holdout_kind(case: Case) -> str:
    group, time = case.options.group, case.options.time
    if group is None:
        return "a random fifth of the rows" if time is None else f"the latest rows by {quoted([time])}"
    return f"whole groups of {quoted([group])}" + ("" if time is None else f" that start latest by {quoted([time])}")


def counts_grid(counts: Mapping[str, ColumnCounts]) -> Grid:
    return Grid(
        ("column", "levels", "least rows", "median rows", "most rows", "one-row levels", "unseen rows", "forecast"),
        [
            (
                name,
                *(f"{count:,.1f}".removesuffix(".0") for count in (c.levels, c.least_rows, c.median_rows, c.most_rows)),
                *(f"{share:.1%}" for share in (c.singleton_share, c.unseen_share)),
                number(c.forecast),
            )
            for name, c in counts.items()
        ],
        name="counts",
    )


def gaps_grid(counts: Mapping[str, ColumnCounts], inflation: Inflation) -> Grid:
    rows = []
    for name in counts:
        scores = inflation.columns[name]
        judged = scores.judgement
        verdict = judged.verdict
        if not math.isnan(judged.detectable_gap):
            verdict += f" ({number(max(judged.detectable_gap, 0.001))})"
        elif judged.gap_low <= 0:
            verdict += " (–)"
        gap = _with_ends(judged.gap, judged.gap_low, judged.gap_high, "+.3f")
        rows.append((name, number(scores.cv_score), number(scores.honest_score), gap, verdict))
    return Grid(("column", "naive CV", "honest", "gap [95% interval]", "verdict (detectable gap)"), rows, name="gaps")


def table_grid(table: TableScores) -> Grid:
    return Grid(
        ("encoding", "CV score", "holdout", "gap [95% interval]"),
        [
            (pipeline_label(name, table), number(scores.cv_score), number(scores.holdout_score), ranged(scores.gap))
            for name, scores in table.pipelines.items()
        ],
        name="whole",
    )


def pipeline_label(name: str, table: TableScores) -> str:
    return "recommended: matching folds" if name == "recommended" and table.from_split else PIPELINES[name]


def counts_note(case: Case) -> str:
    return (
        "Least, median and most count the rows that share a level. "
        "Unseen rows are holdout rows whose level is new. The forecast is the "
        f"CV {METRIC_NAMES[case.task]} that naive encoding gives pure noise with these counts (chance is "
        f"{chance_score(case.task):g}); trees stay below it where levels are few."
    )


def gaps_note(case: Case, inflation: Inflation) -> str:
    leaf = leaf_rows(len(case.table))
    model = "default LightGBM" if leaf == DEFAULT_LEAF_ROWS else f"LightGBM with leaves of at least {leaf} rows"
    model = "a model that counts labels in LightGBM's bins" if inflation.effort.counts_columns else model
    return (
        f"Each column alone, in {model}. The gap is the naive CV score minus the holdout score, over "
        f"{inflation.effort.column_splits} random splits (a fifth held out, one fold of five validated), with t "
        "intervals widened by Holm's method. Honest is the cross-fitted score. “No clear inflation” is not proof of "
        "safety: beside it stands the smallest gap that this run would detect four times in five, or – if the model "
        "learned nothing."
    )


def table_note(case: Case, inflation: Inflation) -> str:
    fixed = (
        " That holdout is the same in every split, so the intervals leave out its noise. Matching folds validate on "
        "the rows just before it, once, and the model is then refitted."
        if case.options.time
        else ""
    )
    splits = inflation.effort.table_splits
    return f"All columns together, over {splits} splits. The holdout is {holdout_kind(case)}.{fixed}"


def ranged(interval: "Interval", spec: str = "+.3f") -> str:
    return _with_ends(interval.mean, interval.low, interval.high, spec)


def _with_ends(mean: float, low: float, high: float, spec: str) -> str:
    return with_interval(mean, low if low < high else math.nan, high, spec)
