"""From a table and the name of its target to the rows that a gap is measured on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from leakgauge.data.column import DATE_KINDS, NUMERIC_KINDS, SPREADSHEET_ERROR, Column
from leakgauge.data.grammar.text import as_series, contains, is_missing_marker
from leakgauge.data.level_keys import level_text
from leakgauge.data.sample import Rows
from leakgauge.data.table import Table
from leakgauge.data.task import Target, Task, read_target
from leakgauge.errors import InputError

LEVEL_KINDS = ("text", "whole number", "date")
NUMBER_KINDS = ("number", "whole number", "timestamp")
FOOTNOTE_ROWS = 10
NO_LABEL = ("", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?")


@dataclass(frozen=True)
class Problem:
    table: Table
    """The rows that have a target, in their order."""
    target_name: str
    target: Target
    rows_without_target: int

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def classes(self) -> tuple[str, ...]:
        """In the order of their codes: of two, the second is positive. Empty for regression."""
        return tuple(str(level_text(label)) for label in self.target.classes)

    @property
    def features(self) -> list[str]:
        return [name for name in self.table.names if name != self.target_name]

    def roles(self, columns: Sequence[object] | None = None, ignore: Sequence[str] = ()) -> tuple[list[str], list[str]]:
        """The columns to encode, and those that enter a model as numbers.

        Text, whole numbers and dates are levels; fractions and timestamps are numbers. Given `columns`, exactly those
        are levels, the other numeric columns are numbers, and the rest are left out. So are the columns in `ignore`.
        """
        kinds = {name: self.table[name].kind for name in self.features if name not in ignore}
        if columns is None:
            levels = [name for name, kind in kinds.items() if kind in LEVEL_KINDS]
        else:
            levels = list(dict.fromkeys(map(self.table.find, columns)))
            if self.target_name in levels:
                raise InputError(f"{self.target_name!r} is the target, so it cannot also be a column to encode")
        return levels, [name for name, kind in kinds.items() if kind in NUMBER_KINDS and name not in levels]

    def rows(self, levels: Sequence[str], numbers: Sequence[str]) -> Rows:
        frame = pd.DataFrame({name: self.table[name].levels for name in levels}, index=pd.RangeIndex(len(self.table)))
        columns = [self.table[name] for name in numbers]
        matrix = [column.times() if column.kind in DATE_KINDS else column.numbers for column in columns]
        return Rows(frame, self.target.values, np.column_stack(matrix) if matrix else None)


def read_problem(table: Table, target: object, task: Task | None = None) -> Problem:
    """Leave out the rows without a target. A row of units or a footnote then decides nothing about any column."""
    name = table.find(target, "target")
    if not len(table):
        raise InputError("the table has no rows")
    noted = table.take(np.flatnonzero(~_is_footnote(table, name)))
    labels = _labels(noted[name], task)
    kept = np.flatnonzero(labels.notna())
    labels = labels.iloc[kept]
    if len(distinct := labels.unique()) < 2:
        found = f"only one class, {level_text(distinct[0])!r}" if len(distinct) else "no values"
        raise InputError(f"the target {name!r} has {found}; there is nothing to predict")
    try:
        return Problem(noted.take(kept), name, read_target(labels, task), len(table) - len(kept))
    except ValueError as error:
        raise InputError(f"the target {name!r} cannot be used: {error}") from None


def _is_footnote(table: Table, name: str) -> np.typing.NDArray[np.bool_]:
    """Among a file's last rows, a phrase alone in its row under a target in the first column."""
    found = np.zeros(len(table), dtype=bool)
    if table.origin.inference == "all" and name == table.names[0] and table.names[1:]:
        tail, cells = table.cells.tail(FOOTNOTE_ROWS), table.cells[name]
        alone = tail.iloc[:, 1:].isna().all(axis=1) & contains(tail[name], " ")
        found[-len(tail) :] = alone & ~tail[name].isin(cells.iloc[: -len(tail)].unique())
    return found


def _labels(column: Column, task: Task | None) -> pd.Series:
    """The target as the encoders would be given it, and missing where a row has none."""
    if column.kind in NUMERIC_KINDS:
        loses_digits = (
            column.kind == "whole number" and task != "regression" and (np.abs(column.numbers) >= 2**53).any()
        )
        return column.typed if loses_digits else pd.Series(column.numbers)
    if column.kind in (*DATE_KINDS, "empty"):
        return column.typed
    levels = column.levels
    words = [label.strip() for label in levels.categories]
    blanks = _blank_words(words)
    is_blank = np.array([word.casefold() in blanks for word in words], dtype=bool) | contains(words, SPREADSHEET_ERROR)
    if task == "regression" or (column.holds_numbers and not column.is_categorical):
        strays = column.unread_rows(np.isnan(column.numbers))
        if len(strays) and (task == "regression" or (task is None and len(strays) < 0.05 * column.cells.count())):
            raise InputError(
                f"the target {column.name!r} should hold numbers, but has {column.quote(strays[0])}; "
                "correct it or leave it blank, or set the task to multiclass"
            )
        if task == "regression":
            return pd.Series(column.numbers)
        is_blank = is_blank if len(strays) else is_blank | is_missing_marker(words)
    is_missing = np.append(is_blank, True)[levels.codes]
    cells = column.cells if column.is_categorical else as_series(levels.categories).take(levels.codes)
    return cells.reset_index(drop=True).mask(is_missing)


def _blank_words(words: list[str]) -> tuple[str, ...]:
    """`NA` is a class among codes such as `EU` and `APAC`, and otherwise how R writes a blank."""
    others = [word for word in words if word.casefold() not in ("na", *NO_LABEL)]
    among_codes = all(word.isupper() and len(word) > 1 for word in others) and not {"TRUE", "YES"} & set(others)
    return NO_LABEL if among_codes or len({word.casefold() for word in others}) < 2 else ("na", *NO_LABEL)
