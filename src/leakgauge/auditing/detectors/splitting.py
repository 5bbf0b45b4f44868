"""Random folds that overstate the score on the groups or the time that the user named."""

from collections.abc import Iterator

from leakgauge.auditing.case import Case
from leakgauge.auditing.inflation.blocks import holdout_kind, ranged
from leakgauge.auditing.measurements import Measurements
from leakgauge.findings.finding import Finding


def detect(case: Case, measured: Measurements) -> Iterator[Finding]:
    if measured.inflation is None or case.structure is None:
        return
    gap, options = measured.inflation.table.pipelines["random_cv"].gap, case.options
    if gap.low > 0:
        evidence = f"Random folds overstate the score on {holdout_kind(case)} by {ranged(gap)}."
        kind, columns = "time" if options.time else "groups", tuple(filter(None, (options.group, options.time)))
        yield Finding(kind, "leak", evidence, "Cut the folds like the holdout.", columns, gap.mean, gap.low, gap.high)
