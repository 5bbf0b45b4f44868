"""A detector is a function from a table and its measurements to findings. Each kind of finding has a file here.

It yields a `Finding` where it knows all there is to say, and a `Lead` where fits must show what the finding is worth.
"""

from collections.abc import Callable, Iterable

from leakgauge.auditing.case import Case
from leakgauge.auditing.detectors import duplicates, encoding, groups, leaning, order, overlap, proxy, shift, time
from leakgauge.auditing.leads import Lead
from leakgauge.auditing.measurements import Measurements
from leakgauge.findings.finding import Finding

Detector = Callable[[Case, Measurements], Iterable[Finding | Lead]]

SCREENS: tuple[Detector, ...] = (
    order.detect,
    proxy.detect,
    shift.absent,
    duplicates.detect,
    time.detect,
    groups.detect,
)
"""These run once, before the leads are settled."""
REVIEWS: tuple[Detector, ...] = (leaning.detect, overlap.detect, shift.detect, encoding.detect)
"""These see the honest scenario, and run again whenever one of their leads changes it."""
