"""Blocks as HTML that needs no other file. Every value is escaped."""

import base64
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from leakgauge.findings.blocks import ALARMING_CELLS, Block, Picture
from leakgauge.findings.style import styled, svg_bytes
from leakgauge.findings.wording import visible

DATA_FILES = ("templates/blocks.html", "templates/page.html", "templates/style.css")


def as_page(title: str, blocks: Sequence[Block]) -> str:
    return _render("page.html", title=title, blocks=blocks, whole_page=True)


def as_fragment(title: str, blocks: Sequence[Block]) -> str:
    """For a notebook."""
    return _render("page.html", title=title, blocks=blocks, whole_page=False)


def as_html(blocks: Sequence[Block]) -> str:
    """For a `Section` of a later page."""
    return _render("blocks.html", blocks=blocks)


def _render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(alarming=ALARMING_CELLS, **values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("leakgauge.findings"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"visible": visible, "uri": _uri, "kind": lambda block: type(block).__name__}
    return environment


def _uri(picture: Picture) -> str:
    svg = picture.source
    if not isinstance(svg, bytes):
        with styled():
            svg = svg_bytes(svg())
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode("ascii")
