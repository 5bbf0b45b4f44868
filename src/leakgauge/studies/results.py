"""Reading and writing a study's tables."""

from pathlib import Path

import pandas as pd
from numpy.typing import ArrayLike

from leakgauge.atomic import write_text
from leakgauge.evaluation.statistics import bonferroni, holm, paired_test, seed_interval
from leakgauge.studies.grid import Study

NAME_COLUMNS = ("condition", "encoder", "against", "method", "first", "second")
TEST_COLUMNS = ("difference", "difference_low", "difference_high", "test", "statistic", "p_value")


def read(study: Study, file: str) -> pd.DataFrame:
    path = study.path(file)
    if file.endswith(".parquet"):
        return pd.read_parquet(path)
    # A condition may be called `NA` or `007`.
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=dict.fromkeys(NAME_COLUMNS, str))


def write(study: Study, file: str, table: pd.DataFrame) -> None:
    write_text(study.path(file), table.to_csv(index=False, lineterminator="\n"))


def read_published(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).parent / "published" / f"{name}.csv")


def by_seed(scores: pd.DataFrame, column: str, metric: str) -> pd.DataFrame:
    """A row per seed, and a column per value of `column` in their order."""
    return scores.pivot(index="seed", columns=column, values=metric)[scores[column].unique()]


def estimate(name: str, values: ArrayLike) -> dict[str, float]:
    """The columns `name`, `name_low` and `name_high`: a mean over seeds and its interval."""
    interval = seed_interval(values)
    return {name: interval.mean, f"{name}_low": interval.low, f"{name}_high": interval.high}


def contrast(differences: ArrayLike) -> dict[str, object]:
    """The `TEST_COLUMNS` for differences that are paired by seed."""
    return {**estimate("difference", differences), **vars(paired_test(differences))}


def adjusted(tests: pd.DataFrame) -> pd.DataFrame:
    """Add Holm's and Bonferroni's p-values, within each family."""
    families = tests["p_value"].astype(float).groupby(tests["family"])
    return tests.assign(p_holm=families.transform(holm), p_bonferroni=families.transform(bonferroni))
