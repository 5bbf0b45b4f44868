"""`leakgauge audit` and `audit()`, beside the script that a user would write for the same fits.

`python -m benchmarks.audit TASK [TABLES]` measures how often the verdicts are wrong instead.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Result, time_call, time_command

LEAKGAUGE = [sys.executable, "-m", "leakgauge"]
ADULT_COLUMNS = [
    *("workclass", "education", "marital-status", "occupation", "relationship", "race", "sex", "native-country"),
    "hours-per-week",
]
PLAIN_COUNTS = """
import sys, pandas as pd
table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
for name in table:
    print(table[name].value_counts().describe())
"""
PLAIN_LOOP = """
import sys, pandas as pd
from joblib import Parallel, delayed
from lightgbm import LGBMClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import TargetEncoder

X = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
y = (X.pop("income") == ">50K").to_numpy()
column_splits, honest_splits, table_splits = map(int, sys.argv[2:])

def fit(X, pipeline, seed):
    Xd, Xh, yd, yh = train_test_split(X, y, test_size=0.2, stratify=y, random_state=seed)
    Xt, Xv, yt, yv = train_test_split(Xd, yd, test_size=0.2, stratify=yd, random_state=seed)
    encoder = TargetEncoder(smooth="auto" if pipeline == "honest" else 0)
    if pipeline == "honest":
        training = encoder.fit_transform(Xt, yt)
    else:
        training = encoder.fit(*((Xd, yd) if pipeline == "naive" else (Xt, yt))).transform(Xt)
    model = LGBMClassifier(n_jobs=1, verbose=-1, random_state=seed).fit(training, yt)
    return [roc_auc_score(b, model.predict_proba(encoder.transform(a))[:, 1]) for a, b in [(Xv, yv), (Xh, yh)]]

fits = [(X, pipeline, seed) for pipeline in ["naive", "in_fold", "honest"] for seed in range(table_splits)]
for pipeline, splits in [("naive", column_splits), ("honest", honest_splits)]:
    fits += [(X[[name]], pipeline, seed) for name in X for seed in range(splits)]
print(Parallel(n_jobs=-1)(delayed(fit)(*each) for each in fits))
"""


def large_table(rows: int) -> pd.DataFrame:
    """Ten columns of text, from 2 levels to nearly one a row. Two are skewed, and two carry signal."""
    rng = np.random.default_rng(0)
    codes = {
        f"c{levels}": rng.integers(levels, size=rows) for levels in (2, 10, 50, 300, 2_000, 20_000, 200_000, 10**7)
    }
    codes |= {"skewed": rng.zipf(1.3, rows) % 100_000, "very_skewed": rng.zipf(2, rows) % 1_000}
    odds = np.exp(rng.normal(size=50)[codes["c50"]] + rng.normal(size=2_000)[codes["c2000"]] / 2 - 1)
    table = "v" + pd.DataFrame(codes).astype("str")
    return table.assign(y=(rng.random(rows) < odds / (1 + odds)).astype(int))


def wide_table(columns: int, rows: int = 5_000) -> pd.DataFrame:
    """A third each of fractions, whole numbers and text."""
    rng = np.random.default_rng(0)
    kinds = (
        lambda: rng.normal(size=rows).round(3),
        lambda: rng.integers(20, size=rows),
        lambda: rng.choice(list("abcdefgh"), rows),
    )
    table = pd.DataFrame({f"c{place}": kinds[place % 3]() for place in range(columns)})
    return pd.concat([table, (table["c0"] + table["c3"] + rng.normal(size=rows) > 0).rename("y")], axis=1)


def table_of_classes(classes: int, rows: int = 10_000) -> pd.DataFrame:
    """Five columns of numbers that tell the classes apart, and five of text that do not."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    numbers = pd.DataFrame((rng.normal(size=(classes, 5))[y] + rng.normal(size=(rows, 5))).round(3)).add_prefix("n")
    codes = pd.DataFrame({f"c{levels}": rng.integers(levels, size=rows) for levels in (5, 20, 100, 500, 2_000)})
    return numbers.join("v" + codes.assign(y=y).astype("str"))


