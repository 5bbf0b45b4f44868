"""Each published figure of the Tab-PE study beside ours."""

import pandas as pd

from leakgauge.studies import results
from leakgauge.studies.grid import Study
from leakgauge.studies.synthesis.grid import condition_of
from leakgauge.studies.synthesis.statistics import over_seeds, read_scores

DATA_FILES = ("../published/tabpe.csv",)
PERCENT = ("accuracy", "macro_f1", "auc", "accuracy_minus_official")
COLUMNS = [
    *("table", "method", "epsilon", "metric", "published", "published_sd"),
    *("ours", "ours_low", "ours_high", "difference", "seeds", "condition", "note"),
]


def write_comparison(study: Study) -> None:
    scores = read_scores(study)
    rows = []
    for figure in results.read_published("tabpe").itertuples():
        metric = figure.metric.removesuffix("_minus_official")
        values = over_seeds(scores, figure.embedding, figure.epsilon, metric)
        if metric != figure.metric:
            values = (values - over_seeds(scores, "official", figure.epsilon, metric)).dropna()
        scale = 100 if figure.metric in PERCENT else 1
        row = {"table": figure.table, "method": figure.embedding, "epsilon": figure.epsilon, "metric": figure.metric}
        row |= {"published": round(figure.value / scale, 6), "published_sd": round(figure.sd / scale, 6)}
        row |= {"seeds": len(values), "condition": condition_of(figure.epsilon)}
        if len(values):
            row |= results.estimate("ours", values) | {"difference": values.mean() - row["published"]}
            if figure.metric in PERCENT and figure.embedding != "majority":
                row["note"] = "not like for like: another classifier"
        else:
            row["note"] = "not computed: set ways to 3" if metric in ("wsd_2", "wsd_3") else "not run"
        rows.append(row)
    results.write(study, "comparison.csv", pd.DataFrame(rows, columns=COLUMNS))
