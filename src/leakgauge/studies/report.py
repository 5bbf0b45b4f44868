"""The workflow's page. Each study's section is stored, so that the page can be joined without running the study."""

import json
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from leakgauge.atomic import write_text
from leakgauge.evaluation.statistics import VERDICT_CAVEAT, seed_methods
from leakgauge.findings.blocks import Block, Bullets, Facts, Heading, Paragraph, Picture, Section
from leakgauge.findings.page import as_html, as_page
from leakgauge.loading import load_object
from leakgauge.studies import results
from leakgauge.studies.chapters.parts import Chapter, Chart, Row
from leakgauge.studies.grid import STAMPS, Study


def write_section(study: Study, write: str, charts: Sequence[Chart]) -> None:
    @cache
    def tables(name: str) -> list[Row]:
        return list(results.read(study, f"{name}.csv").to_dict("records"))

    chapter = load_object(write)(study, tables)
    pictures = {
        chart.name: Picture(chart.caption, Path(study.path(f"figures/{chart.name}.svg")).read_bytes())
        for chart in charts
    }
    html = as_html(list(_blocks(study, chapter, pictures)))
    write_text(study.path("section.json"), json.dumps({"findings": chapter.summary, "html": html}))
    _remove_dropped_figures(study, pictures)


def write_report(studies: Sequence[Mapping[str, str]], path: str) -> None:
    """Every current study's summary, and then their sections."""
    summaries, sections, notes = [], [], ["Brackets hold 95% intervals."]
    for study in studies:
        name, title, section = study["name"], study["title"], Path(study["section"])
        if not section.exists():
            notes.append(f"“{title}” has not been run; its target is {name}.")
        elif not Path(study["stamp"]).exists():
            notes.append(f"The results of “{title}” are stale and left out; run the target {name} to renew them.")
        else:
            stored = json.loads(section.read_bytes())
            summaries.append(Bullets(stored["findings"], title, link=name))
            sections.append(Section(name, stored["html"]))
    write_text(path, as_page("What leaks out of a table", [*summaries, Paragraph(" ".join(notes), "note"), *sections]))


def _blocks(study: Study, chapter: Chapter, pictures: Mapping[str, Picture]) -> Iterator[Block]:
    yield Heading(study.title)
    yield from map(Paragraph, chapter.introduction)
    yield Facts(list(chapter.terms.items()))
    caveat = VERDICT_CAVEAT if study.kind == "encoding" else ""
    seeds = f"with seeds from {study.seeds[0]} to {study.seeds[-1]}"
    yield Paragraph(f"{study.cells:,} cells, {seeds}. {seed_methods(len(study.seeds))} {caveat}", "note")
    for item in chapter.items:
        yield Heading(item.title, level=3)
        yield from map(Paragraph, item.text)
        yield from (pictures[name] for name in item.charts if name in pictures)
        yield from item.grids


def _remove_dropped_figures(study: Study, current: Container[str]) -> None:
    """Only those with a stamp, which the workflow drew: a user's own files stay."""
    for png in Path(study.path("figures")).glob("*.png"):
        if png.stem not in current and (stamps := list(Path(STAMPS).glob(f"{study.figure_rule(png.stem)}.*"))):
            for path in [png, png.with_suffix(".svg"), *stamps]:
                path.unlink(missing_ok=True)
