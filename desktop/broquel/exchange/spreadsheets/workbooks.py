"""XLSX, XLS and ODS workbooks, as tables of text."""

import inspect
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, time, timedelta

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from broquel.core.errors import BadInput
from broquel.core.messages import msg
from broquel.exchange.decoding import tidy
from broquel.exchange.spreadsheets.archives import DAMAGED, survey
from broquel.exchange.spreadsheets.table import SizeBudget, Table, cleaned

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")
_LOCKED = msg("it has a password: save a copy without one")
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
"""An XLSX file with a password is wrapped in the container of an XLS file."""
_SHEET_OPTIONS = (
    {"load_merged_cells": False}
    if "load_merged_cells" in inspect.signature(CalamineWorkbook.get_sheet_by_name).parameters
    else {}
)
"""From 0.12, python-calamine warns unless it is given this. Earlier versions refuse it."""


def read_workbook(content: bytes) -> list[Table]:
    try:
        return list(_zipped(content) if content.startswith(b"PK") else _old(content))
    except PasswordError:
        raise BadInput(_LOCKED) from None
    except (BadInput, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine is no Exception, and has no public class.
        is_locked = _ENCRYPTED in content or "encrypted" in str(error)
        raise BadInput(_LOCKED if is_locked else DAMAGED) from error


def _old(content: bytes) -> Iterator[Table]:
    from broquel.exchange.spreadsheets.old_excel import sheets_of

    allowance = SizeBudget()
    for name, rows, is_hidden in sheets_of(content):
        allowance.add_sheet()
        yield Table(name, _rows(rows, {}, allowance), is_hidden)


def _zipped(content: bytes) -> Iterator[Table]:
    faults, allowance = survey(content), SizeBudget()
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                cells = book.get_sheet_by_name(sheet.name, **_SHEET_OPTIONS)
                values = cells.to_python(skip_empty_area=False)
                rows = _rows(values, faults.get(sheet.name, {}), allowance)
                yield Table(sheet.name, rows, sheet.visible != SheetVisibleEnum.Visible)


def _rows(
    values: Iterable[Sequence[object]], faults: Mapping[tuple[int, int], str], allowance: SizeBudget
) -> list[list[str]]:
    rows = [allowance.add_row(list(map(_text, row))) for row in values]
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
