"""Noise that can be replayed, and so protects nobody. No command and no public function accepts it."""

import numpy as np

from leakgauge.synthesis.privacy.noise import Counts


class SeededNoise:
    private = False

    def __init__(self, seed: int | np.random.SeedSequence) -> None:
        self._rng = np.random.default_rng(seed)

    def gaussian(self, counts: Counts, scale: float) -> Counts:
        return np.asarray(counts + self._rng.normal(0, scale, len(counts)).round().astype(np.int64))

    def noisy_max(self, scores: Counts, scale: float) -> int:
        return int(np.argmax(scores + self._rng.gumbel(0, scale, len(scores))))

    def generator(self) -> np.random.Generator:
        return self._rng.spawn(1)[0]
