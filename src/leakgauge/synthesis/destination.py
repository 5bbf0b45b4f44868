"""Write a synthetic table and its ledger, both or neither."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from leakgauge.atomic import atomic_path
from leakgauge.errors import InputError

TEXT_SUFFIXES, PARQUET_SUFFIXES = (".csv", ".tsv"), (".parquet", ".pq")


def ledger_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.ledger.json")


def is_parquet(out: Path) -> bool:
    return out.suffix.lower() in PARQUET_SUFFIXES


def require_destination(out: Path, inputs: Iterable[Path]) -> None:
    if out.suffix.lower() not in (*TEXT_SUFFIXES, *PARQUET_SUFFIXES):
        raise InputError(f"{out}: the output's name must end in .csv, .tsv or .parquet")
    with _writing(out):
        _require_apart((out, ledger_path(out)), inputs)


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror or error}") from None


def _require_apart(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Links and other spellings of a path count as that path."""
    existing = [path for path in inputs if os.access(path, os.F_OK)]
    for path in outputs:
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file")
        final = Path(os.path.realpath(path))
        if final.exists() and any(map(final.samefile, existing)):
            raise InputError(f"{path} is an input, and would be overwritten; choose another --out")


def write_release(table: pd.DataFrame, ledger: Mapping[str, Any], out: Path, separator: str | None) -> None:
    separator = "\t" if out.suffix.lower() == ".tsv" else "," if separator in (None, "\t", " ") else separator
    # The ledger lands first, so that no table is ever without one.
    with _writing(out), atomic_path(out) as table_file, atomic_path(ledger_path(out)) as ledger_file:
        ledger_file.write_text(json.dumps(ledger, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        if is_parquet(out):
            parquet.write_table(_as_arrow(table), table_file)
        else:
            table.to_csv(table_file, index=False, sep=separator, lineterminator="\n")


def _as_arrow(table: pd.DataFrame) -> pa.Table:
    """Parquet can hold whole numbers beside blanks, which pandas makes floats."""
    whole = {name: column.convert_dtypes() for name, column in table.select_dtypes("float64").items() if column.hasnans}
    return pa.Table.from_pandas(table.assign(**whole), preserve_index=False).replace_schema_metadata()
