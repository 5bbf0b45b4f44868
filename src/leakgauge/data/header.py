"""Which row of a sheet is the header, and which rows are data."""

import re

import pandas as pd

from leakgauge.data.names import require_distinct
from leakgauge.data.spellings import is_date, is_missing_marker, is_number
from leakgauge.errors import InputError

TOP_ROWS = 200
TOP_CHARACTERS = 200_000
TOTAL_LABEL = r"(?i)(grand )?(totals?|sum):?"


def header_separator(text: str) -> tuple[str, int]:
    """The separator that the header shares with the rows, and the most cells that it makes of a line.

    Left to itself DuckDB takes `a;b` for a title above `1,5;2,5`, and splits at the decimal commas.
    """
    lines = re.sub(r'"[^"]*"', "", text[:TOP_CHARACTERS]).split("\n")[:TOP_ROWS]
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in lines) or (mark == ",") / 2)
    return separator, max(line.count(separator) for line in lines) + 1


def split_header(grid: pd.DataFrame, *, sure: bool = False) -> tuple[pd.DataFrame, bool]:
    """Name the columns of a grid of text cells, and drop titles, empty rows, repeated headers and a totals row.

    Unnamed columns at the left are a saved index. They are dropped too, and the flag says whether there were any.
    """
    filled = grid.notna()
    grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
    if grid.empty:
        raise InputError("the file is empty")
    position = _header_position(grid.head(TOP_ROWS))
    header, body = grid.iloc[position], grid.iloc[position + 1 :]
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


def _header_position(top: pd.DataFrame) -> int:
    filled = top.notna().to_numpy()
    # A column with one cell is a stray, and does not make the table wider.
    counts = filled[:, filled.sum(axis=0) >= min(2, len(top))].sum(axis=1)
    width = counts.max()
    for position, count in enumerate(counts[:-1]):
        unnamed = filled[position].argmax()
        only_index_unnamed = count + unnamed >= width and (unnamed == 1 or count > unnamed)
        if count == width or only_index_unnamed:
            return position
        names_follow = counts[position + 1] > count and _could_be_names(top.iloc[position + 1].dropna())
        if count > width / 2 and not names_follow:
            return position
    return len(counts) - 1


def _could_be_names(row: pd.Series) -> bool:
    return bool(row.is_unique and not _is_value(row).any())


def _is_value(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return is_number(text) | is_date(text)


def _require_sure(header: pd.Series, body: pd.DataFrame) -> None:
    """A header is sure when no name looks like a value, and in some column a value could not look like the name."""
    names = header.astype("str")
    doubtful = _is_value(names) | is_missing_marker(names) | names.isna()
    stands_out = False
    for place, (label, name) in enumerate(names.items(), start=1):
        cells = body[label].dropna()
        if doubtful[label] or (cells == name).any():
            raise InputError(
                f"the header is in doubt: its cell {place} is blank or looks like a value of its column. "
                "Put one row of column names, in words, above the data"
            )
        if len(cells) and not stands_out:
            stands_out = _is_value(cells.head(TOP_ROWS)).mean() > 0.9 or cells.value_counts().min() >= 5
    if not stands_out:
        raise InputError(
            "the header is in doubt: every column is free text, so the first row could be data. "
            "Save the table as Parquet, which stores the names apart"
        )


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
