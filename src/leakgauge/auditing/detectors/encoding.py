"""Columns on which naive target encoding would inflate the score. The user may do none, so this is only a note."""

from collections.abc import Iterator

from leakgauge.auditing.case import Case
from leakgauge.auditing.measurements import Measurements
from leakgauge.evaluation.metrics import METRIC_NAMES
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import number, quoted

NAMED_COLUMNS = 5


def detect(case: Case, measured: Measurements) -> Iterator[Finding]:
    if (inflation := measured.inflation) is None:
        return
    if inflated := tuple(name for name in measured.counts if inflation.columns[name].judgement.gap_low > 0):
        naive = inflation.table.pipelines["naive"]
        evidence = (
            f"If you target-encode {quoted(inflated, NAMED_COLUMNS)} before the split, you would believe "
            f"{METRIC_NAMES[case.task]} {number(naive.cv_score)} and get {number(naive.holdout_score)}."
        )
        remedy = (
            "Encode inside the Pipeline, with an encoder that cross-fits, such as leakgauge.encoders.TargetEncoder."
        )
        yield Finding("encoding", "note", evidence, remedy, inflated, naive.gap.mean, naive.gap.low, naive.gap.high)
