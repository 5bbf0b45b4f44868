"""Tables that come with their types: pandas and polars frames, Arrow tables, and JSON."""

import json
import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leakgauge.data.column import Inference
from leakgauge.data.level_keys import TEXT
from leakgauge.data.names import require_distinct
from leakgauge.data.reader.limits import require_within_limits
from leakgauge.data.table import Origin, Table
from leakgauge.errors import InputError

_FIRST_DAY, _END_OF_DAYS = np.datetime64("0001-01-02"), np.datetime64("10000-01-01")
_SPACE = re.compile(r"\s*")


def from_frame(frame: Any, inference: Inference = "none") -> Table:
    if not isinstance(frame, pd.DataFrame) and not (hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "columns")):
        raise InputError(f"expected a path, or a pandas or polars DataFrame, but got {type(frame).__name__}")
    require_within_limits(*frame.shape)
    if not isinstance(frame, pd.DataFrame):
        if "Object" in map(str, getattr(frame, "dtypes", ())):
            raise InputError("a polars column of type Object cannot be read; cast it to String")
        frame = _as_pandas(frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame))
    names = [str(name) for name in frame.columns]
    require_distinct(names)
    index = tuple(str(name) for name in frame.index.names if name is not None and str(name) not in names)
    columns = {
        name: _plain(cells.reset_index(drop=True)) for name, (_, cells) in zip(names, frame.items(), strict=True)
    }
    return Table(pd.DataFrame(columns, copy=False), Origin(inference, index_names=index))


def from_json(text: str, *, sure_names: bool) -> Table:
    """Records, in a list or one to a line, or any of the forms that `DataFrame.to_json` writes."""
    decoder, values, position = json.JSONDecoder(), [], 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = decoder.raw_decode(text, position)
        values.append(value)
    found = values[0] if len(values) == 1 else values
    if isinstance(found, dict) and {"columns", "data"} <= found.keys():
        return from_frame(pd.DataFrame(found["data"], columns=found["columns"], dtype=object), "dates")
    if isinstance(found, dict) and len(wrapped := list(filter(_is_records, found.values()))) == 1:
        found = wrapped[0]
    is_by_column = isinstance(found, dict) and {type(column) for column in found.values()} in ({list}, {dict})
    if not is_by_column and not _is_records(found):
        raise InputError("the JSON is no table: it must hold records, in a list or one to a line")
    if sure_names and (is_by_column or len({frozenset(record) for record in found}) > 1):
        raise InputError(
            "the header is in doubt: unless all records have the same keys, a key could be data. "
            "Confirm the names in a schema"
        )
    frame = pd.DataFrame(found, dtype=object)
    if not is_by_column:  # The commonest order, so that no one record decides it.
        usual = Counter(map(tuple, found)).most_common(1)[0][0]
        frame = frame[[*usual, *sorted(frame.columns.difference(usual))]]
    is_by_row = is_by_column and all(map(str.isdigit, found)) and not all(str(key).isdigit() for key in frame.index)
    return from_frame(frame.T if is_by_row else frame, "dates")


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(record, dict) for record in value)


def _as_pandas(table: pa.Table) -> pd.DataFrame:
    """With Arrow's types, or one blank would turn a column of integers into floats."""
    require_distinct(table.column_names)
    schema = pa.schema([field.with_type(_usable(field.type)) for field in table.schema], table.schema.metadata)
    return table.cast(schema).to_pandas(
        types_mapper=lambda kind: None if isinstance(kind, pa.BaseExtensionType) else pd.ArrowDtype(kind)
    )


def _usable(kind: pa.DataType) -> pa.DataType:
    """pandas computes on neither string views nor unsigned indices, and polars gives both."""
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _usable(kind.value_type), kind.ordered)
    return TEXT if kind == pa.string_view() else kind


def _plain(cells: pd.Series) -> pd.Series:
    """Dense, with pandas' own categoricals, and with a blank for a date of `infinity`."""
    if isinstance(cells.dtype, pd.SparseDtype):
        return cells.sparse.to_dense()
    if not isinstance(cells.dtype, pd.ArrowDtype):
        return cells
    array = pa.array(cells)
    if pa.types.is_dictionary(array.type):
        return array.cast(_usable(array.type)).to_pandas()
    if cells.dtype.kind == "M":
        days = array.to_numpy(zero_copy_only=False).astype("M8[D]")
        if (beyond := (days < _FIRST_DAY - 1) | (days >= _END_OF_DAYS)).any():
            return pd.Series(pd.arrays.ArrowExtensionArray(pc.if_else(beyond, None, array)))
    return cells.astype(pd.ArrowDtype(TEXT)) if array.type == pa.string_view() else cells
