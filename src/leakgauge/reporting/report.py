"""The one page: findings first, then each study whose results are current."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from leakgauge.execution.atomic import write_text
from leakgauge.reporting.page import render

DATA_FILES = ("templates/report.html", "templates/base.html", "templates/style.css")


def write_report(studies: Sequence[Mapping[str, str]], path: str) -> None:
    current, stale, absent = [], [], []
    for study in studies:
        section = Path(study["section"])
        if not section.exists():
            absent.append(study)
        elif Path(study["stamp"]).exists():
            current.append({**study, **json.loads(section.read_bytes())})
        else:
            stale.append(study)
    write_text(path, render("report.html", current=current, stale=stale, absent=absent))
