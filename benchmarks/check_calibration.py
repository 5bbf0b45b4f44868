"""False alarms, power and sizes of `check`, as Markdown tables. Every run has its own seed, labels and noise."""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.model_selection import KFold, train_test_split
from sklearn.preprocessing import TargetEncoder

from benchmarks import check_subjects as known
from benchmarks.check import boosted_gap
from benchmarks.check_subjects import planted
from leakgauge import check, encoders
from leakgauge.evaluation.metrics import auc

CLEAN_RUNS = 60
POWER_RUNS = 20
BOOSTED_DRAWS = 10


def labels(rng, rows=1_000, share=0.3):
    return pd.Series(rng.permutation(rows) < share * rows).astype(int)


def table(rng):
    y = labels(rng)
    return {"X": pd.DataFrame({"shop": rng.zipf(1.5, len(y)), "spend": y + rng.normal(size=len(y))}), "y": y}


DATA = {
    "none": lambda rng: {},
    "100 rows": lambda rng: {"y": labels(rng, 100)},
    "1,000 rows, 3% positive": lambda rng: {"y": labels(rng, share=0.03)},
    "1,000 rows, sorted by label": lambda rng: {"y": labels(rng).sort_values(ignore_index=True)},
    "1,000 rows, skewed numbers": lambda rng: {"y": pd.Series(rng.lognormal(10, 1, 1_000))},
    "1,000 rows, a table with signal": table,
}


def in_fold_scores(X, y, metric=auc, holdout=False):
    """Level means fitted on the training rows serve as the model: as honest as a Pipeline, and far cheaper."""
    codes, y = pd.factorize(X.iloc[:, 0])[0], y.to_numpy()
    folds = [train_test_split(np.arange(len(y)), random_state=0)] if holdout else KFold(shuffle=True).split(y)
    scores = []
    for seen, held in folds:
        sums, counts = (np.bincount(codes[seen], weights, codes.max() + 1) for weights in (y[seen], None))
        scores.append(metric(y[held], ((sums + 10 * y[seen].mean()) / (counts + 10))[codes[held]]))
    return scores


def accuracy(y, predicted):
    return np.mean(y == (predicted > 0.5))


def rmse(y, predicted):
    return np.sqrt(np.mean((y - predicted) ** 2))


def first_seen_codes(X, y):
    return pd.factorize(X.iloc[:, 0])[0]


CLEAN = {
    "functions": [
        ("counts", known.counts, "none"),
        ("ordered statistics", known.ordered_statistics, "none"),
        ("codes", known.codes, "100 rows"),
        ("codes in order of appearance", first_seen_codes, "1,000 rows, 3% positive"),
        ("counts", known.counts, "1,000 rows, sorted by label"),
        ("codes", known.codes, "1,000 rows, skewed numbers"),
        ("counts, and the table", lambda X, y: X.assign(n=known.counts(X, y)), "1,000 rows, a table with signal"),
    ],
    "evaluations": [
        ("AUC, five folds", in_fold_scores, "none"),
        ("AUC, one holdout", partial(in_fold_scores, holdout=True), "none"),
        ("AUC, five folds", in_fold_scores, "100 rows"),
        ("AUC, one holdout", partial(in_fold_scores, holdout=True), "1,000 rows, 3% positive"),
        ("AUC, five folds", in_fold_scores, "1,000 rows, sorted by label"),
        ("RMSE, five folds", partial(in_fold_scores, metric=rmse), "1,000 rows, skewed numbers"),
        ("accuracy, five folds", partial(in_fold_scores, metric=accuracy), "1,000 rows, a table with signal"),
    ],
    "transformers": [
        ("scikit-learn's `TargetEncoder`", TargetEncoder(), "100 rows"),
        ("our `TargetEncoder`", encoders.TargetEncoder(), "none"),
        ("our `TargetEncoder`", encoders.TargetEncoder(), "1,000 rows, skewed numbers"),
        ("our `WoeEncoder`", encoders.WoeEncoder(), "1,000 rows, 3% positive"),
        ("our `OrderedTargetEncoder`", encoders.OrderedTargetEncoder(), "1,000 rows, sorted by label"),
    ],
}


def false_alarms(kind: str) -> Iterator[str]:
    yield "| clean subject | data | runs | false alarms |\n|---|---|--:|--:|"
    alarms = 0
    for case, (name, subject, data) in enumerate(CLEAN[kind]):
        seeds = range(case * CLEAN_RUNS, (case + 1) * CLEAN_RUNS)
        # Seeded apart from the check, whose noise would otherwise repeat the draws that made the labels.
        found = sum(check(subject, seed=s, **DATA[data](np.random.default_rng([s, 1]))).leaks for s in seeds)
        alarms += found
        yield f"| {name} | {data} | {CLEAN_RUNS} | {found} |"
    runs = len(CLEAN[kind]) * CLEAN_RUNS
    bound = stats.binomtest(alarms, runs, alternative="less").proportion_ci().high
    yield f"\n{kind}: {alarms} in {runs}, at most {bound:.2%} (one-sided 95% Clopper-Pearson bound)"


class PlantedTransformer:
    def __init__(self, size):
        self.fit_transform = partial(planted, size=size)


LEAKY = {
    "function": (lambda size: partial(planted, size=size), (0.01, 0.02, 0.05)),
    "evaluation": (lambda size: lambda X, y: auc(y.to_numpy(), planted(X, y, size)), (0.01, 0.02, 0.05)),
    "transformer": (PlantedTransformer, (0.06, 0.07, 0.1)),
}


def power() -> Iterator[str]:
    yield "| subject | planted leak | found | mean gap reported |\n|---|--:|--:|--:|"
    for kind, (make, sizes) in LEAKY.items():
        for size in sizes:
            yield f"| {kind} | {size:+.2f} | {_found(make(size))} |"
    yield f"| function: 5 folds, once | its own | {_found(known.cross_fitted)} |"


def _found(subject) -> str:
    results = [check(subject, seed=seed) for seed in range(POWER_RUNS)]
    found, gap = sum(result.leaks for result in results), np.mean([result.gap for result in results])
    return f"{found} of {POWER_RUNS} | {gap:+.3f}"


def sizes() -> Iterator[str]:
    yield "| function | canary's levels | gap reported | gap under LightGBM |\n|---|--:|--:|--:|"
    for name, subject in [
        ("level mean", known.level_mean),
        ("leave-one-out", known.leave_one_out),
        ("50 folds, once", partial(known.cross_fitted, folds=50)),
        ("5 folds, once", known.cross_fitted),
    ]:
        result, rng = check(subject), np.random.default_rng(0)
        boosted = np.mean([boosted_gap(subject, result.levels, rng) for _ in range(BOOSTED_DRAWS)])
        yield f"| {name} | {result.levels:,} | {result.gap:+.3f} | {boosted:+.3f} |"


PARTS = {**{kind: partial(false_alarms, kind) for kind in CLEAN}, "power": power, "sizes": sizes}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.check_calibration", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="default: all")
    chosen = parser.parse_args().part
    for part in [chosen] if chosen else PARTS:
        print(f"\n## {part}\n")
        for line in PARTS[part]():
            print(line, flush=True)


if __name__ == "__main__":
    main()
