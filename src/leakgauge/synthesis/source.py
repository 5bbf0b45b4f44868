"""The private table as it arrives. Typed cells stay typed: spelling them a column at a time would mix up the rows."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from leakgauge.data.names import listed, require_distinct
from leakgauge.data.table import MAX_ROWS, PARQUET_SUFFIXES, layout_of, read_table
from leakgauge.errors import InputError
from leakgauge.synthesis.columns.cells import Cells

MOST_COLUMNS = 200
TOP_ROWS = 1000


@dataclass(frozen=True)
class Source:
    table: pd.DataFrame
    """With its labels as text."""
    labels: pd.Index
    separator: str | None = None


def read_source(source: Any, *, names_confirmed: bool) -> Source:
    """From a path or a frame. Unless a schema confirms the names, a header that could be a row is refused."""
    separator = None
    if isinstance(source, pd.DataFrame):
        table = source
    elif not isinstance(source, str | os.PathLike):
        if not hasattr(source, "__arrow_c_stream__") or not hasattr(source, "columns"):
            raise InputError(f"expected a path, or a pandas or polars DataFrame, but got {type(source).__name__}")
        table = _as_frame(pa.table(source))
    elif Path(source).suffix.lower() in PARQUET_SUFFIXES:
        table = _read_parquet(Path(source))
    else:
        table = read_table(source, sure_header=not names_confirmed)
        separator = layout_of(table).separator
    names = [str(label) for label in table.columns]
    require_distinct(names)
    _require_within_limits(*table.shape)
    arrow_types = {
        name: getattr(dtype, "pyarrow_dtype", pa.null()) for name, dtype in zip(names, table.dtypes, strict=True)
    }
    if nested := [name for name, stored in arrow_types.items() if pa.types.is_nested(stored)]:
        raise InputError(
            f"{listed(nested)}: cells that hold lists or records cannot be synthesized; flatten or drop them"
        )
    if not names_confirmed and _labels_are_a_row(table):
        raise InputError(
            "the header is in doubt: most column names look like values, as when a file without a header is read "
            "with one. Name the columns, or confirm their names in a schema"
        )
    return Source(table.set_axis(names, axis=1), table.columns, separator)


def _labels_are_a_row(table: pd.DataFrame) -> bool:
    """Whether most labels are text that spells a decimal number, or a value of their own column."""
    values = sum(
        bool(
            re.fullmatch(r"\s*-?\d+\.[\d.]+", label) or label.strip() in map(str.strip, Cells.of(top).texts.to_pylist())
        )
        for label, top in table.head(TOP_ROWS).items()
        if isinstance(label, str)
    )
    return values > len(table.columns) / 2


def _require_within_limits(rows: int, columns: int) -> None:
    if not 0 < columns <= MOST_COLUMNS or rows > MAX_ROWS:
        raise InputError(f"a table to synthesize has 1 to {MOST_COLUMNS} columns and at most {MAX_ROWS:,} rows")


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        with path.open("rb") as handle:
            file = parquet.ParquetFile(handle)
            _require_within_limits(file.metadata.num_rows, len(file.schema_arrow))
            return _as_frame(file.read())
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _as_frame(table: pa.Table) -> pd.DataFrame:
    # Arrow's types, or one blank would turn a column of small integers into floats.
    return table.to_pandas(
        types_mapper=lambda kind: None if isinstance(kind, pa.BaseExtensionType) else pd.ArrowDtype(kind)
    )
