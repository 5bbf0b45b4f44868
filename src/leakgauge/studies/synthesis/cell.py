"""One (method, epsilon, seed) cell."""

from leakgauge.studies.component import Component, load_learner
from leakgauge.studies.synthesis.adult import split
from leakgauge.studies.synthesis.scoring import score_release


def measure(seed: int, *, method: Component, learner: Component, ways: int) -> dict[str, float]:
    return score_release(method(split().train, seed=seed), load_learner(learner), seed=seed, ways=ways)
