"""The tables that the chapters on encoders share."""

from collections.abc import Iterable

from leakgauge.findings.blocks import Grid
from leakgauge.findings.wording import number, p_value
from leakgauge.studies.chapters.parts import Item, Row, Tables, one, ranged

TERMS = {
    "level": "One distinct value of a categorical column.",
    "CV score": "The mean score over cross-validation folds: AUC for classes (0.5 is chance), R² for numbers.",
    "holdout": "Rows that neither the encoder nor the model has seen. Each fold's own model scores them.",
    "gap": "The CV score minus the holdout score. It is 0 on average when nothing leaks.",
    "inflated": "The gap's 95% interval lies above 0.",
}


def scores(tables: Tables, conditions: Iterable[str], summary: str = "") -> Grid:
    """Our scores for these conditions, with any published figure in brackets of its own column."""
    wanted = {condition: position for position, condition in enumerate(conditions)}
    rows = sorted(
        (row for row in tables("summary") if row["condition"] in wanted), key=lambda row: wanted[row["condition"]]
    )
    compared = any(figure["condition"] in wanted for figure in tables("comparison"))
    header, body = ["condition", "encoder"], [[row["condition"], row["encoder"]] for row in rows]
    for metric, title, spec in [
        ("cv_score", "CV score", ".3f"),
        ("holdout_score", "holdout", ".3f"),
        ("gap", "gap", "+.3f"),
    ]:
        header += [title, "published"] if compared else [title]
        for cells, row in zip(body, rows, strict=True):
            cells.append(ranged(row, metric) if metric == "gap" else number(row[metric]))
            if compared:
                figure = one(tables("comparison"), condition=row["condition"], encoder=row["encoder"], metric=metric)
                cells.append(ranged(figure, "published", spec))
    return Grid(
        [*header, "verdict"], [[*cells, row["verdict"]] for cells, row in zip(body, rows, strict=True)], summary
    )


def paired(rows: Iterable[Row], summary: str = "") -> Grid:
    header = ["family", "condition", "comparison", "difference", "statistic", "p", "Holm", "Bonferroni"]
    body = [
        [
            *(row["family"], row["condition"], f"{row['metric']}: {row['encoder']} − {row['against']}"),
            *(ranged(row, "difference"), number(row["statistic"], ".3g")),
            *(p_value(row[column]) for column in ["p_value", "p_holm", "p_bonferroni"]),
        ]
        for row in rows
    ]
    return Grid(header, body, summary)


def paired_item(tables: Tables, folded: bool = False) -> Item:
    text = (
        "Each encoder is compared with another on the same seeds. Holm's and Bonferroni's adjustments allow for the "
        "number of tests in a family; the primary test, at the base condition, is a family of its own."
    )
    rows = tables("tests")
    return Item("Paired tests", [text], grids=[paired(rows, f"All {len(rows)} tests" if folded else "")])


def matched(tables: Tables) -> Grid:
    body = [
        [row["encoder"], f"{row['first']} − {row['second']}", ranged(row, "difference"), p_value(row["p_holm"])]
        for row in tables("matched")
    ]
    return Grid(["encoder", "conditions", "difference in gap", "p (Holm)"], body)


def pooled(tables: Tables) -> Grid:
    published = ranged(one(tables("comparison"), condition="pooled"), "published")
    body = [[row["encoder"], str(row["conditions"]), ranged(row, "gap", "+.4f"), published] for row in tables("pooled")]
    return Grid(["encoder", "conditions pooled", "gap", "published"], body)


def anatomy(tables: Tables) -> Grid:
    facts = {
        "levels_seen": ("levels seen", ".0f"),
        "singleton_share": ("share of levels with one row", ".2f"),
        "at_most_two_share": ("share of levels with at most two rows", ".2f"),
        "correlation_development": ("correlation of encoding and label, development rows", ".3f"),
        "correlation_holdout": ("correlation of encoding and label, holdout", ".3f"),
        "cv_score": ("CV score", ".3f"),
        "holdout_score": ("holdout score", ".3f"),
    }
    body = []
    for row in tables("anatomy"):
        title, spec = facts[row["metric"]]
        published = one(tables("comparison"), condition="anatomy", metric=row["metric"]).get("published")
        body.append([title, number(row["value"], spec), number(published, spec)])
    return Grid(["fact", "ours", "published"], body)
