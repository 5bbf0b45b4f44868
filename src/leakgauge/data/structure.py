"""Groups and times: what makes a table's rows depend on each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.problem import Problem
from leakgauge.data.sample import Indices
from leakgauge.errors import InputError

STRUCTURE_COLUMN = "leakgauge.order"
"""The name under which groups or times travel beside the features, for the encoder to read."""
LEAST_TIMES = 3
"""One to train on, one to validate on and one to hold out."""
LEAST_GROUPS = 4
"""One more, since a group is encoded from another."""


@dataclass(frozen=True)
class Structure:
    groups: Indices | None
    """A code for each row. A row without a group is a group by itself."""
    times: NDArray[np.float64] | None
    """NaN for a row without a time. With groups too, the time of the group's first row, so that it stays whole."""

    @property
    def keys(self) -> NDArray[np.number]:
        """What the rows are cut by: their times if they have any, or else their groups."""
        keys = self.groups if self.times is None else self.times
        assert keys is not None
        return keys


def read_structure(problem: Problem, *, group: str | None = None, time: str | None = None) -> Structure:
    """The groups and times of `problem`'s rows."""
    if problem.target_name in (group, time):
        raise InputError(f"{problem.target_name!r} is the target, so it cannot also be the group or the time")
    groups = times = None
    if group is not None:
        codes = problem.table[group].levels.codes.astype(np.intp)
        _require_values(codes[codes >= 0], LEAST_GROUPS, f"the group column {group!r}")
        groups = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
    if time is not None:
        times = problem.table[time].times()
        if groups is not None:
            times = pd.Series(times).groupby(groups).transform("min").to_numpy()
        scope = "" if groups is None else ", taken at each group's first row,"
        _require_values(times[~np.isnan(times)], LEAST_TIMES, f"the time column {time!r}{scope}")
    return Structure(groups, times)


def _require_values(values: NDArray[np.number], least: int, subject: str) -> None:
    if (distinct := len(pd.unique(values))) < least:
        raise InputError(f"{subject} has too few distinct values to hold some out: {distinct}, and {least} are needed")
