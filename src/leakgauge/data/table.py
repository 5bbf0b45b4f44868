"""The one reader of a user's table: a file or a frame in, a frame of text cells out."""

import lzma
import os
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.io.common import get_handle

from leakgauge.data.header import header_separator, split_header
from leakgauge.data.names import require_distinct
from leakgauge.data.spellings import DecimalMark, comma_lead, is_number, spell
from leakgauge.errors import InputError

MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 200_000_000
MAX_BYTES = 1_000_000_000
"""Of a text file, once decompressed."""
PREAMBLE_LINES = 100
GLANCE = 500
"""Cells that are tried first: most columns of text are known by them."""

PARQUET_SUFFIXES = (".parquet", ".pq")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
ARCHIVE_ERRORS = (EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
"""`RuntimeError` is for a zip with a password."""
# Quotes and comments are fixed, not sniffed: a guess would drop rows that start with # and join rows at apostrophes.
CSV_OPTIONS: dict[str, Any] = {
    "header": False,
    "all_varchar": True,
    "null_padding": True,
    "parallel": False,
    "comment": "",
    "quotechar": '"',
    "escapechar": '"',
}


@dataclass(frozen=True)
class Layout:
    """How the table was stored, apart from its cells."""

    separator: str | None = None
    """Of a text file."""
    sheet: str | None = None
    """Of a workbook with several sheets, the one that was read."""
    saved_index: bool = False
    """Whether an unnamed first column was left out."""
    index_names: tuple[str, ...] = ()
    """Of a pandas index, which is left out too."""
    dtypes: Mapping[str, str] = field(default_factory=dict)
    """The name of each column's pandas dtype, for a frame or a Parquet file."""
    decimal: DecimalMark = "."
    """The mark that most of the table's numbers use."""

    def __deepcopy__(self, memo: object) -> "Layout":
        return self  # pandas copies a frame's `attrs` at every step.


def read_table(source: Any, *, sure_header: bool = False) -> pd.DataFrame:
    """Read a path (CSV or TSV, compressed or not; Parquet; a workbook), or a pandas or polars frame.

    Every cell is text as it was spelled, without outer spaces, and only an empty cell is missing. `sure_header`
    refuses a file whose header might be a row of data. `layout_of` tells how the table was stored.
    """
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)  # noqa: PTH111  Path's own raises on a file named `~draft.csv`.
        cells, layout = _read_file(Path(path), sure_header)
    else:
        try:
            cells, layout = _read_frame(source)
        except (pa.ArrowException, UnicodeError) as error:
            raise InputError(f"the frame holds cells that cannot be read as text: {error}") from None
    if cells.empty:
        raise InputError("the table has no rows" if len(cells.columns) else "the table is empty")
    cells.attrs = {"layout": replace(layout, decimal=_usual_decimal(cells, layout.separator))}
    return cells


def layout_of(table: pd.DataFrame) -> Layout:
    layout: Layout = table.attrs.get("layout", Layout())
    return layout


def _usual_decimal(cells: pd.DataFrame, separator: str | None) -> DecimalMark:
    top = pd.concat([column.dropna() for _, column in cells.head(GLANCE).items()], keys=range(cells.shape[1]))
    numbers = top[is_number(top).groupby(level=0).transform("mean") > 0.5]
    if lead := comma_lead(numbers):
        return "," if lead > 0 else "."
    return "," if separator == ";" and numbers.str.contains(",", regex=False).any() else "."


def _read_file(path: Path, sure_header: bool) -> tuple[pd.DataFrame, Layout]:
    suffix = path.suffix.lower()
    try:
        if suffix in PARQUET_SUFFIXES:
            return _read_frame(_read_parquet(path))
        grid, layout = _read_workbook(path) if suffix in WORKBOOK_SUFFIXES else _read_text(path)
        cells, saved_index = split_header(grid, sure=sure_header)
        return cells, replace(layout, saved_index=saved_index)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (OSError, ValueError, ImportError, pa.ArrowException, *ARCHIVE_ERRORS) as error:
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0]
        raise InputError(f"{path}: cannot be read: {cause}") from None


