"""CSV and its relatives, as a grid of text cells.

Arrow's parser forgives a stray quote, and then takes the rows that follow for one cell. So the whole text is first held
against the strict grammar, under which every line is either a row or inside a properly quoted cell.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from leakgauge.data.grammar.dates import is_date
from leakgauge.data.grammar.numbers import is_number
from leakgauge.data.grammar.text import contains
from leakgauge.data.level_keys import TEXT
from leakgauge.data.reader import limits
from leakgauge.data.reader.header import TOP_ROWS, as_grid
from leakgauge.data.reader.separator import TOP_CHARACTERS, find_separator, split, top_lines
from leakgauge.data.sample import Indices
from leakgauge.errors import InputError

_QUOTED = rb'"(?:[^"]++|"")*+"'
_BLOCK_BYTES = 2**23
"""Arrow parses in blocks, and a row must fit one."""


def read_delimited(text: str) -> tuple[pd.DataFrame, str]:
    """The grid, indexed by line, and the separator."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\n\ufeff", "\n")  # files that were joined end to end
    lines = top_lines(text)
    if not lines:
        raise InputError("the file is empty")
    separator, line_count = find_separator(lines), text.count("\n") + (not text.endswith("\n"))
    widths = Counter(len(split(line, separator)) for line in lines)
    limits.require_within_limits(line_count - TOP_ROWS, max(widths))
    if _lacks_name_of_row_labels(text, lines, separator):
        text = f'""{separator}{text.lstrip()}'
    content = text.encode()
    _require_short_lines(content)
    if separator == " ":
        content = re.sub(rb"(?m)(%b)|^ +| +$|( ) +" % _QUOTED, rb"\1\2", content)
    if b'"' in content:
        content = _well_quoted(content, separator.encode())
    width = widths.most_common(1)[0][0]
    table = _in_file_order(content, separator, width)
    numbers = np.arange(1, len(table) + 1)
    if len(table) < line_count:
        breaks = sum(np.asarray(pc.count_substring(cells, "\n").fill_null(0)) for cells in table.columns)
        numbers += np.cumsum(breaks) - breaks
        _require_no_swallowed_rows(content, table, numbers, np.asarray(breaks), separator, width)
    if separator == " ":
        _require_full_rows(table, numbers, width)
    return as_grid(table.columns, pd.Index(numbers, name="line")), separator


def _lacks_name_of_row_labels(text: str, lines: list[str], separator: str) -> bool:
    """R's `write.table` starts each row with a label, and writes no name for them."""
    header, *rows = (split(line, separator) for line in lines)
    if len(rows) < 2 or lines[0].startswith("#") or {len(row) for row in rows} != {len(header) + 1}:
        return False
    if not any(row[-1].strip() for row in rows):
        return False
    labels = [split(line, separator)[0] for line in text[:TOP_CHARACTERS].strip().split("\n")[1:][: len(rows)] if line]
    is_quoted = set(header) | {row[0] for row in rows} == {'""'}
    # Otherwise the first line may be a title, and the second the header.
    starts_with_data = is_number([label.strip('"') for label in labels[:1]]).any()
    starts_with_data |= (is_number(rows[0]) | is_date(rows[0])).any()
    is_likely = (is_quoted and len(header) > 1) or ((is_quoted or separator in " \t") and starts_with_data)
    return bool(is_likely and len(set(labels)) == len(labels))


def _require_short_lines(content: bytes) -> None:
    start = 0
    while len(content) - start > limits.MAX_LINE_BYTES:
        end = content.rfind(b"\n", start, start + limits.MAX_LINE_BYTES + 1)
        if end < 0:
            raise _too_long(content, start)
        start = end + 1


def _too_long(content: bytes, start: int) -> InputError:
    line = content.count(b"\n", 0, start) + 1
    return InputError(f"the row at line {line:,} is longer than the limit of {limits.MAX_LINE_BYTES:,} bytes")


def _well_quoted(content: bytes, separator: bytes) -> bytes:
    """The content with its quotes in the standard form, or an error with the line where they go wrong."""
    mark, pad = re.escape(separator).replace(b"\\\t", b"\t"), b"" if separator == b" " else b" *"
    cell = rb'(?:%b|%b(?:[^" %b\n][^%b\n]*+)?)' % (_QUOTED, pad, mark, mark)
    cells = rb"(?:%b[%b\n])*+" % (cell, mark)
    # RE2 is the faster, and needs no possessive repeats. Only Python's engine can say where a match stops.
    strict = rb"\A%b%b\z" % (cells, cell)
    strict = strict.replace(b"++", b"+").replace(b"*+", b"*")
    line = 0
    for candidate in _quoting_dialects(content, mark):
        if pc.match_substring_regex(pa.array([candidate], pa.large_binary()), strict.decode())[0].as_py():
            return candidate
        valid = re.match(cells, candidate)
        line = max(line, candidate.count(b"\n", 0, valid.end() if valid else 0) + 1)
    raise InputError(
        f"line {line:,} has a cell that starts with a quote and does not end with one. "
        'Close the quote, and write any quote inside it twice: "a 12"" pipe"'
    )


