"""One look for every figure. Matplotlib is slow to import, so it loads only when one is drawn."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers repeat the distinction.
ORANGE, BLUE, GREEN, PURPLE, AMBER, SKY = "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY = "#222222", "#777777"
COLOURS = (ORANGE, BLUE, GREEN, PURPLE, AMBER, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P")


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save figures inside this; it leaves a caller's own Matplotlib settings alone."""
    import matplotlib

    with (
        warnings.catch_warnings(),
        matplotlib.rc_context(
            {
                "font.size": 10,
                "axes.titlesize": 11,
                "axes.titlelocation": "left",
                "axes.spines.top": False,
                "axes.spines.right": False,
                "axes.grid": True,
                "axes.axisbelow": True,
                "grid.color": "#e8e8e8",
                "legend.frameon": False,
                "figure.constrained_layout.use": True,
                "savefig.dpi": 130,
                "svg.hashsalt": "leakgauge",
                "svg.fonttype": "none",
                "text.parse_math": False,  # a dollar sign in a user's name is text
            }
        ),
    ):
        # The browser draws the text, with fonts that Matplotlib may lack.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def labelled_rows(labels: Sequence[str]) -> tuple["Figure", "Axes"]:
    """A figure with a row for each label, from the top down."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.3 + 0.3 * len(labels)))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    return figure, axes


def svg_bytes(figure: "Figure") -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
