"""Figures and names inside sentences and tables."""

import math
import unicodedata
from collections.abc import Iterable


def number(value: float | None, spec: str = ".3f") -> str:
    if value is None or math.isnan(value):
        return "–"
    # A signed figure keeps its sign when it rounds to zero, since a verdict can rest on it.
    return format(value + 0.0, spec if spec.startswith("+") else f"z{spec}").replace("-", "−")


def with_interval(mean: float, low: float, high: float, spec: str = "+.3f") -> str:
    """A value with its interval, where it has one."""
    return number(mean, spec) + ("" if math.isnan(low) else f" [{number(low, spec)}, {number(high, spec)}]")


def p_value(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.1e}" if value < 0.001 else f"{value:.3f}"


def joined(items: Iterable[object]) -> str:
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def quoted(names: Iterable[str], most: int = 15) -> str:
    shown = [f"“{visible(name)}”" for name in names]
    return joined([*shown[:most], f"{len(shown) - most} more"] if len(shown) > most + 1 else shown)


def visible(text: str) -> str:
    """A user's text with its control characters spelled out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text)


def shortened(name: str, length: int) -> str:
    """For a figure's label. It is cut in the middle, since long names often share their start."""
    text = visible(name)
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-(length // 2) :]}"
