"""The chapter of the target-encoding study: the seven items of its protocol."""

import math
from collections.abc import Iterator

from leakgauge.findings.wording import joined, number, p_value
from leakgauge.studies.chapters import general, grids
from leakgauge.studies.chapters.general import dot_chart, shown_conditions, sweep_chart
from leakgauge.studies.chapters.parts import Chapter, Chart, Item, Tables, one, ranged, where
from leakgauge.studies.grid import Study

INTRODUCTION = (
    "Target encoding replaces each level of a column (a shop, a postcode) by the mean label of its rows. Done before "
    "the data is split, it lets each validation row's own label into its feature, and cross-validation then reports "
    "a score that new data will not give. This study measures by how much, mostly on columns of pure noise, where "
    "the true AUC is 0.5. One encoded column is the only feature, and the model is LightGBM with default settings.",
    "It reproduces a study published in a Japanese-language article of 2026. Crosses in the figures, and the columns "
    "headed “published”, give that article's values.",
)
TERMS = {
    "naive": "Level means from all development rows, computed before the folds are cut.",
    "oof": "Out of fold: each training row is encoded from other rows of its fold's training part.",
    "smoothing m": "Pulls a level's mean towards the overall mean, as if it had m more average rows.",
    **grids.TERMS,
}


def charts(study: Study) -> list[Chart]:
    return general.with_the_rest(study, _own_charts(study))


def _own_charts(study: Study) -> list[Chart]:
    pairs = [name for pair in study.options.get("matched", []) for name in pair]
    scores = ["cv_score", "holdout_score", "gap"]
    return [
        *sweep_chart(study, "gap_by_levels", ["levels"], "The gap of a noise column, by its number of levels."),
        *sweep_chart(study, "gap_by_rows_and_smoothing", ["rows", "smoothing"], "The gap by rows, and by smoothing."),
        *dot_chart(study, "matched_pairs", pairs, "Neighbouring conditions have equal rows a level.", metrics=["gap"]),
        *dot_chart(study, "informative", ["informative"], "A column that carries signal.", metrics=scores),
        *dot_chart(study, "adult", ["adult_noise", "adult_native_country"], "Two columns on Adult.", metrics=scores),
        *([general.ANATOMY] if general.has_table(study, "anatomy") else []),
    ]


def write(study: Study, tables: Tables) -> Chapter:
    own = {chart.name: chart for chart in _own_charts(study)}

    def item(title: str, name: str, *text: str) -> Iterator[Item]:
        if name in own:
            more = [grids.matched(tables)] if name == "matched_pairs" else []
            yield Item(title, text, [name], [grids.scores(tables, shown_conditions(study, [own[name]])), *more])

    items = [
        *item(
            "1. The gap against the number of levels",
            "gap_by_levels",
            "With the rows fixed, more levels mean fewer rows in each, so a row's own label weighs more in its "
            "level's mean.",
            *_inflated_along(study, tables, "levels"),
        ),
        *item(
            "2. The gap against rows, and against smoothing",
            "gap_by_rows_and_smoothing",
            "More rows dilute a row's own label. Smoothing shrinks the values, but a tree reads only their order.",
            *_inflated_along(study, tables, "rows"),
            *_inflated_along(study, tables, "smoothing"),
        ),
        *item(
            "3. Pairs with the same rows a level",
            "matched_pairs",
            "If rows a level alone decided the gap, the two conditions of a pair would agree. The shipped pairs have "
            "about 20 rows a level (levels_200, rows_2000) and about 80 (levels_50, rows_8000).",
        ),
    ]
    if tables("pooled"):
        text = (
            f"The mean gap over the sweeps of {joined(study.options['pooled'])}. Conditions share a seed's labels, so "
            "the interval resamples whole seeds."
        )
        items.append(Item("4. The out-of-fold gap, pooled", [text], grids=[grids.pooled(tables)]))
    items += item(
        "5. A column that carries signal",
        "informative",
        "A remedy is of no use if it destroys signal. This column is the label plus noise, cut into ten levels.",
    )
    items += item(
        "6. Real data: Adult",
        "adult",
        "Adult has 48,842 census rows (Becker and Kohavi, UCI, CC BY 4.0), and the label is income above 50K. "
        "adult_noise adds a random ID; adult_native_country encodes a real column, where most rows share one level.",
    )
    if "anatomy" in own:
        text = (
            f"Seed {study.seeds[0]} of {study.options['anatomy']}. In a level of one row, the naive value is that "
            "row's label. The value predicts the label in the rows that it was computed from, and only there."
        )
        items.append(Item("7. One seed from inside", [text], ["anatomy"], [grids.anatomy(tables)]))
    items += [*general.other_items(study, tables, list(own.values())), grids.paired_item(tables)]
    findings = list(_findings(study, tables)) or general.write(study, tables).summary
    return Chapter(findings, INTRODUCTION, items, TERMS)


def _inflated_along(study: Study, tables: Tables, name: str) -> Iterator[str]:
    if sweep := study.sweep(name):
        inflated = {row["condition"] for row in where(tables("summary"), encoder="naive", verdict="inflated")}
        values = [f"{value:,}" for condition, value in sweep.conditions.items() if condition in inflated]
        yield (
            f"Naive encoding is inflated at {name} = {joined(values)}."
            if values
            else f"No value of {name} shows clear inflation under naive encoding."
        )


def _findings(study: Study, tables: Tables) -> Iterator[str]:
    summary = tables("summary")
    noise = {
        arm.condition: arm.components["source"].params
        for arm in study.arms
        if arm.components["source"].use.endswith(":noise")
    }
    if naive := [row for row in where(summary, encoder="naive") if row["condition"] in noise]:
        worst = max(naive, key=lambda row: row["gap"])
        shape = noise[worst["condition"]]
        yield (
            f"Target encoding before the split gave a column of pure noise ({shape['levels']:,} levels, "
            f"{shape['rows']:,} rows) a cross-validated score of {number(worst['cv_score'])}. On new rows it scored "
            f"{number(worst['holdout_score'])}: a gap of {ranged(worst, 'gap')}."
        )
    if test := one(tables("tests"), family="primary", encoder="naive"):
        significance = "" if math.isnan(test["p_value"]) else f" (p = {p_value(test['p_value'])})"
        yield (
            f"At the base condition, {test['condition']}, the naive gap minus the out-of-fold gap is "
            f"{ranged(test, 'difference')}{significance}."
        )
    for pooled in tables("pooled"):
        inflated = len(where(summary, encoder=pooled["encoder"], verdict="inflated"))
        yield (
            f"Encoded out of fold, the gap pooled over {pooled['conditions']} conditions is {ranged(pooled, 'gap')}. "
            f"{inflated} of all {len(study.conditions)} conditions are inflated that way, against "
            f"{len(where(summary, encoder='naive', verdict='inflated'))} under naive encoding."
        )
    signal = [one(summary, condition="informative", encoder=encoder) for encoder in ["oof", "naive"]]
    if all(signal):
        kept, before = (number(row["holdout_score"]) for row in signal)
        yield f"A column with real signal scores {kept} on the holdout out of fold, and {before} under naive encoding."
    if means := [row for row in tables("comparison") if row["condition"] != "anatomy"]:
        furthest = max(abs(row["difference"]) for row in means)
        yield f"Our {len(means)} mean scores and gaps differ from the published ones by at most {number(furthest)}."
