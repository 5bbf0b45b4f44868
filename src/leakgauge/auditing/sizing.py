"""How heavy a model a table can afford. Costs are fixed estimates, never a clock, so a seed gives one result."""

from typing import Any

from leakgauge.auditing.case import Case
from leakgauge.auditing.scenario import Scenario
from leakgauge.evaluation.learners import DEFAULT_LEAF_ROWS, leaf_rows

FOLDS = 5
MOST_STRATIFIED_GROUPS = 1000
"""Stratifying more is slow, and chance balances them."""
MOST_TRAINING_ROWS = 200_000
"""A model of a larger table trains on a sample of this many. Its encoders still see every training row."""
LIGHT_ROUNDS = 30
LIGHT_ABOVE_SECONDS = 3
FEATURES_A_TREE = 150
MOST_ENCODED_CLASSES = 6


def fit_seconds(rows: int, features: int, trees: int) -> float:
    """Of one fit of default LightGBM, roughly. `trees` is the number that each round grows."""
    return trees * (0.04 + 0.005 * features + rows * (3e-6 + 0.4e-6 * features))


def lightgbm_settings(rows: int, features: int, trees: int, *, sampled: bool = True) -> dict[str, Any]:
    """Changes to LightGBM's defaults, by their scikit-learn names: for tiny tables, wide ones and many classes."""
    settings: dict[str, Any] = {} if leaf_rows(rows) == DEFAULT_LEAF_ROWS else {"min_child_samples": leaf_rows(rows)}
    if fit_seconds(min(rows, MOST_TRAINING_ROWS) if sampled else rows, features, trees) > LIGHT_ABOVE_SECONDS:
        settings |= {"n_estimators": LIGHT_ROUNDS, "learning_rate": 0.2, "max_bin": 63, "reg_lambda": 1.0}
        if features > FEATURES_A_TREE:
            settings["colsample_bytree"] = round(FEATURES_A_TREE / features, 2)
    return settings


def uses_own_categories(case: Case) -> bool:
    """Target encoding gives a feature for each class, so with many the model takes level codes itself."""
    return len(case.problem.classes) > MOST_ENCODED_CLASSES


def stratifies_groups(case: Case, groups: int) -> bool:
    return case.task != "regression" and groups <= MOST_STRATIFIED_GROUPS


def pools_folds(case: Case, scenario: Scenario) -> bool:
    """The target may barely vary in one stretch of time, whose own R² would then swamp the others'."""
    return case.task == "regression" and scenario.timeline is not None


def model_shape(case: Case) -> tuple[int, int, int]:
    """The rows, the features and the trees of a round."""
    trees = len(case.problem.classes) if case.task == "multiclass" else 1
    widened = 0 if uses_own_categories(case) else len(case.encoded) * (trees - 1)
    return len(case.table), len(case.features) + widened, trees


def model_settings(case: Case) -> dict[str, Any]:
    return lightgbm_settings(*model_shape(case))
