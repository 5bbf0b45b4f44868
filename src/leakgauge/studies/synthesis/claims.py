"""The published study's claims as paired tests, and a verdict on each."""

import math
from dataclasses import dataclass

import pandas as pd

from leakgauge.evaluation.statistics import CONFIDENCE
from leakgauge.studies import results
from leakgauge.studies.grid import Study
from leakgauge.studies.synthesis.statistics import over_seeds, read_scores


@dataclass(frozen=True)
class Prediction:
    """That `method` minus `against` has this sign, at `epsilon`; with `beyond`, more so than at that budget."""

    metric: str
    method: str
    against: str
    epsilon: float
    sign: int
    beyond: float | None = None


CLAIMS = {
    "H1: presence plus log amount reproduces capital better": [
        Prediction("capital_gain_gap", "robust_numeric", "official", 1, -1),
        Prediction("capital_loss_gap", "robust_numeric", "official", 1, -1),
    ],
    "H2: the penalty makes education more consistent": [
        Prediction("education_inconsistency", "adult_semantic", "official", 1, -1),
    ],
    "H2, against the embedding that it extends": [
        Prediction("education_inconsistency", "adult_semantic", "robust_numeric", 1, -1),
    ],
    "H3: less weight on fnlwgt helps utility": [Prediction("accuracy", "robust_numeric", "official", 1, +1)],
    "Noise hid the embedding's effect": [
        Prediction("accuracy", "robust_numeric", "official", math.inf, +1),
        Prediction("accuracy", "robust_numeric", "official", math.inf, +1, beyond=1),
    ],
    "The presence coordinate does the damage": [
        Prediction("accuracy", "robust_no_presence", "robust_numeric", math.inf, +1),
    ],
    "The default generator beats Tab-PE": [
        Prediction(metric, "default", "official", 1, +1) for metric in ["accuracy", "macro_f1", "auc"]
    ],
}


def write_claims(study: Study) -> None:
    tests = claim_tests(read_scores(study))
    results.write(study, "tests.csv", tests)
    results.write(study, "verdicts.csv", verdicts(tests))


def claim_tests(scores: pd.DataFrame) -> pd.DataFrame:
    """One family of tests. A claim is left out unless the study has all the runs that it needs."""
    rows = []
    for claim, predictions in CLAIMS.items():
        differences = [_difference(scores, prediction) for prediction in predictions]
        if all(map(len, differences)):
            for prediction, values in zip(predictions, differences, strict=True):
                rows.append({"family": "claims", "claim": claim, **vars(prediction), **results.contrast(values)})
    columns = ["family", "claim", *Prediction.__dataclass_fields__, *results.TEST_COLUMNS]
    return results.adjusted(pd.DataFrame(rows, columns=columns))


def verdicts(tests: pd.DataFrame) -> pd.DataFrame:
    """Supported if all of a claim's predictions hold, and contradicted if the opposite of any does.

    A result counts when its interval excludes 0 and its Holm-adjusted p-value is below 0.05.
    """
    rows = []
    for claim, own in tests.groupby("claim", sort=False):
        clear = (own["p_holm"] < 1 - CONFIDENCE) & (own["difference_low"] * own["difference_high"] > 0)
        agrees = own["difference"] * own["sign"] > 0
        found = "supported" if (clear & agrees).all() else "contradicted" if (clear & ~agrees).any() else "undecided"
        rows.append([claim, found])
    return pd.DataFrame(rows, columns=["claim", "verdict"])


def _difference(scores: pd.DataFrame, prediction: Prediction) -> pd.Series:
    def lead(epsilon: float) -> pd.Series:
        mine, theirs = (
            over_seeds(scores, name, epsilon, prediction.metric) for name in [prediction.method, prediction.against]
        )
        return mine - theirs

    return (lead(prediction.epsilon) - (0 if prediction.beyond is None else lead(prediction.beyond))).dropna()
