"""From a path or a frame to a `Table`. A file's format is known by its first bytes, whatever its name says."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from leakgauge.data.names import listed
from leakgauge.data.reader.frames import from_frame, from_json
from leakgauge.data.reader.header import split_header
from leakgauge.data.reader.limits import read_whole, require_within_limits
from leakgauge.data.table import Origin, Table
from leakgauge.errors import InputError

STANDARD_INPUT = "-"
_HEAD_BYTES = 4096
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp874", "cp932", "cp949"),
    *("euc-jp", "gb18030", "big5", "koi8-r", "mac-roman", "iso8859-1", "iso8859-2"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
"""Those that tables are saved in. With the rest, such as HZ, plain ASCII could be taken for something else."""
_STATISTICAL = {rb"HEADER RECORD\*{7}LIB": "xport", rb"\x00{12}\xc2\xea\x81\x60": "sas7bdat", rb"\$FL[23]@": "sav"}
_NOT_READ = {
    rb"(?i)(\xef\xbb\xbf)?(\s*%[^\n]*\n)*\s*@relation\s": "an ARFF file",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml|meta|head)[\s>]": "an HTML or XML file",
    rb"SQLite format 3\x00": "an SQLite database",
    rb"\x89HDF": "an HDF5 file",
    rb"RD[AX][23]\n|X\n\x00": "an R data file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\x93NUMPY": "a NumPy array",
    rb"FEA1\x00*[\x00-\x1f]": "a Feather file of version 1",
    rb"\xff{4}": "an Arrow stream",
    rb"%PDF-": "a PDF",
    rb"ORC[\x00-\x08\n\x11]": "an ORC file",
    rb"Obj\x01": "an Avro file",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
}


@dataclass(frozen=True)
class _Wishes:
    sheet: str | None
    sure_names: bool
    may_choose_sheet: bool


def open_table(
    source: Any, *, sheet: str | None = None, sure_names: bool = False, may_choose_sheet: bool = True
) -> Table:
    """Read a path, `-` for standard input, or a pandas or polars frame.

    `sure_names` refuses a file whose column names might be data. With `may_choose_sheet`, the fullest visible sheet of
    a workbook is read unless `sheet` names one.
    """
    if not isinstance(source, str | os.PathLike):
        try:
            return from_frame(source)
        except pa.ArrowException as error:
            raise InputError(f"the frame has a type that cannot be read: {error}") from None
    name = os.fspath(source)
    try:
        return _read_path(name, _Wishes(sheet, sure_names, may_choose_sheet))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except FileNotFoundError:
        raise InputError(f"{name}: no such file") from None
    except Exception as error:  # A damaged file can make a parser raise anything.
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0] or type(error).__name__
        raise InputError(f"{name}: cannot be read: {cause}") from error


def _read_path(name: str, wishes: _Wishes) -> Table:
    if name == STANDARD_INPUT:
        return _read(io.BytesIO(read_whole(sys.stdin.buffer)), name, wishes)
    path = Path(os.path.expanduser(name))  # noqa: PTH111  Path's own raises on a file named `~draft.csv`.
    if path.is_dir():
        return _read_parquet_parts(path)
    with path.open("rb") as stream:
        return _read(stream if stream.seekable() else io.BytesIO(read_whole(stream)), path.name, wishes)


def _read(stream: IO[bytes], name: str, wishes: _Wishes) -> Table:
    head, (stem, _, suffix) = stream.read(_HEAD_BYTES), name.lower().rpartition(".")
    stream.seek(0)

    def starts(signature: bytes) -> bool:
        return bool(re.match(signature, head, re.DOTALL))

    for signature, decompress in _COMPRESSIONS.items():
        if starts(signature):
            return _read(io.BytesIO(read_whole(decompress(stream))), stem, wishes)
    if starts(rb"PK\x03\x04"):
        archive = zipfile.ZipFile(stream)
        if {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):
            member = _only_member([entry.filename for entry in archive.infolist() if not entry.is_dir()])
            return _read(io.BytesIO(read_whole(archive.open(member))), member, wishes)
        for entry in archive.infolist():  # A workbook's parser does not verify checksums, and would stop early.
            read_whole(archive.open(entry))
    if starts(rb".{257}ustar"):
        with tarfile.open(fileobj=stream) as tape:
            member = _only_member([entry.name for entry in tape if entry.isfile()])
            return _read(io.BytesIO(read_whole(tape.extractfile(member) or io.BytesIO())), member, wishes)
    if starts(rb"PK\x03\x04|\xd0\xcf\x11\xe0"):
        from leakgauge.data.reader.workbook import read_workbook

        stream.seek(0)
        grid, sheet = read_workbook(read_whole(stream), wishes.sheet, may_choose=wishes.may_choose_sheet)
        return split_header(grid, Origin("all", sheet=sheet), sure=wishes.sure_names)
    if wishes.sheet is not None:
        raise InputError("a sheet is named, but this is not a workbook")
    if starts(rb"PAR1[\x00-\x08\x0e-\x1f]"):
        return _read_parquet(stream)
    if starts(rb"ARROW1\x00"):
        return from_frame(pa.ipc.open_file(stream).read_all())
    if starts(rb"<stata_dta>") or suffix == "dta":
        return from_frame(pd.read_stata(stream).replace("", None))
    for signature, variant in _STATISTICAL.items():
        if starts(signature):
            return _read_statistical(stream, variant)
    for signature, title in _NOT_READ.items():
        if starts(signature):
            raise InputError(f"this is {title}, which leakgauge does not read; save the table as CSV or Parquet")
    return _read_text(_decoded(read_whole(stream)), suffix, wishes)


def _only_member(names: list[str]) -> str:
    """macOS adds files of its own to an archive."""
    own = [name for name in names if not name.startswith("__MACOSX/") and not PurePosixPath(name).name.startswith(".")]
    if len(own) != 1:
        raise InputError(f"the archive must hold one table, but holds {listed(own) or 'nothing'}; unpack it first")
    return own[0]


def _decoded(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=_ENCODINGS)
    text = content.decode(found["encoding"] or "utf-8", "strict" if found["encoding"] else "replace")
    if "\0" in text:
        raise InputError("this is not a text table: it holds NUL or other binary bytes. The file may be corrupt")
    return unicodedata.normalize("NFC", text)  # macOS stores an accent apart from its letter


def _read_text(text: str, suffix: str, wishes: _Wishes) -> Table:
    if suffix in ("json", "jsonl", "ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return from_json(text, sure_names=wishes.sure_names)
    from leakgauge.data.reader.delimited import read_delimited

    grid, separator = read_delimited(text)
    return split_header(grid, Origin("all", separator), sure=wishes.sure_names)


def _read_parquet(stream: IO[bytes]) -> Table:
    from pyarrow import parquet

    file = parquet.ParquetFile(stream, page_checksum_verification=True)
    require_within_limits(file.metadata.num_rows, len(file.schema_arrow))
    return _all_of(file.read(), file.metadata.num_rows)


def _read_parquet_parts(folder: Path) -> Table:
    from pyarrow import dataset

    options = {"source": folder.absolute(), "format": "parquet", "partitioning": "hive"}
    parts = dataset.dataset(**options)
    if not parts.files:
        raise InputError("the folder holds no Parquet files")
    # A key such as `zip=02134` is a code.
    if codes := {key for file in parts.files for key in re.findall(r"([^/=]+)=0[0-9]", file)}:
        keys = [key.with_type(pa.string()) if key.name in codes else key for key in parts.partitioning.schema]
        options["partitioning"] = dataset.partitioning(pa.schema(keys), flavor="hive")
        parts = dataset.dataset(**options)
    # Left to itself, Arrow would keep only the columns of the first part.
    schemas = [parts.schema, *(part.physical_schema for part in parts.get_fragments())]
    parts = dataset.dataset(**options, schema=pa.unify_schemas(schemas, promote_options="permissive"))
    require_within_limits(rows := parts.count_rows(), len(parts.schema))
    return _all_of(parts.to_table(), rows)


def _read_statistical(stream: IO[bytes], variant: str) -> Table:
    """pandas' own reader of SAS transport files can drop the last rows."""
    import pyreadstat

    if variant == "xport" and stream.seek(0, os.SEEK_END) % 80:
        raise InputError("the file is cut short: a SAS transport file is made of whole cards of 80 bytes")
    stream.seek(0)
    frame, facts = getattr(pyreadstat, f"read_{variant}")(stream)
    return _all_of(frame.replace("", None), facts.number_rows or len(frame))


def _all_of(frame: Any, declared_rows: int) -> Table:
    if len(frame) != declared_rows:
        raise InputError(f"the file is damaged: it declares {declared_rows:,} rows, and holds {len(frame):,}")
    return from_frame(frame)
