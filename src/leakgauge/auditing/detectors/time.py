"""A date along which validating forward scores less than random folds do."""

from collections.abc import Iterator

from leakgauge.auditing.case import Case
from leakgauge.auditing.leads import CLEAR, Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import Scenario, Timeline, without
from leakgauge.auditing.timelines import orders_rows, timelines_of
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.data.structure import LEAST_TIMES
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import quoted

MOST_TRIED = 3
CONTRAST = ("on random folds", "when each fold is later than its training rows")
FORWARD_ERRORS = 2.3
"""Where nothing but the fits shows drift, they must show it clearly."""
TELLING_SHARE, COUNTED_ERRORS = 0.1, 1.0
"""Where the date explains this much of the target, the counts have ruled chance out."""


def detect(case: Case, measured: Measurements) -> Iterator[Lead]:
    if (named := case.options.time) is not None:
        evidence = f"You named {quoted([named])} as the time, and random folds let the model train on later rows."
        finding = Finding("time", "leak", evidence, f"Validate forward along {quoted([named])}.", (named,))
        timeline = Timeline((named,), case.table[named].times())
        yield Lead(finding, Scenario(timeline=timeline), CONTRAST, least_errors=2, is_counted=False, is_given=True)
        return
    found = [(line, CodedColumn.of_numbers("", line.times)) for line in timelines_of(case)]
    usable = [
        (case.tally.explained_by(coded), line)
        for line, coded in found
        if coded.distinct >= LEAST_TIMES
        and coded.counts[BLANK_CODE] <= len(case.table) / 2
        and not {*line.columns} & {*case.options.trust, *measured.named}
    ]
    for told, line in sorted(usable, key=lambda pair: (not orders_rows(pair[1]), -pair[0].share))[:MOST_TRIED]:
        names = quoted(line.columns)
        subject = f"{quoted([case.options.target])} changes with the" if told.is_clear else "The rows have a"
        evidence = f"{subject} date in {names}, and random folds let the model train on later rows."
        remedy = (
            "Will you predict rows with a later date? If so, validate forward. "
            f"If not, pass {quoted(line.columns[:1])} to --trust."
        )
        finding = Finding("time", "suspect", evidence, remedy, line.columns)
        forward = Scenario(timeline=line)
        if told.is_clear and measured.board is not None:
            # A model may follow the drift by the date, or be misled by it. A competent user would try both.
            rest, blind = without(*measured.named), forward | without(*line.columns)
            with_date, without_date = measured.board.measure([rest | forward, rest | blind])
            forward = blind if (without_date - with_date).exceeds(0, 0) else forward
        errors = COUNTED_ERRORS if told.is_clear and told.share >= TELLING_SHARE else FORWARD_ERRORS
        yield Lead(finding, forward, CONTRAST, CLEAR, errors, is_counted=told.is_clear)
