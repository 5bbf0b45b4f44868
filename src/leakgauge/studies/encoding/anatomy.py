"""One seed of one condition from inside: why a level's mean gives its rows' labels away."""

import numpy as np
import pandas as pd

from leakgauge.data.sample import Sample
from leakgauge.studies import results
from leakgauge.studies.grid import Study


def write_anatomy(study: Study) -> None:
    facts, levels = dissect(study)
    results.write(study, "anatomy.csv", pd.DataFrame(facts.items(), columns=["metric", "value"]))
    results.write(study, "anatomy_levels.csv", levels)


def dissect(study: Study) -> tuple[dict[str, float], pd.DataFrame]:
    """Facts about the first column at the study's first seed, and a row for each of its levels."""
    condition, seed = study.options["anatomy"], study.seeds[0]
    sample: Sample = next(arm for arm in study.arms if arm.condition == condition).components["source"](seed)
    parts = {"development": sample.development, "holdout": sample.holdout}
    rows = {name: pd.DataFrame({"level": part.levels.iloc[:, 0], "y": part.y}) for name, part in parts.items()}
    levels = rows["development"].groupby("level", observed=True, dropna=False)["y"].agg(rows="size", mean="mean")
    held = rows["holdout"].groupby("level", observed=True, dropna=False)["y"]
    levels = levels.join(held.agg(holdout_rows="size", holdout_mean="mean"))
    facts = {
        "levels_seen": float(len(levels)),
        "singleton_share": (levels["rows"] == 1).mean(),
        "at_most_two_share": (levels["rows"] <= 2).mean(),
    }
    for name, part in rows.items():
        encoded = levels["mean"].reindex(part["level"]).fillna(sample.development.y.mean())
        facts[f"correlation_{name}"] = np.corrcoef(encoded, part["y"])[0, 1]
    scores = results.read(study, "scores.parquet").set_index(["condition", "seed", "encoder"])
    if (cell := (condition, seed, "naive")) in scores.index:
        facts |= scores.loc[cell, ["cv_score", "holdout_score"]].to_dict()
    return facts, levels.reset_index(drop=True)
