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
from leakgauge.diagnosis.checking.outputs import holds_features, is_untouched, read_features, read_score
from leakgauge.diagnosis.checking.probe import recover, scored_classes
from leakgauge.diagnosis.checking.subjects import Form, Subject, SubjectError, UnsuitedError
from leakgauge.errors import InputError

LEAST_VARIED_SHARE = 0.02
"""A column that is 0 in all but this share of rows can add no more than half of it to an AUC."""
DTYPES = ("str", "object", "category", "int64")
"""Code often picks its columns by type, so a made-up canary takes the first type that the subject encodes."""
PASS_DATA = "if it needs your columns or labels, pass X and y (--data and --target)"


@dataclass(frozen=True)
class Trial:
    gap: float
    feature: str | None = None
    dense_width: int = 0
    own_label_weight: float = 1.0


@dataclass(frozen=True)
class Rig:
    """A subject, and canaries in a form that it accepts."""

    subject: Subject
    canaries: Canaries
    form: Form
    kind: Kind
    metric: Metric = AUC
    is_idle: bool = False
    """The subject gave the canaries back as they were."""
    traces_label: bool = False
    """Also work out each trial's `own_label_weight`."""
    notes: tuple[str, ...] = ()
    """What had to be changed for the subject to run."""

    def shuffled(self) -> "Rig":
        return replace(self, canaries=replace(self.canaries, keep_order=False))

    def run(self, levels: int | None, rng: np.random.Generator) -> Trial:
        draw = self.canaries.draw(levels, rng)
        output = self.subject.call(draw, self.form)
        if self.kind == "evaluation":
            return Trial(self.metric.gap(read_score(output, draw)))
        return self._recovered(output, draw)

    def score(self, levels: int, rng: np.random.Generator) -> float | None:
        draw = self.canaries.draw(levels, rng)
        with suppress(SubjectError):
            return read_score(self.subject.call(draw, self.form), draw)
        return None

    def _recovered(self, output: Any, draw: Draw) -> Trial:
        classes = scored_classes(self.canaries.task, draw.values)
        rarest = np.bincount(classes[classes >= 0]).min()
        read = read_features(output, draw, max(1, min(int(LEAST_VARIED_SHARE * len(classes)), rarest // 2)))
        found = recover(read.features, classes, draw.seed)
        trial = Trial(found.gap, read.names[found.column], read.dense_width)
        if not self.traces_label:
            return trial
        weight = own_label_weight(read.features[found.rows, found.column], found.told, draw.X.take(found.rows))
        return replace(trial, own_label_weight=weight)


def build_rig(subject: Subject, canaries: Canaries, given: Form, rng: np.random.Generator) -> Rig:
    """Find a way to feed the subject that it accepts."""
    failures: list[SubjectError] = []
    idle = None
    for variant, notes in _variants(canaries):
        try:
            rig = _in_any_form(subject, variant, given, rng)
        except UnsuitedError as error:
            failures.append(error)
            continue
        except SubjectError as error:
            raise InputError(f"{subject.name} {error}") from None
        if not rig.is_idle:
            return replace(rig, notes=(*notes, *rig.notes))
        idle = idle or rig
    hint = f". It was given a DataFrame with one text column, {COLUMN!r}; {PASS_DATA}" if canaries.is_made_up else ""
    if idle:
        return replace(idle, notes=(f"It returned its input unchanged{hint}.",))
    raise InputError(f"{subject.name} {failures[0]}{hint}") from failures[0].__cause__


def _variants(canaries: Canaries) -> Iterator[tuple[Canaries, tuple[str, ...]]]:
    for typed in map(canaries.with_dtype, DTYPES) if canaries.is_made_up else [canaries]:
        yield typed, ()
        if typed.y.dtype.kind not in "biuf":
            yield typed.with_class_codes(), ("It failed on the labels as given, so it was given class codes from 0.",)


def _in_any_form(subject: Subject, canaries: Canaries, given: Form, rng: np.random.Generator) -> Rig:
    failures = []
    for form in _forms(given):
        try:
            return _try(subject, canaries, form, rng)
        except UnsuitedError as error:
            failures.append(error)
        if not canaries.is_made_up:
            with suppress(SubjectError):
                return _with_fewer_canaries(subject, canaries, form, rng)
    raise failures[0]


def _forms(given: Form) -> list[Form]:
    containers: list[Container] = ["pandas", "polars", "numpy"] if "polars" in sys.modules else ["pandas", "numpy"]
    forms = [given, Form(given.X, "pandas"), Form(given.X, "numpy"), *(Form(each, each) for each in containers)]
    return list(dict.fromkeys(forms))


def _try(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> Rig:
    # Enough levels for code that keeps the top ten, and enough rows of each for code that needs all in every fold.
    draw = canaries.draw(int(np.clip(canaries.rows // 50, min(FEW_LEVELS), 50)), rng)
    output = subject.call(draw, form)
    if subject.is_transformer or holds_features(output, canaries.rows):
        read_features(output, draw, 1)
        kind: Kind = "transformer" if subject.is_transformer else "function"
        return Rig(subject, canaries, form, kind, is_idle=is_untouched(output, draw))
    read_score(output, draw)
    return Rig(subject, canaries, form, "evaluation")


def _with_fewer_canaries(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> Rig:
    """A subject may parse a column, as dates or by a fixed map. Its own values, shuffled, are noise too."""
    rig = _try(subject, replace(canaries, leveled=()), form, rng)
    for position in canaries.leveled:
        with suppress(SubjectError):
            rig = _try(subject, replace(canaries, leveled=(*rig.canaries.leveled, position)), form, rng)
    kept = canaries.template.columns[sorted(set(canaries.leveled) - set(rig.canaries.leveled))]
    notes = (f"It needs the real values of {listed(kept)}, which were shuffled.",) if len(kept) else ()
    return replace(rig, notes=notes)
