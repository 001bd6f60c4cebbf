"""XLSX, XLS and ODS workbooks, through calamine."""

import io
import re
from collections.abc import Mapping
from datetime import date, time, timedelta

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from broquel.core.errors import BadInput, at
from broquel.core.messages import msg
from broquel.exchange.decoding import tidy
from broquel.exchange.sheets.archives import DAMAGED, survey
from broquel.exchange.sheets.table import Table, check_size, cleaned

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")


def read_workbook(content: bytes) -> list[Table]:
    faults = survey(content) if content.startswith(b"PK") else {}
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return [
                Table(
                    sheet.name,
                    _rows(book, sheet.name, faults.get(sheet.name, {})),
                    hidden=sheet.visible != SheetVisibleEnum.Visible,
                )
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except PasswordError:
        raise BadInput(msg("it has a password: save a copy without one")) from None
    except (BadInput, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine is no Exception, and has no public class.
        raise BadInput(DAMAGED) from error


def _rows(
    book: CalamineWorkbook, name: str, faults: Mapping[tuple[int, int], str]
) -> list[list[str]]:
    sheet = book.get_sheet_by_name(name)
    last_row, last_column = sheet.end or (0, 0)
    with at(msg("sheet “{name}”", name=name)):
        check_size(last_row + 1, last_column + 1)
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (row, column), shown in faults.items():
        rows += ([] for _ in range(row + 1 - len(rows)))
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = rows[row][column] or shown
    return rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return cleaned(tidy(_CONTROLS.sub("", value))) if value else ""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, timedelta) else str(value).lower()
