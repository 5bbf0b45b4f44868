"""`leakgauge synth`, `leakgauge schema` and `leakgauge evaluate`."""

import argparse
import sys
from pathlib import Path

from leakgauge.cli.shared import TABLE_HELP, add_output, add_sheet, deliver, require_writable
from leakgauge.synthesis.options import DEFAULT_DELTA, MOST_ROWS, ReleaseOptions


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add this module's subcommands; each sets `handler`, a function from the arguments to an exit status."""
    synth = commands.add_parser(
        "synth",
        help="write a differentially private synthetic table",
        description="Write a synthetic table, and beside it a ledger of the privacy spent. Each run spends anew.",
    )
    synth.add_argument("table", metavar="TABLE", help=TABLE_HELP)
    synth.add_argument("--epsilon", type=float, required=True, metavar="E", help="the privacy budget; 1 is usual")
    synth.add_argument("--out", type=Path, required=True, metavar="FILE", help="ends in .csv, .tsv or .parquet")
    synth.add_argument("--target", metavar="COL", help="the column that models will predict")
    synth.add_argument("--schema", type=Path, metavar="FILE", help="public types, bounds and levels (default: learned)")
    synth.add_argument("--delta", type=float, default=DEFAULT_DELTA, metavar="D", help="default: %(default)g")
    synth.add_argument("--rows", type=int, metavar="N", help="default: a noisy count of the rows; 1,000 for tabpe")
    synth.add_argument("--method", default="default", metavar="M", help=" or ".join(MOST_ROWS))
    add_sheet(synth)
    synth.set_defaults(handler=_synth)

    schema = commands.add_parser(
        "schema", help="print a schema to fill in for synth", description="Print a schema with names and no values."
    )
    schema.add_argument("table", metavar="TABLE", help=TABLE_HELP)
    add_sheet(schema)
    schema.set_defaults(handler=_schema)

    evaluate = commands.add_parser(
        "evaluate",
        help="compare a synthetic table with real rows (not private)",
        description="Compare a synthetic table with real rows. The results are outside the privacy guarantee.",
    )
    evaluate.add_argument("real", metavar="REAL", help="the table that was synthesized")
    evaluate.add_argument("release", metavar="RELEASE", help="the synthetic table")
    evaluate.add_argument("--target", metavar="COL", help="also score a model that predicts this column")
    evaluate.add_argument("--holdout", metavar="FILE", help="real rows that synth never saw, to score on")
    add_sheet(evaluate)
    add_output(evaluate, "evaluation.html, with plots,")
    evaluate.set_defaults(handler=_evaluate)


def _synth(arguments: argparse.Namespace) -> int:
    options = ReleaseOptions(arguments.epsilon, arguments.delta, arguments.rows, arguments.method)
    from leakgauge.synthesis.destination import ledger_path
    from leakgauge.synthesis.synthesize import synthesize_file

    ledger = synthesize_file(
        arguments.table, arguments.out, options, arguments.target, arguments.schema, arguments.sheet
    )
    for note in ledger["notes"]:
        print(f"note: {note}", file=sys.stderr)
    if ledger["notes"]:
        print("Declare levels or bounds with --schema to keep more; `leakgauge schema` prints one.", file=sys.stderr)
    print(f"Wrote {arguments.out} and {ledger_path(arguments.out)}.")
    print(f"Spent epsilon {options.epsilon:g} and delta {options.delta:g} ({ledger['neighbours']}).")
    return 0


def _schema(arguments: argparse.Namespace) -> int:
    from leakgauge.synthesis.schema_file import template
    from leakgauge.synthesis.source import read_source

    print(template(read_source(arguments.table, arguments.sheet, names_confirmed=False).names), end="")
    return 0


def _evaluate(arguments: argparse.Namespace) -> int:
    from leakgauge.releases.evaluate import evaluate

    require_writable(arguments.out)
    options = {name: getattr(arguments, name) for name in ("holdout", "target", "sheet")}
    deliver(evaluate(arguments.real, arguments.release, **options), arguments)
    return 0
