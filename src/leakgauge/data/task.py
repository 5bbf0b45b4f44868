"""What a target column asks a model to do."""

import datetime
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.level_keys import Array, as_column, is_categorical
from leakgauge.data.levels import factorize
from leakgauge.errors import InputError

Task = Literal["binary", "multiclass", "regression"]

MOST_NUMBERED_CLASSES = 20
MOST_INFERRED_CLASSES = 100

_YES = re.compile(r"yes|y|true|t|on|pos|positive|ja|oui|s[ií]|sim|はい|あり|有り?|是")
_NO = re.compile(r"no|n|false|f|off|neg|negative|none|nein|non|não|いいえ|なし|無し?|否|(no|not|non)[ _-].*")


@dataclass(frozen=True)
class Target:
    task: Task
    values: NDArray[Any]
    """Class codes from 0 (1 is the positive class), or the numbers to predict."""
    classes: tuple[Any, ...] = ()
    """The label of each code. Empty for regression."""

    @property
    def positive_class(self) -> Any:
        return self.classes[1] if self.task == "binary" else None


def read_target(y: Any, task: Task | None = None) -> Target:
    """Turn labels into codes or numbers, inferring the task unless it is given.

    Two labels are binary. The positive class is the one that says yes (`yes`, `true`, `fraud` beside `not fraud`),
    or else the later in sorted order. More labels are classes if they are text or categorical, or whole numbers
    that look like codes: at most 20, with few gaps and no thin upper tail. Other numbers are regression.
    """
    if task is not None and task not in get_args(Task):
        raise InputError(f"The task must be binary, multiclass or regression, not {task!r}.")
    column = as_column(y, "The target")
    if len(column) == 0:
        raise InputError("The target has no rows.")
    if not isinstance(column, np.ndarray) or column.dtype == object:
        column = _unboxed(column)
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        if task == "regression" or (task is None and _has_fractions(column)):
            return _regression(column)
        if task != "multiclass" and column.min() == 0 and column.max() == 1 and not _has_fractions(column):
            classes = tuple(np.array([0, 1], dtype=column.dtype).tolist())
            return Target("binary", column.astype(np.intp, copy=False), classes)
    return _from_labels(column, task)


def _unboxed(column: Array) -> Array:
    """Numbers from a list or a nullable column as a plain array, so that they need no factorising."""
    numeric = ("integer", "floating", "mixed-integer-float", "boolean")
    if hasattr(column, "dtype") and pd.api.types.infer_dtype(column) in numeric and not pd.isna(column).any():
        return np.array(column.tolist())
    return column


def _from_labels(column: Array, task: Task | None) -> Target:
    factor = factorize(column).sorted()
    codes, labels = factor.codes.astype(np.intp), factor.levels.values()
    blank = [code for code, label in enumerate(labels) if label is None or (type(label) is str and not label.strip())]
    if blank:
        raise _missing(factor.counts()[blank].sum())
    numbers = _as_numbers(labels)
    if task is None and numbers is not None and not is_categorical(column) and _is_quantity(numbers, codes):
        task = "regression"
    if task == "regression":
        if numbers is None:
            raise InputError(f"Regression needs a target of numbers, but it holds {_examples(labels)}.")
        return _regression(numbers[codes])
    classes = labels.tolist()
    if len(classes) == 1:
        if task == "binary" and classes[0] in (0, 1):
            return Target("binary", codes + int(classes[0]), (0, 1))
        raise InputError(f"The target has only one class, {classes[0]!r}: there is nothing to predict.")
    codes, classes = _merge_spellings(codes, classes, numbers, task)
    if task != "multiclass" and len(classes) == 2:
        return _binary(codes, classes)
    if task == "binary":
        raise InputError(f"A binary target has two classes, but this one has {len(classes):,}: {_examples(labels)}.")
    if task is None and not is_categorical(column) and isinstance(classes[0], datetime.date | datetime.timedelta):
        raise InputError(
            "The target holds dates or durations. Turn them into numbers, or set the task to multiclass "
            "if they are classes."
        )
    if task is None and len(classes) > MOST_INFERRED_CLASSES:
        raise InputError(
            f"The target has {len(classes):,} different labels ({_examples(labels)}). If they are all classes, "
            "set the task to multiclass; if they are quantities, write each as a plain number."
        )
    return Target("multiclass", codes, tuple(classes))


