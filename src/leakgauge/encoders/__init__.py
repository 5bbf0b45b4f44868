"""Categorical encoders for scikit-learn that are safe by default."""

from importlib import import_module
from typing import Any

_MODULES = {
    "CountEncoder": "count",
    "EmbeddingEncoder": "embedding",
    "HashingEncoder": "hashing",
    "OneHotEncoder": "onehot",
    "OrderedTargetEncoder": "ordered",
    "OrdinalEncoder": "ordinal",
    "PartsEncoder": "parts",
    "PretrainedEncoder": "pretrained",
    "TargetEncoder": "target",
    "WoeEncoder": "woe",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    # Lazy, so that an edit to one encoder leaves the cached study cells of the others valid.
    if name in _MODULES:
        return getattr(import_module(f"leakgauge.encoders.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'leakgauge.encoders' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