def run(quick: bool) -> Iterator[Result]:
    from leakgauge import audit
    from leakgauge.data.adult import load_adult

    yield Result("`leakgauge --help`", time_command([*LEAKGAUGE, "--help"]))
    rows = 100_000 if quick else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder) / "large.csv", Path(folder) / "adult.csv"
        frame = large_table(rows)
        frame.to_csv(large, index=False)
        command = [*LEAKGAUGE, "audit", large, "--target", "y"]
        yield Result(
            f"`audit --quick`, CSV of {rows:,} × 10",
            time_command([*command, "--quick"]),
            "pandas `read_csv` and `value_counts`",
            time_command([sys.executable, "-c", PLAIN_COUNTS, large]),
            "the peer gives counts only",
        )
        yield Result(f"`audit(frame, quick=True)`, {rows:,} × 10", time_call(lambda: audit(frame, "y", quick=True)))

        adult = load_adult()[[*ADULT_COLUMNS, "income"]].head(2_000 if quick else 33_000)
        adult.to_csv(small, index=False)
        splits, reports = 3 if quick else None, []
        cost = time_call(lambda: reports.append(audit(adult, "income", splits=splits, progress=False)))
        yield Result(f"`audit(frame)`, Adult {len(adult):,} × 9", cost)
        counts = reports[0].to_dict()["splits"]
        fits = 9 * (counts["columns"] + counts["honest"]) + 3 * counts["table"]
        yield Result(
            f"`audit`, Adult {len(adult):,} × 9",
            time_command([*LEAKGAUGE, "audit", small, "--target", "income", *(["--splits", "3"] if quick else [])]),
            "joblib loop over scikit-learn and `LGBMClassifier`",
            time_command([sys.executable, "-c", PLAIN_LOOP, small, *map(str, counts.values())]),
            f"the peer makes only the {fits} fits that measure target encoding",
        )
        if not quick:
            for name, table in {
                "all of Adult": load_adult().rename(columns={"income": "y"}),
                "5,000 × 1,000": wide_table(1_000),
                "10,000 × 10, 50 classes": table_of_classes(50),
            }.items():
                table.to_csv(small, index=False)
                yield Result(f"`audit`, {name}", time_command([*LEAKGAUGE, "audit", small, "--target", "y"]))
            yield Result(
                f"`audit --out`, CSV of {rows:,} × 10", time_command([*command, "--out", Path(folder) / "out"])
            )


def error_rates(task: str, tables: int, rows: int = 2_000) -> None:
    """Judge fresh tables as a default audit does: three columns of few levels, and noise with 40 rows a level."""
    from leakgauge.auditing.case import AuditOptions, read_case
    from leakgauge.auditing.holdouts import split_seeds
    from leakgauge.auditing.inflation.effort import plan_effort
    from leakgauge.auditing.inflation.measure import fit_columns
    from leakgauge.auditing.inflation.verdicts import judge

    sizes = {"noise, 2 levels": 2, "noise, 5 levels": 5, "signal, 4 levels": 4, "noise, 50 levels": 50}
    judged = []
    for seed in range(tables):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame({name: rng.integers(levels, size=rows) for name, levels in sizes.items()})
        y = table["signal, 4 levels"] / 2 + rng.normal(size=rows)
        problem = read_case(table.assign(y=y > 1.3 if task == "binary" else y), AuditOptions("y")).data
        effort = plan_effort(problem, 3)
        fits = [fit_columns(problem, effort, each) for each in split_seeds(seed, effort.column_splits)]
        gaps = np.array([[scores.gap for _, scores in split] for split in fits])
        judged += [{"name": name, **vars(each)} for name, each in judge(dict(zip(sizes, gaps.T, strict=True))).items()]
    print(f"| column | called inflated, of {tables} | mean gap | mean detectable gap |\n|---|--:|--:|--:|")
    for name, found in pd.DataFrame(judged).groupby("name", sort=False):
        inflated = (found["verdict"] == "inflated").sum()
        print(f"| {name} | {inflated} | {found['gap'].mean():+.3f} | {found['detectable_gap'].mean():.3f} |")


if __name__ == "__main__":
    error_rates(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 100)
