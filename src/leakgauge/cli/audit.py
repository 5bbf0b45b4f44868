"""`leakgauge audit`."""

import argparse
import csv
from pathlib import Path

from leakgauge.cli.shared import TABLE_HELP, add_output, add_sheet, deliver, output_to_stderr, require_writable
from leakgauge.errors import InputError


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "audit",
        help="find the leaks in a table, and the score that is left without them",
        description="Find the leaks in a table, measure what each is worth, and give the score that is left.",
        epilog="Exit status: 0 done, 1 more than notes under --strict, 2 bad input.",
    )
    add = parser.add_argument
    add("table", metavar="TABLE", help=TABLE_HELP)
    add("--target", required=True, metavar="COL", help="the column to predict")
    add("--test", metavar="TABLE", help="also look for overlap with this table, and shift from it")
    for flag, meaning in [
        ("--exclude", 'leave these columns out of the model; put "a name, with commas" in quotes'),
        ("--trust", "these columns are sound, so do not question them"),
        ("--columns", "take exactly these as levels, and of the others only numbers"),
    ]:
        add(flag, metavar="A,B", type=_names, action="extend", help=meaning)
    add("--metric", metavar="M", help="a scikit-learn scorer, such as accuracy (default: AUC or R²)")
    add("--model", metavar="FILE:NAME", help="your own estimator or Pipeline (default: LightGBM)")
    add("--strict", action="store_true", help="exit with 1 if any finding is more than a note")
    add("--group", metavar="COL", help="hold out whole groups, such as customers (default: looked for)")
    add("--time", metavar="COL", help="validate forward along this column (default: looked for)")
    add("--task", choices=["binary", "multiclass", "regression"], help="default: inferred from the target")
    add("--quick", action="store_true", help="only count; fit no model")
    add_sheet(parser)
    add_output(parser, "report.html and columns.csv")
    add("--seed", metavar="N", type=int, default=0, help="default: 0")
    add("--splits", metavar="N", type=int, help="splits that measure target encoding (default: by the table's size)")
    parser.set_defaults(handler=_audit)


def _names(text: str) -> list[str]:
    return [name for name in next(csv.reader([text], skipinitialspace=True), []) if name]


def _audit(arguments: argparse.Namespace) -> int:
    from leakgauge.auditing.audit import audit

    if arguments.out and (arguments.out / "columns.csv").resolve() == Path(arguments.table).resolve():
        raise InputError(f"--out {arguments.out} would overwrite the table itself; choose another folder")
    require_writable(arguments.out)
    options = {
        name: value for name, value in vars(arguments).items() if name not in ("table", "json", "out", "handler")
    }
    with output_to_stderr():
        report = audit(arguments.table, **options)
    deliver(report, arguments)
    return report.exit_status
