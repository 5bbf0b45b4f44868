"""Columns that differ between the training and the test table, and how well a model tells the two apart."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from leakgauge.auditing.case import Case
from leakgauge.auditing.leads import CLEAR, Lead, sized
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import without
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import number, quoted

FALSE_ALARMS = 0.01
LEAST_DISTANCE = 0.05
"""The share of rows that would have to move. Less is not worth a word, however large the tables."""
COMPARED_LEVELS = 20
CLASSIFIED_ROWS = 10_000
TOLD_APART = 0.6
NAMED = 4


def absent(case: Case, measured: Measurements) -> Iterator[Lead]:
    """A column that the test table lacks, or leaves blank, is not known when predicting."""
    if case.test is None:
        return
    training = len(case.table)
    names = [
        column.name
        for column in case.suspects
        if column.name not in measured.named
        and (
            column.name not in case.stacked
            or (not case.stacked[column.name].codes[training:].any() and _is_mostly_filled(case, column))
        )
    ]
    if names:
        evidence = f"The test table has no values of {quoted(names)}."
        finding = Finding("shift", "leak", evidence, "Train only on columns that the test table has.", tuple(names))
        yield Lead(finding, without(*names), ("with those columns", "without"), is_telling=True)


def detect(case: Case, measured: Measurements) -> Iterator[Finding]:
    if case.test is None:
        return
    used = (column for column in case.features if column.name not in {*measured.honest.unused, *case.options.trust})
    # IDs differ between any two tables.
    columns = [case.stacked[c.name] for c in used if c.name in case.stacked and not _is_serial(c)]
    # The rows of one entity are alike, and together count as one draw.
    entity, training = measured.honest.entity, len(case.table)
    draw = 1.0 if entity is None else training / len(np.unique(entity.codes))
    differences = {c.name: _difference(c, training, FALSE_ALARMS / len(columns), draw) for c in columns}
    shifted = sorted((name for name in differences if differences[name][0]), key=lambda name: -differences[name][0])
    apart = None if measured.board is None or not columns else _told_apart(case, columns)
    if not shifted and (apart is None or apart < TOLD_APART + 2 / math.sqrt(min(len(case.test), training) / draw)):
        return
    ways = "; ".join(f"{quoted([name])} {differences[name][1]}" for name in shifted[:NAMED])
    more = f"; and {len(shifted) - NAMED} more" if shifted[NAMED:] else ""
    evidence = (
        f"The test table differs from the training table{f': {ways}{more}' if ways else ', in no single column'}."
    )
    evidence += "" if apart is None else f" A model tells their rows apart with an AUC of {number(apart)}."
    remedy = "Were both tables made in the same way? If not, mend that, or validate on rows like the test table's."
    finding = Finding("shift", "note", evidence, remedy, tuple(shifted))
    if measured.board is None or not shifted:
        yield finding
        return
    effect = measured.board[measured.honest] - measured.board[measured.honest | without(*shifted)]
    those = "that column" if len(shifted) == 1 else "those columns"
    evidence += f" {number(max(effect.score, 0))} of the score rests on {those}."
    matters = apart is not None and apart >= TOLD_APART and effect.exceeds(CLEAR, 1)
    yield sized(replace(finding, severity="suspect" if matters else "note", evidence=evidence), effect)


def _is_mostly_filled(case: Case, column: CodedColumn) -> bool:
    """So that a few test rows are not all blank by chance."""
    assert case.test is not None
    return bool((column.counts[BLANK_CODE] / len(column.codes)) ** len(case.test) < FALSE_ALARMS / 100)


def _is_serial(column: CodedColumn) -> bool:
    if column.numbers is None or not column.is_whole:
        return column.is_identifier and not column.is_date
    return column.is_identifier and column.span < 3 * column.distinct


def _difference(column: CodedColumn, training: int, level: float, draw_rows: float) -> tuple[float, str]:
    """The share of rows that would have to move, with its description, or 0 if chance could explain it."""
    known, tested = (np.bincount(part, minlength=len(column.counts)) for part in np.split(column.codes, [training]))
    if column.numbers is not None:
        # Kolmogorov and Smirnov's distance, with blanks first, and its bound by Dvoretzky, Kiefer and Wolfowitz.
        distance = float(np.abs(known.cumsum() / known.sum() - tested.cumsum() / tested.sum()).max())
        by_chance = math.sqrt(math.log(2 / level) / 2 * draw_rows * (1 / known.sum() + 1 / tested.sum()))
        is_clear = distance > max(by_chance, LEAST_DISTANCE)
        return (distance, _numbers_described(column, training, distance)) if is_clear else (0, "")
    from scipy.stats import chi2_contingency

    # Each training row is set against the others, so that rare levels are as often new as they are in the test table.
    common = np.argsort(-known, kind="stable")[:COMPARED_LEVELS]
    common = common[known[common] > 5]
    rare = np.ones(len(known), bool)
    rare[common] = False
    table = np.array(
        [
            [*counts[common], counts[rare & (known > alone)].sum(), counts[rare & (known <= alone)].sum()]
            for counts, alone in ((known, 1), (tested, 0))
        ]
    )
    shares = table / table.sum(axis=1, keepdims=True)
    distance, used = float(np.abs(shares[0] - shares[1]).sum() / 2), table.sum(axis=0) > 0
    # A row that is alone with its level in training makes the test conservative by a factor of about two.
    draws = table[:, used] / 1.5 / draw_rows
    if distance < LEAST_DISTANCE or used.sum() < 2 or chi2_contingency(draws).pvalue >= level:
        return 0, ""
    is_new = shares[1, -1] - shares[0, -1] > distance / 2
    return (
        distance,
        f"has new levels in {shares[1, -1]:.0%} of its rows"
        if is_new
        else f"has other levels in {distance:.0%} of its rows",
    )


def _numbers_described(column: CodedColumn, training: int, distance: float) -> str:
    assert column.numbers is not None
    known, tested = np.split(column.numbers, [training])
    blanks = np.isnan(known).mean(), np.isnan(tested).mean()
    if abs(blanks[1] - blanks[0]) > distance / 2:
        return f"is blank in {blanks[1]:.0%} of its rows, against {blanks[0]:.0%}"
    means = [np.nanmean(part) for part in (tested, known)]
    shown = [str(np.datetime64(int(mean), "s").astype("M8[D]")) if column.is_date else f"{mean:,.4g}" for mean in means]
    return f"has a mean of {shown[0]}, against {shown[1]}"


def _told_apart(case: Case, columns: list[CodedColumn]) -> float:
    """The AUC of a model that guesses which table a row is from, on rows that it has not seen."""
    from leakgauge.encoders.target import TargetEncoder
    from leakgauge.evaluation.learners import Training, boosting
    from leakgauge.evaluation.metrics import auc

    rng, training = np.random.default_rng(case.options.seed), len(case.table)
    parts = np.split(np.arange(len(columns[0].codes)), [training])
    rows = np.concatenate([rng.permutation(part)[:CLASSIFIED_ROWS] for part in parts])
    taught, scored = rows[::2], rows[1::2]
    if min(map(len, parts)) < 4:
        return 0.5
    features = []
    for column in columns:
        if column.numbers is None:
            encoder = TargetEncoder(task="binary").fit(column.codes[taught, None], taught >= training)
            features.append([encoder.transform(column.codes[part, None])[:, 0] for part in (taught, scored)])
        else:
            features.append([column.numbers[part] for part in (taught, scored)])
    known, unseen = (np.column_stack(part) for part in zip(*features, strict=True))
    examples = Training(known, (taught >= training).astype(np.intp), "binary", case.options.seed)
    return auc(scored >= training, boosting.fit(examples, num_leaves=8, max_bin=63)(unseen))
