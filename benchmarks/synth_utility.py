"""The utility figures of docs/synthesis.md: `python -m benchmarks.synth_utility [--seeds N] [CSV:TARGET ...]`."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from leakgauge.evaluation.learners import boosting
from leakgauge.synthesis.study import ceilings, default, tabpe
from leakgauge.synthesis.study.adult import split
from leakgauge.synthesis.study.scoring import score_release

SHOWN = ["accuracy", "macro_f1", "auc", "r2", "pairs", "capital_gain_gap", "capital_loss_gap"]
SHOWN += ["education_inconsistency", "cpu_s"]
ADULT = {
    "official": (tabpe.generate, {}),
    "default, 1,000 rows": (default.generate, {}),
    "default, 10,000 rows": (default.generate, {"rows": 10_000}),
    "no schema, 1,000 rows": (default.generate, {"schema": False}),
    "no schema, 10,000 rows": (default.generate, {"schema": False, "rows": 10_000}),
    "no schema, δ = 1e-9, 10,000 rows": (default.generate, {"schema": False, "rows": 10_000, "delta": 1e-9}),
    "1,000 real rows": (ceilings.real_sample, {}),
    "10,000 real rows": (ceilings.real_sample, {"rows": 10_000}),
}


def pair_distance(real: pd.DataFrame, made: pd.DataFrame) -> float:
    """The mean total variation distance over pairs of columns."""
    from leakgauge.synthesis.fidelity import binned

    columns = [binned(real[name], made[name]) for name in real]
    return float(np.mean([first.joint(second).distance for first, second in combinations(columns, 2)]))


def summary(results: Sequence[dict[str, object]], keys: list[str]) -> str:
    """Mean ± standard deviation over runs."""
    groups = pd.DataFrame(results).filter([*keys, *SHOWN]).groupby(keys, sort=False)
    return (groups.mean().map("{:.4f}".format) + groups.std().map(" ± {:.4f}".format).replace(" ± nan", "")).to_string()


def adult(seeds: int) -> Iterator[dict[str, object]]:
    train = split().train
    for name, (generate, options) in ADULT.items():
        for seed in range(seeds):
            made = generate(train, epsilon=1, seed=seed, **options)
            yield {
                "table": name,
                **score_release(made, boosting.fit, seed=seed),
                "pairs": pair_distance(train, made.rows),
            }


def other(path: str, target: str, epsilon: float, runs: int) -> Iterator[dict[str, object]]:
    """The product with its defaults and no schema, on 70% of a table, scored on the rest."""
    from leakgauge import synthesize
    from leakgauge.synthesis.assessment import assess

    table = pd.read_csv(path, sep="\t" if ".tsv" in path else ",").sample(frac=1, random_state=0)
    private, holdout = table.iloc[: len(table) * 7 // 10], table.iloc[len(table) * 7 // 10 :]
    for run in range(runs):
        found = assess(private, synthesize(private, epsilon=epsilon, target=target), target=target, holdout=holdout)
        yield {"table": path, "trained on": "synthetic", **found.synthetic_scores}
        if run == 0:
            yield {"table": path, "trained on": "real", **found.real_scores}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="CSV:TARGET", help="in place of Adult")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--epsilon", type=float, default=1, help="for the tables named")
    arguments = parser.parse_args()
    for table in arguments.tables:
        results = other(*table.rsplit(":", 1), arguments.epsilon, arguments.seeds)
        print(summary(list(results), ["table", "trained on"]), flush=True)
    if not arguments.tables:
        print(summary(list(adult(arguments.seeds)), ["table"]))


if __name__ == "__main__":
    main()
