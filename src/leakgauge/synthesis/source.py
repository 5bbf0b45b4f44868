"""The private table as it arrives, and what must be refused before any of it is published."""

import re
from typing import Any

import pandas as pd

from leakgauge.data.names import listed
from leakgauge.data.reader.files import open_table
from leakgauge.data.table import Table
from leakgauge.errors import InputError
from leakgauge.synthesis.columns.cells import Cells

MOST_COLUMNS = 200
TOP_ROWS = 1000


def read_source(source: Any, sheet: str | None, *, names_confirmed: bool) -> Table:
    """From a path or a frame. Unless a schema confirms the names, a header that could be a row is refused.

    Only the table's `cells` may be used. Its columns judge their kind from all the rows, which no release may do.
    """
    table = open_table(source, sheet=sheet, sure_names=not names_confirmed, may_choose_sheet=False)
    if not 0 < len(table.names) <= MOST_COLUMNS:
        raise InputError(f"a table to synthesize has 1 to {MOST_COLUMNS} columns")
    if nested := [name for name, dtype in table.cells.dtypes.items() if dtype.type in (list, dict)]:
        raise InputError(
            f"{listed(nested)}: cells that hold lists or records cannot be synthesized; flatten or drop them"
        )
    labels = source.columns if isinstance(source, pd.DataFrame) else table.names
    if not names_confirmed and _labels_are_a_row(table.cells.head(TOP_ROWS).set_axis(labels, axis=1)):
        raise InputError(
            "the header is in doubt: most column names look like values, as when a file without a header is read "
            "with one. Name the columns, or confirm their names in a schema"
        )
    return table


def _labels_are_a_row(top: pd.DataFrame) -> bool:
    """Whether most labels are text that spells a decimal number, or a value of their own column."""
    values = sum(
        bool(re.fullmatch(r"\s*-?\d+\.[\d.]+", label))
        or label.strip() in map(str.strip, Cells.of(cells).texts.to_pylist())
        for label, cells in top.items()
        if isinstance(label, str)
    )
    return values > len(top.columns) / 2
