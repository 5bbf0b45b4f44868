"""Something that the config names by import path, with its parameters."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from leakgauge.loading import load_object

if TYPE_CHECKING:
    from leakgauge.evaluation.learners import Learner


@dataclass(frozen=True)
class Component:
    use: str
    params: dict[str, Any]

    def __call__(self, *arguments: Any, **more: Any) -> Any:
        return load_object(self.use)(*arguments, **self.params, **more)


def load_learner(component: Component) -> "Learner":
    """A class is taken for a scikit-learn estimator, and a function for a `Learner`."""
    from leakgauge.evaluation.learners import estimator  # the planner imports this module, and must not load NumPy

    return partial(estimator.fit, estimator=component()) if isinstance(load_object(component.use), type) else component
