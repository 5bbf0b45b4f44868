"""`leakgauge audit`."""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from leakgauge.errors import InputError


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "audit",
        help="measure which columns of a table inflate a CV score",
        description="Measure how far naive target encoding inflates a CV score, by column and for the whole table.",
    )
    add = parser.add_argument
    add("table", metavar="TABLE", type=Path, help="CSV or TSV (compressed or not), Parquet or xlsx")
    add("--target", required=True, metavar="COL", help="the column to predict")
    add(
        "--columns",
        metavar="A,B",
        type=_names,
        help='audit exactly these, as levels; put "a name, with commas" in quotes',
    )
    add("--group", metavar="COL", help="hold out whole groups, such as customers")
    add("--time", metavar="COL", help="hold out the latest rows")
    add("--task", choices=["binary", "multiclass", "regression"], help="default: inferred from the target")
    add("--quick", action="store_true", help="level counts and the forecast only; fit no model")
    add("--json", action="store_true", help="print one JSON object in place of the tables")
    add("--out", metavar="DIR", type=Path, help="write report.html and columns.csv there")
    add("--seed", metavar="N", type=int, default=0, help="default: 0")
    add("--splits", metavar="N", type=int, help="more splits detect smaller gaps (default: by the table's size)")
    parser.set_defaults(handler=_audit)


def _names(text: str) -> list[str]:
    return [name for name in next(csv.reader([text], skipinitialspace=True), []) if name]


def _audit(arguments: argparse.Namespace) -> int:
    from leakgauge.api.audit import audit
    from leakgauge.reporting.audit.terminal import print_audit, standard_output

    if arguments.out:
        _require_writable(arguments.out, arguments.table)
    options = ("columns", "group", "time", "task", "quick", "seed", "splits")
    report = audit(arguments.table, arguments.target, **{name: getattr(arguments, name) for name in options})
    try:
        # The files come first, so that a closed pipe cannot lose them.
        if arguments.out:
            report.save(arguments.out)
    except OSError as error:
        raise InputError(f"cannot write to {arguments.out}: {error.strerror}") from None
    finally:
        if arguments.json:
            print(report.to_json())
        else:
            print_audit(report.findings, report.code, standard_output())
    if arguments.out:
        print(f"Wrote {arguments.out / 'report.html'} and {arguments.out / 'columns.csv'}", file=sys.stderr)
    return 0


def _require_writable(folder: Path, table: Path) -> None:
    """Before the fits, so that minutes of work are not lost."""
    if (folder / "columns.csv").resolve() == table.resolve():
        raise InputError(f"--out {folder} would overwrite the table itself; choose another folder")
    try:
        tempfile.TemporaryFile(dir=next(path for path in [folder, *folder.absolute().parents] if path.exists())).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