def _read_text(path: Path) -> tuple[pd.DataFrame, Layout]:
    import charset_normalizer
    import duckdb

    # An absolute path, so that no name is taken for a URL.
    with get_handle(path.absolute(), "rb", compression="infer", is_text=False) as opened:
        content = opened.handle.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"the file holds more than the limit of {MAX_BYTES:,} bytes of text")
    rows = content.count(b"\n") - PREAMBLE_LINES
    _require_within_limits(rows, 0)
    decoded = charset_normalizer.from_bytes(content, preemptive_behaviour=False).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(
            "this is not a text table: it holds NUL or other binary bytes. "
            "The file is corrupt, or its name lacks the right ending"
        )
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n")
    separator, width = header_separator(text)
    _require_within_limits(rows, width)
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        copy = Path(folder) / "table"
        copy.write_text(text, encoding="utf-8", newline="")
        del content, decoded, text
        try:
            database.execute("set enable_progress_bar = false")
            grid = database.read_csv(str(copy), sep=separator, **CSV_OPTIONS).to_arrow_table()
        except duckdb.Error as error:
            line = str(error).partition("\n")[0].partition("Error on Line: ")[2]
            raise InputError(
                f"{f'line {line}' if line else 'the file'} is corrupt: look for a quote that is never closed, "
                "a row with more cells than the header, or a row longer than 2 MB"
            ) from None
    _require_within_limits(grid.num_rows - PREAMBLE_LINES, grid.num_columns)
    return pd.DataFrame(dict(enumerate(map(_trimmed, grid.columns)))), Layout(separator=separator)


def _read_workbook(path: Path) -> tuple[pd.DataFrame, Layout]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
    except CalamineError as error:
        raise InputError(f"the workbook is corrupt: {error}") from None
    # A cover sheet or a sheet of notes often comes first.
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    _require_within_limits(sheet.height, sheet.width)
    columns = [pa.array(map(spell, column), pa.string()) for column in zip(*sheet.to_python(), strict=True)]
    return pd.DataFrame(dict(enumerate(map(_trimmed, columns)))), Layout(sheet=sheet.name if sheets[1:] else None)


def _read_parquet(path: Path) -> Any:
    from pyarrow import parquet

    with path.open("rb") as handle:
        file = parquet.ParquetFile(handle)
        _require_within_limits(file.metadata.num_rows, len(file.schema_arrow))
        return file.read()


def _read_frame(frame: Any) -> tuple[pd.DataFrame, Layout]:
    if not isinstance(frame, pd.DataFrame) and not (hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "columns")):
        raise InputError(f"expected a path, or a pandas or polars DataFrame, but got {type(frame).__name__}")
    _require_within_limits(*frame.shape)
    if not isinstance(frame, pd.DataFrame):
        # As floats, long integers beside a blank would lose digits.
        frame = pa.table(frame).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}.get)
    names = [str(name) for name in frame.columns]
    require_distinct(names)
    columns = {name: frame.iloc[:, position] for position, name in enumerate(names)}
    cells = pd.DataFrame({name: _trimmed(_as_text(column)) for name, column in columns.items()})
    index = tuple(str(name) for name in frame.index.names if name is not None and str(name) not in columns)
    return cells, Layout(index_names=index, dtypes={name: column.dtype.name for name, column in columns.items()})


def _as_text(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True).cast(pa.large_string())
    if column.dtype.kind == "M":
        return pa.array(column.astype("str"), from_pandas=True)
    spelled = column.map(spell, na_action="ignore").astype(object)
    return pa.array(spelled, pa.large_string(), from_pandas=True)


def _trimmed(cells: Any) -> pd.Series:
    text = pc.utf8_trim_whitespace(cells)
    empty = pc.equal(text, "")
    return pd.Series(pd.array(pc.if_else(empty, None, text) if pc.any(empty).as_py() else text, dtype="str"))


def _require_within_limits(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"the table has more than the limit of {MAX_ROWS:,} rows")
    if columns > MAX_COLUMNS:
        raise InputError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS:
        raise InputError(f"the table has more than the limit of {MAX_CELLS:,} cells")
