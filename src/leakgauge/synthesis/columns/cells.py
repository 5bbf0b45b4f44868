"""A column as text, cell by cell.

Nothing here looks at one cell to decide about another. pandas does: one blank turns every 41 into 41.0, and one
time of day adds a clock to every date. So a cell's text depends on its value alone, never on the column's dtype.
"""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

BLANK = ""


@dataclass(frozen=True)
class Cells:
    codes: NDArray[np.int32]
    """Each row's position in `texts`."""
    texts: pa.LargeStringArray
    """The distinct texts. Both which they are and their order are private."""

    @classmethod
    def of(cls, column: pd.Series) -> "Cells":
        if column.dtype == object or getattr(column.dtype, "storage", None) == "python":
            # Factorising Python objects would merge True with 1, and keep whichever came first.
            column = pd.Series([cell_text(cell) for cell in column], dtype="str")
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if isinstance(values.dtype, pd.StringDtype):
            texts = pa.array(values, pa.large_string(), from_pandas=True).fill_null(BLANK)
        elif values.dtype == np.int64:
            texts = pa.array(values).cast(pa.large_string())
        else:
            scalars = values.to_numpy(np.float32, na_value=np.nan) if _is_single(values.dtype) else values.tolist()
            texts = pa.array([cell_text(value) for value in scalars], pa.large_string())
        return cls._merged(codes, pa.chunked_array([texts] if isinstance(texts, pa.Array) else texts).combine_chunks())

    @classmethod
    def _merged(cls, codes: NDArray[np.integer], texts: pa.Array) -> "Cells":
        encoded = texts.dictionary_encode()
        return cls(encoded.indices.to_numpy()[codes], encoded.dictionary)

    def spelled_as(self, levels: tuple[str, ...]) -> "Cells":
        """Respell a cell that can only mean one of these public levels, as `True` means `true` and `1` means `1.0`."""
        listed = pa.array(levels, pa.large_string())
        meanings = _meanings(listed)
        alone = pa.array(~meanings.to_pandas().duplicated(keep=False))
        meant = listed.filter(alone).take(pc.index_in(_meanings(self.texts), meanings.filter(alone)))
        return self._merged(self.codes, pc.coalesce(meant, self.texts))

    def positions(self, levels: tuple[str, ...]) -> NDArray[np.int32]:
        """For each distinct text its position in `levels`, or −1."""
        return np.asarray(pc.index_in(self.texts, pa.array(levels, pa.large_string())).fill_null(-1))


def _meanings(texts: pa.Array) -> pa.Array:
    """Without case, outer spaces, a fraction's last zeros or a clock at midnight."""
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
    return pc.replace_substring_regex(plain, r"^(?:(-?\d+)\.0+|(-?\d+\.\d*[1-9])0+|(.+) 00:00:00)$", r"\1\2\3")


def _is_single(dtype: object) -> bool:
    """As a double, such a 0.1 would be spelled 0.10000000149."""
    return getattr(dtype, "numpy_dtype", dtype) == np.float32


def cell_text(cell: object) -> str:
    if isinstance(cell, float | np.floating):
        return (
            BLANK if cell != cell else str(int(cell)) if cell.is_integer() and abs(float(cell)) < 2**63 else str(cell)
        )
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return BLANK
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds")[:19]
    if isinstance(cell, datetime.timedelta):
        return cell_text(cell.total_seconds())
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    # A lone surrogate would stop the run, and so give away the row that holds it.
    return str(cell).encode(errors="replace").decode()
