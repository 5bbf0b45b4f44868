"""All that touches Snakemake, which is why its version is pinned. The logic is in `Session`."""

import argparse
import gc
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml
from snakemake.cli import main, parse_config
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import SpawnedJobError, WorkflowError
from snakemake.logging import logger
from snakemake.utils import update_config

from leakgauge.errors import InputError
from leakgauge.studies.config import Config, config_files, workflow_home
from leakgauge.studies.engine.pool import JobError, StoppedError
from leakgauge.studies.engine.session import Session

SECONDS_BETWEEN_LINES = 5
DROPPED_EVENTS = {
    *("job_info", "group_info", "job_started", "job_finished", "job_error", "group_error"),
    *("run_info", "resources_info", "workflow_started", "shellcmd"),
}
DROPPED_STARTS = (
    *("Select jobs", "Using shell", "Assuming unrestricted", "Config file", "Group jobs", "host:"),
    *("Complete log", "Elapsed time", "Workflow runtime"),
)


class ProgressFilter(logging.Filter):
    """Cuts Snakemake's console output down to a line of progress. Its log file keeps everything."""

    def __init__(self, when_idle: Callable[[], None]) -> None:
        super().__init__()
        self._when_idle = when_idle
        self._shown = self._started = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")).rpartition(".")[2].lower(), str(record.msg)
        if event == "progress":
            self._show_progress(vars(record)["done"], vars(record)["total"])
            return False
        if text.startswith("Nothing to be done"):
            print(text, file=sys.stderr)
            self._when_idle()
            return False
        if "SpawnedJobError" in text:  # the job has given its own message
            return False
        return event not in DROPPED_EVENTS and not text.startswith(DROPPED_STARTS)

    def _show_progress(self, done: int, total: int) -> None:
        now, live = time.monotonic(), sys.stderr.isatty()
        if done == total or now - self._shown >= (0.2 if live else SECONDS_BETWEEN_LINES):
            self._shown = now
            line = f"{done:,} of {total:,} jobs done ({done / total:.0%}) after {now - self._started:.0f} s"
            print(line, end="\r" if live and done < total else "\n", file=sys.stderr, flush=True)


CELL_GROUP = "cells"


@contextmanager
def one_message() -> Iterator[None]:
    """End the run with the message of bad input, and without Snakemake's traceback."""
    try:
        yield
    except InputError as error:
        print(f"leakgauge: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def merge(files: Iterable[Path], settings: Sequence[str]) -> Config:
    """The config that Snakemake makes of these files and `--config` settings."""

    config: dict[str, Any] = {}
    for file in files:
        with reading(file):
            update_config(config, load_configfile(file))
    with reading("--config"):
        update_config(config, parse_config(settings))
    return config


@contextmanager
def reading(source: Path | str) -> Iterator[None]:
    """Report config that Snakemake cannot read as the fault of its source."""

    try:
        yield
    except (OSError, ValueError, WorkflowError) as error:
        # YAML's own error, which has the line, is behind Snakemake's.
        cause = error.__context__ if isinstance(error.__context__, yaml.YAMLError) else error
        raise InputError(f"cannot read {source}: {' '.join(str(cause).split())}") from None


def run_workflow(arguments: Sequence[str]) -> None:
    """Run the shipped Snakefile under the current folder, with Snakemake's own arguments."""
    known = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    known.add_argument("-j", "--jobs", "-c", "--cores", "--profile", "--workflow-profile", nargs="?", const=True)
    known.add_argument("--configfile", "--configfiles", nargs="*", default=[], type=Path)
    given = known.parse_known_args(arguments)[0]
    merge(given.configfile, [])  # Snakemake answers a file that it cannot read with a traceback
    # Snakemake finds the default profile beside the Snakefile.
    main([*([] if given.jobs else ["-j8"]), "--snakefile", str(workflow_home() / "Snakefile"), *arguments])


def read_config(workflow: Any) -> None:
    for file in config_files():
        with one_message(), reading(file):
            workflow.configfile(file)


def open_session(workflow: Any, config: Mapping[str, Any]) -> Session:
    # Planning makes millions of objects that all stay alive, so frequent collections only cost time.
    gc.set_threshold(200_000)
    with one_message():
        session = Session(
            config, cores=workflow.resource_settings.cores, removes_truncated_cells=not workflow.output_settings.dryrun
        )
    if not (workflow.output_settings.dryrun or workflow.output_settings.verbose):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(ProgressFilter(session.show_report))
    return session


def requested_studies(workflow: Any, session: Session) -> list[str]:
    with one_message():
        return session.requested(map(str, workflow.dag_settings.targets))


def start_session(workflow: Any, session: Session) -> None:
    def stop(*_: object) -> None:
        session.close()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, stop)
    cells = [str(job.output[0]) for job in workflow.dag.needrun_jobs() if job.rule.name == "cell"]
    with one_message():
        session.start(cells)


def tune_scheduler(workflow: Any) -> bool:
    """Called as a params function, which is the first moment at which the execution settings exist."""
    if workflow.execution_settings:
        # A cluster job reads no profile. It would start Python for each cell, and plan each as its own group.
        workflow.execution_settings.use_threads = True
        if workflow.remote_exec:
            workflow.group_settings.group_components = {CELL_GROUP: sys.maxsize}
        if workflow.local_exec:
            # The throttle starts a timer thread for every job, and the last one holds up the exit.
            workflow.scheduling_settings.max_jobs_per_timespan = None
    return True


def run_cell(workflow: Any, session: Session, path: str, log: str) -> None:
    run_job(session.run_cell, path, log, keep_spare=workflow.remote_exec)


def run_job(run: Callable[..., None], name: str, log: str, **options: bool) -> None:
    try:
        run(str(name), **options)
    except StoppedError:
        raise SpawnedJobError from None
    except (JobError, InputError) as error:
        logger.error(f"{error}\n    log: {log}")
        with suppress(OSError):  # the disk may be what failed
            Path(log).write_text(getattr(error, "details", str(error)), encoding="utf-8")
        # Snakemake counts this error as a failed job, and `ProgressFilter` drops its traceback.
        raise SpawnedJobError from None
