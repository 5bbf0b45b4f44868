"""One look for every figure."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers repeat the distinction.
ORANGE, BLUE, GREEN, PURPLE, AMBER, SKY = "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY = "#222222", "#777777"
COLOURS = (ORANGE, BLUE, GREEN, PURPLE, AMBER, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P")


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save figures inside this; it leaves a caller's own Matplotlib settings alone."""
    with matplotlib.rc_context(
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
    ):
        yield


def svg_bytes(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()


def svg_uri(svg: bytes) -> str:
    """The `src` of an image that needs no other file."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode("ascii")
