"""A sheet's cells as text, and how large one may be."""

import re
from collections.abc import Sequence

from msgspec import Struct

from broquel.core.errors import BadInput
from broquel.core.messages import Message, Words, msg

MAX_SHEETS = 200
MAX_ROWS = 50_000
MAX_COLUMNS = 2_000
MAX_CELLS = 10_000_000
MAX_FILLED = 1_500_000
MAX_CELLS_TEXT = 50_000_000

_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u200e\u200f]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Table(Struct, frozen=True):
    name: str
    """A workbook's name for the sheet; "" for a file that has only the one table."""
    rows: Sequence[Sequence[str]]
    hidden: bool = False
    turned: bool = False
    """In the file, its records run across, so its rows were columns."""
    faults: tuple[BadInput, ...] = ()
    """Rows that could be cut into cells only by a guess."""

    def place(self, row: int | None, column: int | None = None) -> tuple[Words, ...]:
        """Where a row or a cell is, as a spreadsheet program shows it."""
        sheet = (msg("sheet “{name}”", name=self.name),) if self.name else ()
        down, across = (column, row) if self.turned else (row, column)
        return (
            *sheet,
            *(() if down is None else (msg("row {n}", n=down + 1),)),
            *(() if across is None else (column_name(across),)),
        )


def column_name(position: int) -> Message:
    letters, number = "", position + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return msg("column {n}", n=letters)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise BadInput(msg("it has more than {n} rows", n=MAX_ROWS))
    if columns > MAX_COLUMNS:
        raise BadInput(msg("it has more than {n} columns", n=MAX_COLUMNS))
    if rows * columns > MAX_CELLS:
        raise BadInput(msg("it has more than {n} cells", n=MAX_CELLS))


class SizeBudget:
    """Counts what all the sheets of a file hold, and refuses it once that passes a limit."""

    def __init__(self) -> None:
        self._sheets = self._rows = self._area = self._filled = self._text = 0

    def add_sheet(self) -> None:
        self._sheets += 1
        if self._sheets > MAX_SHEETS:
            raise BadInput(msg("it has more than {n} sheets", n=MAX_SHEETS))

    def add_row(self, row: list[str]) -> list[str]:
        self.add(rows=1, area=len(row), filled=len(row) - row.count(""), text=sum(map(len, row)))
        return row

    def add(self, rows: int = 0, area: int = 0, filled: int = 0, text: int = 0) -> None:
        self._rows += rows
        self._area += area
        self._filled += filled
        self._text += text
        if self._rows > MAX_ROWS:
            raise BadInput(msg("it has more than {n} rows", n=MAX_ROWS))
        if self._area > MAX_CELLS:
            raise BadInput(msg("it has more than {n} cells", n=MAX_CELLS))
        if self._filled > MAX_FILLED:
            raise BadInput(msg("it has more than {n} cells that are not empty", n=MAX_FILLED))
        if self._text > MAX_CELLS_TEXT:
            raise BadInput(msg("it is longer than {n} characters", n=MAX_CELLS_TEXT))


def defused(text: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def cleaned(cell: str) -> str:
    """Without the space around it, and without the apostrophe that `defused` adds."""
    text = (cell if cell.isascii() else _INVISIBLE.sub("", cell)).strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
