"""Categorical encoders for scikit-learn that are safe by default."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Read by type checkers, and by the workflow's code digests.
if TYPE_CHECKING:
    from leakgauge.encoders.count import CountEncoder as CountEncoder
    from leakgauge.encoders.embedding import EmbeddingEncoder as EmbeddingEncoder
    from leakgauge.encoders.hashing import HashingEncoder as HashingEncoder
    from leakgauge.encoders.onehot import OneHotEncoder as OneHotEncoder
    from leakgauge.encoders.ordered import OrderedTargetEncoder as OrderedTargetEncoder
    from leakgauge.encoders.ordinal import OrdinalEncoder as OrdinalEncoder
    from leakgauge.encoders.parts import PartsEncoder as PartsEncoder
    from leakgauge.encoders.pretrained import PretrainedEncoder as PretrainedEncoder
    from leakgauge.encoders.target import TargetEncoder as TargetEncoder
    from leakgauge.encoders.woe import WoeEncoder as WoeEncoder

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
