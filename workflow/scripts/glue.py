"""All that touches Snakemake's internals, which is why its version is pinned. The logic is in `Session`."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import SpawnedJobError
from snakemake.logging import logger

from leakgauge.errors import InputError
from leakgauge.execution.pool import JobError, StoppedError
from leakgauge.reporting.console import Console
from leakgauge.session import Session
from leakgauge.studies.config import reading
from leakgauge.studies.home import config_files

CELL_GROUP = "cells"


@contextmanager
def one_message() -> Iterator[None]:
    """End the run with the message of bad input, and without Snakemake's traceback."""
    try:
        yield
    except InputError as error:
        print(f"leakgauge: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def read_config(workflow: Any) -> None:
    for file in config_files():
        with one_message(), reading(file):
            workflow.configfile(file)


def open_session(workflow: Any, config: Mapping[str, Any]) -> Session:
    # Planning makes millions of objects that all stay alive, so frequent collections only cost time.
    gc.set_threshold(200_000)
    with one_message():
        session = Session(config, cores=workflow.resource_settings.cores, mends=not workflow.output_settings.dryrun)
    if not (workflow.output_settings.dryrun or workflow.output_settings.verbose):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(Console(session.show_report))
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


def run_job(run: Callable[..., None], name: str, log: str, **options: bool) -> None:
    try:
        run(str(name), **options)
    except StoppedError:
        raise SpawnedJobError from None
    except (JobError, InputError) as error:
        logger.error(f"{error}\n    log: {log}")
        with suppress(OSError):  # the disk may be what failed
            Path(log).write_text(getattr(error, "details", str(error)), encoding="utf-8")
        # Snakemake counts this error as a failed job, and `Console` drops its traceback.
        raise SpawnedJobError from None
