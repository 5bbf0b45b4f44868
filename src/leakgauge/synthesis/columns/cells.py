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

from leakgauge.data.column import Column
from leakgauge.data.grammar.text import as_texts
from leakgauge.data.level_keys import TEXT, level_text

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
            return cls._merged(np.arange(len(column)), pa.array(map(private_text, column), TEXT))
        if column.dtype.kind == "M":  # By NumPy's calendar, which no date overflows.
            codes, moments = pd.factorize(Column("", column).wall_moments.astype("M8[s]"), use_na_sentinel=False)
            texts = [text.replace("T", " ").removesuffix(" 00:00:00") for text in moments.astype(str)]
            return cls._merged(codes, pa.array([BLANK if text == "NaT" else text for text in texts], TEXT))
        if column.dtype.kind == "m":
            column = pd.Series(Column("", column).numbers)
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if isinstance(values.dtype, pd.StringDtype) or values.dtype == np.int64:
            return cls._merged(codes, as_texts(pa.array(values, from_pandas=True)).fill_null(BLANK))
        # As a double, a single-precision 0.1 would be spelled 0.10000000149.
        is_single = getattr(values.dtype, "numpy_dtype", values.dtype) == np.float32
        scalars = values.to_numpy(np.float32, na_value=np.nan) if is_single else values.tolist()
        return cls._merged(codes, pa.array(map(private_text, scalars), TEXT))

    @classmethod
    def _merged(cls, codes: NDArray[np.integer], texts: pa.Array) -> "Cells":
        encoded = texts.dictionary_encode()
        return cls(encoded.indices.to_numpy()[codes], encoded.dictionary)

    def spelled_as(self, levels: tuple[str, ...]) -> "Cells":
        """Respell a cell that can only mean one of these public levels, as `True` means `true` and `1` means `1.0`."""
        listed = pa.array(levels, TEXT)
        meanings = _meanings(listed)
        alone = pa.array(~meanings.to_pandas().duplicated(keep=False))
        meant = listed.filter(alone).take(pc.index_in(_meanings(self.texts), meanings.filter(alone)))
        return self._merged(self.codes, pc.coalesce(meant, self.texts))

    def positions(self, levels: tuple[str, ...]) -> NDArray[np.int32]:
        """For each distinct text its position in `levels`, or −1."""
        return np.asarray(pc.index_in(self.texts, pa.array(levels, TEXT)).fill_null(-1))


def _meanings(texts: pa.Array) -> pa.Array:
    """Without case, outer spaces, a fraction's last zeros or a clock at midnight."""
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
    return pc.replace_substring_regex(plain, r"^(?:(-?\d+)\.0+|(-?\d+\.\d*[1-9])0+|(.+) 00:00:00)$", r"\1\2\3")


def private_text(cell: object) -> str:
    """The cell's `level_text`, except that no cell can raise, which would give away the row that holds it.

    Amounts stay amounts: a duration is its seconds, a moment is on its own clock, and a huge float keeps its exponent.
    """
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    elif isinstance(cell, datetime.datetime) and cell is not pd.NaT:
        cell = cell.isoformat(" ", "seconds")[:19].removesuffix(" 00:00:00")
    if not pd.api.types.is_hashable(cell) or (isinstance(cell, float) and abs(cell) >= 2**63):
        cell = str(cell)
    try:
        return (level_text(cell) or BLANK).encode(errors="replace").decode()
    except (ArithmeticError, ValueError):
        return BLANK
