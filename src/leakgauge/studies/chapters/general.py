"""A chapter for any grid of encoders, and for what a user adds to a shipped study."""

from collections.abc import Collection, Sequence

from leakgauge.findings.wording import joined
from leakgauge.studies.chapters import grids
from leakgauge.studies.chapters.parts import Chapter, Chart, Item, Tables, ranged, where
from leakgauge.studies.grid import Study, Sweep

BARS = "Bars are 95% intervals of the mean over seeds."
ANATOMY = Chart(
    "anatomy",
    "anatomy",
    "One seed from inside. Right: rows grouped by their encoded value, with 95% Wilson intervals.",
)


def charts(study: Study) -> list[Chart]:
    return with_the_rest(study, [ANATOMY] if has_table(study, "anatomy") else [])


def write(study: Study, tables: Tables) -> Chapter:
    summary = tables("summary")
    inflated = where(summary, verdict="inflated")
    worst = max(summary, key=lambda row: row["gap"])
    findings = [
        f"{len(inflated)} of {len(summary)} pairs of condition and encoder are inflated"
        + (f", under {joined(dict.fromkeys(row['encoder'] for row in inflated))}." if inflated else ".")
        + " For the others there is no clear inflation, which is not proof of safety.",
        f"The largest gap is {ranged(worst, 'gap')}, for {worst['encoder']} at {worst['condition']}.",
    ]
    items = other_items(study, tables, [])
    if tables("matched") or tables("pooled"):
        items.append(Item("Across conditions", grids=[grids.matched(tables), grids.pooled(tables)]))
    if has_table(study, "anatomy"):
        items.append(Item("One seed from inside", charts=["anatomy"], grids=[grids.anatomy(tables)]))
    introduction = "Each cell encodes a table, cross-validates a model on it, and scores a holdout."
    return Chapter(findings, [introduction], [*items, grids.paired_item(tables)], grids.TERMS)


def has_table(study: Study, name: str) -> bool:
    return any(table.name == name for table in study.tables)


def sweep_chart(
    study: Study, name: str, sweeps: dict[str, str] | Sequence[str], caption: str, **options: object
) -> list[Chart]:
    """A chart of those of `sweeps` that the study still has. A dictionary gives each a title."""
    kept = [sweep for sweep in sweeps if study.sweep(sweep)]
    titles = [sweeps[sweep] for sweep in kept] if isinstance(sweeps, dict) else []
    return [Chart(name, "sweep", f"{caption} {BARS}", {"sweeps": kept, "titles": titles, **options})] if kept else []


def dot_chart(study: Study, name: str, conditions: Sequence[str], caption: str, **options: object) -> list[Chart]:
    """A chart of those of `conditions` that the study still has."""
    kept = [condition for condition in dict.fromkeys(conditions) if condition in study.conditions]
    return [Chart(name, "dots", f"{caption} {BARS}", {"conditions": kept, **options})] if kept else []


def shown_conditions(study: Study, shown: Collection[Chart]) -> list[str]:
    names = [name for chart in shown for name in chart.options.get("conditions", [])]
    for chart in shown:
        names += [
            name for sweep in study.sweeps if sweep.name in chart.options.get("sweeps", []) for name in sweep.conditions
        ]
    return list(dict.fromkeys(names))


def with_the_rest(study: Study, shown: list[Chart]) -> list[Chart]:
    """Add a chart for every sweep and condition that none of `shown` covers."""
    sweeps, conditions = _uncovered(study, shown)
    rest = []
    for sweep in sweeps:
        caption = f"The gap and the holdout score as {sweep.setting} moves."
        rest += sweep_chart(study, f"sweep_{sweep.name}", [sweep.name], caption, metrics=["gap", "holdout_score"])
    encoders = {arm.name for arm in study.arms if arm.condition in conditions}
    down = "name" if len(encoders) > max(3, len(conditions)) else "condition"
    return [*shown, *rest, *dot_chart(study, "conditions", conditions, "The gap and the holdout score.", down=down)]


def other_items(study: Study, tables: Tables, shown: list[Chart]) -> list[Item]:
    """The items for the charts that `with_the_rest` adds."""
    sweeps, conditions = _uncovered(study, shown)
    items = [
        Item(f"Sweep: {sweep.name}", charts=[f"sweep_{sweep.name}"], grids=[grids.scores(tables, sweep.conditions)])
        for sweep in sweeps
    ]
    if conditions:
        title = "Other conditions" if shown or sweeps else "Conditions"
        items.append(Item(title, charts=["conditions"], grids=[grids.scores(tables, conditions)]))
    return items


def _uncovered(study: Study, shown: list[Chart]) -> tuple[list[Sweep], list[str]]:
    covered = {name for chart in shown for name in chart.options.get("sweeps", [])}
    placed = {*shown_conditions(study, shown), *(name for sweep in study.sweeps for name in sweep.conditions)}
    sweeps = [sweep for sweep in study.sweeps if sweep.name not in covered]
    return sweeps, [name for name in study.conditions if name not in placed]
