"""`evaluate`: a released table beside real rows. Nothing here is private: it reads the real rows without noise."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from leakgauge.data.column import NUMERIC_KINDS, Column
from leakgauge.data.grammar.text import as_series
from leakgauge.data.names import POOLED_TEXT, listed
from leakgauge.data.reader.files import open_table
from leakgauge.data.table import Table
from leakgauge.data.task import read_target
from leakgauge.errors import InputError
from leakgauge.evaluation.learners import boosting
from leakgauge.releases.copies import find_copies
from leakgauge.releases.fidelity import binned
from leakgauge.releases.report import Comparison, ReleaseReport
from leakgauge.releases.utility import utility

MOST_ROWS = 100_000
MOST_CLASSES = 100
TEST_SHARE = 0.3


def evaluate(
    real: Any, release: Any, *, holdout: Any = None, target: str | None = None, sheet: str | None = None
) -> ReleaseReport:
    """Compare a released table with the real one. The results are outside any privacy guarantee.

    Parameters
    ----------
    real, release : DataFrame, str or path-like
        The table that the release was made from, and the release. They must have the same columns.
    holdout : DataFrame, str or path-like, optional
        Real rows that the generator never saw, to score models on. By default, 30% of `real`.
    target : str, optional
        Also train a model that predicts this column on each table.
    sheet : str, optional
        The sheet of `real`, if it is a workbook.

    Returns
    -------
    Report
        Its findings are exact copies of real rows. `to_dict()` has the distances and the scores.

    Raises
    ------
    InputError
        If a table cannot be read, or the tables have different columns.

    Examples
    --------
    >>> from leakgauge.data.adult import load_adult
    >>> people = load_adult()[:2000]
    >>> evaluate(people, people[::-1]).findings[0].kind
    'copies'
    """
    if holdout is not None and target is None:
        raise InputError("a holdout is for scoring a model; name the column to predict with --target")
    first = open_table(real, sheet=sheet)
    name = None if target is None else first.find(target, "target")
    whole = _typed_alike([first, *(open_table(source) for source in (release, holdout) if source is not None)])
    tables = [table.sample(min(len(table), MOST_ROWS), random_state=0, ignore_index=True) for table in whole]
    columns = {column: binned(tables[0][column], tables[1][column]) for column in tables[0]}
    pairs = {(one, other): columns[one].joint(columns[other]).distance for one, other in combinations(columns, 2)}
    scores = [{}, {}] if name is None else _scores(tables, name)
    return ReleaseReport(Comparison(columns, pairs, name, holdout is not None, *scores), find_copies(*whole[:2]))


def _typed_alike(tables: list[Table]) -> list[pd.DataFrame]:
    """Each table with the types of the first."""
    real = tables[0]
    for table in tables:
        if odd := sorted(set(real.names) ^ set(table.names)):
            raise InputError(f"the tables must have the same columns, but only some have {listed(odd)}")
        if not len(table):
            raise InputError("a table has no rows")
    return [pd.DataFrame({name: _read_like(table[name], real[name]) for name in real.names}) for table in tables]


def _read_like(column: Column, real: Column) -> Any:
    """Text that is all numbers or dates is compared as those, since a release may store it so."""
    is_numeric = real.kind in NUMERIC_KINDS or (
        real.holds_numbers and not len(real.unread_rows(np.isnan(real.numbers)))
    )
    if is_numeric and not real.is_code and not real.is_categorical:
        return column.spelled_like(real).numbers
    if real.holds_clear_dates:
        return column.spelled_like(real).wall_moments
    return as_series(column.levels_like(real).astype(object))


def _scores(tables: list[pd.DataFrame], target: str) -> list[dict[str, float]]:
    real, synthetic, *holdout = (table.dropna(subset=target) for table in tables)
    cut = int(len(real) * TEST_SHARE)
    test, real = (holdout[0], real) if holdout else (real.iloc[:cut], real.iloc[cut:])
    if min(len(real), len(synthetic), len(test)) < 2 or real.shape[1] < 2 or real[target].dtype.kind == "M":
        raise InputError(f"to score a model, each table needs classes or numbers in {target!r}, and another column")
    labels = read_target(real[target])
    regression = labels.task == "regression"
    if not regression and len(labels.classes) > MOST_CLASSES:
        raise InputError(f"the target {target!r} has more than {MOST_CLASSES} classes; leave out --target")
    pairs = (synthetic, _pooled_like(synthetic.drop(columns=target), test)), (real, test)
    return [utility(*pair, target, boosting.fit, seed=0, regression=regression) for pair in pairs]


def _pooled_like(synthetic: pd.DataFrame, real: pd.DataFrame) -> pd.DataFrame:
    """Real rows as a model of the synthetic ones should be given them: with the same rare levels pooled."""
    pooled = [name for name, column in synthetic.items() if column.isin([POOLED_TEXT]).any()]
    return real.assign(**{name: real[name].where(real[name].isin(synthetic[name]), POOLED_TEXT) for name in pooled})
