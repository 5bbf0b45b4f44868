"""One sheet of a workbook, as a grid of text cells."""

import io
import unicodedata
from typing import Any

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from leakgauge.data.level_keys import TEXT, level_text
from leakgauge.data.names import listed
from leakgauge.data.reader.header import as_grid
from leakgauge.data.reader.limits import require_within_limits
from leakgauge.errors import InputError


def read_workbook(content: bytes, named: str | None, *, may_choose: bool) -> tuple[pd.DataFrame, str | None]:
    """The grid, indexed by row, and the sheet's name if there are several. A hidden sheet is read only if named."""
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            listing = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in listing if sheet.visible == SheetVisibleEnum.Visible]
            if named is not None:
                names = [sheet.name for sheet in listing if sheet.name.casefold() == named.casefold()]
                if not names:
                    raise InputError(f"there is no sheet {named!r}; it has {listed(sheet.name for sheet in listing)}")
            sheets = [
                sheet for name in names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
            ]
    except CalamineError as error:
        raise InputError(f"the workbook is corrupt: {error}") from None
    if not sheets:
        raise InputError(f"the sheet {named!r} is empty" if named else "no visible sheet holds any cells")
    if sheets[1:] and not may_choose:
        raise InputError(f"it has the sheets {listed(sheet.name for sheet in sheets)}; name one with --sheet")
    # A cover sheet or a sheet of notes often comes first, and a few far cells make it look large.
    sheet = max(sheets, key=_filled_cells) if sheets[1:] else sheets[0]
    require_within_limits(sheet.height, sheet.width)
    columns = zip(*sheet.to_python(preserve_errors=True), strict=True)
    first = (sheet.start or (0, 0))[0] + 1
    index = pd.RangeIndex(first, first + sheet.height, name="row")
    grid = as_grid([pa.array(map(_spelled, column), TEXT) for column in columns], index)
    return grid, sheet.name if listing[1:] else None


def _filled_cells(sheet: Any) -> int:
    return sum(len(row) - row.count("") for row in sheet.iter_rows())


def _spelled(cell: object) -> str | None:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell)
    if isinstance(cell, float) and not cell.is_integer():
        return repr(cell)  # an amount keeps every digit
    return cell.value if isinstance(cell, CellError) else level_text(cell)
