"""How the table was read, in sentences and as plain values."""

from collections.abc import Iterator
from typing import Any, get_args

from leakgauge.auditing.case import LEAST_CLASS_ROWS, Case
from leakgauge.data.column import ColumnKind
from leakgauge.evaluation.metrics import METRIC_NAMES
from leakgauge.findings.wording import quoted

NAMED_CLASSES = 8


def reading_lines(case: Case) -> Iterator[str]:
    origin, rows = case.table.origin, len(case.table)
    classes = dict(zip(case.problem.classes, case.data.class_rows, strict=True))
    task = f"{case.task} ({'as set' if case.options.task else 'inferred'})"
    if case.task == "binary":
        positive = case.problem.classes[1]
        task += f", positive class {quoted([positive])} ({classes[positive] / rows:.1%} of rows)"
    elif classes:
        task += f", {len(classes)} classes ({quoted(classes, NAMED_CLASSES)})"
    sheet = "" if origin.sheet is None else f" of sheet {quoted([origin.sheet])}"
    yield f"{rows:,} rows{sheet}. Target {quoted([case.options.target])}: {task}."
    if origin.skipped_lines:
        yield f"Lines left out as titles, remarks, totals or repeated headers: {origin.skipped_lines:,}."
    if origin.saved_index:
        yield "The first column has no name, so it is left out as a saved index. Name it to audit it."
    if origin.index_names:
        yield f"The pandas index {quoted(origin.index_names)} is left out. To audit it, call reset_index() first."
    if case.problem.rows_without_target:
        yield f"Rows without a target, left out: {case.problem.rows_without_target:,}."
    if case.rows_without_time:
        yield f"Rows without a time, left out of the whole-table scores: {case.rows_without_time:,}."
    if rare := [name for name, count in classes.items() if count < LEAST_CLASS_ROWS]:
        yield f"Classes with fewer than {LEAST_CLASS_ROWS} rows, trained on but not scored: {quoted(rare)}."
    for kind in get_args(ColumnKind):
        if names := [name for name in case.levels if case.table[name].kind == kind]:
            yield f"Audited as levels ({kind}): {quoted(names)}."
    if case.numbers:
        yield f"In the model as numbers: {quoted(case.numbers)}."
    for name, cells in case.unread_cells.items():
        yield f"Cells of {quoted([name])} that hold no finite number, taken as blank: {cells:,}."
    if case.left_out:
        yield f"Not in the model: {quoted(case.left_out)}."


def reading_record(case: Case) -> dict[str, Any]:
    return {
        "target": case.options.target,
        "task": case.task,
        "metric": METRIC_NAMES[case.task],
        "classes": case.problem.classes,
        "positive_class": case.problem.classes[1] if case.task == "binary" else None,
        "rows": len(case.table),
        "rows_without_target": case.problem.rows_without_target,
        "rows_without_time": case.rows_without_time,
        "group": case.options.group,
        "time": case.options.time,
        "numbers": case.numbers,
        "unread_cells": case.unread_cells,
        "left_out": case.left_out,
    }
