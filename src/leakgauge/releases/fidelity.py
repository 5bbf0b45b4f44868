"""How closely the columns of a synthetic table follow the real ones, alone and in pairs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BINS = 8
SHOWN_LEVELS = 16


@dataclass(frozen=True)
class Binned:
    """One column of both tables, in the same few bins."""

    labels: tuple[str, ...]
    real: NDArray[np.intp]
    synthetic: NDArray[np.intp]

    @property
    def shares(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        real, synthetic = (
            np.bincount(bins, minlength=len(self.labels)) / len(bins) for bins in (self.real, self.synthetic)
        )
        return real, synthetic

    @property
    def distance(self) -> float:
        """Total variation: the share of rows that would have to change bins."""
        real, synthetic = self.shares
        return float(np.abs(real - synthetic).sum() / 2)

    def joint(self, other: "Binned") -> "Binned":
        labels = tuple(f"{first}, {second}" for first in self.labels for second in other.labels)
        width = len(other.labels)
        return Binned(labels, self.real * width + other.real, self.synthetic * width + other.synthetic)


def binned(real: pd.Series, synthetic: pd.Series) -> Binned:
    """The commonest real levels, or for numbers and dates the quantiles of the real values above the least."""
    both = pd.concat([real, synthetic], ignore_index=True)
    if real.dtype.kind in "iufM" and real.nunique() > SHOWN_LEVELS:
        above = real[real > real.min()]
        cuts = pd.Index(above.quantile(np.arange(BINS) / BINS, interpolation="lower").unique())
        if (real == real.min()).mean() < 1 / BINS / 2:
            cuts = cuts[1:]
        spelled = [f"{cut:%Y-%m-%d}" if real.dtype.kind == "M" else f"{cut:,.7g}" for cut in cuts]
        labels = [f"< {spelled[0]}", *(f"≥ {cut}" for cut in spelled)] if spelled else ["any"]
        bins = cuts.searchsorted(both, side="right")
    else:
        common = real.value_counts().index[:SHOWN_LEVELS]
        common = common.sort_values() if real.dtype.kind in "iufM" else common
        labels = [
            *(str(level).removesuffix(".0") if real.dtype.kind == "f" else str(level) for level in common),
            "(other)",
        ]
        bins = common.get_indexer(both) % len(labels)
    return Binned((*labels, "(blank)"), *np.split(np.where(both.isna(), len(labels), bins), [len(real)]))
