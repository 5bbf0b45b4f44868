"""Utility and CPU time of the default generator beside MST and AIM, on the study's split of Adult at ε = 1.

    python -m venv smartnoise && smartnoise/bin/pip install smartnoise-synth==1.0.8
    python -m benchmarks.synth_peers smartnoise/bin/python

The peers need discrete columns. They get public bins free of charge, with a bin of its own for zero.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.synth_utility import summary
from leakgauge import evaluate
from leakgauge.evaluation.learners import boosting
from leakgauge.studies.synthesis.adult import BOUNDS, split, study_delta
from leakgauge.studies.synthesis.scoring import score_release
from leakgauge.synthesis.study.release import Release

BINS = 32
ROWS = (1000, 10_000)
OURS = """
import sys, pandas as pd, leakgauge
from leakgauge.studies.synthesis.default import SCHEMA
source, out, delta, rows = sys.argv[1:]
table = pd.read_csv(source)
made = leakgauge.synthesize(table, epsilon=1, delta=float(delta), target="income", schema=SCHEMA, rows=int(rows))
made.to_csv(out, index=False)
"""

Run = tuple[str, pd.DataFrame, float]
"""A name, the rows made, and the CPU seconds of the whole process."""


def edges(low: int, high: int) -> np.ndarray:
    if high <= 100:
        return np.unique(np.linspace(low, high + 1, BINS + 1).round().astype(int))
    return np.array([0, 1, *np.geomspace(high / 200, high + 1, BINS - 1).round().astype(int)])


def cpu_seconds(command: list[object], limit: int) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    if done.returncode:
        raise SystemExit(f"stopped after {used() - start:.0f} of {limit} CPU seconds\n{done.stderr[-3000:]}")
    return used() - start


def run_ours(arguments: argparse.Namespace, folder: Path) -> Iterator[Run]:
    train, source, out = split().train, folder / "train.csv", folder / "made.csv"
    train.to_csv(source, index=False)
    for rows in ROWS:
        cost = cpu_seconds([sys.executable, "-c", OURS, source, out, study_delta(len(train)), rows], arguments.limit)
        yield "default", pd.read_csv(out), cost


def run_peer(method: str, arguments: argparse.Namespace, folder: Path) -> Iterator[Run]:
    train, source, out = split().train, folder / "codes.csv", folder / method
    bins = {name: edges(*bounds) for name, bounds in BOUNDS.items()}
    codes = {name: cuts.searchsorted(train[name], side="right") - 1 for name, cuts in bins.items()}
    train.assign(**codes).to_csv(source, index=False)
    options = {"epsilon": 1.0, "delta": study_delta(len(train))}
    if method == "aim":
        options |= {"max_model_size": arguments.aim_model_mb, "rounds": arguments.aim_rounds}
    worker = Path(__file__).with_name("smartnoise_worker.py")
    command = [arguments.python, worker, method, source, out, json.dumps(ROWS), json.dumps(options)]
    cost, rng = cpu_seconds(command, arguments.limit), np.random.default_rng(0)
    for sampler, rows in product(("round", "sample"), ROWS):
        made = pd.read_csv(f"{out}-{sampler}-{rows}.csv")
        numbers = {name: rng.integers(cuts[made[name]], cuts[made[name] + 1]) for name, cuts in bins.items()}
        yield f"{method}, {sampler}", made.assign(**numbers), cost


def scored(name: str, made: pd.DataFrame, cost: float) -> dict[str, object]:
    scores = score_release(Release(made), boosting.fit, seed=0)
    pairs = evaluate(split().train, made).comparison.pair_distance
    return {"method": name, "rows": len(made), **scores, "pairs": pairs, "cpu_s": cost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="the interpreter that has smartnoise-synth")
    parser.add_argument("--methods", default="default,mst,aim")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--limit", type=int, default=1800, help="CPU seconds at which a run is stopped")
    parser.add_argument("--aim-model-mb", type=float, default=80, help="AIM's max_model_size")
    parser.add_argument("--aim-rounds", type=int, help="AIM's rounds (its default is 16 a column)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for method in arguments.methods.split(","):
            run = run_ours if method == "default" else partial(run_peer, method)
            results = [scored(*made) for _ in range(arguments.runs) for made in run(arguments, Path(folder))]
            print(summary(results, ["method", "rows"]), flush=True)


if __name__ == "__main__":
    main()
