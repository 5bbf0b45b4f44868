"""A detector is a function from a table and its measurements to findings. Each kind of finding has a file here."""

from collections.abc import Callable, Iterable

from leakgauge.auditing.case import Case
from leakgauge.auditing.detectors import encoding, splitting
from leakgauge.auditing.measurements import Measurements
from leakgauge.findings.finding import Finding

Detector = Callable[[Case, Measurements], Iterable[Finding]]
DETECTORS: tuple[Detector, ...] = (splitting.detect, encoding.detect)
