"""Smoothed means from a tally, and the empirical-Bayes choice of how much to smooth."""

import numpy as np

from leakgauge.data.sample import Floats
from leakgauge.encoders.core.labels import Labels


def smoothed_means(tally: Floats, prior: Floats, smoothing: float) -> Floats:
    """(sum + smoothing × prior) / (count + smoothing), and exactly the prior where the count is 0."""
    counts, sums = tally[:, :1], tally[:, 1:]
    # One division, so that equal ratios give equal floats: a tree can tell the last bit apart.
    with np.errstate(invalid="ignore", divide="ignore"):
        means = (sums + smoothing * prior) / (counts + smoothing) if smoothing else sums / counts
    np.copyto(means, prior, where=counts == 0)
    return means


def estimate_smoothing(tally: Floats, labels: Labels) -> float:
    """The variance within levels over the variance between their true means, by one-way analysis of variance.

    That is the weight of the prior in a level's posterior mean. Where levels differ no more than chance allows
    it would be infinite, so it is capped at the weight of all rows. Classes share one value, so shares sum to 1.
    """
    present = tally[tally[:, 0] > 0]
    counts, weights, prior = present[:, 0], labels.weights, labels.prior
    total, levels = float(counts.sum()), len(counts)
    # A weight of 2 is two rows, but weights scaled down to sum to 1 still stand for all of theirs.
    rows = total if weights is None else max(total, float(np.count_nonzero(weights)))
    if not 1 < levels < rows:
        return total
    if labels.target.task == "regression":
        deviations = labels.target.values - prior
        squares = deviations @ (deviations if weights is None else deviations * weights)
    else:
        squares = total * (prior @ (1 - prior))
    between = (counts @ (present[:, 1:] / counts[:, None] - prior) ** 2).sum()
    # One extra row of the overall variance keeps a few levels that happen to be pure from ending all smoothing.
    noise = (max(squares - between, 0) + squares / rows) / (rows - levels + 1)
    excess, effective = between - (levels - 1) * noise, total - counts @ counts / total
    return min(float(noise * effective / excess), total) if excess > 0 else total
