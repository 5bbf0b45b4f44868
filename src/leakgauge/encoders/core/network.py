"""A small network that learns a vector for each level: vectors, a tanh layer beside a direct path, and the target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.levels import Codes, cross
from leakgauge.data.sample import Floats
from leakgauge.data.task import Task
from leakgauge.encoders.core.inputs import seeded
from leakgauge.encoders.core.labels import Labels, Selection

Singles = NDArray[np.float32]

HIDDEN = 16
STEPS = 60
SMALLEST_BATCH = 1024
PASSES = 3
HEAD_RATE = 0.01
STACKED_EXAMPLES = 8192


@dataclass(frozen=True)
class TrainingSet:
    """What one network learns from."""

    weights: Floats
    """Of each example: 0 where the network sees none of its rows."""
    outcomes: Floats
    """The mean of each example, in its column. A regression target is standardised."""
    prior: Floats
    penalties: Floats
    """Of each level."""


@dataclass(frozen=True)
class Examples:
    """The distinct combinations of levels. The loss depends on the tally of each alone, not on its rows."""

    of_row: Codes
    cells: Codes
    """For each column, each example's position among the levels of all columns."""
    sizes: Sequence[int]

    @classmethod
    def of(cls, codes: Sequence[Codes], sizes: Sequence[int]) -> Self:
        of_row, count = codes[0], sizes[0]
        for column, size in zip(codes[1:], sizes[1:], strict=True):
            of_row, distinct = pd.factorize(cross(of_row, count, column, size), sort=True)
            count = len(distinct)
        cells = np.zeros((len(codes), count), dtype=np.intp)
        for positions, column, start in zip(cells, codes, np.cumsum([0, *sizes[:-1]]), strict=True):
            positions[of_row] = column
            positions += start
        return cls(of_row, cells, sizes)

    def training_set(self, labels: Labels, seen: Selection, smoothing: Sequence[float]) -> TrainingSet:
        known = labels.take(seen)
        tally, prior = known.tally(self.of_row[seen], self.cells.shape[1]), known.prior
        weights = tally[:, 0]
        outcomes = tally[:, 1:].T / np.where(weights > 0, weights, np.inf)
        if labels.target.task == "regression":
            squares = (known.target.values - prior) ** 2
            spread = np.sqrt(np.average(squares, weights=known.weights)) if weights.any() else 0
            outcomes, prior = np.where(weights > 0, outcomes - prior, 0) / (spread or 1), np.zeros(1)
        return TrainingSet(weights, outcomes, prior, np.repeat(smoothing, self.sizes))


def learn_vectors(
    examples: Examples, training_sets: Iterator[TrainingSet], task: Task, dimensions: int, seed: int
) -> Iterator[list[Floats]]:
    """For each set, each column's vectors. A level without a row keeps the zero vector, which predicts the prior.

    Vectors start at zero and the layers above them from `seed`, and those layers move slowly. Networks trained on
    different folds therefore give a direction the same meaning, and their vectors can stand in one column.
    """
    # Small networks are trained side by side, since numpy's cost per call would outweigh their arithmetic.
    count = examples.cells.shape[1]
    together = STACKED_EXAMPLES // count if count < 2 * SMALLEST_BATCH else 1
    while stack := list(islice(training_sets, together)):
        for vectors in _train(examples.cells, stack, task, dimensions, seeded(seed)):
            yield np.split(vectors.T.astype(np.float64), np.cumsum(examples.sizes[:-1], dtype=np.intp))


