"""The steps that turn a study's tables into figures and a section, and the sections into one page."""

from dataclasses import dataclass
from importlib import import_module

from leakgauge.studies.chapters.parts import Chart
from leakgauge.studies.engine.jobs import Step
from leakgauge.studies.engine.plan import Plan
from leakgauge.studies.grid import RESULTS, Study

PACKAGE = "leakgauge.studies"


@dataclass(frozen=True)
class SectionSteps:
    study: Study
    figures: list[tuple[Chart, Step]]
    step: Step

    @property
    def steps(self) -> list[Step]:
        return [*(step for _, step in self.figures), self.step]


class ReportSteps:
    def __init__(self, plan: Plan) -> None:
        self.sections = {name: _section(plan, study) for name, study in plan.studies.items()}
        studies = [
            {"name": name, "title": found.study.title, "section": found.step.outputs[0], "stamp": found.step.stamp}
            for name, found in self.sections.items()
        ]
        path = f"{RESULTS}/report.html"
        self.page = plan.add_step(
            "report", f"{PACKAGE}.report:write_report", {"studies": studies, "path": path}, [], [path]
        )


def _section(plan: Plan, study: Study) -> SectionSteps:
    chapter = f"{PACKAGE}.chapters.{study.chapter}"
    tables = plan.table_steps(study)[1:]
    figures = []
    for chart in import_module(chapter).charts(study):
        draw = f"{PACKAGE}.figures.{chart.kind}:draw"
        paths = [study.path(f"figures/{chart.name}.{ending}") for ending in ["png", "svg"]]
        name = study.figure_rule(chart.name)
        arguments = {"study": study, "draw": draw, "options": chart.options, "paths": paths}
        figures.append((chart, plan.add_step(name, f"{PACKAGE}.figures.save:save", arguments, tables, paths, [draw])))
    step = plan.add_step(
        f"{study.name}__section",
        f"{PACKAGE}.report:write_section",
        {"study": study, "write": f"{chapter}:write", "charts": [chart for chart, _ in figures]},
        [*tables, *(step for _, step in figures)],
        [study.path("section.json")],
        [f"{chapter}:write"],
    )
    return SectionSteps(study, figures, step)
