"""CSV and its kin: commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import count, islice

from broquel.core.errors import BadInput
from broquel.core.fields import MAX_TEXT
from broquel.core.messages import msg
from broquel.exchange.dnd5e.labels import label_of
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.spreadsheets.headers import HEADER_ROWS, familiarity, lists_records
from broquel.exchange.spreadsheets.table import MAX_CELLS, SizeBudget, Table, check_size, cleaned

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE = 200_000
_MOST_BAD_QUOTES = 20
_BAD_QUOTE = msg('a quote (") is not closed, or is not doubled inside a quoted cell')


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
        table = _table(text, separator)
    except BadInput as error:
        if error.cause != _BAD_QUOTE:
            raise
        table = None
    if table is None or table.faults:
        # Columns that were lined up by hand have spaces after their closing quotes.
        closed = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
        table = _table(closed, separator)
    return None if named and _has_stat_block(table) else table


def _table(text: str, separator: str) -> Table:
    faults: list[BadInput] = []
    return Table("", list(_rows(text, separator, faults)), faults=tuple(faults))


def _has_stat_block(table: Table) -> bool:
    """A document may list its monsters in a table, and then give their stat blocks."""
    lone = (row[0] for row in table.rows if row and not any(row[1:]))
    said = (label_of(plain(cell[:80]).lstrip(">- ")) for cell in lone)
    return {"ac", "hp"} <= {key for key, value in said if value[:1].isdecimal() or value[:1] == ":"}


def _sample(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator, skipinitialspace=True)
    return [list(map(cleaned, row)) for row in islice(reader, HEADER_ROWS)]


def _width(rows: Sequence[Sequence[str]]) -> int:
    """How many cells each row has, if there are several rows and they agree."""
    widths = [len(row) for row in rows[: HEADER_ROWS // 2] if row]
    return widths[0] if len(widths) > 1 and len(set(widths)) == 1 else 0


def _rows(text: str, separator: str, faults: list[BadInput]) -> Iterator[list[str]]:
    budget, width = SizeBudget(), 0
    if text.count(separator) > MAX_CELLS:  # One endless row would be split before it was counted.
        budget.add(area=MAX_CELLS + 1)
    for number, row in enumerate(_split(text, separator, faults), 1):
        width = max(width, len(row))
        check_size(number, width)
        yield budget.add_row(list(map(cleaned, row)))


def _split(text: str, separator: str, faults: list[BadInput]) -> Iterator[list[str]]:
    """A line with a bad quote is cut at every separator, so that it spoils no other."""
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        start = lines.tell()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            place = msg("row {n}", n=number)
            lines.seek(start)
            line = lines.readline()
            if "field limit" in str(error) and (len(line) > MAX_TEXT or '"' not in line):
                raise BadInput(msg("it is longer than {n} characters", n=MAX_TEXT), place) from None
            faults.append(BadInput(_BAD_QUOTE, place))
            if len(faults) > _MOST_BAD_QUOTES:
                raise faults[0] from None
            yield [cell.strip().strip('"') for cell in line.split(separator)]
