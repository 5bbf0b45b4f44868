"""An audit as plain data: JSON, a frame and CSV."""

import json
import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from leakgauge.diagnosis.audit.findings import Findings, Measurement
from leakgauge.evaluation.metrics import METRIC_NAMES

FORMAT_VERSION = 1
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def column_records(findings: Findings) -> list[dict[str, Any]]:
    records = []
    for name, counts in findings.counts.items():
        record = {"name": name, "kind": findings.setup.kinds[name], **asdict(counts)}
        if findings.measurement is not None:
            scores = asdict(findings.measurement.columns[name])
            judgement = scores.pop("judgement")
            record |= scores | judgement
        records.append(record)
    return records


def as_dict(findings: Findings, code: str) -> dict[str, Any]:
    setup = findings.setup
    result = {
        "format_version": FORMAT_VERSION,
        "target": setup.request.target,
        "task": setup.task,
        "metric": METRIC_NAMES[setup.task],
        "classes": list(setup.classes),
        "positive_class": list(setup.classes)[1] if setup.task == "binary" else None,
        "rows": setup.rows,
        "rows_without_target": setup.rows_without_target,
        "rows_without_time": setup.rows_without_time,
        "group": setup.request.group,
        "time": setup.request.time,
        "numbers": list(setup.numbers),
        "unread_cells": dict(setup.unread),
        "left_out": list(setup.left_out),
        "columns": column_records(findings),
        **({} if findings.measurement is None else _measured(findings.measurement)),
        "code": code,
    }
    return {key: _without_nan(value) for key, value in result.items()}


def as_json(result: dict[str, Any]) -> str:
    text = json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False)
    # JSON escapes only the lower control characters.
    return text.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)})


def as_csv(findings: Findings) -> str:
    """With a byte-order mark, which spreadsheets need to read UTF-8, and no name that they would run as a formula."""
    frame = pd.DataFrame(column_records(findings))
    frame["name"] = [f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name for name in frame["name"]]
    return "\ufeff" + str(frame.to_csv(index=False, lineterminator="\n"))


def _measured(measurement: Measurement) -> dict[str, Any]:
    table = asdict(measurement.table)
    for name, scores in table.pop("pipelines").items():
        gap = scores.pop("gap")
        table[name] = scores | {"gap": gap["mean"], "gap_low": gap["low"], "gap_high": gap["high"]}
    budget = measurement.budget
    return {
        "table": table,
        "seed": measurement.seed,
        "splits": {"columns": budget.column_splits, "honest": budget.honest_splits, "table": budget.table_splits},
        "caveat": "A verdict of no clear inflation is not proof of safety: see each column's detectable_gap.",
    }


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and math.isnan(value) else value
