"""The chapter of the study of private synthetic tables."""

import math
from collections import Counter
from collections.abc import Iterator

from leakgauge.findings.blocks import Grid
from leakgauge.findings.wording import joined, number, p_value
from leakgauge.studies.chapters.general import dot_chart, sweep_chart
from leakgauge.studies.chapters.parts import Chapter, Chart, Item, Row, Tables, one, ranged, where
from leakgauge.studies.grid import Study

UTILITY = {"accuracy": "accuracy", "macro_f1": "macro F1", "auc": "AUC"}
FIDELITY = {
    "wsd_1": "1-way Wasserstein",
    "capital_gain_gap": "capital-gain gap",
    "capital_loss_gap": "capital-loss gap",
    "education_inconsistency": "inconsistent education",
}
TERMS = {
    "ε": "The privacy budget: smaller means more noise and more privacy. ∞ means no noise.",
    "official": "Tab-PE with its own embedding: numbers scaled to their range, categories one-hot.",
    "robust_numeric": "Capital as presence plus log amount, and less weight on the sampling weight fnlwgt.",
    "adult_semantic": "As robust_numeric, with a penalty where education and its number disagree.",
    "public_fe": "Features binned by common knowledge about the census.",
    "robust_no_…": "robust_numeric without the presence coordinates, or without capital at all.",
    "default": "The generator of leakgauge synth: 1,000 rows, or 10,000, or without a declared schema.",
    "real_1000, real_full": "Ceilings: the classifier trained on 1,000 real rows, or on all 33,334.",
    "Wasserstein": "The distance between real and synthetic rows, over single columns, pairs or triples.",
    "capital gap": "The error in the share of rows with any capital gain, or loss.",
}


def charts(study: Study) -> list[Chart]:
    budgets = Counter(name for _, name in dict.fromkeys((arm.condition, arm.name) for arm in study.arms))
    swept = [name for name, count in budgets.items() if count > 1]
    ceilings = [arm.name for arm in study.arms if arm.condition == "real"]
    return [
        *dot_chart(study, "accuracy", ["epsilon_1"], "Utility at ε = 1.", metrics=list(UTILITY), down="name"),
        *dot_chart(
            study, "fidelity", ["epsilon_1"], "Fidelity at ε = 1; lower is better.", metrics=list(FIDELITY), down="name"
        ),
        *sweep_chart(
            study,
            "accuracy_by_epsilon",
            ["epsilon"],
            "Accuracy against the privacy budget. Dashed lines are real rows and the majority class.",
            metrics=["accuracy"],
            names=swept,
            ceilings=ceilings,
        ),
    ]


def write(study: Study, tables: Tables) -> Chapter:
    summary = tables("summary")
    at_one = where(summary, condition="epsilon_1")
    introduction = [
        "A released table can give away the people in it. Differential privacy bounds that risk by adding noise. "
        "Tab-PE makes a private table by evolving random rows: real rows only cast noisy votes for their nearest "
        "candidate, and an embedding decides what is near. This study varies the embedding and the budget on Adult "
        "(Becker and Kohavi, UCI, CC BY 4.0), trains a classifier on each synthetic table and scores it on real rows.",
        f"Our classifier is {study.options['learner']}; the published one was TabICL (XGBoost for all real rows), so "
        "accuracy, F1 and AUC are not like for like. Fidelity needs no classifier and can be compared. The noise here "
        "is seeded and the data is public: these runs are not private.",
    ]
    fidelity_note = "As published, Tab-PE's capital gaps and inconsistency are taken on its final pool of 4,000 rows."
    shortfall_note = (
        "Points of accuracy lost at ε = 1 against 1,000 real rows. Noise is what removing the noise wins back, and "
        "the generator's part is what remains."
    )
    verdict_note = (
        "A claim is supported if each of its differences has the predicted sign, an interval that excludes 0 and a "
        "Holm-adjusted p-value under 0.05, and contradicted if the opposite holds for any."
    )
    items = [
        Item("Accuracy by embedding", list(_ranking(tables)), ["accuracy"], [_means(at_one, UTILITY, ".1f", 100)]),
        Item("Fidelity by embedding", [fidelity_note], ["fidelity"], [_means(at_one, FIDELITY, ".3f", 1)]),
        Item("Accuracy against ε", [], ["accuracy_by_epsilon"], [_means(summary, UTILITY, ".1f", 100, "Every run")]),
        Item("Verdicts", [verdict_note], grids=[_verdicts(tables)]),
        Item("Where the shortfall comes from", [shortfall_note], grids=[_shortfall(tables)]),
        Item("Every published figure beside ours", grids=list(_comparisons(tables))),
    ]
    return Chapter(list(_findings(study, tables)), introduction, items, TERMS)


