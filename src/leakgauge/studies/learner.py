"""The learner that a config names."""

from functools import partial

from leakgauge.evaluation.learners import Learner, estimator
from leakgauge.execution.loading import load_object
from leakgauge.studies.component import Component


def load_learner(component: Component) -> Learner:
    """A class is taken for a scikit-learn estimator, and a function for a `Learner`."""
    if isinstance(load_object(component.use), type):
        return partial(estimator.fit, estimator=component())
    return component
