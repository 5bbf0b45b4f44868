"""One call of a subject on fresh noise, turned into a gap."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from leakgauge.checking.canaries import COLUMN, FEW_LEVELS, Canaries, Container, Draw
from leakgauge.checking.chance import AUC, Metric
from leakgauge.checking.features import read_features
from leakgauge.checking.mechanism import SubjectKind, own_label_weight
from leakgauge.checking.probe import recover, scored_classes
from leakgauge.checking.returned import find_features, holds_features, is_untouched
from leakgauge.checking.scores import read_score
from leakgauge.checking.subjects import Form, Subject, SubjectError, UnsuitedError, reading_output
from leakgauge.data.names import listed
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
    adds_rows: bool = False
    own_label_weight: float = 1.0


@dataclass(frozen=True)
class Harness:
    """A subject, and canaries in a form that it accepts."""

    subject: Subject
    canaries: Canaries
    form: Form
    kind: SubjectKind
    metric: Metric = AUC
    is_idle: bool = False
    """The subject gave the canaries back as they were."""
    traces_label: bool = False
    """Also work out each trial's `own_label_weight`."""
    notes: tuple[str, ...] = ()
    """What had to be changed for the subject to run."""

    def shuffled(self) -> "Harness":
        return replace(self, canaries=replace(self.canaries, keep_order=False))

    def run(self, levels: int | None, rng: np.random.Generator) -> Trial:
        draw = self.canaries.draw(levels, rng)
        output = self.subject.call(draw, self.form)
        with reading_output():
            if self.kind == "evaluation":
                return Trial(self.metric.gap(read_score(output, draw)))
            return self._recovered(output, draw)

    def score(
        self, rng: np.random.Generator, levels: int, *, commonest_share: float | None = None, rescaled: bool = False
    ) -> float | None:
        canaries = self.canaries.with_commonest_class_at(commonest_share, rng) if commonest_share else self.canaries
        draw = (canaries.with_rescaled_labels() if rescaled else canaries).draw(levels, rng)
        with suppress(SubjectError), reading_output():
            return read_score(self.subject.call(draw, self.form), draw)
        return None

    def _recovered(self, output: Any, draw: Draw) -> Trial:
        returned = find_features(output, draw)
        classes = scored_classes(self.canaries.task, draw.values[returned.rows])
        counts = np.bincount(classes[classes >= 0])
        if np.count_nonzero(counts) < 2:
            raise SubjectError("kept too few rows of a second class")
        read = read_features(returned.blocks, max(1, min(int(LEAST_VARIED_SHARE * len(classes)), counts.min() // 2)))
        found = recover(read.matrix, classes, draw.seed)
        trial = Trial(found.gap, read.names[found.column], read.dense_width, len(classes) > len(draw.y))
        if not self.traces_label:
            return trial
        rows = returned.rows[found.rows]
        # The feature may average the labels as numbers, or one class's share.
        labels = [found.told] if self.canaries.task == "binary" else [found.told, draw.values[rows]]
        feature, X = read.matrix[found.rows, found.column], draw.X.take(rows)
        weight = min(own_label_weight(feature, label, X) for label in labels)
        return replace(trial, own_label_weight=weight)


def build_harness(subject: Subject, canaries: Canaries, given: Form, rng: np.random.Generator) -> Harness:
    """Find a way to feed the subject that it accepts."""
    failures: list[SubjectError] = []
    idle = None
    for variant, notes in _variants(canaries):
        try:
            harness = _in_any_form(subject, variant, given, rng)
        except UnsuitedError as error:
            failures.append(error)
            continue
        except SubjectError as error:
            raise InputError(f"{subject.name} {error}") from None
        if not harness.is_idle:
            return replace(harness, notes=(*notes, *harness.notes))
        idle = idle or harness
    hint = f". It was given a DataFrame with one text column, {COLUMN!r}; {PASS_DATA}" if canaries.is_made_up else ""
    if idle:
        return replace(idle, notes=(f"It returned its input unchanged{hint}.",))
    raise InputError(f"{subject.name} {failures[0]}{hint}") from failures[0].__cause__


def _variants(canaries: Canaries) -> Iterator[tuple[Canaries, tuple[str, ...]]]:
    for typed in map(canaries.with_dtype, DTYPES) if canaries.is_made_up else [canaries]:
        yield typed, ()
        if typed.y.dtype.kind not in "biuf":
            yield typed.with_class_codes(), ("It failed on the labels as given, so it was given class codes from 0.",)


def _in_any_form(subject: Subject, canaries: Canaries, given: Form, rng: np.random.Generator) -> Harness:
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


@reading_output()
def _try(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> Harness:
    # Enough levels for code that keeps the top ten, and enough rows of each for code that needs all in every fold.
    draw = canaries.draw(int(np.clip(canaries.rows // 50, min(FEW_LEVELS), 50)), rng)
    output = subject.call(draw, form)
    if subject.is_transformer or holds_features(output, draw):
        read_features(find_features(output, draw).blocks, 1)
        kind: SubjectKind = "transformer" if subject.is_transformer else "function"
        is_idle = is_untouched(output, draw) and _leaves_many_levels(subject, canaries, form, rng)
        return Harness(subject, canaries, form, kind, is_idle=is_idle)
    read_score(output, draw)
    return Harness(subject, canaries, form, "evaluation")


def _leaves_many_levels(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> bool:
    """Some code touches only rare levels, or only columns that have many."""
    draw = canaries.draw(canaries.rows // min(canaries.rows_a_level), rng)
    with suppress(SubjectError):
        return is_untouched(subject.call(draw, form), draw)
    return True


def _with_fewer_canaries(subject: Subject, canaries: Canaries, form: Form, rng: np.random.Generator) -> Harness:
    """A subject may parse a column, as dates or by a fixed map. Its own values, shuffled, are noise too."""
    harness = _try(subject, replace(canaries, leveled=()), form, rng)
    for position in canaries.leveled:
        with suppress(SubjectError):
            harness = _try(subject, replace(canaries, leveled=(*harness.canaries.leveled, position)), form, rng)
    kept = canaries.template.columns[sorted(set(canaries.leveled) - set(harness.canaries.leveled))]
    notes = (f"It needs the real values of {listed(kept)}, which were shuffled.",) if len(kept) else ()
    return replace(harness, notes=notes)
