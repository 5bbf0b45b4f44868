"""The options and the output that several commands share."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from leakgauge.errors import InputError

if TYPE_CHECKING:
    from leakgauge.findings.report import Report

TABLE_HELP = "CSV, Parquet, a workbook, JSON, Feather, Stata, SAS or SPSS; - is standard input"


def add_sheet(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NAME", help="the sheet to read, if the table is a workbook")


def add_output(parser: argparse.ArgumentParser, files: str) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the text")
    parser.add_argument("--out", metavar="DIR", type=Path, help=f"write {files} there")


def require_writable(folder: Path | None) -> None:
    """Before the work, so that minutes of it are not lost."""
    if folder is None:
        return
    try:
        tempfile.TemporaryFile(dir=next(path for path in [folder, *folder.absolute().parents] if path.exists())).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Keep stdout for the result, whatever the user's module, its C libraries or its child processes print."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def deliver(report: "Report", arguments: argparse.Namespace) -> None:
    """The files come first, so that a closed pipe cannot lose them."""
    try:
        written = report.save(arguments.out) if arguments.out else []
    finally:
        if arguments.json:
            print(report.to_json())
        else:
            from leakgauge.findings.terminal import show

            show(report.blocks())
    if written:
        print(f"Wrote {' and '.join(map(str, written))}", file=sys.stderr)
