"""The k-way Wasserstein distance between two samples."""

import math
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment, linprog
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

from leakgauge.data.sample import Floats, Indices

MOST_MATCHED = 4000
PRICE_STAGES, PRICE_STEPS = 5, 30


def k_way_distance(reference: Floats, other: Floats, ways: int) -> float:
    """The mean exact 1-Wasserstein distance over all sets of `ways` columns, scaled to the reference's range."""
    low, span = reference.min(axis=0), np.ptp(reference, axis=0)
    span[span == 0] = 1
    first, second = (reference - low) / span, (other - low) / span
    sets = map(list, combinations(range(reference.shape[1]), ways))
    return float(np.mean([_distance(first[:, columns], second[:, columns]) for columns in sets]))


def _distance(first: Floats, second: Floats) -> float:
    if first.shape[1] == 1:
        return float(wasserstein_distance(first[:, 0], second[:, 0]))
    # Equal points merge, and under a metric cost the mass that both samples put on a point stays there.
    points, position = np.unique(np.vstack([first, second]), axis=0, return_inverse=True)
    units = math.lcm(len(first), len(second))
    masses = np.repeat([units // len(first), -units // len(second)], [len(first), len(second)])
    surplus = np.bincount(position.ravel(), masses).astype(np.intp)
    supply, demand = surplus[surplus > 0], -surplus[surplus < 0]
    if not len(supply):
        return 0.0
    return _transport(cdist(points[surplus > 0], points[surplus < 0]), supply, demand) / units


def _transport(costs: Floats, supply: Indices, demand: Indices) -> float:
    """The least cost of moving whole units of mass: by matching them if they are few, or as a linear program."""
    if supply.sum() <= MOST_MATCHED:
        sources, sinks = np.repeat(np.arange(len(supply)), supply), np.repeat(np.arange(len(demand)), demand)
        _, matched = linear_sum_assignment(_less_prices(costs, supply, demand)[sources].take(sinks, axis=1))
        return float(costs[sources, sinks[matched]].sum())
    sent = sparse.kron(sparse.eye(len(supply)), np.ones(len(demand)))
    received = sparse.kron(np.ones(len(supply)), sparse.eye(len(demand)))
    return float(linprog(costs.ravel(), A_eq=sparse.vstack([sent, received]), b_eq=np.append(supply, demand)).fun)


def _less_prices(costs: Floats, supply: Indices, demand: Indices) -> Floats:
    """A price for each row and column changes no best matching. Sinkhorn's, being nearly right, shorten the search."""
    blur, given, wanted = float(costs.max()) / 10, supply.astype(np.float32), demand.astype(np.float32)
    for _ in range(PRICE_STAGES):
        kernel, by_column = (
            np.exp((costs.astype(np.float32) / -blur).clip(-30, 30), dtype=np.float32),
            np.ones_like(wanted),
        )
        for _ in range(PRICE_STEPS):
            by_row = 1 / (kernel @ (by_column * wanted))
            by_column = 1 / ((by_row * given) @ kernel)
        costs = costs - blur * np.log(by_row)[:, None]
        costs -= blur * np.log(by_column)
        blur /= 3
    return costs