def _merge_spellings(
    codes: NDArray[np.intp], classes: list[Any], numbers: NDArray[np.float64] | None, task: Task | None
) -> tuple[NDArray[np.intp], list[Any]]:
    """Make one class of `Yes`, `yes ` and `yes.`, and of `1` and `1.0`, unless that would leave only one.

    Among short codes the case is meant, as in `AA`, `Aa` and `aa`, but not in `y` and `Y` beside `n`. A class takes
    its commonest spelling.
    """
    meanings: list[Any]
    if numbers is not None and np.abs(numbers).max() < 2**53:
        meanings = classes if task == "multiclass" else numbers.tolist()
    else:
        meanings = [unicodedata.normalize("NFKC", str(label)).strip().removesuffix(".") for label in classes]
        folded = [word.casefold() for word in meanings]
        if max(map(len, folded)) > 2 or (len(set(folded)) == 2 and task != "multiclass"):
            meanings = folded
    if len(set(meanings)) in (1, len(classes)):
        return codes, classes
    commonest: dict[Any, int] = {}
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        commonest.setdefault(meanings[code], code)
    kept, merged = np.unique([commonest[meaning] for meaning in meanings], return_inverse=True)
    return merged[codes], [classes[code] for code in kept]


def _binary(codes: NDArray[np.intp], classes: list[Any]) -> Target:
    numbers = _as_numbers(np.fromiter(classes, object))
    words = [str(label).strip().casefold() for label in classes]
    ranks = [(bool(_YES.fullmatch(word)) - bool(_NO.fullmatch(word)), word) for word in words]
    if ranks[0] > ranks[1] if numbers is None else numbers[0] > numbers[1]:
        return Target("binary", 1 - codes, (classes[1], classes[0]))
    return Target("binary", codes, tuple(classes))


def _is_quantity(numbers: NDArray[np.float64], codes: NDArray[np.intp]) -> bool:
    if _has_fractions(numbers) or len(numbers) > MOST_NUMBERED_CLASSES:
        return True
    if len(numbers) <= 2:
        return False
    order = numbers.argsort()
    rows = np.bincount(codes)[order]
    if len(numbers) == 3 and rows.min() >= 5:
        return False
    steps = np.diff(numbers[order]).clip(max=2**62).astype(np.int64)
    if steps.sum() >= 2 * len(numbers) * max(np.gcd.reduce(steps), 1):
        return True
    if len(numbers) <= 5:
        return len(codes) == len(numbers) > 3
    # Counts thin out towards their largest values; class codes have no reason to.
    return bool(rows.mean() < 2 or rows[-2:].mean() < 0.15 * rows.mean())


def _as_numbers(labels: NDArray[Any]) -> NDArray[np.float64] | None:
    if labels.dtype == object and any(isinstance(label, str) and "_" in label for label in labels):
        return None  # Python would read the band `18_25` as 1825.
    try:
        return labels.astype(np.float64)
    except (TypeError, ValueError):
        return None


def _has_fractions(numbers: NDArray[Any]) -> bool:
    return numbers.dtype.kind == "f" and not (np.isfinite(numbers).all() and (numbers == np.rint(numbers)).all())


def _regression(numbers: NDArray[Any]) -> Target:
    values = numbers.astype(np.float64, copy=False)
    if not np.isfinite(values).all():
        if missing := np.count_nonzero(pd.isna(values)):
            raise _missing(missing)
        raise InputError("The target holds an infinite value. Drop those rows first.")
    return Target("regression", values)


def _missing(rows: int | np.integer[Any]) -> InputError:
    return InputError(f"The target is missing (NaN or empty) in {rows:,} of its rows. Drop those rows first.")


def _examples(labels: NDArray[Any]) -> str:
    shown = labels.tolist() if len(labels) <= 4 else [*labels[:2].tolist(), *labels[-2:].tolist()]
    return ", ".join(repr(label)[:40] for label in shown)
