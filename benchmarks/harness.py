"""What every suite shares. A suite is a module here with `run(quick: bool) -> Iterator[Result]`."""

import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float | None = None


@dataclass(frozen=True)
class Result:
    case: str
    ours: Cost
    peer_name: str = ""
    peer: Cost | None = None
    note: str = ""


def time_call(call: Callable[[], object], budget: float = 0.5) -> Cost:
    """The best wall time of as many calls as fit in `budget` seconds, and at least one."""
    times = [timeit.timeit(call, number=1)]
    while sum(times) < budget and len(times) < 200:
        times.append(timeit.timeit(call, number=1))
    return Cost(min(times))


def time_command(command: Sequence[str | Path], cwd: Path | None = None, ok: Sequence[int] = (0,)) -> Cost:
    """Wall time, and the peak memory of the whole process tree with shared pages counted once."""
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=cwd, stdout=output, stderr=subprocess.STDOUT)
        next_sample = start
        while process.poll() is None:
            if time.perf_counter() >= next_sample:
                peak = max(peak, _tree_memory(process))
                # Reading memory maps is not free, so long commands are sampled less often.
                next_sample = time.perf_counter() + min(0.5, 0.05 + (time.perf_counter() - start) / 20)
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        if process.returncode not in ok:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read().decode(errors='replace')[-3000:]}")
    return Cost(seconds, peak / 1e6)


def _tree_memory(root: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total
