"""Measure what leaks out of a table: labels into features, and people into released data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leakgauge.api.audit import audit
    from leakgauge.api.check import check
    from leakgauge.api.synthesize import synthesize

__all__ = ["audit", "check", "synthesize"]


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and planning a run load no numerical library.
    if name in __all__:
        return getattr(import_module(f"leakgauge.api.{name}"), name)
    raise AttributeError(f"module 'leakgauge' has no attribute {name!r}")
