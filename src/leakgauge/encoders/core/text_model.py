"""Run a sentence-embedding model in ONNX form."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from leakgauge.errors import InputError

LONGEST_TEXT = 256
"""In tokens. The rest of a longer text is dropped."""
TOKENS_A_BATCH = 2048


class TextModel:
    """The mean of a text's token vectors, scaled to length 1."""

    def __init__(self, model: str, revision: str | None) -> None:
        # The runtime would otherwise report its use to its maker.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise ImportError("PretrainedEncoder needs an extra: pip install 'leakgauge[pretrained]'") from error
        weights, tokenizer = _files(model, revision)
        settings = Tokenizer.from_file(str(tokenizer))
        settings.padding, settings.truncation = None, Truncation(LONGEST_TEXT)
        self._tokenizer = settings.compile()
        self._session = onnxruntime.InferenceSession(str(weights), providers=["CPUExecutionProvider"])
        self.dimensions: int = self._run(np.array([self._tokenizer.encode("a").ids])).shape[1]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        lengths = np.array([len(ids) for ids in tokens])
        vectors = np.zeros((len(texts), self.dimensions), dtype=np.float32)
        # Texts of one length need no padding, which is both faster and independent of the rest of the batch.
        for length in np.unique(lengths[lengths > 0]):
            alike, size = np.flatnonzero(lengths == length), TOKENS_A_BATCH // length
            for batch in np.split(alike, range(size, len(alike), size)):
                vectors[batch] = self._run(np.array([tokens[position] for position in batch]))
        return vectors

    def _run(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {given.name: known[given.name] for given in self._session.get_inputs()})[0]
        pooled = output.mean(axis=1) if output.ndim == 3 else output
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), dtype=np.float32)


load_model = lru_cache(maxsize=2)(TextModel)


def _files(model: str, revision: str | None) -> tuple[Path, Path]:
    folder = Path(model).expanduser()
    if folder.is_dir():
        weights = next((path for path in (folder / "onnx/model.onnx", folder / "model.onnx") if path.is_file()), None)
        if weights is None or not (folder / "tokenizer.json").is_file():
            raise InputError(f"The folder {model} must hold tokenizer.json, and model.onnx or onnx/model.onnx.")
        return weights, folder / "tokenizer.json"
    from huggingface_hub import hf_hub_download

    try:
        onnx, tokenizer = (
            hf_hub_download(model, name, revision=revision) for name in ("onnx/model.onnx", "tokenizer.json")
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"{model!r} is not a folder, and its onnx/model.onnx and tokenizer.json could not be fetched from "
            f"Hugging Face: {str(error).strip().splitlines()[0]}"
        ) from error
    return Path(onnx), Path(tokenizer)
