"""`leakgauge run`, `init` and `prune`: the workflow from an installed package."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from leakgauge.errors import InputError


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    # No prefix that a user would type: every argument, --help included, goes to Snakemake.
    run = commands.add_parser(
        "run", help="run the studies under this folder; takes Snakemake's arguments", prefix_chars="\0", add_help=False
    )
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    run.set_defaults(handler=_run)

    init = commands.add_parser("init", help="write a starter config and a cluster profile to edit")
    init.set_defaults(handler=_init)

    prune = commands.add_parser("prune", help="list, or remove, the cells that the config no longer names")
    prune.add_argument("--configfile", nargs="+", default=[], metavar="FILE", help="as given to the run")
    prune.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="as given to the run")
    prune.add_argument("--yes", action="store_true", help="remove them after listing them")
    prune.set_defaults(handler=_prune)


def _run(arguments: argparse.Namespace) -> int:
    from leakgauge.studies.engine.glue import run_workflow

    run_workflow(arguments.arguments)
    return 0


def _init(_: argparse.Namespace) -> int:
    from leakgauge.atomic import write_text
    from leakgauge.studies.config import LOCAL_CONFIG, workflow_home

    if LOCAL_CONFIG.exists():
        raise InputError(f"{LOCAL_CONFIG} exists already, and is left as it is")
    for path in [LOCAL_CONFIG, Path("config/README.md"), Path("profiles/slurm/config.yaml")]:
        if not path.exists():
            write_text(path, (workflow_home() / path).read_text(encoding="utf-8"))
            print(f"Wrote {path}")
    return 0


def _prune(arguments: argparse.Namespace) -> int:
    from leakgauge.studies.config import config_files, load_studies
    from leakgauge.studies.engine import folder
    from leakgauge.studies.engine.digests import CodeIndex
    from leakgauge.studies.engine.glue import merge
    from leakgauge.studies.engine.plan import Plan

    if not folder.CELLS.is_dir():
        raise InputError(f"there is no {folder.CELLS} under this folder")
    config = merge([*config_files(), *map(Path, arguments.configfile)], arguments.config)
    with folder.lock_folder(folder.CELLS.parent):
        paths = folder.unnamed_cells(Plan(load_studies(config), CodeIndex()))
        for parent, count in Counter(path.parent for path in paths).items():
            print(f"{count:7,}  {parent}")
        if arguments.yes:
            folder.remove(paths)
    done = "Removed" if arguments.yes else "With --yes, this would remove"
    print(f"{done} {len(paths):,} files." if paths else "Nothing to remove.", file=sys.stderr)
    return 0
