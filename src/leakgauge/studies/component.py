"""Something that the config names by import path, with its parameters."""

from dataclasses import dataclass
from typing import Any

from leakgauge.execution.loading import load_object


@dataclass(frozen=True)
class Component:
    use: str
    params: dict[str, Any]

    def __call__(self, *arguments: Any, **more: Any) -> Any:
        return load_object(self.use)(*arguments, **self.params, **more)
