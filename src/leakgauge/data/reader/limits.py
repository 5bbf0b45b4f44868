"""How large a table may be."""

from typing import IO

from leakgauge.errors import InputError

MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
MAX_BYTES = 1_000_000_000
"""Of a file that is read whole, once decompressed."""
MAX_LINE_BYTES = 2_000_000


def require_within_limits(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"the table has more than the limit of {MAX_ROWS:,} rows")
    if columns > MAX_COLUMNS:
        raise InputError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS:
        raise InputError(f"the table has more than the limit of {MAX_CELLS:,} cells")


def read_whole(stream: IO[bytes]) -> bytes:
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"the file holds more than the limit of {MAX_BYTES:,} bytes")
    return content
