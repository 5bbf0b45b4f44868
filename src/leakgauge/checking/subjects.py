"""Calling a user's code safely: on copies, quietly, with the global random state seeded and then put back."""

import inspect
import io
import random
import sys
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from leakgauge.checking.canaries import Container, Draw
from leakgauge.errors import InputError

SHAPES = "a transformer, a function (X, y) -> features, or a function (X, y) -> score"
MESSAGE_CHARACTERS = 300


class SubjectError(InputError):
    """The subject failed on one draw."""


class UnsuitedError(SubjectError):
    """It raised or found nothing to encode, and so may accept the same draw in another form."""


@dataclass(frozen=True)
class Form:
    """The types in which a subject is handed X and y."""

    X: Container
    y: Container


@dataclass(frozen=True)
class Subject:
    name: str
    function: Callable[[Any, Any], Any]
    is_transformer: bool = False
    note: str | None = None

    def call(self, draw: Draw, form: Form) -> Any:
        X, y = _convert(draw.X, form.X), _convert(draw.y, form.y)
        with _contained(draw.seed):
            output = self.function(X, y)
            if isinstance(output, Iterator):
                output = list(output)
        # A function that returns nothing may have written its features into X.
        if output is None and form.X == "pandas" and not X.equals(draw.X):
            return X
        return output


def as_subject(subject: Any) -> Subject:
    name = getattr(subject, "__name__", None) or getattr(getattr(subject, "func", type(subject)), "__name__", "subject")
    if inspect.isclass(subject) or (callable(subject) and not hasattr(subject, "fit") and _is_factory(subject)):
        if not _accepts(subject, 0):
            raise InputError(f"{name} needs arguments: give an instance of it")
        with _contained(0):
            subject = subject()
    if hasattr(subject, "fit") or hasattr(subject, "fit_transform"):
        return _estimator_subject(name, subject)
    if not callable(subject):
        raise InputError(f"the subject is of type {type(subject).__name__}; it must be {SHAPES}")
    if _accepts(subject, 2):
        return Subject(name, subject)
    if _accepts(subject, 1):
        return Subject(name, lambda X, y: subject(X), note="It takes one argument, so it was given X alone.")
    raise InputError(
        f"{name} cannot be called as {name}(X, y): wrap it in a function that supplies the other arguments"
    )


def _estimator_subject(name: str, estimator: Any) -> Subject:
    note = None
    while hasattr(estimator, "predict"):
        if len(getattr(estimator, "steps", ())) > 1:
            estimator = estimator[:-1]
            note = "It ends in a model, so the steps before the model were checked."
        elif getattr(estimator, "estimator", None) is not None:
            estimator = estimator.estimator
        else:
            break
    if not (hasattr(estimator, "transform") or hasattr(estimator, "fit_transform")):
        raise InputError(f"{name} is a model and encodes nothing: check a function (X, y) -> score that evaluates it")

    def training_features(X: Any, y: Any) -> Any:
        fresh = clone(estimator, safe=False)
        fit = getattr(fresh, "fit_transform", None) or fresh.fit
        output = fit(X, y) if _accepts(fit, 2) else fit(X)
        return output if hasattr(fresh, "fit_transform") else fresh.transform(X)

    return Subject(name, training_features, is_transformer=True, note=note)


def _is_factory(function: Callable[..., Any]) -> bool:
    return _accepts(function, 0) and not _accepts(function, 2)


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    except ValueError:
        return arguments == 2
    return True


def _convert(data: Any, container: Container) -> Any:
    if container == "polars":
        return sys.modules["polars"].from_pandas(data)
    return data.to_numpy(copy=True) if container == "numpy" else data.copy()


@contextmanager
def _contained(seed: int) -> Iterator[None]:
    numpy_state, python_state = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    sink = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="replace")
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
            yield
    except (Exception, SystemExit) as error:
        raise UnsuitedError(f"raised {_describe(error)}") from error
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


@contextmanager
def reading_output() -> Iterator[None]:
    """A subject may return anything, and a crash would exit with the status of a leak."""
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise SubjectError(f"returned something that cannot be read as features or a score: {error}") from error


def _describe(error: BaseException) -> str:
    """The error on one line, with the last place in the user's own code that it passed through."""
    lines = str(error).strip().splitlines() or [""]
    # scikit-learn reports failed folds as whole tracebacks, with the cause further down.
    causes = [line for line in lines[1:] if line.partition(":")[0].endswith("Error")]
    text = causes[-1] if causes else f"{type(error).__name__}: {lines[0]}"
    libraries = (sysconfig.get_path("purelib"), sysconfig.get_path("stdlib"), str(Path(__file__).parent))
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(libraries) and not frame.filename.endswith("pyx")]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:MESSAGE_CHARACTERS].rstrip(".")) + place
