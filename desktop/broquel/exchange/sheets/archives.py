"""A look inside a zipped workbook before calamine opens it.

calamine sets aside memory for every cell up to the last, so one stray cell far away can end the
process. It also reads errors and formulas with no result as empty cells.
"""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from xml.parsers import expat

from broquel.core.errors import BadInput, at
from broquel.core.messages import msg
from broquel.exchange.sheets.table import check_size

MAX_UNPACKED = 300_000_000
MAX_PARTS = 5_000
DAMAGED = msg("it is damaged, or it is not an XLSX, XLS or ODS workbook")

Faults = dict[tuple[int, int], str]
"""What a spreadsheet program shows in the cells that have no value, by row and column."""
Attributes = dict[str, str]

_BROKEN = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, expat.ExpatError),
    *(LookupError, ValueError, OSError, EOFError, RuntimeError),
)


def survey(content: bytes) -> dict[str, Faults]:
    """Refuse a workbook that is past the limits, and find each sheet's faulty cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
            if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise BadInput(msg("it unpacks to more than {n} MB", n=MAX_UNPACKED // 10**6))
            # A part that is larger than it claims fails its checksum here.
            if archive.testzip():
                raise BadInput(DAMAGED)
            if "content.xml" in archive.namelist():
                _walk(archive, "content.xml", _OpenSheets().start)
                return {}
            return {name: _faults(archive, name, part) for name, part in _sheets(archive).items()}
    except _BROKEN:
        raise BadInput(DAMAGED) from None


def _walk(archive: zipfile.ZipFile, part: str, start: Callable[[str, Attributes], object]) -> None:
    def refuse(*_: object) -> None:
        raise BadInput(DAMAGED)

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, values: start(tag.rpartition(":")[2], values)
    parser.EntityDeclHandler = refuse
    with archive.open(part) as file:
        parser.ParseFile(file)


def _sheets(archive: zipfile.ZipFile) -> dict[str, str]:
    """The part that holds each sheet of an XLSX file."""
    found: list[tuple[str, Attributes]] = []
    for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"):
        _walk(archive, part, lambda tag, values: found.append((tag, values)))
    targets = {values["Id"]: values["Target"] for tag, values in found if tag == "Relationship"}
    parts = {
        values["name"]: targets[value]
        for tag, values in found
        for key, value in values.items()
        if tag == "sheet" and key.endswith(":id")
    }
    return {name: "xl/" + part.lstrip("/").removeprefix("xl/") for name, part in parts.items()}


def _faults(archive: zipfile.ZipFile, name: str, part: str) -> Faults:
    sheet = _ExcelSheet()
    with at(msg("sheet “{name}”", name=name)):
        _walk(archive, part, sheet.start)
    return sheet.faults


class _Extent:
    """How far the cells that have content reach, counted from 1."""

    def __init__(self) -> None:
        self.rows = self.columns = 0

    def reach(self, row: int, column: int) -> None:
        if row > self.rows or column > self.columns:
            self.rows, self.columns = max(row, self.rows), max(column, self.columns)
            check_size(self.rows, self.columns)


class _ExcelSheet:
    def __init__(self) -> None:
        self.faults: Faults = {}
        self._extent = _Extent()
        self._row = self._column = 0
        self._type = ""

    def start(self, tag: str, values: Attributes) -> None:
        if tag == "row":
            self._row, self._column = int(values.get("r", self._row + 1)), 0
        elif tag == "c":
            self._type = values.get("t", "")
            self._column += 1
            if address := values.get("r", "").upper():
                letters = address.rstrip("0123456789")
                self._row, self._column = int(address[len(letters) :]), 0
                for letter in letters[:4]:
                    self._column = self._column * 26 + int(letter, 36) - 9
        elif tag in ("v", "is", "f"):
            self._extent.reach(self._row, self._column)
            cell = (max(self._row - 1, 0), max(self._column - 1, 0))
            if self._type == "e":
                self.faults[cell] = "#VALUE!"
            elif tag == "f" and self._type != "str":
                self.faults[cell] = "=?"


class _OpenSheets:
    """An ODS file says how often a row or a cell repeats, and gives no addresses."""

    def __init__(self) -> None:
        self._extent = _Extent()
        self._row = self._column = 0

    def start(self, tag: str, values: Attributes) -> None:
        if tag == "table":
            self._extent, self._row = _Extent(), 0
        elif tag == "table-row":
            self._row += abs(int(values.get("table:number-rows-repeated", 1)))
            self._column = 0
        elif tag in ("table-cell", "covered-table-cell"):
            self._column += abs(int(values.get("table:number-columns-repeated", 1)))
            if "table:formula" in values or any(key.startswith("office:") for key in values):
                self._extent.reach(self._row, self._column)
