"""An encoding study's intervals, verdicts and paired tests."""

from collections.abc import Iterator

import pandas as pd

from leakgauge.evaluation.statistics import FEW_SEEDS, INFLATED, seed_interval, verdict
from leakgauge.studies import results
from leakgauge.studies.grid import Study
from leakgauge.studies.results import TEST_COLUMNS, by_seed, contrast, estimate

LEADING = ["condition", "encoder", "cv_score", "holdout_score", "gap", "gap_low", "gap_high", "verdict"]


def write_statistics(study: Study) -> None:
    scores = results.read(study, "scores.parquet")
    results.write(study, "summary.csv", summarise(scores))
    results.write(study, "tests.csv", paired_tests(scores, study.options["reference"], study.options["primary"]))
    results.write(study, "matched.csv", matched_pairs(scores, study))
    results.write(study, "pooled.csv", pooled_gap(scores, study))


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """Harm is the holdout score lost against the condition's best encoder, paired by seed."""
    rows = []
    for condition, cells in scores.groupby("condition", sort=False):
        metrics = {metric: by_seed(cells, "encoder", metric) for metric in ["gap", "cv_score", "holdout_score"]}
        holdout = metrics["holdout_score"]
        metrics["harm"] = holdout.rsub(holdout[holdout.mean().idxmax()], axis="index")
        seeds = len(holdout)
        for encoder in holdout:
            row = {"condition": condition, "encoder": encoder}
            for metric, values in metrics.items():
                row |= estimate(metric, values[encoder])
            found = verdict(seed_interval(metrics["gap"][encoder]))
            method = "none" if seeds == 1 else "t" if seeds < FEW_SEEDS else "bootstrap"
            note = "" if found == INFLATED else "not proof of safety"
            rows.append(row | {"verdict": found, "seeds": seeds, "interval": method, "note": note})
    summary = pd.DataFrame(rows)
    return summary[[*LEADING, *summary.columns.drop(LEADING)]]


def paired_tests(scores: pd.DataFrame, reference: str, primary: str | None) -> pd.DataFrame:
    """Each encoder's gap against the reference's, and each one's holdout score against the best."""

    def rows() -> Iterator[dict[str, object]]:
        for condition, cells in scores.groupby("condition", sort=False):
            gaps, holdout = by_seed(cells, "encoder", "gap"), by_seed(cells, "encoder", "holdout_score")
            gap_family = "primary" if condition == primary else "other conditions"
            comparisons = [(gap_family, "gap", gaps, reference)] if reference in gaps else []
            if holdout.shape[1] > 2:
                comparisons.append(("harm", "holdout_score", holdout, holdout.mean().idxmax()))
            for family, metric, values, against in comparisons:
                for encoder in values.columns.drop(against):
                    names = {"condition": condition, "metric": metric, "encoder": encoder, "against": against}
                    yield {"family": family, **names, **contrast(values[encoder] - values[against])}

    tests = pd.DataFrame(rows(), columns=["family", "condition", "metric", "encoder", "against", *TEST_COLUMNS])
    return results.adjusted(tests.sort_values("family", key=lambda names: names != "primary", kind="stable"))


def matched_pairs(scores: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The difference in gap between two conditions, for each encoder that both have."""
    rows = []
    for encoder, cells in scores.groupby("encoder", sort=False):
        gaps = by_seed(cells, "condition", "gap")
        for first, second in study.options.get("matched", []):
            if first in gaps and second in gaps:
                names = {"family": encoder, "encoder": encoder, "first": first, "second": second}
                rows.append(names | contrast(gaps[first] - gaps[second]))
    pairs = pd.DataFrame(rows, columns=["family", "encoder", "first", "second", *TEST_COLUMNS])
    return results.adjusted(pairs).drop(columns="family")


def pooled_gap(scores: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The reference's gap over several sweeps. Conditions share a seed's labels, so whole seeds are resampled."""
    sweeps = [sweep for sweep in study.sweeps if sweep.name in study.options.get("pooled", [])]
    conditions = [condition for sweep in sweeps for condition in sweep.conditions]
    encoder = study.options["reference"]
    cells = scores[scores["condition"].isin(conditions) & (scores["encoder"] == encoder)]
    rows = []
    if len(cells):
        means = cells.groupby("seed")["gap"].mean()
        rows.append({"encoder": encoder, "conditions": cells["condition"].nunique(), **estimate("gap", means)})
    return pd.DataFrame(rows, columns=["encoder", "conditions", "gap", "gap_low", "gap_high"])


def write_times(study: Study) -> None:
    """A cell's CPU seconds (the encoding and the fits), each encoder tested against the condition's fastest."""
    rows = []
    for condition, cells in results.read(study, "times.parquet").groupby("condition", sort=False):
        seconds = results.by_seed(cells, "encoder", "seconds")
        fastest = seconds.mean().idxmin()
        for encoder, values in seconds.items():
            test = {} if encoder == fastest else results.contrast(values - seconds[fastest])
            names = {"family": "time", "condition": condition, "encoder": encoder}
            rows.append(names | results.estimate("seconds", values) | {"against": fastest} | test)
    table = pd.DataFrame(rows)
    table = table.reindex(columns=table.columns.union(results.TEST_COLUMNS, sort=False))
    results.write(study, "times.csv", results.adjusted(table).drop(columns="family"))
