"""An audit from the table to its findings: screen by counting, settle the leads by fitting, and review."""

import math
from collections.abc import Callable, Iterable
from itertools import count

from leakgauge.auditing.case import Case
from leakgauge.auditing.detectors import REVIEWS, SCREENS, Detector
from leakgauge.auditing.holdouts import strata_of, structured_split
from leakgauge.auditing.inflation.counts import count_levels
from leakgauge.auditing.leads import Lead, Settlement, settle
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import Scenario
from leakgauge.errors import InputError
from leakgauge.findings.finding import Finding

MOST_ROUNDS = 4
Progress = Callable[[str], object]


def run_audit(case: Case, progress: Progress) -> tuple[Measurements, list[Finding]]:
    measured = Measurements()
    if not case.options.quick:
        # Only now, since a quick audit would spend half its time importing the learner.
        from leakgauge.auditing.scores import Scoreboard

        fits = count(1)
        measured.board = Scoreboard(case, lambda: progress(f"Fitting models to size the findings: {next(fits)} done"))
        progress("Counting")
    screened = _detect(SCREENS, case, measured)
    _measure_encoding(case, measured, progress)
    if measured.board is None:
        unmeasured = [lead.unmeasured() for lead in measured.leads if lead.is_counted]
        return measured, [*screened, *unmeasured, *_detect(REVIEWS, case, measured)]
    for _ in range(MOST_ROUNDS):
        settled, known = settle(measured.leads, measured.board), len(measured.leads)
        _require_scores(case, measured, settled)
        measured.honest = settled.honest
        reviewed = _detect(REVIEWS, case, measured)
        if len(measured.leads) == known:
            break
    unsettled = [lead.unmeasured() for lead in measured.leads[known:]]
    return measured, [*screened, *settled.findings, *reviewed, *unsettled]


def _detect(detectors: Iterable[Detector], case: Case, measured: Measurements) -> list[Finding]:
    """The findings. The leads go to `measured`, where the next detector sees them."""
    findings = []
    for detect in detectors:
        found = list(detect(case, measured))
        measured.leads += [each for each in found if isinstance(each, Lead)]
        findings += [each for each in found if isinstance(each, Finding)]
    return findings


def _require_scores(case: Case, measured: Measurements, settled: Settlement) -> None:
    assert measured.board is not None
    unmet = [lead.finding.kind for lead in measured.leads if lead.is_given and lead not in settled.adopted]
    if unmet or math.isnan(measured.board[Scenario()].score):
        cut = {"groups": "groups", "time": "times"}[unmet[0]] if unmet else "rows"
        raise InputError(
            f"the target {case.options.target!r} has a single value in the {cut} set apart for training or validation, "
            "so there is no score to measure"
        )


def _measure_encoding(case: Case, measured: Measurements, progress: Progress) -> None:
    options, cut = case.options, None
    if case.structure is not None:
        split = structured_split(strata_of(case.data.rows.y, False), case.structure, options.seed, matched_fold=False)
        cut = split.development, split.holdout
    counts = {name: count_levels(case.data, name, cut) for name in case.levels}
    order = sorted(counts, key=lambda name: -counts[name].forecast)
    if counts and not options.quick:
        from leakgauge.auditing.inflation.measure import measure

        measured.inflation = measure(
            case.data,
            case.structure,
            seed=options.seed,
            splits=options.splits,
            progress=lambda done, total: progress(f"Fitting models to measure target encoding: {done} of {total} jobs"),
        )
        judged = {name: scores.judgement for name, scores in measured.inflation.columns.items()}
        order = sorted(counts, key=lambda name: (judged[name].gap_low <= 0, -judged[name].gap))
    measured.counts = {name: counts[name] for name in order}
