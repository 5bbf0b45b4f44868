"""The `leakgauge` command. Each module here registers its subcommands and imports its work only when run."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from leakgauge import __version__
from leakgauge.cli import audit, check, run, synth
from leakgauge.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="leakgauge", description="Measure what leaks out of a table.")
    parser.add_argument("--version", action="version", version=f"leakgauge {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (audit, check, synth, run):
        module.register(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A legacy code page cannot spell every name.
    try:
        status = int(arguments.handler(arguments))
        sys.stdout.flush()
        return status
    except InputError as error:
        print(f"leakgauge: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader left, as `head` does
            return 141
        print(f"leakgauge: {error.filename or 'cannot write the output'}: {error.strerror or error}", file=sys.stderr)
        return 2