def _train(
    cells: Codes, training_sets: list[TrainingSet], task: Task, dimensions: int, generator: np.random.Generator
) -> Singles:
    """Every array has a network on each place of its first axis, and an example or a level on each of its last."""
    weights = np.stack([training_set.weights for training_set in training_sets])[:, None]
    outcomes = np.stack([training_set.outcomes for training_set in training_sets], dtype=np.float32)
    penalties = np.stack([training_set.penalties for training_set in training_sets])[:, None]
    prior = np.stack([training_set.prior for training_set in training_sets])[:, :, None]
    networks, columns, levels = len(training_sets), len(cells), penalties.shape[-1]
    vectors = np.zeros((networks, dimensions, levels), dtype=np.float32)
    present = np.flatnonzero(weights.any(axis=0))
    if len(present) == 0:
        return vectors
    if task != "regression":
        prior = prior.clip(1e-6, 1 - 1e-6)
    curvature = 1.0 if task == "regression" else (prior * (1 - prior)).max(axis=1, keepdims=True)
    head = _Head(dimensions, columns, task, prior, weights.sum(axis=2, keepdims=True), generator)
    counts = np.stack(
        [np.bincount(cells.ravel(), np.tile(training_set.weights, columns), levels) for training_set in training_sets]
    )
    # Close to Newton's step: common and rare levels converge alike, and the penalty holds the rare ones near zero.
    reach = 1 / np.maximum(counts[:, None] + penalties, 1e-12)
    stride, decay = (reach / curvature).astype(np.float32), (penalties * reach).astype(np.float32)
    batches = 1 if columns == 1 else max(1, min(len(present) // SMALLEST_BATCH, STEPS // PASSES))
    order = present if batches == 1 else generator.permutation(present)
    parts = [
        (cells[:, part].ravel(), (weights.take(part, axis=2) * batches).astype(np.float32), outcomes.take(part, axis=2))
        for part in (order[start::batches] for start in range(batches))
    ]
    pull = np.empty_like(vectors)
    for step in range(STEPS):
        part, weight, outcome = parts[step % batches]
        inputs = vectors.take(part, axis=2).reshape(networks, dimensions * columns, -1)
        slopes = head.step(inputs, outcome, weight).reshape(networks * dimensions, -1)
        for total, slope in zip(pull.reshape(-1, levels), slopes, strict=True):
            total[:] = np.bincount(part, slope, levels)
        rate = (1 - step / STEPS) / max(2, columns / 2, batches / 2)
        # A rare class has little curvature at the prior and much more away from it, so steps are bounded.
        vectors -= rate * (pull * stride + decay * vectors).clip(-4, 4)
    return vectors


class _Head:
    """The layers above the vectors, trained by Adam."""

    def __init__(
        self, dimensions: int, columns: int, task: Task, prior: Floats, totals: Floats, generator: np.random.Generator
    ) -> None:
        networks, width, _ = prior.shape
        square = np.linalg.qr(generator.normal(size=(max(width, dimensions),) * 2))[0]
        direct = square[:width, :dimensions].repeat(columns, axis=1)
        inner = generator.normal(size=(HIDDEN, dimensions * columns)) / np.sqrt(dimensions)
        outer = generator.normal(size=(width, HIDDEN)) * 0.3 / np.sqrt(HIDDEN)
        bias = prior if task == "regression" else np.log(prior / (1 - prior) if task == "binary" else prior)
        layers = [np.tile(layer, (networks, 1, 1)) for layer in (direct, inner, outer)] + [bias]
        self.task, self.steps = task, 0
        self.totals = np.where(totals > 0, totals, 1)[:, 0].astype(np.float32)
        self.parameters = _flat(layers).astype(np.float32)
        views = np.split(self.parameters, np.cumsum([layer[0].size for layer in layers[:-1]]), axis=1)
        self.layers = [view.reshape(layer.shape) for view, layer in zip(views, layers, strict=True)]
        self.offsets = generator.normal(size=(HIDDEN, 1)).astype(np.float32) / 2
        self.at_zero = np.tanh(self.offsets)
        self.mean, self.square = np.zeros_like(self.parameters), np.zeros_like(self.parameters)

    def step(self, inputs: Singles, outcomes: Singles, weights: Singles) -> Singles:
        """Learn from one batch, and return the slope of the loss in each input."""
        direct, inner, outer, bias = self.layers
        hidden = inner @ inputs
        hidden += self.offsets
        np.tanh(hidden, out=hidden)
        errors = (self._predict(direct @ inputs + outer @ hidden + (bias - outer @ self.at_zero)) - outcomes) * weights
        error_sums = errors.sum(axis=2, keepdims=True)
        outer_gradient = errors @ hidden.swapaxes(1, 2) - error_sums * self.at_zero.T
        hidden_errors = np.subtract(1, np.square(hidden, out=hidden), out=hidden)
        hidden_errors *= _back(outer, errors)
        slopes: Singles = _back(direct, errors) + inner.swapaxes(1, 2) @ hidden_errors
        gradient = (
            _flat([errors @ inputs.swapaxes(1, 2), hidden_errors @ inputs.swapaxes(1, 2), outer_gradient, error_sums])
            / self.totals
        )
        self.steps += 1
        rate = HEAD_RATE * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.01 * (gradient**2 - self.square)
        self.parameters -= rate * self.mean / (np.sqrt(self.square) + 1e-3)
        return slopes

    def _predict(self, scores: Singles) -> Singles:
        if self.task == "regression":
            return scores
        if self.task == "binary":
            return np.asarray((1 + np.tanh(scores / 2)) / 2)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _back(layer: Singles, errors: Singles) -> Singles:
    # matmul is slow where its inner size is 1.
    return layer.swapaxes(1, 2) * errors if errors.shape[1] == 1 else layer.swapaxes(1, 2) @ errors


def _flat(layers: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([layer.reshape(len(layer), -1) for layer in layers], axis=1)
