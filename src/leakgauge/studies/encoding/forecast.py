"""The closed-form forecast beside the measured CV score, wherever a single column is encoded naively."""

import numpy as np
import pandas as pd

from leakgauge.auditing.inflation.forecast import forecast_score
from leakgauge.data.sample import Sample
from leakgauge.studies import results
from leakgauge.studies.grid import Study

COLUMNS = ["condition", "task", "learner", "is_noise", "forecast", "cv_score", "cv_score_low", "cv_score_high"]


def write_forecast(study: Study) -> None:
    """The forecast is made from the level counts of the first seed."""
    scores = results.read(study, "scores.parquet").groupby(["condition", "encoder"])["cv_score"]
    rows = []
    for arm in study.arms:
        if arm.name != "naive" or arm.components["encoder"].params.get("smoothing"):
            continue
        source = arm.components["source"]
        sample: Sample = source(arm.seeds[0])
        development = sample.development
        if development.levels.shape[1] == 1 and development.numbers is None:
            counts = development.levels.iloc[:, 0].value_counts(dropna=False)
            forecast = forecast_score(counts, sample.task, np.unique(development.y, return_counts=True)[1])
            is_noise = source.use.endswith(":noise") or any(map(source.params.get, ["shuffle", "noise_levels"]))
            measured = results.estimate("cv_score", scores.get_group((arm.condition, arm.name)))
            learner = study.options["learners"][arm.condition]
            rows.append([arm.condition, sample.task, learner, is_noise, forecast, *measured.values()])
    results.write(study, "forecast.csv", pd.DataFrame(rows, columns=COLUMNS))
