"""The default generator's utility on tables other than the study's, as docs/synth.md reports it."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification, make_hastie_10_2
from sklearn.model_selection import train_test_split
from statsmodels.datasets import randhie

from leakgauge import evaluate, synthesize
from leakgauge.data.table import read_table
from leakgauge.studies.synthesis.adult import split

SHOWN = ["accuracy", "macro_f1", "auc", "r2", "pairs", "cpu_s"]


def summary(results: Sequence[dict[str, object]], keys: list[str]) -> str:
    """Mean ± standard deviation over runs."""
    groups = pd.DataFrame(results).filter([*keys, *SHOWN]).groupby(keys, sort=False)
    return (groups.mean().map("{:.4f}".format) + groups.std().map(" ± {:.4f}".format).replace(" ± nan", "")).to_string()


def built_in_tables() -> Iterator[tuple[str, pd.DataFrame, str]]:
    """Tables of about Adult's size that need no download, each with its target."""
    for target in ("sex", "marital-status", "occupation"):
        yield f"Adult, predicting {target}", split().train, target
    visits = randhie.load_pandas().data
    yield "RAND health insurance, any visit", visits.assign(mdvis=visits["mdvis"] > 0), "mdvis"
    for name, (features, labels) in {
        "make_classification": make_classification(45_000, random_state=0),
        "make_hastie_10_2": make_hastie_10_2(45_000, random_state=0),
    }.items():
        yield name, pd.DataFrame(features).add_prefix("x").assign(y=labels), "y"


def named_table(argument: str) -> tuple[str, pd.DataFrame, str]:
    path, target = argument.rsplit(":", 1)
    return Path(path).name, read_table(path), target


def other(name: str, table: pd.DataFrame, target: str, epsilon: float, runs: int) -> Iterator[dict[str, object]]:
    """The product with its defaults and no schema, on 70% of a table, scored on the rest."""
    private, holdout = train_test_split(table, test_size=0.3, random_state=0)
    for _ in range(runs):
        found = evaluate(
            private, synthesize(private, epsilon=epsilon, target=target), target=target, holdout=holdout
        ).comparison
        yield {"table": name, "trained on": "synthetic", **found.synthetic_scores, "pairs": found.pair_distance}
    yield {"table": name, "trained on": f"{len(private):,} real rows", **found.real_scores}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="FILE:TARGET", help="in place of the built-in ones")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--epsilon", type=float, default=1)
    arguments = parser.parse_args()
    for table in map(named_table, arguments.tables) if arguments.tables else built_in_tables():
        print(summary(list(other(*table, arguments.epsilon, arguments.runs)), ["table", "trained on"]), flush=True)


if __name__ == "__main__":
    main()