def _quoting_dialects(content: bytes, mark: bytes) -> Iterator[bytes]:
    """As it is; without spaces around quoted cells; and with quotes that were escaped by a backslash."""
    yield content
    escaped = [content.replace(b'\\"', b'""')] if b'\\"' in content else []
    yield from escaped
    for candidate in [content, *escaped]:
        if b' "' in candidate or b'" ' in candidate:
            yield re.sub(rb"(?m)(^|%b) *(%b) *(?=$|%b)" % (mark, _QUOTED, mark), rb"\1\2", candidate)


def _in_file_order(content: bytes, separator: str, width: int) -> pa.Table:
    """Every row, with short ones filled up. Arrow takes one width at a time, and hands the other rows back."""
    others: dict[int, list[tuple[int, str]]] = defaultdict(list)

    def set_aside(row: csv.InvalidRow) -> str:
        others[row.actual_columns].append((row.number - 1, row.text))
        return "skip"

    try:
        usual = _parsed(content, separator, width, set_aside)
    except pa.ArrowInvalid:  # The grammar holds, so only a row that does not fit a block is left to fail.
        start = max(re.finditer(_QUOTED, content), key=lambda cell: cell.end() - cell.start()).start()
        raise _too_long(content, start) from None
    if not others:
        return usual
    total = len(usual) + sum(map(len, others.values()))
    limits.require_within_limits(total - TOP_ROWS, max(others))
    places = np.array([place for rows in others.values() for place, _ in rows])
    parts = [_parsed("\n".join(text for _, text in rows).encode(), separator, cells) for cells, rows in others.items()]
    joined = pa.concat_tables([usual, *parts], promote_options="default")
    order = np.concatenate([np.delete(np.arange(total), places), places]).argsort(kind="stable")
    return joined.take(order)


def _parsed(content: bytes, separator: str, width: int, on_other_width: object = None) -> pa.Table:
    names = [str(place) for place in range(width)]
    return csv.read_csv(
        pa.py_buffer(content),
        # Only without threads does Arrow number the rows that it hands back.
        csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=on_other_width
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
    )


def _require_no_swallowed_rows(
    content: bytes, table: pa.Table, lines: Indices, breaks: Indices, separator: str, width: int
) -> None:
    """Two stray quotes, such as `"Big oak` and a later `12"`, make one valid cell of the rows between them.

    Such lines have the table's width, with numbers and common values where the other rows have them.
    """
    marks = sum(np.asarray(pc.count_substring(cells, separator).fill_null(0)) for cells in table.columns)
    if width < 2 or not len(doubtful := np.flatnonzero((breaks > 0) & (marks >= width - 1))):
        return
    usual = table.take(np.flatnonzero(breaks == 0)[1:TOP_ROWS]).columns[:width]
    expected = {place: pattern for place, cells in enumerate(usual) if (pattern := _usual_cells(cells))}
    texts = content.decode().split("\n")

    def is_row(text: str) -> bool:
        cells = split(text, separator)
        return len(cells) == width and all(usual.match(cells[place].strip(' "')) for place, usual in expected.items())

    for row in doubtful:
        spanned = [text for text in texts[lines[row] - 1 : lines[row] + breaks[row]] if text.strip()]
        if sum(map(is_row, spanned)) >= max(len(spanned) / 2, 2 if expected else 4):
            raise InputError(
                f"line {lines[row]:,} opens a quote that is closed only on a later line, and the lines between look "
                "like rows. Remove the stray quote. If the cell is meant to hold them, save the table as Parquet"
            )


def _usual_cells(cells: pa.ChunkedArray) -> re.Pattern[str] | None:
    """None for a column of free text."""
    values = [cell.strip() for cell in cells.drop_null().to_pylist() if cell.strip()]
    if values and (is_number(values) | is_date(values)).mean() > 0.9:
        return re.compile(r"$|\W{0,2}\d")
    return re.compile(f"({'|'.join(map(re.escape, {'', *values}))})$") if len(set(values)) < len(values) / 3 else None


def _require_full_rows(table: pa.Table, lines: Indices, width: int) -> None:
    """Between spaces a blank cell leaves no trace, so the cells after it would move to the wrong columns."""
    filled = sum(np.asarray(cells.is_valid()).astype(int) for cells in table.columns)
    is_short = (filled < width) & np.maximum.accumulate(filled == width) & ~contains(table[0], r"^[#(]|:$")
    if is_short.any():
        raise InputError(
            f"line {lines[is_short.argmax()]:,} has too few cells, and with spaces between them it is unclear which "
            "is missing; write NA there"
        )
