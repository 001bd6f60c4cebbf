"""XLS workbooks, through xlrd.

calamine would read their errors as empty cells, and set aside memory for every cell up to the last
of every sheet before anything could be checked.
"""

import io
from collections.abc import Iterator

import xlrd
from xlrd.sheet import Cell

from broquel.core.errors import at
from broquel.core.messages import msg
from broquel.exchange.spreadsheets.table import check_size


def sheets_of(content: bytes) -> Iterator[tuple[str, Iterator[list[object]], bool]]:
    """Each sheet's name, its rows of values, and whether it is hidden."""
    with xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), on_demand=True, ragged_rows=True
    ) as book:
        for number, name in enumerate(book.sheet_names()):
            sheet = book.sheet_by_index(number)
            with at(msg("sheet “{name}”", name=name)):
                check_size(sheet.nrows, sheet.ncols)
            rows = ([_value(cell, book.datemode) for cell in row] for row in sheet.get_rows())
            yield name, rows, bool(sheet.visibility)
            book.unload_sheet(number)


def _value(cell: Cell, epoch: int) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 10**6:
        return xlrd.xldate_as_datetime(cell.value, epoch).date()
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
