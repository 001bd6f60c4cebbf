"""A look inside a zipped workbook before calamine opens it.

calamine sets aside memory for every cell up to the last, so one stray cell far away can end the
process. It also reads errors and formulas with no result as empty cells.
"""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Sequence
from itertools import product
from xml.parsers import expat

from broquel.core.errors import BadInput, at
from broquel.core.messages import msg
from broquel.exchange.spreadsheets.table import SizeBudget, check_size

MAX_UNPACKED = 100_000_000
MAX_PARTS = 5_000
DAMAGED = msg("it is damaged, or it is not an XLSX, XLS or ODS workbook")

_ERROR, _NO_RESULT = "#VALUE!", "=?"
_EXCEL_COLUMNS = 16_384
_SHARED = "xl/sharedstrings.xml"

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
                sheets = _OpenSheets()
                _walk(archive, "content.xml", sheets.start, sheets.text)
                return sheets.faults
            return _excel_faults(archive)
    except _BROKEN:
        raise BadInput(DAMAGED) from None


def _walk(
    archive: zipfile.ZipFile,
    part: str,
    start: Callable[[str, Attributes], object],
    text: Callable[[str], object] | None = None,
) -> None:
    def refuse(*_: object) -> None:
        raise BadInput(DAMAGED)

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, values: start(tag.rpartition(":")[2], values)
    parser.buffer_text, parser.CharacterDataHandler = True, text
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


def _excel_faults(archive: zipfile.ZipFile) -> dict[str, Faults]:
    shared, allowance, faults = _SharedTexts(SizeBudget()), SizeBudget(), {}
    for part in archive.namelist():
        if part.lower() == _SHARED:
            _walk(archive, part, shared.start, shared.text)
    for name, part in _sheets(archive).items():
        sheet = _ExcelSheet(allowance, shared.lengths)
        with at(msg("sheet “{name}”", name=name)):
            _walk(archive, part, sheet.start, sheet.text)
        faults[name] = sheet.faults
    return faults


class _Extent:
    """How far a sheet's cells that have content reach, counted from 1."""

    def __init__(self, allowance: SizeBudget) -> None:
        allowance.add_sheet()
        self._allowance = allowance
        self.rows = self.columns = 0

    def reach(self, row: int, column: int) -> None:
        if row > self.rows or column > self.columns:
            rows, columns = max(row, self.rows), max(column, self.columns)
            check_size(rows, columns)
            self._allowance.add(rows - self.rows, rows * columns - self.rows * self.columns)
            self.rows, self.columns = rows, columns


class _SharedTexts:
    """An XLSX file holds each text once, and calamine copies it for each cell that has it."""

    def __init__(self, allowance: SizeBudget) -> None:
        self.lengths: list[int] = []
        self._allowance = allowance

    def start(self, tag: str, _: Attributes) -> None:
        if tag == "si":
            self.lengths.append(0)
            self._allowance.add(filled=1)

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)
            self._allowance.add(text=len(text))


class _ExcelSheet:
    def __init__(self, allowance: SizeBudget, shared: Sequence[int]) -> None:
        self.faults: Faults = {}
        self._allowance, self._shared, self._extent = allowance, shared, _Extent(allowance)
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
            if self._column > _EXCEL_COLUMNS:
                check_size(1, self._column)
        elif tag in ("v", "is", "f"):
            self._extent.reach(self._row, self._column)
            self._allowance.add(filled=tag != "f")
            cell = (max(self._row - 1, 0), max(self._column - 1, 0))
            if self._type == "e":
                self.faults[cell] = _ERROR
            elif tag == "f" and self._type != "str":
                self.faults[cell] = _NO_RESULT

    def text(self, text: str) -> None:
        is_shared = self._type == "s" and text.isdecimal()
        self._allowance.add(text=self._shared[int(text)] if is_shared else len(text))


class _OpenSheets:
    """An ODS file says how often a row, a cell or a space repeats, and gives no addresses."""

    def __init__(self) -> None:
        self.faults: dict[str, Faults] = {}
        self._allowance = SizeBudget()
        self._extent = _Extent(SizeBudget())
        self._own: Faults = {}
        self._rows = self._columns = range(0)

    def start(self, tag: str, values: Attributes) -> None:
        if tag == "table":
            self._extent, self._rows = _Extent(self._allowance), range(0)
            self._own = self.faults[values.get("table:name", "")] = {}
        elif tag == "table-row":
            self._rows = _next(self._rows, values.get("table:number-rows-repeated"))
            self._columns = range(0)
        elif tag in ("table-cell", "covered-table-cell"):
            self._columns = _next(self._columns, values.get("table:number-columns-repeated"))
            if "table:formula" in values or any(key.startswith("office:") for key in values):
                self._cell(values)
        elif tag == "s":
            self._add_text(abs(int(values.get("text:c", 1))))

    def _cell(self, values: Attributes) -> None:
        self._extent.reach(self._rows.stop, self._columns.stop)
        self._allowance.add(filled=len(self._rows) * len(self._columns))
        self._add_text(len(values.get("office:string-value", "")))
        is_error = values.get("calcext:value-type") == "error"
        if is_error or ("table:formula" in values and "office:value-type" not in values):
            cells = product(self._rows, self._columns)
            self._own.update(dict.fromkeys(cells, _ERROR if is_error else _NO_RESULT))

    def text(self, text: str) -> None:
        self._add_text(0 if text.startswith("\n") and text.isspace() else len(text))

    def _add_text(self, length: int) -> None:
        self._allowance.add(text=length * len(self._rows) * len(self._columns))


def _next(last: range, repeated: str | None) -> range:
    return range(last.stop, last.stop + min(abs(int(repeated or 1)), 10**9))