def _budget(epsilon: float) -> str:
    return "–" if math.isnan(epsilon) else f"{epsilon:g}".replace("inf", "∞")


def _means(rows: list[Row], metrics: dict[str, str], spec: str, scale: int, summary: str = "") -> Grid:
    body = [
        [row["method"], _budget(row["epsilon"]), *(ranged(row, metric, spec, scale) for metric in metrics)]
        for row in rows
    ]
    return Grid(
        ["method", "ε", *(title + (" (%)" if scale == 100 else "") for title in metrics.values())], body, summary
    )


def _verdicts(tables: Tables) -> Grid:
    body = []
    for claim in tables("verdicts"):
        for index, test in enumerate(where(tables("tests"), claim=claim["claim"])):
            beyond = "" if math.isnan(test["beyond"]) else f", less that at ε = {_budget(test['beyond'])}"
            metric = (UTILITY | FIDELITY)[test["metric"]]
            measured = f"{metric}: {test['method']} − {test['against']} at ε = {_budget(test['epsilon'])}{beyond}"
            lead = ["", ""] if index else [claim["claim"], claim["verdict"]]
            body.append(
                [
                    *lead,
                    measured,
                    "above 0" if test["sign"] > 0 else "below 0",
                    ranged(test, "difference"),
                    p_value(test["p_holm"]),
                ]
            )
    return Grid(["claim", "verdict", "difference", "predicted", "measured", "p (Holm)"], body)


def _shortfall(tables: Tables) -> Grid:
    rows, parts = tables("shortfall"), ["total", "noise", "generator"]
    body = [
        [method, *(ranged(one(rows, method=method, part=part), "difference", "+.1f", 100) for part in parts)]
        for method in dict.fromkeys(row["method"] for row in rows)
    ]
    return Grid(["method", *parts], body)


def _comparisons(tables: Tables) -> Iterator[Grid]:
    for name in dict.fromkeys(row["table"] for row in tables("comparison")):
        rows = where(tables("comparison"), table=name)
        body = [
            [
                *(row["method"], _budget(row["epsilon"]), row["metric"], number(row["published"], ".4f")),
                *(number(row["published_sd"], ".4f"), ranged(row, "ours", ".4f"), str(row["seeds"])),
                row["note"] if isinstance(row["note"], str) else "",
            ]
            for row in rows
        ]
        header = ["method", "ε", "metric", "published", "its sd", "ours", "our seeds", "note"]
        yield Grid(header, body, f"The published table “{name}”: {len(rows)} figures")


def _ranking(tables: Tables) -> Iterator[str]:
    rows = [row for row in where(tables("comparison"), table="variants", metric="accuracy") if row["seeds"]]
    if len(rows) > 1:
        ours, published = (
            [row["method"] for row in sorted(rows, key=lambda row: -row[column])] for column in ["ours", "published"]
        )
        same = "as published" if ours == published else f"whereas the published order is {joined(published)}"
        yield f"By mean accuracy at ε = 1 the embeddings rank {joined(ours)}, {same}."


def _findings(study: Study, tables: Tables) -> Iterator[str]:
    named = {
        ("official", "epsilon_1"): "Tab-PE's table at ε = 1",
        ("default", "epsilon_1"): "leakgauge's default at ε = 1",
        ("real_1000", "real"): "1,000 real rows",
    }
    found = [
        (title, one(tables("summary"), method=method, condition=condition))
        for (method, condition), title in named.items()
    ]
    if scores := [f"{ranged(row, 'accuracy', '.1f', 100)}% on {title}" for title, row in found if row]:
        yield f"A classifier's accuracy on Adult is {joined(scores)}."
    yield from _ranking(tables)
    parts = [one(tables("shortfall"), method="official", part=part) for part in ["noise", "generator"]]
    if all(parts):
        noise, generator = (ranged(row, "difference", ".1f", 100) for row in parts)
        yield f"Against real rows, Tab-PE loses {noise} points to noise and {generator} to the generator itself."
    verdicts = Counter(row["verdict"] for row in tables("verdicts"))
    counts = joined(f"{count} {verdict}" for verdict, count in verdicts.items())
    yield f"Verdicts on the claims tested, with {len(study.seeds)} seeds: {counts}."
