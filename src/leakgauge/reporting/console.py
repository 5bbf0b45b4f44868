"""Snakemake's console output cut down to a line of progress. Its log file keeps everything."""

import logging
import sys
import time
from collections.abc import Callable

SECONDS_BETWEEN_LINES = 5
DROPPED_EVENTS = {
    *("job_info", "group_info", "job_started", "job_finished", "job_error", "group_error"),
    *("run_info", "resources_info", "workflow_started", "shellcmd"),
}
DROPPED_STARTS = (
    *("Select jobs", "Using shell", "Assuming unrestricted", "Config file", "Group jobs", "host:"),
    *("Complete log", "Elapsed time", "Workflow runtime"),
)


class Console(logging.Filter):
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
