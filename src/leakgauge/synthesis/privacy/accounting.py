"""Conversions between (ε, δ) and the two measures under which Gaussian noise composes."""

import math

from scipy.optimize import brentq, minimize_scalar
from scipy.special import log_ndtr, ndtr


def gdp_delta(epsilon: float, mu: float) -> float:
    """The δ at `epsilon` of μ-Gaussian differential privacy (Dong, Roth and Su). It holds for continuous noise."""
    return float(ndtr(-epsilon / mu + mu / 2) - math.exp(epsilon + log_ndtr(-epsilon / mu - mu / 2)))


def gdp_sigma(epsilon: float, delta: float, queries: int) -> float:
    """The scale of continuous noise at which this many histograms cost (ε, δ)."""
    if math.isinf(epsilon):
        return 0.0
    mu = brentq(lambda mu: gdp_delta(epsilon, mu) - delta, 1e-6, 1e3, xtol=1e-14)
    return math.sqrt(queries) / float(mu)


def zcdp_rho(epsilon: float, delta: float) -> float:
    """The largest ρ for which ρ-zCDP implies (ε, δ), by Canonne, Kamath and Steinke's Corollary 13."""
    if math.isinf(epsilon):
        return math.inf

    def allowed(log_excess: float) -> float:
        # Every Rényi order gives a valid ρ, so an inexact search can only be too careful.
        excess = math.exp(log_excess)
        order = 1 + excess
        return (epsilon + math.log1p(1 / excess) + (math.log(delta) + math.log(order)) / excess) / order

    start = max(range(-20, 40), key=allowed)
    best = minimize_scalar(lambda point: -allowed(point), bounds=(start - 1, start + 1), method="bounded")
    # The margin absorbs the rounding in every scale derived from ρ.
    return allowed(best.x) * (1 - 1e-9)
