"""Estimates of true counts from noisy ones. This is post-processing, and costs no privacy."""

import numpy as np

from leakgauge.data.sample import Floats
from leakgauge.synthesis.privacy.budget import Noisy

_STEPS = 2.0 ** np.arange(-5, 7.1, 0.5)
RATIOS = np.concatenate([[0, 1, 1], _STEPS])
SPREADS = np.concatenate([[0, 0, 0.07], np.full(len(_STEPS), 0.18)])
"""The components of the prior: empty, as expected, nearly so, and steps that together cover every other ratio."""
ITERATIONS = 25


def shrink(noisy: Noisy, expected: Floats) -> Floats:
    """The posterior mean of each count, given what a simpler model expects.

    The ratio of true to expected count follows one distribution over the table, fitted by empirical Bayes. So a table
    that is mostly zeros gets zeros, one that the simpler model explains gets that model, and large counts stay put.
    """
    counts = noisy.counts.reshape(-1, 1)
    if noisy.sigma < 0.5:
        return noisy.counts.clip(min=0)
    means = np.maximum(expected.reshape(-1, 1), 1e-3) * RATIOS
    spread = (means * SPREADS) ** 2
    variance = spread + noisy.sigma**2
    # A count that no ratio explains, far above or below them all, is believed as it is.
    log_density = -((counts - means) ** 2) / (2 * variance) - np.log(variance) / 2
    outlier = np.full_like(counts, -12 - np.log(noisy.sigma))
    log_density = np.hstack([log_density, outlier])
    density = np.exp(log_density - log_density.max(axis=1, keepdims=True))
    prior = np.full(density.shape[1], 1 / density.shape[1])
    for _ in range(ITERATIONS):
        prior = prior * (density.T @ (1 / (density @ prior))) + 0.05
        prior /= prior.sum()
    estimates = np.hstack([means + spread / variance * (counts - means), counts]).clip(min=0)
    return np.asarray(((density * estimates) @ prior / (density @ prior)).reshape(noisy.counts.shape))


def normalised(weights: Floats, axis: int = -1) -> Floats:
    """Shares along `axis`; even ones where there is no weight."""
    positive = weights + 1e-12
    return np.asarray(positive / positive.sum(axis=axis, keepdims=True))
