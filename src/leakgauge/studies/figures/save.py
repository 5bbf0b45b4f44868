"""Drawing a study's figure and saving it as PNG and SVG."""

from collections.abc import Sequence
from typing import Any

from leakgauge.atomic import atomic_path
from leakgauge.findings.style import styled, svg_bytes
from leakgauge.loading import load_object
from leakgauge.studies.grid import Study


def save(study: Study, draw: str, options: dict[str, Any], paths: Sequence[str]) -> None:
    png, svg = paths
    with styled():
        figure = load_object(draw)(study, **options)
        with atomic_path(png) as partial:
            figure.savefig(partial, format="png")
        figure.set_layout_engine("none")  # laid out once, for both files
        with atomic_path(svg) as partial:
            partial.write_bytes(svg_bytes(figure))
