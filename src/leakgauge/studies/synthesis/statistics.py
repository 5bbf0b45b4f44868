"""A synthesis study's means and intervals, and where its shortfall comes from."""

import math

import pandas as pd

from leakgauge.studies import results
from leakgauge.studies.grid import Study
from leakgauge.studies.synthesis.grid import condition_of

NOTE = "not private: seeded noise on public data"


def read_scores(study: Study) -> pd.DataFrame:
    """The metrics, indexed by method, condition and seed."""
    scores = results.read(study, "scores.parquet")
    return scores.assign(condition=scores["epsilon"].map(condition_of)).set_index(["method", "condition", "seed"])


def over_seeds(scores: pd.DataFrame, method: str, epsilon: float, metric: str) -> pd.Series:
    """One metric by seed; empty if the study has no such run."""
    index = scores.index
    chosen = (index.get_level_values("method") == method) & (
        index.get_level_values("condition") == condition_of(epsilon)
    )
    return scores.reindex(columns=[metric]).loc[chosen, metric].droplevel(["method", "condition"]).dropna()


def write_statistics(study: Study) -> None:
    scores = read_scores(study)
    rows = []
    for (method, condition), cells in scores.groupby(["method", "condition"], sort=False):
        row = {"method": method, "epsilon": cells["epsilon"].iloc[0]}
        for metric, values in cells.drop(columns="epsilon").items():
            row |= results.estimate(metric, values.dropna() if values.notna().any() else [math.nan])
        rows.append(row | {"condition": condition, "seeds": len(cells), "note": NOTE})
    results.write(study, "summary.csv", pd.DataFrame(rows))
    results.write(study, "shortfall.csv", shortfall(scores))


def shortfall(scores: pd.DataFrame) -> pd.DataFrame:
    """Accuracy lost against 1,000 real rows at ε = 1: to noise, and to the generator even without noise."""
    real = over_seeds(scores, "real_1000", math.nan, "accuracy")
    rows = []
    for method in scores.index.unique("method"):
        noisy, exact = (over_seeds(scores, method, epsilon, "accuracy") for epsilon in [1, math.inf])
        if len(real) and len(noisy) and len(exact):
            parts = {"total": real - noisy, "noise": exact - noisy, "generator": real - exact}
            rows += [{"method": method, "part": part, **results.contrast(lost)} for part, lost in parts.items()]
    return pd.DataFrame(rows, columns=["method", "part", *results.TEST_COLUMNS])
