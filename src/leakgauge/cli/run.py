"""`leakgauge run`, `init` and `prune`: the workflow from an installed package."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.studies.home import LOCAL_CONFIG, config_files, workflow_home


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    # No prefix that a user would type: every argument, --help included, goes to Snakemake.
    run = commands.add_parser(
        "run", help="run the studies under this folder; takes Snakemake's arguments", prefix_chars="\0", add_help=False
    )
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    run.set_defaults(handler=_run)

    init = commands.add_parser("init", help=f"write a starter {LOCAL_CONFIG} and a cluster profile to edit")
    init.set_defaults(handler=_init)

    prune = commands.add_parser("prune", help="list, or remove, the cells that the config no longer names")
    prune.add_argument("--configfile", nargs="+", default=[], metavar="FILE", help="as given to the run")
    prune.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="as given to the run")
    prune.add_argument("--yes", action="store_true", help="remove them after listing them")
    prune.set_defaults(handler=_prune)


def _run(arguments: argparse.Namespace) -> int:
    from snakemake.cli import main

    from leakgauge.studies.config import merge

    known = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    known.add_argument("-j", "--jobs", "-c", "--cores", "--profile", "--workflow-profile", nargs="?", const=True)
    known.add_argument("--configfile", "--configfiles", nargs="*", default=[], type=Path)
    given = known.parse_known_args(arguments.arguments)[0]
    merge(given.configfile, [])  # Snakemake answers a file that it cannot read with a traceback
    jobs = [] if given.jobs else ["-j8"]
    # Snakemake finds the default profile beside the Snakefile.
    main([*jobs, "--snakefile", str(workflow_home() / "Snakefile"), *arguments.arguments])
    return 0


def _init(_: argparse.Namespace) -> int:
    from leakgauge.execution.atomic import write_text

    if LOCAL_CONFIG.exists():
        raise InputError(f"{LOCAL_CONFIG} exists already, and is left as it is")
    for path in [LOCAL_CONFIG, Path("config/README.md"), Path("profiles/slurm/config.yaml")]:
        if not path.exists():
            write_text(path, (workflow_home() / path).read_text(encoding="utf-8"))
            print(f"Wrote {path}")
    return 0


def _prune(arguments: argparse.Namespace) -> int:
    from leakgauge.execution.digests import CodeIndex
    from leakgauge.execution.lock import lock_folder
    from leakgauge.studies import prune
    from leakgauge.studies.config import load_studies, merge
    from leakgauge.studies.plan import Plan

    if not prune.CELLS.is_dir():
        raise InputError(f"there is no {prune.CELLS} under this folder")
    config = merge([*config_files(), *map(Path, arguments.configfile)], arguments.config)
    with lock_folder(prune.CELLS.parent):
        paths = prune.unnamed_cells(Plan(load_studies(config), CodeIndex()))
        for folder, count in Counter(path.parent for path in paths).items():
            print(f"{count:7,}  {folder}")
        if arguments.yes:
            prune.remove(paths)
    done = "Removed" if arguments.yes else "With --yes, this would remove"
    print(f"{done} {len(paths):,} files." if paths else "Nothing to remove.", file=sys.stderr)
    return 0
