"""What every generator of the study returns."""

import math
from dataclasses import dataclass

import pandas as pd

NOT_PRIVATE = "Not private: the noise is seeded, so anyone can subtract it. The data are public."


@dataclass(frozen=True)
class Release:
    rows: pd.DataFrame
    pool: pd.DataFrame | None = None
    """Tab-PE's final pool, on which the published study measures the capital gaps and the inconsistency."""
    noise_multiplier: float = math.nan
    """σ of each vote count, for a method that has a single one."""
    label: str = NOT_PRIVATE
