"""The ways of encoding that an audit compares."""

from dataclasses import replace

from leakgauge.data.sample import Rows
from leakgauge.data.structure import STRUCTURE_COLUMN, Structure
from leakgauge.data.task import Task
from leakgauge.encoders.naive import NaiveTargetEncoder
from leakgauge.encoders.target import TargetEncoder
from leakgauge.evaluation.scopes import Encoding


def pipeline_names(structure: Structure | None) -> tuple[str, ...]:
    return ("naive", "in_fold", *(() if structure is None else ("random_cv",)), "recommended")


def encoding_of(pipeline: str, task: Task, structure: Structure | None) -> Encoding:
    if pipeline in ("naive", "in_fold"):
        return Encoding(NaiveTargetEncoder(task=task), "before_split" if pipeline == "naive" else "in_fold")
    encoder = TargetEncoder(task=task)
    if pipeline == "recommended" and structure is not None:
        encoder.set_params(**{"groups" if structure.times is None else "time": STRUCTURE_COLUMN})
    # The encoder cross-fits by itself, so this is what a user's `Pipeline` would do.
    return Encoding(encoder, "in_fold")


def rows_for(pipeline: str, rows: Rows, structure: Structure | None) -> Rows:
    if pipeline != "recommended" or structure is None:
        return rows
    return replace(rows, levels=rows.levels.assign(**{STRUCTURE_COLUMN: structure.keys}))
