"""The report that `audit`, `check` and `evaluate` return."""

import csv
import io
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

from leakgauge.atomic import write_text
from leakgauge.errors import InputError
from leakgauge.findings.blocks import Block, Facts, Paragraph
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import joined, quoted

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Report:
    """What `audit`, `check` or `evaluate` found. It prints as text, and shows as a page in a notebook.

    Attributes
    ----------
    findings : list of Finding
        Worst first.
    leaks : bool
        Whether any finding is more than a note.
    not_checked : list of str
        What was not looked for, so that no findings is never taken for more than it is.
    exit_status : int
        What the command would exit with.

    Examples
    --------
    >>> from leakgauge import check
    >>> report = check(lambda X, y: y.groupby(X["canary"]).transform("mean"))
    >>> report.leaks, report.to_dict()["findings"][0]["kind"]
    (True, 'labels')
    """

    page_name: ClassVar[str] = "report.html"
    exit_status = 0

    def __init__(self, title: str, findings: Iterable[Finding], not_checked: Iterable[str]) -> None:
        self.title = title
        self.findings = sorted(findings, key=lambda finding: finding.rank)
        self.not_checked = list(not_checked)

    @property
    def leaks(self) -> bool:
        return any(finding.severity != "note" for finding in self.findings)

    def blocks(self) -> list[Block]:
        """The sentences, tables and figures of the report, for the renderer."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The report as plain values.

        Returns
        -------
        dict
            `leaks`, `findings`, `not_checked` and the feature's own figures. A figure that is undefined is None.
        """
        shared = {"leaks": self.leaks, "findings": list(map(asdict, self.findings)), "not_checked": self.not_checked}
        return dict(_plain(shared | self._details()))

    def to_json(self) -> str:
        """The text of `to_dict` as JSON.

        Returns
        -------
        str
        """
        text = json.dumps(self.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)
        # JSON escapes only the lower control characters.
        return text.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)})

    def to_html(self, *, whole_page: bool = True) -> str:
        """The report as HTML that needs no other file.

        Parameters
        ----------
        whole_page : bool, default=True
            False gives a fragment, as for a notebook.

        Returns
        -------
        str
        """
        from leakgauge.findings import page

        return (page.as_page if whole_page else page.as_fragment)(self.title, self.blocks())

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the page, and any tables that go with it.

        Parameters
        ----------
        folder : str or path-like
            Made if it does not exist.

        Returns
        -------
        list of Path
            The files written.
        """
        files = {self.page_name: self.to_html()} | {name: _as_csv(rows) for name, rows in self._tables().items()}
        try:
            for name, text in files.items():
                write_text(Path(folder, name), text)
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        return [Path(folder, name) for name in files]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        from leakgauge.findings.terminal import as_text

        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return self.to_html(whole_page=False)

    def _details(self) -> dict[str, Any]:
        raise NotImplementedError

    def _tables(self) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        return {}

    def _finding_blocks(self) -> list[Block]:
        """Each finding with its remedy, and then what was not looked for."""
        blocks: list[Block] = []
        for finding in self.findings:
            title = f"{finding.severity.capitalize()}: {finding_label(finding)}"
            blocks.append(Paragraph(title, "strong" if finding.severity == "note" else "alert"))
            blocks.append(Facts([("Seen", finding.evidence), ("To do", finding.remedy)]))
        return [*blocks, self._not_checked_line()]

    def _not_checked_line(self) -> Paragraph:
        return Paragraph(f"Not looked for: {joined(self.not_checked)}.")


def finding_label(finding: Finding) -> str:
    return f"{finding.kind} ({quoted(finding.columns, 1)})" if finding.columns else finding.kind


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """With a byte-order mark, which spreadsheets need to read UTF-8, and no text that they would run as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for cells in [*map(list, rows[:1]), *(_plain(list(row.values())) for row in rows)]:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
            for cell in cells
        )
    return "\ufeff" + text.getvalue()
