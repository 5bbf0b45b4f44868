"""Small tables with known structure, and a seeded release of them."""

import numpy as np
import pandas as pd

from leakgauge.studies.synthesis.noise import SeededNoise
from leakgauge.synthesis.columns.output import as_typed
from leakgauge.synthesis.pipeline import release
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.schema_file import load_schema
from leakgauge.synthesis.synthesize import METHODS

SCHEMA = {
    "columns": {
        "age": {"type": "integer", "min": 18, "max": 90, "blanks": False},
        "ward": {"levels": ["north", "south", "east"], "blanks": False},
        "cost": {"type": "number", "min": 0, "max": 2000, "decimals": 2, "blanks": True},
        "outcome": {"levels": ["home", "stay"], "blanks": False},
    }
}


def visits(rows=3000, seed=0):
    """Older people stay more often. Nothing is charged in the north ward, and a tenth of costs are blank."""
    rng = np.random.default_rng(seed)
    age, ward = rng.integers(18, 91, rows), rng.choice(["north", "south", "east"], rows, p=[0.5, 0.3, 0.2])
    cost = np.where(ward == "north", 0, rng.uniform(100, 900, rows).round(2))
    return pd.DataFrame(
        {
            "age": age,
            "ward": ward,
            "cost": np.where(rng.random(rows) < 0.1, np.nan, cost),
            "outcome": np.where(rng.random(rows) < np.where(age > 60, 0.8, 0.1), "stay", "home"),
        }
    )


def seeded(table, epsilon=4, *, seed=0, method="default", schema=None, **options):
    budget = Budget(epsilon, 1e-9, SeededNoise(seed))
    made = release(
        table, METHODS[method], budget, np.random.default_rng(seed), schema=schema and load_schema(schema), **options
    )
    columns = map(as_typed, made.domains, made.columns, table.dtypes)
    return pd.DataFrame(dict(zip(table, columns, strict=True)))
