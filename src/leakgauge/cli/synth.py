"""`leakgauge synth`, `leakgauge schema` and `leakgauge evaluate`."""

import argparse
import sys
from pathlib import Path

from leakgauge.synthesis.request import DEFAULT_DELTA, MOST_ROWS, Request

TABLE_HELP = "a CSV, TSV, Parquet or Excel file"


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add this module's subcommands; each sets `handler`, a function from the arguments to an exit status."""
    synth = commands.add_parser(
        "synth",
        help="write a differentially private synthetic table",
        description="Write a synthetic table, and beside it a ledger of the privacy spent. Each run spends anew.",
    )
    synth.add_argument("table", type=Path, metavar="TABLE", help=TABLE_HELP)
    synth.add_argument("--epsilon", type=float, required=True, metavar="E", help="the privacy budget; 1 is usual")
    synth.add_argument("--out", type=Path, required=True, metavar="FILE", help="ends in .csv, .tsv or .parquet")
    synth.add_argument("--target", metavar="COL", help="the column that models will predict")
    synth.add_argument("--schema", type=Path, metavar="FILE", help="public types, bounds and levels (default: learned)")
    synth.add_argument("--delta", type=float, default=DEFAULT_DELTA, metavar="D", help="default: %(default)g")
    synth.add_argument("--rows", type=int, metavar="N", help="default: a noisy count of the rows; 1,000 for tabpe")
    synth.add_argument("--method", default="default", metavar="M", help=" or ".join(MOST_ROWS))
    synth.set_defaults(handler=_synth)

    schema = commands.add_parser(
        "schema", help="print a schema to fill in for synth", description="Print a schema with names and no values."
    )
    schema.add_argument("table", type=Path, metavar="TABLE", help=TABLE_HELP)
    schema.set_defaults(handler=_schema)

    evaluate = commands.add_parser(
        "evaluate",
        help="compare a synthetic table with real rows (not private)",
        description="Compare a synthetic table with real rows. The results are outside the privacy guarantee.",
    )
    evaluate.add_argument("real", type=Path, metavar="REAL", help="the table that was synthesized")
    evaluate.add_argument("synthetic", type=Path, metavar="SYNTHETIC")
    evaluate.add_argument("--target", metavar="COL", help="also score a model that predicts this column")
    evaluate.add_argument("--holdout", type=Path, metavar="FILE", help="real rows that synth never saw, to score on")
    evaluate.add_argument("--json", action="store_true", help="print one JSON object")
    evaluate.add_argument("--out", type=Path, metavar="DIR", help="write evaluation.html, with plots")
    evaluate.set_defaults(handler=_evaluate)


def _synth(arguments: argparse.Namespace) -> int:
    request = Request(arguments.epsilon, arguments.delta, arguments.rows, arguments.method)
    from leakgauge.api.synthesize import synthesize_file
    from leakgauge.synthesis.destination import ledger_path

    ledger = synthesize_file(arguments.table, arguments.out, request, arguments.target, arguments.schema)
    for note in ledger["notes"]:
        print(f"note: {note}", file=sys.stderr)
    if ledger["notes"]:
        print("Declare levels or bounds with --schema to keep more; `leakgauge schema` prints one.", file=sys.stderr)
    print(f"Wrote {arguments.out} and {ledger_path(arguments.out)}.")
    print(f"Spent epsilon {request.epsilon:g} and delta {request.delta:g} ({ledger['neighbours']}).")
    return 0


def _schema(arguments: argparse.Namespace) -> int:
    from leakgauge.synthesis.schema_file import template
    from leakgauge.synthesis.source import read_source

    print(template(list(read_source(arguments.table, names_confirmed=False).table.columns)), end="")
    return 0


def _evaluate(arguments: argparse.Namespace) -> int:
    from leakgauge.reporting import assessment as display
    from leakgauge.synthesis.assessment import assess

    found = assess(arguments.real, arguments.synthetic, target=arguments.target, holdout=arguments.holdout)
    if arguments.out:
        print(f"Wrote {display.write_page(found, arguments.out)}", file=sys.stderr)
    print(display.as_json(found) if arguments.json else display.as_text(found))
    return 0
