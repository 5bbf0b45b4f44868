"""`leakgauge check`."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from leakgauge.cli.shared import add_output, add_sheet, deliver, output_to_stderr, require_writable
from leakgauge.errors import InputError

if TYPE_CHECKING:
    from leakgauge.checking.report import CheckReport


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "check",
        help="test encoding code for leaks",
        description="Feed your code columns of noise, and measure how much of the label comes out.",
        epilog="Exit status: 0 no leak found, 1 a leak, 2 bad input or a subject that fails.",
    )
    parser.add_argument(
        "subject",
        metavar="MODULE_OR_FILE:NAME",
        help="a transformer, a function (X, y) -> features, or a function (X, y) -> score",
    )
    parser.add_argument("--data", metavar="TABLE", help="keep this table's labels, row order and column names")
    parser.add_argument("--target", metavar="COL", help="the column of labels in --data")
    parser.add_argument("--task", choices=("binary", "multiclass", "regression"), help="default: inferred, or binary")
    parser.add_argument("--metric", metavar="NAME", help="what an evaluation returns if not AUC: accuracy, rmse, ...")
    parser.add_argument("--chance", type=float, metavar="SCORE", help="a useless model's score, for any other metric")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    add_sheet(parser)
    add_output(parser, "report.html")
    parser.set_defaults(handler=_run)


def _run(arguments: argparse.Namespace) -> int:
    if (arguments.data is None) != (arguments.target is None):
        raise InputError("--data and --target go together: give both, or neither")
    require_writable(arguments.out)
    with output_to_stderr():
        result = _check(arguments)
    deliver(result, arguments)
    return result.exit_status


def _check(arguments: argparse.Namespace) -> "CheckReport":
    subject = _load(arguments.subject)
    from leakgauge.checking.check import check
    from leakgauge.checking.report import CheckReport

    X, y, task, unlabelled = None, None, arguments.task, 0
    if arguments.data is not None:
        from leakgauge.checking.user_table import read_user_table

        table = read_user_table(arguments.data, arguments.target, task, arguments.sheet)
        X, y, task, unlabelled = table.X, table.y, table.task, table.rows_without_target
    with _draw_counter() as count:
        result = check(
            subject, X, y, arguments.seed, task=task, metric=arguments.metric, chance=arguments.chance, progress=count
        ).result
    notes = (f"Rows left out for want of a target: {unlabelled:,}.",) if unlabelled else ()
    return CheckReport(replace(result, subject=arguments.subject, notes=(*notes, *result.notes)))


def _load(reference: str) -> Any:
    from leakgauge.loading import load_object

    try:
        return load_object(reference)
    except SystemExit:
        # Its status would be taken for a verdict.
        raise InputError(
            f"{reference} exits when imported: put its script under `if __name__ == '__main__':`"
        ) from None


@contextmanager
def _draw_counter() -> Iterator[Callable[[], None]]:
    """A count and not a bar: the number of draws depends on what they show."""
    draws, live = 0, sys.stderr.isatty()

    def count() -> None:
        nonlocal draws
        draws += 1
        if live:
            print(f"\rchecking: draw {draws}", end="", file=sys.stderr, flush=True)

    try:
        yield count
    finally:
        if live and draws:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
