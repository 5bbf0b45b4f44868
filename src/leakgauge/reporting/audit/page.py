"""An audit as HTML that needs no other file."""

from leakgauge.diagnosis.audit.findings import Findings
from leakgauge.reporting.audit import words
from leakgauge.reporting.audit.plots import draw_plots
from leakgauge.reporting.page import render


def as_html(findings: Findings, code: str, *, whole_page: bool) -> str:
    """A whole page, or a fragment for a notebook."""
    template = "audit_page.html" if whole_page else "audit.html"
    return render(
        template, findings=findings, words=words, plots=draw_plots(findings), code=code, styles=not whole_page
    )
