"""The product's `default` method on Adult, with seeded noise and the study's δ."""

import numpy as np
import pandas as pd

from leakgauge.data.adult import TARGET
from leakgauge.studies.synthesis.adult import BOUNDS, CLASSES, LEVELS, study_delta
from leakgauge.studies.synthesis.noise import SeededNoise
from leakgauge.synthesis.columns.output import as_typed
from leakgauge.synthesis.marginals import generator
from leakgauge.synthesis.pipeline import release
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.schema import Declaration, Schema
from leakgauge.synthesis.study.release import Release

SCHEMA = Schema(
    (
        *(Declaration(name, "integer", low, high, blanks=False) for name, (low, high) in BOUNDS.items()),
        *(
            Declaration(name, "category", levels=levels, blanks=False)
            for name, levels in {**LEVELS, TARGET: CLASSES}.items()
        ),
    )
)


def generate(
    private: pd.DataFrame,
    *,
    epsilon: float,
    seed: int,
    rows: int = 1000,
    schema: bool = True,
    delta: float | None = None,
) -> Release:
    """With `schema` false, types, bounds and levels are learned out of the same budget."""
    noise_seed, row_seed = np.random.SeedSequence(seed).spawn(2)
    budget = Budget(epsilon, delta or study_delta(len(private)), SeededNoise(noise_seed))
    rng = np.random.default_rng(row_seed)
    made = release(
        private, generator.generate, budget, rng, target=TARGET, schema=SCHEMA if schema else None, rows=rows
    )
    pairs = zip(made.domains, made.columns, strict=True)
    return Release(pd.DataFrame({one.name: as_typed(one, values, private[one.name].dtype) for one, values in pairs}))
