"""Checks that need the libraries, made once before any cell runs."""

import inspect
from collections.abc import Sequence

from leakgauge.loading import load_object
from leakgauge.studies.component import load_learner
from leakgauge.studies.config import blaming
from leakgauge.studies.grid import Arm


def check(arms: Sequence[Arm]) -> None:
    for arm in arms:
        with blaming(f"{arm.key}.learner"):
            load_learner(arm.components["learner"])
        with blaming(f"methods.{arm.name}"):
            method = arm.components["method"]
            inspect.signature(load_object(method.use)).bind(None, seed=0, **method.params)
