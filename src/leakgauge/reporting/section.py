"""A study's section of the report, stored so that the page can be joined without running the study."""

import json
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path

from leakgauge.evaluation.statistics import VERDICT_CAVEAT, seed_methods
from leakgauge.execution.atomic import write_text
from leakgauge.execution.loading import load_object
from leakgauge.reporting.blocks import Chart, Row
from leakgauge.reporting.page import render
from leakgauge.reporting.style import svg_uri
from leakgauge.studies import results
from leakgauge.studies.grid import STAMPS, Study

DATA_FILES = ("templates/section.html",)


def write_section(study: Study, write: str, charts: Sequence[Chart]) -> None:
    @cache
    def tables(name: str) -> list[Row]:
        return list(results.read(study, f"{name}.csv").to_dict("records"))

    chapter = load_object(write)(study, tables)
    images = {
        chart.name: (svg_uri(Path(study.path(f"figures/{chart.name}.svg")).read_bytes()), chart.caption)
        for chart in charts
    }
    methods = seed_methods(len(study.seeds))
    caveat = VERDICT_CAVEAT if study.kind == "encoding" else ""
    html = render("section.html", study=study, chapter=chapter, images=images, methods=methods, caveat=caveat)
    write_text(study.path("section.json"), json.dumps({"findings": chapter.findings, "html": html}))
    _remove_dropped_figures(study, images)


def _remove_dropped_figures(study: Study, current: Container[str]) -> None:
    """Only those with a stamp, which the workflow drew: a user's own files stay."""
    for png in Path(study.path("figures")).glob("*.png"):
        if png.stem not in current and (stamps := list(Path(STAMPS).glob(f"{study.figure_rule(png.stem)}.*"))):
            for path in [png, png.with_suffix(".svg"), *stamps]:
                path.unlink(missing_ok=True)
