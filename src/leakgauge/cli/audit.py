"""`leakgauge audit`."""

import argparse
import csv
from pathlib import Path

from leakgauge.cli.shared import TABLE_HELP, add_output, add_sheet, deliver, require_writable
from leakgauge.errors import InputError


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "audit",
        help="measure which columns of a table inflate a CV score",
        description="Measure how far naive target encoding inflates a CV score, by column and for the whole table.",
    )
    add = parser.add_argument
    add("table", metavar="TABLE", help=TABLE_HELP)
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
    add_sheet(parser)
    add_output(parser, "report.html and columns.csv")
    add("--seed", metavar="N", type=int, default=0, help="default: 0")
    add("--splits", metavar="N", type=int, help="more splits detect smaller gaps (default: by the table's size)")
    parser.set_defaults(handler=_audit)


def _names(text: str) -> list[str]:
    return [name for name in next(csv.reader([text], skipinitialspace=True), []) if name]


def _audit(arguments: argparse.Namespace) -> int:
    from leakgauge.auditing.audit import audit

    if arguments.out and (arguments.out / "columns.csv").resolve() == Path(arguments.table).resolve():
        raise InputError(f"--out {arguments.out} would overwrite the table itself; choose another folder")
    require_writable(arguments.out)
    options = ("columns", "group", "time", "task", "sheet", "quick", "seed", "splits")
    deliver(audit(arguments.table, arguments.target, **{name: getattr(arguments, name) for name in options}), arguments)
    return 0
