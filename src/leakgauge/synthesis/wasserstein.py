"""The k-way Wasserstein distance between two samples."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

Matrix = NDArray[np.float64]


def k_way_distance(reference: Matrix, other: Matrix, ways: int) -> float:
    """The mean exact 1-Wasserstein distance over all sets of `ways` columns, scaled to the reference's range."""
    low, span = reference.min(axis=0), np.ptp(reference, axis=0)
    span[span == 0] = 1
    first, second = (reference - low) / span, (other - low) / span
    sets = map(list, combinations(range(reference.shape[1]), ways))
    return float(np.mean([_distance(first[:, columns], second[:, columns]) for columns in sets]))


def _distance(first: Matrix, second: Matrix) -> float:
    if first.shape[1] == 1:
        return float(wasserstein_distance(first[:, 0], second[:, 0]))
    from ot import emd2  # slow to import, and most callers want one way only

    # Equal points merge, and under a metric cost the mass that both samples put on a point stays there.
    points, position = np.unique(np.vstack([first, second]), axis=0, return_inverse=True)
    surplus = np.bincount(position, np.repeat([len(second), -len(first)], [len(first), len(second)]))
    sources, sinks = surplus > 0, surplus < 0
    if not sources.any():
        return 0.0
    moved = surplus[sources].sum()
    distances = cdist(points[sources], points[sinks])
    cost = emd2(surplus[sources] / moved, -surplus[sinks] / moved, distances, numItermax=10**8)
    return float(cost * moved / (len(first) * len(second)))
