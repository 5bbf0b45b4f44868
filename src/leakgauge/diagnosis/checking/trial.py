"""One call of a subject on fresh noise, turned into a gap."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from leakgauge.data.names import listed
from leakgauge.diagnosis.checking.canaries import COLUMN, FEW_LEVELS, Canaries, Container, Draw
from leakgauge.diagnosis.checking.chance import AUC, Metric
from leakgauge.diagnosis.checking.mechanism import Kind, own_label_weight
from leakgauge.diagnosis.checking.outputs import holds_features, read_features, read_score
from leakgauge.diagnosis.checking.probe import recover, scored_classes
from leakgauge.diagnosis.checking.subjects import Form, Subject, SubjectError
from leakgauge.errors import InputError

LEAST_VARIED_SHARE = 0.02
"""A column that is 0 in all but this share of rows can add no more than half of it to an AUC."""


@dataclass(frozen=True)
class Trial:
    gap: float
    own_label_weight: float = 1.0
    feature: str | None = None
    dense_width: int = 0


@dataclass(frozen=True)
class Rig:
    """A subject, and canaries in a form that it accepts."""

    subject: Subject
    canaries: Canaries
    form: Form
    kind: Kind
    metric: Metric = AUC

    def run(self, levels: int, rng: np.random.Generator) -> Trial:
        draw = self.canaries.draw(levels, rng)
        output = self.subject.call(draw, self.form)
        if self.kind == "evaluation":
            return Trial(self.metric.gap(read_score(output, draw)))
        return self._recovered(output, draw)

    def blank_scores(self, rng: np.random.Generator) -> Iterator[float]:
        """Scores on columns with the least to leak: constant, then a level for nearly every row, then two levels."""
        for levels in (1, 10 * self.canaries.rows, 2):
            draw = self.canaries.draw(levels, rng)
            with suppress(SubjectError):
                yield read_score(self.subject.call(draw, self.form), draw)

    def _recovered(self, output: Any, draw: Draw) -> Trial:
        classes = scored_classes(self.canaries.task, draw.values)
        rarest = np.bincount(classes[classes >= 0]).min()
        read = read_features(output, draw, max(1, min(int(LEAST_VARIED_SHARE * len(classes)), rarest // 2)))
        found = recover(read.features, classes, draw.seed)
        if found.column is None:
            return Trial(found.gap, dense_width=read.dense_width)
        feature, codes = read.features[found.rows, found.column], [codes[found.rows] for codes in draw.codes]
        return Trial(
            found.gap, own_label_weight(feature, found.told, codes), read.names[found.column], read.dense_width
        )


def build_rig(subject: Subject, canaries: Canaries, given: Form, rng: np.random.Generator) -> tuple[Rig, list[str]]:
    """Find a way to feed the subject that it accepts. Also returns notes on what had to be changed."""
    labellings = [canaries] if canaries.y.dtype.kind in "biuf" else [canaries, canaries.with_class_codes()]
    failures = []
    for labelled in labellings:
        notes = (
            [] if labelled is canaries else ["It failed on the labels as given, so it was given class codes from 0."]
        )
        for form in _forms(given):
            try:
                return _try(subject, labelled, form, rng), notes
            except SubjectError as error:
                failures.append(error)
            if list(canaries.template.columns) != [COLUMN]:
                with suppress(SubjectError):
                    rig = _with_fewer_canaries(subject, labelled, form, rng)
                    kept = canaries.template.columns[sorted(set(canaries.leveled) - set(rig.canaries.leveled))]
                    return rig, [
                        *notes,
                        *[f"It needs the real values of {listed(kept)}, which were shuffled."][: len(kept)],
                    ]
    message = f"{subject.name} {failures[0]}"
    if list(canaries.template.columns) == [COLUMN] and failures[0].__cause__:
        message += (
            f". It was given a DataFrame with one text column, {COLUMN!r}; if it needs your columns or labels, "
            "pass X and y (--data and --target)"
        )
    raise InputError(message) from failures[0].__cause__


def _forms(given: Form) -> list[Form]:
    containers: list[Container] = ["pandas", "polars", "numpy"] if "polars" in sys.modules else ["pandas", "numpy"]
    forms = [given, Form(given.X, "pandas"), Form(given.X, "numpy"), *(Form(each, each) for each in containers)]
    return list(dict.fromkeys(forms))


def _try(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> Rig:
    draw = canaries.draw(min(FEW_LEVELS), rng)
    output = subject.call(draw, form)
    if subject.is_transformer or holds_features(output, canaries.rows):
        read_features(output, draw, 1)
        return Rig(subject, canaries, form, "transformer" if subject.is_transformer else "function")
    read_score(output, draw)
    return Rig(subject, canaries, form, "evaluation")


def _with_fewer_canaries(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> Rig:
    """A subject may parse a column, as dates or by a fixed map. Its own values, shuffled, are noise too."""
    rig = _try(subject, replace(canaries, leveled=()), form, rng)
    for position in canaries.leveled:
        with suppress(SubjectError):
            rig = _try(subject, replace(canaries, leveled=(*rig.canaries.leveled, position)), form, rng)
    return rig
