"""The chapter that compares encoders: inflation, harm and time."""

from collections.abc import Iterator

from leakgauge.findings.blocks import Grid
from leakgauge.findings.wording import joined, number, p_value
from leakgauge.studies.chapters import general, grids
from leakgauge.studies.chapters.parts import Chapter, Chart, Item, Tables, one, ranged, where
from leakgauge.studies.grid import Study

INTRODUCTION = (
    "An encoder can fail in two ways. It can inflate: the cross-validated score promises more than new rows give. Or "
    "it can harm: the score is honest, but lower than another encoder's, because the model learned to trust features "
    "that held each training row's own label. These cells run the encoders that leakgauge.encoders ships, with their "
    "default settings, under a tree model (LightGBM) and a linear one.",
)
TERMS = {
    "harm": "The holdout score lost against the condition's best encoder, on the same seeds.",
    "naive, in_fold, oof": "Level means: from all development rows, from the fold's training rows, or cross-fitted.",
    "leave_one_out, ordered": "Level means without the row itself, or from the rows before it in a random order.",
    "woe, embedding": "Cross-fitted log odds; a learned vector for each level.",
    "onehot, label, hashing, count": "Encoders that never see a label.",
    "native": "LightGBM's own handling of categories.",
    **grids.TERMS,
}
TABLES = {
    "adult": ("Adult with a noise ID", "Adult's columns of text and some of its numbers, with a random ID added."),
    "many_levels": (
        "An informative column with many levels",
        "Each level has its own effect on the label. Naive encoding has a head start on the holdout here, since it "
        "reads a quarter more rows than a fold's training part.",
    ),
}


def charts(study: Study) -> list[Chart]:
    return general.with_the_rest(study, _own_charts(study))


def _own_charts(study: Study) -> list[Chart]:
    return [
        chart
        for name, (title, _) in TABLES.items()
        for chart in general.dot_chart(
            study,
            name,
            [f"{name}_tree", f"{name}_linear"],
            f"{title}: inflation, harm and the time of five fits with their encoding.",
            metrics=["gap", "harm", "seconds"],
            down="name",
        )
    ]


def write(study: Study, tables: Tables) -> Chapter:
    own = _own_charts(study)
    items = [
        Item(
            TABLES[chart.name][0],
            TABLES[chart.name][1:],
            [chart.name],
            [_grid(tables, name) for name in chart.options["conditions"]],
        )
        for chart in own
    ]
    items += [*general.other_items(study, tables, own), grids.paired_item(tables, folded=True)]
    return Chapter(list(_findings(study, tables)), INTRODUCTION, items, TERMS)


def _grid(tables: Tables, condition: str) -> Grid:
    body = []
    for row in sorted(where(tables("summary"), condition=condition), key=lambda row: row["harm"]):
        names = {"condition": condition, "encoder": row["encoder"]}
        test = one(tables("tests"), family="harm", **names)
        body.append(
            [
                *(row["encoder"], number(row["holdout_score"]), ranged(row, "harm", ".3f")),
                p_value(test["p_holm"]) if test else "–",
                *(ranged(row, "gap"), row["verdict"], ranged(one(tables("times"), **names), "seconds", ".2f")),
            ]
        )
    return Grid([condition, "holdout", "harm", "its p (Holm)", "gap", "verdict", "CPU seconds"], body)


def _findings(study: Study, tables: Tables) -> Iterator[str]:
    summary = tables("summary")
    yield from general.write(study, tables).summary
    if honest := where(summary, verdict="no clear inflation"):
        worst = max(honest, key=lambda row: row["harm"])
        yield (
            f"A score without clear inflation can still be a poor one: {worst['encoder']} loses "
            f"{ranged(worst, 'harm', '.3f')} of holdout score at {worst['condition']}."
        )
    harms: dict[str, float] = {}
    for row in summary:
        harms[row["encoder"]] = max(harms.get(row["encoder"], 0), row["harm"])
    steady = sorted(harms, key=lambda encoder: harms[encoder])[:3]
    yield f"The smallest worst-case harm is that of {joined(f'{name} ({number(harms[name])})' for name in steady)}."
