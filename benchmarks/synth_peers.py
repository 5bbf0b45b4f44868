"""Utility and CPU time of the default generator beside MST and AIM, on the study's split of Adult at ε = 1.

    python -m venv /tmp/smartnoise && /tmp/smartnoise/bin/pip install smartnoise-synth==1.0.8
    python -m benchmarks.synth_peers /tmp/smartnoise/bin/python

The peers need discrete columns. They get public bins free of charge, with a bin of its own for zero.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.synth_utility import pair_distance, summary
from leakgauge.evaluation.learners import boosting
from leakgauge.synthesis.study.adult import BOUNDS, split, study_delta
from leakgauge.synthesis.study.release import Release
from leakgauge.synthesis.study.scoring import score_release

BINS = 32
ROWS = (1000, 10_000)
OURS = """
import sys, pandas as pd, leakgauge
from leakgauge.synthesis.study.default import SCHEMA
source, out, delta, rows = sys.argv[1:]
table = pd.read_csv(source)
made = leakgauge.synthesize(table, epsilon=1, delta=float(delta), target="income", schema=SCHEMA, rows=int(rows))
made.to_csv(f"{out}-{rows}.csv", index=False)
"""


def edges(low: int, high: int) -> np.ndarray:
    if high <= 100:
        return np.unique(np.linspace(low, high + 1, BINS + 1).round().astype(int))
    return np.array([0, 1, *np.geomspace(high / 200, high + 1, BINS - 1).round().astype(int)])


def cpu_seconds(command: list[object], limit: int) -> float | None:
    """None if the command reaches `limit` CPU seconds."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    if done.returncode and used() - start < limit - 1:
        raise RuntimeError(done.stderr[-3000:])
    return None if done.returncode else used() - start


def run_once(method: str, arguments: argparse.Namespace, folder: Path, seed: int) -> list[dict[str, object]]:
    train, source, out = split().train, folder / "train.csv", folder / method
    delta, bins = study_delta(len(train)), {name: edges(*bounds) for name, bounds in BOUNDS.items()}
    if method == "default":
        train.to_csv(source, index=False)
        costs = [cpu_seconds([sys.executable, "-c", OURS, source, out, delta, rows], arguments.limit) for rows in ROWS]
    else:
        binned = {name: cuts.searchsorted(train[name], side="right") - 1 for name, cuts in bins.items()}
        train.assign(**binned).to_csv(source, index=False)
        worker, counts = Path(__file__).with_name("smartnoise_worker.py"), ",".join(map(str, ROWS))
        command = [arguments.python, worker, method, source, out, 1, delta, counts, arguments.aim_model_mb]
        costs = [cpu_seconds(command, arguments.limit)] * len(ROWS)
    results = []
    for rows, cost in zip(ROWS, costs, strict=True):
        if cost is None:
            print(f"{method} was stopped after {arguments.limit} CPU s", file=sys.stderr)
            break
        made = pd.read_csv(f"{out}-{rows}.csv")
        for name, cuts in bins.items() if method != "default" else ():
            made[name] = np.random.default_rng([seed, cuts[-1]]).integers(cuts[made[name]], cuts[made[name] + 1])
        scores = score_release(Release(made), boosting.fit, seed=seed)
        results.append({"method": method, "rows": rows, **scores, "pairs": pair_distance(train, made), "cpu_s": cost})
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="the interpreter that has smartnoise-synth")
    parser.add_argument("--methods", default="default,mst,aim")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--limit", type=int, default=1800, help="CPU seconds at which a run is stopped")
    parser.add_argument("--aim-model-mb", type=float, default=80, help="AIM's max_model_size")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for method in arguments.methods.split(","):
            results = [row for seed in range(arguments.runs) for row in run_once(method, arguments, Path(folder), seed)]
            if results:
                print(summary(results, ["method", "rows"]), flush=True)


if __name__ == "__main__":
    main()
