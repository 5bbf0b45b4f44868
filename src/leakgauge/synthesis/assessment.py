"""A synthetic table beside real rows. Nothing here is private: it reads the real rows without noise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from leakgauge.data.column_types import column_kind, read_numbers
from leakgauge.data.names import find_column, listed
from leakgauge.data.spellings import YEAR_LAST, parse_dates
from leakgauge.data.table import read_table
from leakgauge.data.task import read_target
from leakgauge.errors import InputError
from leakgauge.evaluation.learners import boosting
from leakgauge.synthesis.columns.output import POOLED_TEXT
from leakgauge.synthesis.fidelity import Binned, binned
from leakgauge.synthesis.utility import utility

OUTSIDE_GUARANTEE = (
    "Outside the privacy guarantee: these figures come from real rows without noise. Do not publish them."
)
MOST_ROWS = 100_000
MOST_CLASSES = 100
TEST_SHARE = 0.3


@dataclass(frozen=True)
class Assessment:
    columns: Mapping[str, Binned]
    pairs: Mapping[tuple[str, str], float]
    """The total variation distance of each pair of columns."""
    target: str | None = None
    held_out: bool = False
    """Whether models were scored on rows that the generator never saw."""
    synthetic_scores: Mapping[str, float] = field(default_factory=dict)
    """Of LightGBM trained on the synthetic rows and scored on real ones."""
    real_scores: Mapping[str, float] = field(default_factory=dict)

    @property
    def column_distance(self) -> float:
        return float(np.mean([column.distance for column in self.columns.values()]))

    @property
    def pair_distance(self) -> float | None:
        return float(np.mean(list(self.pairs.values()))) if self.pairs else None


def assess(real: Any, synthetic: Any, *, target: str | None = None, holdout: Any = None) -> Assessment:
    """Each table is a path or a frame. Without a `holdout`, models are scored on part of `real`."""
    if holdout is not None and target is None:
        raise InputError("a holdout is for scoring a model; name the column to predict with --target")
    tables = _typed_alike([read_table(source) for source in (real, synthetic, holdout) if source is not None])
    columns = {name: binned(tables[0][name], tables[1][name]) for name in tables[0]}
    pairs = {(one, other): columns[one].joint(columns[other]).distance for one, other in combinations(columns, 2)}
    if target is None:
        return Assessment(columns, pairs)
    name = find_column(target, columns, "target")
    return Assessment(columns, pairs, name, holdout is not None, *_scores(tables, name))


def _typed_alike(tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """At most `MOST_ROWS` shuffled rows of each table, with the types that the first suggests."""
    real = tables[0]
    for table in tables[1:]:
        if odd := real.columns.symmetric_difference(table.columns).tolist():
            raise InputError(f"the tables must have the same columns, but only some have {listed(odd)}")
    samples = [table.sample(min(len(table), MOST_ROWS), random_state=0, ignore_index=True) for table in tables]
    typed: list[dict[str, Any]] = [{} for _ in tables]
    for name in real:
        kind, cells = column_kind(samples[0], name), samples[0][name]
        is_code = kind == "whole number" and cells.str.match(r"0\d").any()
        day_first = kind in ("date", "timestamp") and (cells.str.extract(YEAR_LAST)[0].astype(float) > 12).any()
        for columns, table in zip(typed, samples, strict=True):
            if kind in ("number", "whole number") and not is_code:
                columns[name] = read_numbers(table, name)
            elif kind in ("date", "timestamp"):
                columns[name] = parse_dates(table[name], day_first)
            else:
                columns[name] = table[name]
    return list(map(pd.DataFrame, typed))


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
