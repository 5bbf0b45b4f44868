"""How the table was read, in sentences and as plain values."""

from collections.abc import Iterator
from typing import Any

from leakgauge.auditing.case import LEAST_CLASS_ROWS, Case
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.sizing import FOLDS, MOST_TRAINING_ROWS, model_settings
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
    encoded = set(case.encoded)
    roles = {
        "Levels": [c.name for c in case.features if c.name in encoded and c.numbers is None],
        "Numbers taken as levels, since they act as codes": [
            c.name for c in case.features if c.name in encoded and c.numbers is not None
        ],
        "Numbers": [c.name for c in case.features if c.name not in encoded and not c.is_date],
        "Dates, as numbers": [c.name for c in case.features if c.name not in encoded and c.is_date],
        "Trusted": list(case.options.trust),
    }
    yield from (f"{role}: {quoted(names)}." for role, names in roles.items() if names)
    for name, cells in case.unread_cells.items():
        yield f"Cells of {quoted([name])} that hold no finite number, taken as blank: {cells:,}."
    if case.left_out:
        yield f"Not in the model: {quoted(case.left_out)}."


def model_lines(case: Case, measured: Measurements) -> Iterator[str]:
    if measured.board is None:
        return
    if measured.board.model.own is not None:
        given = (
            "the table's own columns" if measured.board.model.frame is not None else "encoded levels and scaled numbers"
        )
        yield f"The scores are those of your model, given {given}."
    else:
        changes = ", ".join(f"{name}={value}" for name, value in model_settings(case).items())
        yield f"The scores are those of LightGBM with {changes or 'its defaults'}."
    if len(case.table) * (1 - 1 / FOLDS) > MOST_TRAINING_ROWS and measured.board.model.frame is None:
        yield f"Each model trains on {MOST_TRAINING_ROWS:,} rows of its fold, and its encoders on all."


def reading_record(case: Case) -> dict[str, Any]:
    return {
        "target": case.options.target,
        "task": case.task,
        "metric": case.options.metric or METRIC_NAMES[case.task],
        "classes": case.problem.classes,
        "positive_class": case.problem.classes[1] if case.task == "binary" else None,
        "rows": len(case.table),
        "rows_without_target": case.problem.rows_without_target,
        "rows_without_time": case.rows_without_time,
        "group": case.options.group,
        "time": case.options.time,
        "numbers": case.numbers,
        "encoded": case.encoded,
        "trusted": case.options.trust,
        "unread_cells": case.unread_cells,
        "left_out": case.left_out,
    }
