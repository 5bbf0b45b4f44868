"""The source of the noise that privacy rests on."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from opendp.domains import atom_domain, vector_domain
from opendp.measurements import make_gaussian, make_noisy_max
from opendp.measures import zero_concentrated_divergence
from opendp.metrics import l2_distance, linf_distance
from opendp.mod import Measurement, enable_features

Counts = NDArray[np.int64]


class Noise(Protocol):
    """For inputs that one row moves by at most 1, either method costs ρ = 1 / (2 scale²)."""

    @property
    def private(self) -> bool: ...

    def gaussian(self, counts: Counts, scale: float) -> Counts: ...

    def noisy_max(self, scores: Counts, scale: float) -> int: ...

    def generator(self) -> np.random.Generator:
        """For random choices about private rows. It must share no state with draws that reach the output."""


class SecureNoise:
    """OpenDP's exact samplers, which draw on the operating system's entropy and take no seed."""

    private = True

    def gaussian(self, counts: Counts, scale: float) -> Counts:
        return np.array(discrete_gaussian(scale)(counts.tolist()), np.int64)

    def noisy_max(self, scores: Counts, scale: float) -> int:
        return int(exponential_mechanism(scale)(scores.tolist()))

    def generator(self) -> np.random.Generator:
        return np.random.default_rng()


def discrete_gaussian(scale: float) -> Measurement:
    enable_features("contrib")
    return make_gaussian(vector_domain(atom_domain(T="i64")), l2_distance(T="i64"), scale)


def exponential_mechanism(scale: float) -> Measurement:
    enable_features("contrib")
    return make_noisy_max(
        vector_domain(atom_domain(T="i64")), linf_distance(T="i64"), zero_concentrated_divergence(), scale
    )
