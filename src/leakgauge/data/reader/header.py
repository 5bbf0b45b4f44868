"""Which row of a sheet is the header, and which rows are data."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leakgauge.data.grammar.dates import is_date
from leakgauge.data.grammar.numbers import is_number
from leakgauge.data.grammar.text import as_series, contains, is_missing_marker, matches
from leakgauge.data.names import require_distinct
from leakgauge.data.table import Origin, Table
from leakgauge.errors import InputError

TOP_ROWS = 200
LEAST_REPEATS = 5
"""Where every value occurs this often, a word that occurs once is a name."""
TOTAL_LABEL = r"(?i)(grand )?(totals?|sum):?"
NOTE = r"(?i)^([#*]+ |```|\x1a|\(\d+ rows|(sources?|notes?):|(generated|exported|created|printed)( on| at| by|:)|©)"
"""How a remark starts. It stands alone in its row."""


def as_grid(columns: Iterable[pa.Array], index: pd.Index) -> pd.DataFrame:
    """Cells without their outer spaces, and missing where that leaves nothing. The index says where each row stands."""
    trimmed = map(pc.utf8_trim_whitespace, columns)
    series = (as_series(pc.if_else(pc.equal(cells, ""), None, cells)) for cells in trimmed)
    return pd.DataFrame(dict(enumerate(series)), copy=False).set_axis(index)


def split_header(grid: pd.DataFrame, origin: Origin, *, sure: bool = False) -> Table:
    """Name the columns of a grid of text cells, and drop titles, notes, empty rows, repeated headers and a totals row.

    Unnamed columns at the left are a saved index, and are dropped too. With `sure`, the header is the one that the
    pattern of filled cells gives. Values can only have it refused.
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
        raise InputError(
            f"{grid.index.name} {body.iloc[:, -1].first_valid_index():,} has more cells than the header has names; "
            "give every column a name, row labels included, or quote the cells that hold the separator"
        )
    names = [f"column {place}" if pd.isna(name) else name for place, name in enumerate(header, start=1)]
    if sure:
        _require_sure(header, body)
    require_distinct(names)
    origin = replace(origin, saved_index=saved_index, skipped_lines=len(grid) - len(body) - 1)
    return Table(body.set_axis(names, axis=1).reset_index(drop=True), origin)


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
    return rows[-1] if _could_be_names(top, rows[-1]) and not _is_long_row(top, rows) else rows[0]


def _is_long_row(top: pd.DataFrame, rows: list[int]) -> bool:
    """Whether the last of `rows` only has a cell too many, in a table that began above it."""
    filled = top.notna().to_numpy()
    beyond = filled[rows[-1]] & ~filled[rows[0]]
    return bool(beyond.any() and filled[rows[-1] + 1 :, beyond].sum() < 0.2 * beyond.sum() * (len(top) - rows[-1]))


def _could_be_names(top: pd.DataFrame, position: int) -> bool:
    row = top.iloc[position].dropna()
    recurs = (top.iloc[position:].drop_duplicates()[row.index] == row).sum() > 1
    return bool(row.is_unique and not _is_value(row).any() and recurs.mean() < 0.5)


def _is_value(cells: pd.Series) -> pd.Series:
    return pd.Series(is_number(cells) | is_date(cells), cells.index)


def _require_sure(header: pd.Series, body: pd.DataFrame) -> None:
    """A header is sure when no name looks like a value, and in some column a value could not look like the name."""
    doubtful = _is_value(header) | is_missing_marker(header) | header.isna()
    columns = {label: body[label].dropna() for label in header.index}
    numeric = sum(_is_value(cells.head(TOP_ROWS)).mean() > 0.9 for cells in columns.values())
    among_cells = pd.Series({label: (cells == header[label]).any() for label, cells in columns.items()})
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
    notes = alone.index[contains(alone, NOTE)]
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
    if len(body) < 2:
        return body
    last = body.iloc[-1].dropna()
    if not matches(last, TOTAL_LABEL)[0] or not is_number(last.iloc[1:]).all():
        return body
    return body if (body[last.index[0]] == last.iloc[0]).sum() > 1 else body.iloc[:-1]
