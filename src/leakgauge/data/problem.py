"""From a table of text cells and the name of its target to the rows that a gap is measured on."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from leakgauge.data.column_types import Kind, column_kind, read_levels, read_numbers, read_times
from leakgauge.data.names import find_column
from leakgauge.data.sample import Indices, Rows
from leakgauge.data.spellings import is_missing_marker, spell
from leakgauge.data.table import layout_of
from leakgauge.data.task import Target, Task, read_target
from leakgauge.errors import InputError

LEVEL_KINDS = ("text", "whole number", "date")
NUMBER_KINDS = ("number", "whole number", "timestamp")
FOOTNOTE_ROWS = 10
NO_LABEL = ("n/a", "#n/a", "<na>", "nan", "null", "\\n", "?")


@dataclass(frozen=True)
class Problem:
    rows: Rows
    """The rows that have a target, in the table's order."""
    task: Task
    target: str
    classes: tuple[str, ...]
    """In the order of their codes: of two, the second is positive. Empty for regression."""
    kinds: Mapping[str, Kind]
    """What each column holds, the target aside."""
    number_columns: tuple[str, ...]
    """The names of `rows.numbers`."""
    kept: Indices
    """The positions of `rows` in the table."""
    rows_without_target: int

    @property
    def features(self) -> pd.DataFrame:
        """The levels and then the numbers, as scikit-learn takes them."""
        numbers = pd.DataFrame(self.rows.numbers, index=self.rows.levels.index, columns=list(self.number_columns))
        return pd.concat([self.rows.levels, numbers], axis=1)


def read_problem(
    table: pd.DataFrame,
    target: object,
    *,
    columns: Sequence[object] | None = None,
    task: Task | None = None,
    ignore: Sequence[str] = (),
) -> Problem:
    """Take `table`, as `read_table` gives it, apart into levels, numbers and a target.

    Text, whole numbers and dates are levels; fractions and timestamps are numbers. Given `columns`, exactly those
    are levels, the other numeric columns are numbers, and the rest are left out. So are the columns in `ignore`.
    """
    name = find_column(target, table.columns, "target")
    kept, read = _read_labels(table, name, task)
    rows_without_target = len(table) - len(kept)
    # A row of units or a footnote has no target, and must not decide what a column holds.
    table = table.iloc[kept] if rows_without_target else table
    kinds = {column: column_kind(table, column) for column in table.columns if column != name}
    if columns is None:
        levels = [column for column, kind in kinds.items() if kind in LEVEL_KINDS and column not in ignore]
    else:
        levels = list(dict.fromkeys(find_column(column, table.columns) for column in columns))
        if name in levels:
            raise InputError(f"{name!r} is the target, so it cannot also be a column to encode")
    numbers = [column for column, kind in kinds.items() if kind in NUMBER_KINDS and column not in {*levels, *ignore}]

    frame = pd.DataFrame({c: read_levels(table, c, kinds[c]) for c in levels}, index=pd.RangeIndex(len(table)))
    matrix = [(read_times if kinds[c] == "timestamp" else read_numbers)(table, c) for c in numbers]
    return Problem(
        Rows(frame, read.values, np.column_stack(matrix) if matrix else None),
        read.task,
        name,
        () if read.task == "regression" else tuple(map(spell, read.classes)),
        kinds,
        tuple(numbers),
        kept,
        rows_without_target,
    )


def _read_labels(table: pd.DataFrame, name: str, task: Task | None) -> tuple[Indices, Target]:
    labels = _labels(_without_footnotes(table, name), name, task)
    kept = np.flatnonzero(labels.notna())
    distinct = labels.dropna().unique()
    if len(distinct) < 2:
        found = f"only one class, {spell(distinct[0])!r}" if len(distinct) else "no values"
        raise InputError(f"the target {name!r} has {found}; there is nothing to predict")
    try:
        return kept, read_target(labels.iloc[kept], task)
    except ValueError as error:
        raise InputError(f"the target {name!r} cannot be used: {error}") from None


def _without_footnotes(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Blank the last rows' targets where each is a phrase alone in its row, lest a footnote become a class."""
    if name != table.columns[0] or table.shape[1] == 1:
        return table
    tail = table.tail(FOOTNOTE_ROWS)
    alone = tail.iloc[:, 1:].isna().all(axis=1) & tail[name].str.contains(" ", regex=False)
    notes = tail[name][alone & ~tail[name].isin(table[name].iloc[: -len(tail)])]
    return table.assign(**{name: table[name].mask(table.index.isin(notes.index))}) if len(notes) else table


def _labels(table: pd.DataFrame, name: str, task: Task | None) -> pd.Series:
    """The target as numbers or as text, missing where a row has none."""
    cells = table[name]
    kind = column_kind(table, name)
    if kind in ("number", "whole number"):
        numbers = read_numbers(table, name)
        loses_digits = kind == "whole number" and (np.abs(numbers) >= 2**53).any()
        return pd.Series(read_levels(table, name, kind), dtype="str") if loses_digits else pd.Series(numbers)
    if kind == "text":
        numbers = read_numbers(table, name)
        strays = cells[np.isnan(numbers) & cells.notna() & ~is_missing_marker(cells)]
        declared = layout_of(table).dtypes.get(name) == "category"
        if strays.empty and (task == "regression" or not declared):
            return pd.Series(numbers)
        if len(strays) and (task == "regression" or (task is None and len(strays) < 0.05 * cells.count())):
            raise InputError(
                f"the target {name!r} should hold numbers, but row {strays.index[0] + 1} has {strays.iloc[0]!r}; "
                "correct it or leave it blank, or set the task to multiclass"
            )
    classes = _commonest_spellings(cells, task)
    # `NA` is a class among codes such as `EU` and `APAC`, and otherwise how R writes a blank.
    others = [label for label in set(classes.values()) if label.casefold() not in ("na", *NO_LABEL)]
    among_codes = all(label.isupper() and len(label) > 1 for label in others) and not {"TRUE", "YES"} & set(others)
    blanks = NO_LABEL if among_codes or len(others) < 2 else ("na", *NO_LABEL)
    return cells.map({label: kept for label, kept in classes.items() if label.casefold() not in blanks})


def _commonest_spellings(cells: pd.Series, task: Task | None) -> dict[str, str]:
    """`Yes`, `yes` and `yes.` are one class, and so are `y` and `Y` beside `n`. `AA`, `Aa` and `aa` are three."""
    keys = {label: unicodedata.normalize("NFKC", label).removesuffix(".") for label in cells.value_counts().index}
    meanings = {key.casefold() for key in keys.values()} - {"na", *NO_LABEL}
    case_is_meant = all(len(key) <= 2 for key in meanings) and (len(meanings) != 2 or task == "multiclass")
    first: dict[str, str] = {}
    return {label: first.setdefault(key if case_is_meant else key.casefold(), label) for label, key in keys.items()}
