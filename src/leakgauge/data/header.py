"""Which row of a sheet is the header, and which rows are data."""

import re
from itertools import groupby

import numpy as np
import pandas as pd

from leakgauge.data.names import require_distinct
from leakgauge.data.spellings import is_date, is_missing_marker, is_number
from leakgauge.errors import InputError

TOP_ROWS = 200
TOP_CHARACTERS = 200_000
LEAST_REPEATS = 5
"""Where every value occurs this often, a word that occurs once is a name."""
SEPARATORS = "\t;|,"
TOTAL_LABEL = r"(?i)(grand )?(totals?|sum):?"
NOTE = r"(?i)[#*]+ |```|\x1a|\(\d+ rows|(sources?|notes?):|(generated|exported|created|printed)( on| at| by|:)|©"
"""How a remark starts. It stands alone in its row."""


def header_separator(text: str) -> tuple[str, int]:
    """The separator that the header shares with the rows, and the most cells that it makes of a line.

    Left to itself DuckDB takes `a;b` for a title above `1,5;2,5`, and splits at the decimal commas.
    """
    lines = re.sub(r'"[^"]*"', "", text[:TOP_CHARACTERS]).split("\n")[:TOP_ROWS]
    lines = [line for line in lines if any(mark in line for mark in SEPARATORS)]
    if not lines:
        return ",", 1

    def longest_run(mark: str) -> int:
        return max(sum(run) for _, run in groupby(mark in line for line in lines))

    separator = max(SEPARATORS, key=longest_run)
    return separator, max(line.count(separator) for line in lines) + 1


def split_header(grid: pd.DataFrame, *, sure: bool = False) -> tuple[pd.DataFrame, bool]:
    """Name the columns of a grid of text cells, and drop titles, notes, empty rows, repeated headers and a totals row.

    Unnamed columns at the left are a saved index. They are dropped too, and the flag says whether there were any.
    With `sure`, the header is the one that the pattern of filled cells gives. Values can only have it refused.
    """
    filled = grid.notna()
    grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
    if grid.empty:
        raise InputError("the file is empty")
    top = grid.head(TOP_ROWS)
    position = _header_position(top)
    if sure and position != _header_rows(top)[0]:
        raise InputError(
            "the header is in doubt: more than one row at the top could be it. Remove the rows above the column names"
        )
    header, body = grid.iloc[position], _without_notes(grid.iloc[position + 1 :])
    if body.empty:
        raise InputError("the file has a header and no rows")
    body = _without_total(_without_repeats(header, body))
    # The header alone decides this. Were the cells asked, a single row could decide a published list of columns.
    in_index = ~header.notna().cummax()
    saved_index = bool(body.loc[:, in_index].notna().any(axis=None))
    used = ~in_index & (header.notna() | body.notna().any())
    header, body = header[used], body.loc[:, used]
    if pd.isna(header.iloc[-1]):
        row = body.iloc[:, -1].first_valid_index() - header.name
        raise InputError(
            f"row {row} below the header has more cells than the header has names; "
            "give every column a name, row labels included, or quote the cells that hold the separator"
        )
    names = [f"column {place}" if pd.isna(name) else name for place, name in enumerate(header, start=1)]
    if sure:
        _require_sure(header, body)
    require_distinct(names)
    return body.set_axis(names, axis=1).reset_index(drop=True), saved_index


def _header_rows(top: pd.DataFrame) -> list[int]:
    """By layout alone: the rows that fill most of the table's width, down to the first that names every column."""
    filled = top.notna().to_numpy()
    # A column with one cell is a stray, and does not make the table wider.
    counts = filled[:, filled.sum(axis=0) >= min(2, len(top))].sum(axis=1)
    width, unnamed = counts.max(), filled.argmax(axis=1)
    only_index_unnamed = (counts + unnamed >= width) & ((unnamed == 1) | (counts > unnamed))
    full = int(((counts == width) | only_index_unnamed).argmax())
    return [*np.flatnonzero(counts[:full] > width / 2).tolist(), full]


def _header_position(top: pd.DataFrame) -> int:
    """A row with gaps is the header, unless a full row of names follows it. A comment never is."""
    comments = int(top.iloc[:, 0].str.startswith("#", na=False).cummin().sum())
    if 0 < comments < len(top) - 1:
        rest = top.iloc[comments:].dropna(axis=1, how="all")
        position = comments + _header_position(rest)
        # NumPy writes its header as a comment, and a name can be `# of rooms`.
        if top.iloc[comments - 1].count() != rest.shape[1] and _could_be_names(top, position):
            return position
    rows = _header_rows(top)
    return rows[-1] if _could_be_names(top, rows[-1]) else rows[0]


def _could_be_names(top: pd.DataFrame, position: int) -> bool:
    row = top.iloc[position].dropna()
    recurs = (top.iloc[position:].drop_duplicates()[row.index] == row).sum() > 1
    return bool(row.is_unique and not _is_value(row).any() and recurs.mean() < 0.5)


def _is_value(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return is_number(text) | is_date(text)


def _require_sure(header: pd.Series, body: pd.DataFrame) -> None:
    """A header is sure when no name looks like a value, and in some column a value could not look like the name."""
    names = header.astype("str")
    doubtful = _is_value(names) | is_missing_marker(names) | names.isna()
    columns = {label: body[label].dropna() for label in names.index}
    numeric = sum(_is_value(cells.head(TOP_ROWS)).mean() > 0.9 for cells in columns.values())
    among_cells = pd.Series({label: (cells == names[label]).any() for label, cells in columns.items()})
    # A column `spam` may hold `spam`, where more columns than that put a word above numbers.
    if among_cells.sum() >= numeric:
        doubtful |= among_cells
    if doubtful.any():
        raise InputError(
            f"the header is in doubt: its cell {doubtful.argmax() + 1} is blank or looks like a value of its column. "
            "Put one row of column names, in words, above the data"
        )
    if not numeric and not any(cells.value_counts().min() >= LEAST_REPEATS for cells in columns.values()):
        raise InputError(
            "the header is in doubt: every column is free text, so the first row could be data. "
            "Save the table as Parquet, which stores the names apart"
        )


def _without_notes(body: pd.DataFrame) -> pd.DataFrame:
    if body.shape[1] == 1:
        return body
    alone = body.iloc[:, 0][body.iloc[:, 1:].isna().all(axis=1)]
    notes = alone.index[alone.str.match(NOTE)]
    return body.drop(notes) if len(notes) else body


def _without_repeats(header: pd.Series, body: pd.DataFrame) -> pd.DataFrame:
    """Files that were joined end to end repeat their header."""
    repeats = body
    for label, name in header.dropna().items():
        repeats = repeats[repeats[label] == name]
        if repeats.empty:
            return body
    return body.drop(repeats.index)


def _without_total(body: pd.DataFrame) -> pd.DataFrame:
    last = body.tail(1).T.squeeze(axis=1).dropna().astype("str") if len(body) > 1 else pd.Series(dtype="str")
    if last.empty or not last.str.fullmatch(TOTAL_LABEL).iloc[0] or not is_number(last.iloc[1:]).all():
        return body
    return body if (body[last.index[0]] == last.iloc[0]).sum() > 1 else body.iloc[:-1]
