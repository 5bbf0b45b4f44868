"""Tab-PE as published: continuous seeded noise, exact class sizes, and bounds taken from the rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from leakgauge.data.adult import COLUMNS, TARGET
from leakgauge.errors import InputError
from leakgauge.studies.synthesis.adult import CLASSES, LEVELS, study_delta
from leakgauge.studies.synthesis.embeddings import EMBEDDINGS, FEATURES
from leakgauge.synthesis.privacy.accounting import gdp_sigma
from leakgauge.synthesis.study.release import Release
from leakgauge.synthesis.tabpe.evolution import VOTES, apportion, evolve
from leakgauge.synthesis.tabpe.features import Matrix


def generate(
    private: pd.DataFrame, *, epsilon: float, seed: int, rows: int = 1000, embedding: str = "official"
) -> Release:
    if embedding not in EMBEDDINGS:
        raise InputError(f"there is no embedding {embedding!r}; choose from {', '.join(EMBEDDINGS)}")
    if rows < len(CLASSES) / private[TARGET].value_counts(normalize=True).min():
        raise InputError(f"{rows} rows are too few to hold both classes")
    rng = np.random.default_rng(seed)
    sigma = gdp_sigma(epsilon, study_delta(len(private)), VOTES)
    matrix = to_matrix(private)
    classes = [matrix[private[TARGET] == label] for label in CLASSES]
    sizes = apportion(np.array([len(part) for part in classes]), rows).tolist()
    populations = evolve(classes, sizes, FEATURES, EMBEDDINGS[embedding], lambda votes: rng.normal(votes, sigma), rng)
    return Release(
        rows=_to_frame([population.selected for population in populations]),
        pool=_to_frame([population.pool for population in populations]),
        noise_multiplier=sigma,
    )


def to_matrix(frame: pd.DataFrame) -> Matrix:
    codes = {name: pd.Index(levels).get_indexer(frame[name]) for name, levels in LEVELS.items()}
    if unknown := [name for name, values in codes.items() if (values < 0).any()]:
        raise InputError(f"{', '.join(unknown)}: a level is not one of Adult's")
    return np.asarray(frame.assign(**codes)[list(FEATURES)], float)


def _to_frame(classes: Sequence[Matrix]) -> pd.DataFrame:
    frame = pd.DataFrame(np.vstack(classes), columns=list(FEATURES))
    for name, levels in LEVELS.items():
        frame[name] = np.array(levels)[frame[name].astype(int)]
    frame[TARGET] = np.repeat(CLASSES, [len(part) for part in classes])
    return frame[list(COLUMNS)]
