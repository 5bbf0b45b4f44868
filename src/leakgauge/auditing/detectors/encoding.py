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
            f"Target encoding before the split would inflate {quoted(inflated, NAMED_COLUMNS)}. With every column so "
            f"encoded, CV gives {METRIC_NAMES[case.task]} {number(naive.cv_score)} "
            f"and new rows {number(naive.holdout_score)}."
        )
        remedy = (
            "Encode inside the Pipeline, with an encoder that cross-fits, such as leakgauge.encoders.TargetEncoder."
        )
        # The gap is in AUC or R², and an effect is in the report's metric.
        gap = (None,) * 3 if case.options.metric else (naive.gap.mean, naive.gap.low, naive.gap.high)
        yield Finding("encoding", "note", evidence, remedy, inflated, *gap)
