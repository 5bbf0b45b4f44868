"""From a real table's rows to a sample, with the changes that a condition may ask for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from leakgauge.data.sample import Rows, Sample
from leakgauge.data.splits import random_holdout
from leakgauge.data.task import Task
from leakgauge.errors import InputError

NOISE_COLUMN = "(noise)"


def split_real(rows: Rows, task: Task, seed: int, *, noise_levels: int = 0, shuffle: bool = False) -> Sample:
    """`noise_levels` adds a random ID. `shuffle` keeps the columns' counts and cuts their tie to the target."""
    generator, levels = np.random.default_rng(seed), rows.levels
    if noise_levels:
        codes = generator.integers(0, noise_levels, len(rows.y))
        levels = levels.assign(**{NOISE_COLUMN: pd.Categorical.from_codes(codes, pd.RangeIndex(noise_levels))})
    if shuffle:
        levels = levels.take(generator.permutation(len(rows.y))).reset_index(drop=True)
    if levels.columns.empty:
        raise InputError("columns: there is no column to encode; name one, or set noise_levels")
    if task != "regression" and (smallest := np.bincount(rows.y).min()) < 2:
        raise InputError(f"target: a class has only {smallest} row, too few to hold any out")
    return random_holdout(replace(rows, levels=levels), task, seed)
