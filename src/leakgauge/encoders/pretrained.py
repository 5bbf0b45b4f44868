"""Vectors from the text of each level."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leakgauge.data.levels import Factor, factorize
from leakgauge.encoders.core.base import Encoder, side_by_side
from leakgauge.encoders.core.inputs import Columns, whole_number
from leakgauge.encoders.core.text_model import TextModel, load_model
from leakgauge.errors import InputError


class PretrainedEncoder(Encoder):
    """Replace each level by a language model's vector for its text. Needs `leakgauge[pretrained]`.

    Each distinct training text is embedded once, and kept. An unseen level is embedded when it is met, so it lands
    near levels of similar meaning. A missing value gets zeros. No label is used.

    Parameters
    ----------
    model : str or path-like, default="Xenova/all-MiniLM-L6-v2"
        A Hugging Face name, or a folder with `tokenizer.json` and `model.onnx` or `onnx/model.onnx`.
    revision : str, optional
        The branch or commit to fetch.
    dimensions : int, optional
        Keep this many principal components of each column's levels. By default, the model's whole vector.

    Examples
    --------
    >>> PretrainedEncoder(dimensions=2).fit_transform(["nurse", "midwife", "plumber"]).shape  # doctest: +SKIP
    (3, 2)
    """

    def __init__(
        self,
        *,
        model: str | os.PathLike[str] = "Xenova/all-MiniLM-L6-v2",
        revision: str | None = None,
        dimensions: int | None = None,
    ) -> None:
        self.model = model
        self.revision = revision
        self.dimensions = dimensions

    def _fit(self, table: Columns) -> list[Factor]:
        full = self._model().dimensions
        self.dimensions_ = full if self.dimensions is None else whole_number("dimensions", self.dimensions, 1)
        if self.dimensions_ > full:
            raise InputError(f"dimensions is {self.dimensions_}, but the model's vectors have only {full}.")
        factors = [factorize(column).sorted() for column in table.columns]
        self._known: dict[str, NDArray[np.float32]] = {}
        self._known = self._with_unseen(factors)
        self._axes = [None if self.dimensions is None else self._principal_axes(factor) for factor in factors]
        return factors

    def _fit_transform(self, table: Columns) -> Any:
        return self._encode(self._fit(table))

    def _transform(self, table: Columns) -> Any:
        return self._encode([factorize(column) for column in table.columns])

    def _model(self) -> TextModel:
        return load_model(os.fspath(self.model), self.revision)

    def _with_unseen(self, factors: Sequence[Factor]) -> dict[str, NDArray[np.float32]]:
        """The vector of every text in these columns."""
        texts = dict.fromkeys(text for factor in factors for text in factor.levels.text().to_pylist())
        unseen = [text for text in texts if text not in self._known]
        fresh = dict(zip(unseen, self._model().embed(unseen), strict=True)) if unseen else {}
        return {text: fresh[text] if text in fresh else self._known[text] for text in texts}

    def _principal_axes(self, factor: Factor) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The centre and the axes. Axes beyond those that the levels span are zero."""
        axes = np.zeros((self._model().dimensions, self.dimensions_), dtype=np.float32)
        vectors = np.array([self._known[text] for text in factor.levels.text().to_pylist()] or [axes[:, 0]])
        centre, spanned = vectors.mean(axis=0), min(len(vectors) - 1, self.dimensions_)
        axes[:, :spanned] = np.linalg.svd(vectors - centre, full_matrices=False)[2][:spanned].T
        return centre, axes

    def _encode(self, factors: Sequence[Factor]) -> Any:
        vectors, tables = self._with_unseen(factors), []
        for factor, axes in zip(factors, self._axes, strict=True):
            table = np.zeros((len(factor.levels), self.dimensions_), dtype=np.float32)
            if texts := factor.levels.text().to_pylist():
                found = np.array([vectors[text] for text in texts])
                table[: len(texts)] = found if axes is None else (found - axes[0]) @ axes[1]
            tables.append(table)
        return side_by_side((table[factor.codes] for table, factor in zip(tables, factors, strict=True)), len(factors))

    def _output_names(self, names: list[str]) -> list[str]:
        return [f"{name}_{dimension}" for name in names for dimension in range(self.dimensions_)]
