"""A lower bound on ε from telling neighbouring tables apart, over many seeded releases."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

from leakgauge.studies.synthesis.noise import SeededNoise
from leakgauge.synthesis.pipeline import release
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.schema import Declaration, Schema
from leakgauge.synthesis.synthesize import METHODS

EPSILON, DELTA = 1, 0.01
TRIALS = 600
CONFIDENCE = 0.975
"""Of each of the two error rates, so 95% of both."""
SCHEMA = Schema(tuple(Declaration(name, "category", levels=("a", "b"), blanks=False) for name in "xyz"))
CROWD = pd.DataFrame(np.random.default_rng(0).choice(["a", "b"], (100, 3)).repeat(3, axis=0), columns=list("xyz"))


class Watched(SeededNoise):
    """Scores every noisy count as an observer who knows both tables would: by its likelihood ratio.

    The crowd comes in threes, so the one or two copies of the canary show as a count that three does not divide.
    """

    def __init__(self, seed, strength):
        super().__init__(seed)
        self.strength, self.evidence = strength, 0.0

    def gaussian(self, counts, scale):
        noisy = super().gaussian(counts, scale * self.strength)
        for cell in np.flatnonzero(counts % 3):
            self.evidence += (noisy[cell] - counts[cell] // 3 * 3 - 1.5) / scale**2
        return noisy


def says_two(method, copies, seed, strength):
    table = pd.concat([CROWD, *[CROWD.head(1)] * copies])
    noise = Watched([copies, seed], strength)
    budget = Budget(EPSILON, DELTA, noise)
    release(table, METHODS[method], budget, np.random.default_rng(seed), target="y", schema=SCHEMA, rows=8)
    return noise.evidence > 0


def lower_bound(method, strength):
    false, true = (sum(says_two(method, copies, seed, strength) for seed in range(TRIALS)) for copies in (1, 2))
    least_true = beta.ppf(1 - CONFIDENCE, true, TRIALS - true + 1)
    most_false = beta.ppf(CONFIDENCE, false + 1, TRIALS - false)
    bound = math.log((least_true - DELTA) / most_false)
    print(f"{method}, noise × {strength}: {true} true and {false} false alarms in {TRIALS}; ε ≥ {bound:.2f}")
    return bound


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_the_measured_loss_stays_under_the_claim_and_passes_it_with_weak_noise(method, monkeypatch):
    # Fewer synthetic rows change no noise, and save most of the time.
    monkeypatch.setattr("leakgauge.synthesis.marginals.generator.POPULATION", (500, 500))
    assert 0 < lower_bound(method, 1) < EPSILON
    assert lower_bound(method, 0.2) > EPSILON
