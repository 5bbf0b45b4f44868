"""The leakage study's 640 cells as one would script them: pandas, `LGBMClassifier` and joblib on all cores.

It shares no scoring code with the library, so the tests also use it as their oracle.
Usage: python -m benchmarks.plain_study OUT.csv [SEEDS]
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from lightgbm import LGBMClassifier
from scipy.stats import norm
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split

from leakgauge.data.adult import load_adult

CONDITIONS = {
    **{f"levels_{levels}": {"levels": levels} for levels in [5, 20, 50, 100, 200, 1000]},
    **{f"rows_{rows}": {"rows": rows} for rows in [500, 2000, 8000, 20000]},
    **{f"smoothing_{m}": {"m": m} for m in [1, 10, 100]},
    **{name: {} for name in ["informative", "adult_noise", "adult_native_country"]},
}


def make_data(condition: str, seed: int, adult: pd.DataFrame | None) -> list[pd.DataFrame]:
    generator, settings = np.random.default_rng(seed), CONDITIONS[condition]
    if adult is not None:
        table = adult.assign(x=generator.integers(0, 500, len(adult))) if condition == "adult_noise" else adult
        return train_test_split(table, test_size=0.2, stratify=table["y"], random_state=seed)
    parts = []
    for rows in [settings.get("rows", 4000), 4000]:
        y = (generator.random(rows) < 0.3).astype(int)
        if condition == "informative":
            x = np.digitize(y + generator.normal(size=rows), norm.ppf(np.arange(1, 10) / 10, 0.3, 1.1))
        else:
            x = generator.integers(0, settings.get("levels", 100), rows)
        parts.append(pd.DataFrame({"x": x, "y": y}))
    return parts


def encode(fitted_on: pd.DataFrame, rows: pd.DataFrame, prior: float, m: float) -> np.ndarray:
    levels = fitted_on.groupby("x")["y"].agg(["sum", "count"])
    return rows["x"].map((levels["sum"] + m * prior) / (levels["count"] + m)).fillna(prior).to_numpy()[:, None]


def score(development: pd.DataFrame, holdout: pd.DataFrame, encoder: str, seed: int, m: float = 0) -> np.ndarray:
    folds, scores = StratifiedKFold(5, shuffle=True, random_state=seed), []
    for training_rows, validation_rows in folds.split(development, development["y"]):
        training, validation = development.iloc[training_rows], development.iloc[validation_rows]
        fitted_on = development if encoder == "naive" else training
        prior = fitted_on["y"].mean()
        if encoder == "naive":
            features = encode(fitted_on, training, prior, m)
        else:
            features = np.empty((len(training), 1))
            for others, own in folds.split(training, training["y"]):
                features[own] = encode(training.iloc[others], training.iloc[own], prior, m)
        model = LGBMClassifier(random_state=seed, n_jobs=1, verbose=-1).fit(features, training["y"])
        scores.append(
            [
                roc_auc_score(rows["y"], model.predict_proba(encode(fitted_on, rows, prior, m))[:, 1])
                for rows in [validation, holdout]
            ]
        )
    return np.mean(scores, axis=0)


def cell(condition: str, seed: int, encoder: str, adult: pd.DataFrame | None) -> dict[str, object]:
    cv, holdout = score(*make_data(condition, seed, adult), encoder, seed, CONDITIONS[condition].get("m", 0))
    names = {"condition": condition, "seed": seed, "encoder": encoder}
    return {**names, "cv_score": cv, "holdout_score": holdout, "gap": cv - holdout}


def run_study(seeds: int = 20) -> pd.DataFrame:
    table = load_adult()
    adult = pd.DataFrame({"x": table["native-country"].factorize()[0], "y": (table["income"] == ">50K").astype(int)})
    return pd.DataFrame(
        Parallel(n_jobs=-1)(
            delayed(cell)(condition, seed, encoder, adult if condition.startswith("adult") else None)
            for condition in CONDITIONS
            for seed in range(42, 42 + seeds)
            for encoder in ["naive", "oof"]
        )
    )


if __name__ == "__main__":
    run_study(*map(int, sys.argv[2:])).to_csv(sys.argv[1], index=False)
