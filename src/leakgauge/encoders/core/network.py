"""A small network that learns a vector for each level: vectors, a tanh layer beside a direct path, and the target."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.levels import Codes
from leakgauge.data.task import Task
from leakgauge.encoders.core.labels import Floats, Labels

Singles = NDArray[np.float32]

HIDDEN = 16
STEPS = 60
SMALLEST_BATCH = 1024
PASSES = 3
HEAD_RATE = 0.01


def learn_vectors(
    codes: Sequence[Codes], sizes: Sequence[int], labels: Labels, dimensions: int, smoothing: Sequence[float], seed: int
) -> list[Floats]:
    """Each column's vectors. A level without a row keeps the zero vector, which predicts the prior.

    Vectors start at zero and the layers above them from `seed`, and those layers move slowly. Networks trained on
    different folds therefore give a direction the same meaning, and their vectors can stand in one column.
    """
    starts = np.cumsum([0, *sizes])
    vectors = np.zeros((dimensions, starts[-1]), dtype=np.float32)
    cells, weights, outcomes = _examples(codes, sizes, labels)
    if weights.any():
        cells += starts[:-1, None]
        penalties = np.repeat(smoothing, sizes)
        _train(vectors, cells, weights, outcomes, penalties, labels, np.random.default_rng(seed))
    return [block.T.astype(np.float64) for block in np.split(vectors, starts[1:-1], axis=1)]


def _examples(codes: Sequence[Codes], sizes: Sequence[int], labels: Labels) -> tuple[Codes, Floats, Floats]:
    """Levels, weight and mean outcome. The loss of a single column depends on each level's tally alone."""
    if len(codes) > 1:
        weights = np.ones(len(codes[0])) if labels.weights is None else labels.weights
        return np.stack(codes, dtype=np.intp), weights, labels.outcomes().T
    tally = labels.tally(codes[0], sizes[0])
    present = np.flatnonzero(tally[:, 0])
    return present[None, :], tally[present, 0], tally[present, 1:].T / tally[present, 0]


def _train(
    vectors: Singles,
    cells: Codes,
    weights: Floats,
    outcomes: Floats,
    penalties: Floats,
    labels: Labels,
    generator: np.random.Generator,
) -> None:
    (dimensions, levels), (columns, rows) = vectors.shape, cells.shape
    task, prior = labels.target.task, labels.prior[:, None]
    if task == "regression":
        spread = np.sqrt(np.average((labels.target.values - prior[0]) ** 2, weights=labels.weights))
        outcomes, prior, curvature = (outcomes - prior) / (spread or 1), np.zeros((1, 1)), 1.0
    else:
        prior = prior.clip(1e-6, 1 - 1e-6)
        curvature = float((prior * (1 - prior)).max())
    head = _Head(dimensions, columns, task, prior, generator)
    counts = np.bincount(cells.ravel(), np.tile(weights, columns), levels)
    # Close to Newton's step: common and rare levels converge alike, and the penalty holds the rare ones near zero.
    reach = (1 / np.maximum(counts + penalties, 1e-12)).astype(np.float32)
    decay = (penalties * reach).astype(np.float32)
    batches = 1 if columns == 1 else max(1, min(rows // SMALLEST_BATCH, STEPS // PASSES))
    order = generator.permutation(rows)
    parts = [
        (cells[:, part], (weights[part] * batches).astype(np.float32), outcomes[:, part].astype(np.float32))
        for part in (order[start::batches] for start in range(batches))
    ]
    for step in range(STEPS):
        part, weight, outcome = parts[step % batches]
        inputs = vectors.take(part, axis=1).reshape(dimensions * columns, -1)
        slopes = head.step(inputs, outcome, weight, float(weights.sum())).reshape(dimensions, -1)
        pull = np.stack([np.bincount(part.ravel(), slope, levels) for slope in slopes]).astype(np.float32)
        rate = (1 - step / STEPS) / max(2, columns / 2, batches / 2)
        # A rare class has little curvature at the prior and much more away from it, so steps are bounded.
        vectors -= rate * (pull * (reach / curvature) + decay * vectors).clip(-4, 4)


class _Head:
    """The layers above the vectors, trained by Adam. Arrays hold one example in each column."""

    def __init__(
        self, dimensions: int, columns: int, task: Task, prior: Floats, generator: np.random.Generator
    ) -> None:
        width = len(prior)
        square = np.linalg.qr(generator.normal(size=(max(width, dimensions),) * 2))[0]
        direct = square[:width, :dimensions].repeat(columns, axis=1)
        inner = generator.normal(size=(HIDDEN, dimensions * columns)) / np.sqrt(dimensions)
        outer = generator.normal(size=(width, HIDDEN)) * 0.3 / np.sqrt(HIDDEN)
        bias = prior if task == "regression" else np.log(prior / (1 - prior) if task == "binary" else prior)
        self.task, self.steps = task, 0
        self.layers = [layer.astype(np.float32) for layer in (direct, inner, outer, bias)]
        self.offsets = generator.normal(size=(HIDDEN, 1)).astype(np.float32) / 2
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]

    def step(self, inputs: Singles, outcomes: Singles, weights: Singles, total: float) -> Singles:
        """Learn from one batch, and return the slope of the loss in each input."""
        direct, inner, outer, bias = self.layers
        hidden = np.tanh(inner @ inputs + self.offsets)
        centred = hidden - np.tanh(self.offsets)
        errors = (self._predict(direct @ inputs + outer @ centred + bias) - outcomes) * weights
        hidden_errors = np.dot(outer.T, errors) * (1 - hidden * hidden)
        slopes: Singles = np.dot(direct.T, errors) + inner.T @ hidden_errors
        gradients = (errors @ inputs.T, hidden_errors @ inputs.T, errors @ centred.T, errors.sum(1, keepdims=True))
        self.steps += 1
        rate = HEAD_RATE * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, gradient, mean, square in zip(self.layers, gradients, self.means, self.squares, strict=True):
            mean += 0.1 * (gradient / total - mean)
            square += 0.01 * ((gradient / total) ** 2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-3)
        return slopes

    def _predict(self, scores: Singles) -> Singles:
        if self.task == "regression":
            return scores
        if self.task == "binary":
            return np.asarray((1 + np.tanh(scores / 2)) / 2)
        odds = np.exp(scores - scores.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0))
