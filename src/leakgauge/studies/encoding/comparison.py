"""Each published figure beside ours, for the conditions that follow the published protocol."""

import math
from typing import Any

import pandas as pd

from leakgauge.studies import results
from leakgauge.studies.encoding.anatomy import dissect
from leakgauge.studies.encoding.statistics import pooled_gap
from leakgauge.studies.grid import Arm, Study
from leakgauge.studies.results import estimate

DATA_FILES = ("../published/leakage.csv",)
COLUMNS = [
    *("condition", "encoder", "metric", "published", "published_low", "published_high"),
    *("ours", "ours_low", "ours_high", "difference"),
]
BASE = {"source": "noise", "levels": 100, "rows": 4000}
ENCODINGS = {"naive": ("NaiveTargetEncoder", "before_split", 5), "oof": ("TargetEncoder", "cross_fitted", 5)}
NAMED: dict[str, dict[str, Any]] = {
    "informative": {"source": "informative", "rows": 4000},
    "adult_noise": {"source": "adult", "columns": [], "noise_levels": 500},
    "adult_native_country": {"source": "adult", "columns": ["native-country"]},
}


def write_comparison(study: Study) -> None:
    rows = []
    if study.options.get("published"):
        ours = _our_figures(study)
        for figure in results.read_published("leakage").itertuples():
            if mine := ours.get((figure.condition, figure.encoder, figure.metric)):
                published = [figure.value, figure.low, figure.high]
                rows.append([*figure[1:4], *published, *mine, mine[0] - figure.value])
    results.write(study, "comparison.csv", pd.DataFrame(rows, columns=COLUMNS))


def follows_protocol(arm: Arm) -> bool:
    """False for a condition that kept a published name while its settings were changed."""
    setting, _, value = arm.condition.rpartition("_")
    expected = NAMED.get(arm.condition) or (BASE | {setting: int(value)} if value.isdigit() else {})
    source, encoder, learner = (arm.components[role] for role in ["source", "encoder", "learner"])
    actual = {"source": source.use.rpartition(":")[2], **source.params, **encoder.params}
    is_default_model = learner.use.endswith("boosting:fit") and learner.params.keys() <= {"fast_path"}
    encoding = (encoder.use.rpartition(":")[2], arm.settings["scope"], arm.settings["folds"])
    return is_default_model and encoding == ENCODINGS.get(arm.name) and actual == {"smoothing": 0} | expected


def _our_figures(study: Study) -> dict[tuple[str, str, str], list[float]]:
    scores = results.read(study, "scores.parquet")
    faithful = {(arm.condition, arm.name) for arm in study.arms if follows_protocol(arm)}
    ours = {
        (condition, encoder, metric): list(estimate(metric, cells[metric]).values())
        for (condition, encoder), cells in scores.groupby(["condition", "encoder"])
        for metric in ["cv_score", "holdout_score", "gap"]
        if (condition, encoder) in faithful
    }
    if ("levels_100", "oof") in faithful:
        for pooled in pooled_gap(scores, study).itertuples():
            ours["pooled", pooled.encoder, "gap"] = [pooled.gap, pooled.gap_low, pooled.gap_high]
    if study.options.get("anatomy") == "levels_1000" and ("levels_1000", "naive") in faithful:
        ours |= {("anatomy", "naive", fact): [value, math.nan, math.nan] for fact, value in dissect(study)[0].items()}
    return ours
