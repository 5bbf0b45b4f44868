"""Measure what leaks out of a table: labels into a score, and people into released data.

The public interface is the names in `__all__`, `leakgauge.encoders` and `leakgauge.testing`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from leakgauge.errors import InputError

if TYPE_CHECKING:
    from leakgauge import encoders, testing
    from leakgauge.auditing.audit import audit
    from leakgauge.checking.check import check
    from leakgauge.data.typed_frame import read_table
    from leakgauge.evaluation.copies import find_copies
    from leakgauge.evaluation.folds import forward_folds
    from leakgauge.findings.finding import Finding
    from leakgauge.findings.report import Report
    from leakgauge.releases.evaluate import evaluate
    from leakgauge.synthesis.synthesize import synthesize

__version__ = "0.2.0"
__all__ = [
    "Finding",
    "InputError",
    "Report",
    "__version__",
    "audit",
    "check",
    "encoders",
    "evaluate",
    "find_copies",
    "forward_folds",
    "read_table",
    "synthesize",
    "testing",
]
_MODULES = {
    "Finding": "findings.finding",
    "Report": "findings.report",
    "audit": "auditing.audit",
    "check": "checking.check",
    "evaluate": "releases.evaluate",
    "find_copies": "evaluation.copies",
    "forward_folds": "evaluation.folds",
    "read_table": "data.typed_frame",
    "synthesize": "synthesis.synthesize",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and planning a run load no numerical library.
    if name in _MODULES:
        return getattr(import_module(f"leakgauge.{_MODULES[name]}"), name)
    if name in __all__:
        return import_module(f"leakgauge.{name}")
    raise AttributeError(f"module 'leakgauge' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
