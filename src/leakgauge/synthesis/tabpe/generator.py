"""The `tabpe` method: Tab-PE with the plain embedding, on public domains and with noisy class sizes."""

from collections.abc import Sequence

import numpy as np

from leakgauge.errors import InputError
from leakgauge.synthesis.columns.domain import NUMBER, POOLED, Domain, Values
from leakgauge.synthesis.privacy.budget import Budget
from leakgauge.synthesis.tabpe.embedding import exact_embedding
from leakgauge.synthesis.tabpe.evolution import VOTES, apportion, evolve
from leakgauge.synthesis.tabpe.features import Categorical, Matrix, Numeric

CLASS_SHARE = 0.02
MOST_CLASSES = 20
MOST_DIMENSIONS = 1000
MOST_COORDINATES = 4e7
"""Of all voters together. In a larger table a random part of the rows votes, which bounds time and memory."""


def generate(
    domains: Sequence[Domain],
    private: Sequence[Values],
    target: int | None,
    *,
    noisy_rows: int,
    rows: int,
    budget: Budget,
    rng: np.random.Generator,
) -> list[Values]:
    # A column is two features: which level it holds, with a number as the last choice, and the number.
    features: dict[str, Categorical | Numeric] = {}
    coordinates: list[Matrix] = []
    for column, (domain, values) in enumerate(zip(domains, private, strict=True)):
        pieces, whole = domain.pieces, bool(domain.notation and domain.notation.whole_units)
        low, high = (pieces.starts[0], _last(pieces.stops[-1], whole)) if len(pieces) else (0.0, 0.0)
        features[f"level {column}"] = Categorical(max(len(domain.levels) + bool(len(pieces)), 1))
        features[f"number {column}"] = Numeric(low, high, whole)
        is_number = values.levels == NUMBER
        coordinates.append(np.where(is_number, len(domain.levels), values.levels).astype(float))
        coordinates.append(np.where(is_number, values.numbers.clip(low, high), (low + high) / 2))
    dimensions = sum(len(domain.levels) + 2 for domain in domains)
    if dimensions > MOST_DIMENSIONS:
        raise InputError(f"tabpe takes at most about {MOST_DIMENSIONS:,} levels in all; use the default method")
    matrix = np.column_stack(coordinates)
    voting = budget.coins(len(matrix)) < MOST_COORDINATES / dimensions / noisy_rows

    labels = _class_labels(domains, target)
    if target is None or not labels:
        classes, sizes = [matrix[voting]], np.array([rows])
    else:
        classes = [matrix[voting & _is_label(private[target], domains[target], label)] for label in labels]
        counts = budget.histogram("class sizes", np.array(list(map(len, classes))), budget.spendable * CLASS_SHARE)
        sizes = apportion(counts.counts.clip(min=1e-9), rows)
    present = np.flatnonzero(sizes)
    label_features = {f"level {target}", f"number {target}"} if labels else set()
    embedding = exact_embedding({name: one for name, one in features.items() if name not in label_features} or features)
    step = budget.spendable / VOTES
    populations = evolve(
        [classes[label] for label in present],
        sizes[present].tolist(),
        features,
        embedding,
        lambda votes: budget.histogram("votes for the nearest pool row", votes, step).counts,
        rng,
    )
    made = np.vstack([population.selected for population in populations])
    if target is not None and labels:
        made[:, 2 * target : 2 * target + 2] = np.repeat(labels, sizes, axis=0)
    made = rng.permutation(made)
    return [_values(domain, made[:, 2 * column], made[:, 2 * column + 1]) for column, domain in enumerate(domains)]


def _last(stop: float, whole: bool) -> float:
    return float(stop - 1 if whole else np.nextafter(stop, -np.inf))


def _class_labels(domains: Sequence[Domain], target: int | None) -> list[tuple[int, float]]:
    """The two features of each class. A target with a range of numbers has none, and evolves like any column."""
    if target is None:
        return []
    levels, pieces = len(domains[target].levels), domains[target].pieces
    if levels + len(pieces) > MOST_CLASSES or (pieces.stops - pieces.starts > 1).any():
        return []
    return [*((level, 0.0) for level in range(levels)), *((levels, start) for start in pieces.starts)]


def _is_label(values: Values, domain: Domain, label: tuple[int, float]) -> np.typing.NDArray[np.bool_]:
    level, number = label
    if level < len(domain.levels):
        return np.asarray(values.levels == level)
    return np.asarray(
        (values.levels == NUMBER) & (domain.pieces.starts[domain.pieces.locate(values.numbers)] == number)
    )


def _values(domain: Domain, levels: Matrix, numbers: Matrix) -> Values:
    beyond = NUMBER if len(domain.pieces) else POOLED
    return Values(np.where(levels < len(domain.levels), levels, beyond).astype(np.intp), numbers)
