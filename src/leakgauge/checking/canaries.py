"""What a subject is fed: labels, and columns of noise that can say nothing about them."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leakgauge.data.names import find_column
from leakgauge.data.task import Task, read_target
from leakgauge.encoders.core.inputs import beside, split_columns
from leakgauge.errors import InputError
from leakgauge.evaluation.gap import FOLDS

ROWS = 4_000
PREVALENCE = 0.3
COLUMN = "canary"
UNNAMED = "target"
MIN_ROWS = 50
ROWS_A_LEVEL = (4, 20, 80)
"""Level means leak most where a level has few rows."""
FEW_LEVELS = (5, 20)
"""Leave-one-out leaks most where a model can tell the levels apart."""
BLANKS = (0.03, 0.1)
"""A column with blanks has a share of them in this range: filling blanks by class is a leak too."""

Container = Literal["pandas", "polars", "numpy"]


@dataclass(frozen=True)
class Draw:
    X: pd.DataFrame
    y: pd.Series
    values: NDArray[Any]
    """The labels as class codes, or as floats."""
    seed: int


@dataclass(frozen=True)
class Canaries:
    template: pd.DataFrame
    """Gives the columns their names and types."""
    y: pd.Series
    values: NDArray[Any]
    task: Task
    keep_order: bool
    """False shuffles the labels on every draw."""
    is_made_up: bool
    """The user gave no X."""
    leveled: tuple[int, ...]
    """Positions of the columns that become levels. The others keep their values, shuffled."""
    label_copies: tuple[int, ...] = ()
    """Positions of the target's own column, where the user's frame still holds it."""
    rows_a_level: tuple[int, ...] = ROWS_A_LEVEL

    @property
    def rows(self) -> int:
        return len(self.y)

    def cardinalities(self) -> list[int | None]:
        """None is the user's own values, shuffled: code that derives its levels from them sees nothing in others."""
        counts = {self.rows // rows for rows in self.rows_a_level} | set(FEW_LEVELS)
        usable = sorted(count for count in counts if min(FEW_LEVELS) <= count <= self.rows // min(self.rows_a_level))
        return [*(usable if self.leveled else []), *([] if self.is_made_up else [None])]

    def most_levels(self) -> int:
        """Of the user's own columns of text."""
        text = self.template.iloc[:, list(self.leveled)].select_dtypes(exclude="number")
        return max((column.astype("str").nunique() for _, column in text.items()), default=0)

    def with_row_ids(self) -> "Canaries":
        """Add a canary with as many levels as rows, on which a level mean is nearly the label."""
        return replace(self, rows_a_level=(1, *self.rows_a_level))

    def with_commonest_class_at(self, share: float, rng: np.random.Generator) -> "Canaries":
        is_commonest = self.values == np.bincount(self.values).argmax()
        weights = np.where(is_commonest, share / is_commonest.sum(), (1 - share) / (~is_commonest).sum())
        rows = rng.choice(self.rows, self.rows, p=weights)
        return replace(self, template=self.template.take(rows), y=_take(self.y, rows), values=self.values[rows])

    def with_rescaled_labels(self) -> "Canaries":
        values = rescale(self.values)
        template = self.template.copy()
        for position in self.label_copies:
            template.isetitem(position, values)
        return replace(self, template=template, y=pd.Series(values, name=self.y.name), values=values)

    def with_class_codes(self) -> "Canaries":
        return replace(self, y=pd.Series(self.values, name=self.y.name))

    def with_dtype(self, dtype: str) -> "Canaries":
        return replace(self, template=self.template.astype(dtype))

    def draw(self, levels: int | None, rng: np.random.Generator) -> Draw:
        """Fresh noise. One level makes every column constant."""
        order = np.arange(self.rows) if self.keep_order else rng.permutation(self.rows)
        unrelated = rng.permutation(self.rows)
        columns = []
        for position, (_, column) in enumerate(self.template.items()):
            if position in self.label_copies:
                columns.append(_take(column, order))
            elif levels and position in self.leveled:
                columns.append(_noise(column, levels, rng))
            else:
                columns.append(_take(column, np.full(self.rows, column.notna().argmax()) if levels == 1 else unrelated))
        X = pd.DataFrame(dict(enumerate(columns))).set_axis(self.template.columns, axis=1)
        return Draw(X, _take(self.y, order), self.values[order], int(rng.integers(2**31)))


def make_canaries(X: Any, y: Any, task: Task | None, rng: np.random.Generator) -> Canaries:
    template = None if X is None else _as_frame(X)
    if isinstance(y, str):
        if template is None:
            raise InputError(f"y names the column {y!r}, so X is needed too")
        y = template.pop(find_column(y, template.columns, "target"))
        X = template
    keep_order = y is not None
    if y is None:
        y = _made_up_labels(ROWS if template is None else len(template), task, rng)
    labels = _as_series(y)
    if template is None:
        template = pd.DataFrame({COLUMN: pd.Series("0", range(len(labels)), dtype="str")})
    if len(template) != len(labels):
        raise InputError(f"X has {len(template):,} rows and y has {len(labels):,}")
    if len(labels) < MIN_ROWS:
        raise InputError(f"{len(labels)} rows are too few to check with: give at least {MIN_ROWS}, or no data at all")
    if isinstance(X, pd.DataFrame | pd.Series) and isinstance(y, pd.Series) and keep_order:
        beside(split_columns(X.index.to_series()), y, "y")  # Refuses the same index in another order.
    target = read_target(labels, task)
    _require_variety(target.task, target.values)
    columns = list(enumerate(column for _, column in template.items()))
    copies = tuple(at for at, column in columns if keep_order and _is_target(column, labels))
    if len(copies) == len(columns):
        raise InputError("the table has no column besides the target")
    leveled = tuple(at for at, column in columns if at not in copies and _holds_levels(column))
    return Canaries(template, labels, target.values, target.task, keep_order, X is None, leveled, copies)


def rescale(values: NDArray[Any]) -> NDArray[Any]:
    """A hundred times as spread out, and far from 0."""
    return np.asarray(100 * (values + 100 * np.abs(values).max()))


def container_of(X: Any) -> Container:
    if isinstance(X, np.ndarray | list):
        return "numpy"
    return "polars" if type(X).__module__.startswith("polars") else "pandas"


def _made_up_labels(rows: int, task: Task | None, rng: np.random.Generator) -> pd.Series:
    if task == "regression":
        # Positive, for a subject that takes logarithms.
        return pd.Series(rng.lognormal(3, 0.3, rows), name=UNNAMED)
    position = np.arange(rows)
    return pd.Series(position % 3 if task == "multiclass" else (position < PREVALENCE * rows) * 1, name=UNNAMED)


def _as_frame(X: Any) -> pd.DataFrame:
    try:
        frame = pd.DataFrame(X.to_pandas() if hasattr(X, "to_pandas") else X)
    except (TypeError, ValueError):
        raise InputError(f"X must be a DataFrame or an array, not {type(X).__name__}") from None
    return frame.reset_index(drop=True)


def _as_series(y: Any) -> pd.Series:
    labels = y.to_pandas() if hasattr(y, "to_pandas") else y
    if np.ndim(labels) == 2 and np.shape(labels)[1] == 1:
        labels = pd.DataFrame(labels).iloc[:, 0]
    if np.ndim(labels) != 1:
        raise InputError("y must be one column of labels")
    series = pd.Series(labels).reset_index(drop=True)
    return series.rename(UNNAMED) if series.name in (None, 0, "") else series


def _require_variety(task: Task, values: NDArray[Any]) -> None:
    counts = np.sort(np.unique(values, return_counts=True)[1])
    rest = counts[:-1].sum() if task == "regression" else counts[:-1].max(initial=0)
    if rest < FOLDS:
        raise InputError(f"nearly every label is the same: at least {FOLDS} rows of a second class or value are needed")


def _is_target(column: pd.Series, labels: pd.Series) -> bool:
    """By name, since y may be that column recoded or logged; by value if y came without a name."""
    return bool(column.name == labels.name or (labels.name == UNNAMED and column.tolist() == labels.tolist()))


def _holds_levels(column: pd.Series) -> bool:
    if column.dtype.kind == "f":
        return bool((column.dropna() % 1 == 0).all())
    return column.dtype.kind not in "bmM"


def _take(column: pd.Series, order: NDArray[np.intp]) -> pd.Series:
    return pd.Series(column.array.take(order), name=column.name, dtype=column.dtype)


def _noise(column: pd.Series, levels: int, rng: np.random.Generator) -> pd.Series:
    noise = _as_levels(rng.integers(0, levels, len(column)), levels, column.dtype)
    if levels == 1 or not column.hasnans:
        return noise
    return noise.mask(rng.random(len(column)) < np.clip(column.isna().mean(), *BLANKS))


def _as_levels(codes: NDArray[np.intp], levels: int, dtype: Any) -> pd.Series:
    if dtype.kind in "iuf":
        return pd.Series(codes + 1, dtype=float if dtype.kind == "f" else np.int64)
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Series(pd.Categorical.from_codes(codes, _level_names(levels))).cat.remove_unused_categories()
    return pd.Series(_level_names(levels).take(codes), dtype=object if dtype == np.dtype(object) else "str")


@cache
def _level_names(levels: int) -> pd.Index:
    return pd.Index([f"level_{code}" for code in range(levels)], dtype="str")
