"""CSV and its kin: commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from broquel.core.errors import BadInput
from broquel.core.fields import MAX_TEXT
from broquel.core.messages import msg
from broquel.exchange.spreadsheets.headers import HEADER_ROWS, familiarity, lists_records
from broquel.exchange.spreadsheets.table import MAX_CELLS, SizeBudget, Table, check_size, cleaned

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE = 200_000


def read_delimited(text: str, named: bool) -> Table | None:
    """The table in `text`, if there is one. With `named`, only one that clearly lists records."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_TEXT))
    declared = _DECLARED.match(text)
    separators = _SEPARATORS
    if declared and declared[1] != '"':
        # Spreadsheets hide this line, so it has no row number.
        separators, text = declared[1], text[declared.end() :]
    samples = {separator: _sample(text, separator) for separator in separators}
    merits = {s: (familiarity(rows), _width(rows)) for s, rows in samples.items()}
    separator = max(merits, key=lambda s: merits[s])
    known, width = merits[separator]
    if not (lists_records(samples[separator]) if named else known or width > 1):
        return None
    try:
        return Table("", list(_rows(text, separator)))
    except BadInput:
        # Columns that were lined up by hand have spaces after their closing quotes.
        closed = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
        if closed == text:
            raise
        return Table("", list(_rows(closed, separator)))


def _sample(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator, skipinitialspace=True)
    return [list(map(cleaned, row)) for row in islice(reader, HEADER_ROWS)]


def _width(rows: Sequence[Sequence[str]]) -> int:
    """How many cells each row has, if there are several rows and they agree."""
    widths = [len(row) for row in rows[: HEADER_ROWS // 2] if row]
    return widths[0] if len(widths) > 1 and len(set(widths)) == 1 else 0


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    count = width = 0
    allowance = SizeBudget()
    if text.count(separator) > MAX_CELLS:  # One endless row would be split before it was counted.
        allowance.add(area=MAX_CELLS + 1)
    try:
        for row in reader:
            count, width = count + 1, max(width, len(row))
            check_size(count, width)
            yield allowance.add_row(list(map(cleaned, row)))
    except csv.Error as error:
        cause = msg('a quote (") is not closed, or is not doubled inside a quoted cell')
        if "field limit" in str(error):
            cause = msg("it is longer than {n} characters", n=MAX_TEXT)
        raise BadInput(cause, msg("row {n}", n=count + 1)) from None
