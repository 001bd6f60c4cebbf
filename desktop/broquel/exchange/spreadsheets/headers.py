"""Finding a sheet's header row, and what each header means."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from broquel.core import sheet
from broquel.core.fields import MAX_NAME
from broquel.core.messages import render
from broquel.exchange.grammar.lengths import CELLS, FEET, METRES, UNITS
from broquel.exchange.spreadsheets import words
from broquel.exchange.spreadsheets.markup import plain
from broquel.exchange.spreadsheets.slots import CHARACTERS, GEAR, Slot, Slots, slots_of
from broquel.exchange.spreadsheets.table import Table
from broquel.exchange.spreadsheets.words import Phrase, phrase
from broquel.systems import GAMES

HEADER_ROWS = 30
"""How far down a header may be."""

_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_ASIDES = re.compile(r"[()\[\]/|\n]")


def readings(header: str) -> list[Phrase]:
    """The header as it stands, then its parts: "HP (max)" and "Nome/Name" have two."""
    text = plain(header[:MAX_NAME])
    whole = phrase(text)
    no_unit = whole[:-1] if unit_of(header) else whole
    asides = _ASIDES.split(text) if words.QUALIFIERS.isdisjoint(whole) else []
    parts = (phrase(part) for part in (_HUMP.sub(" ", text), *asides))
    return list(dict.fromkeys(filter(None, (whole, no_unit, *parts))))


def unit_of(header: str) -> str:
    *before, last = phrase(header[:MAX_NAME]) or ("",)
    return UNITS[last] if before and UNITS.get(last) in (FEET, METRES, CELLS) else ""


def item_meanings(slots: Slots, header: Phrase) -> Iterator[tuple[str, int, list[Slot]]]:
    """For "Attack 2 damage" and the like: the list, the number or 0, and the fields it may be."""
    numbers = [token for token in header if token.isdecimal()]
    if len(numbers) > 1 or any(len(number) > 3 for number in numbers):
        return
    entry = int(numbers[0]) if numbers else 0
    rest = tuple(token for token in header if token not in numbers)
    if rest in slots.list_names:
        key = slots.list_names[rest]
        yield key, entry, slots.item(key, 1)[:1]
    for cut in range(1, min(len(rest), 12)):
        for name, field in ((rest[:cut], rest[cut:]), (rest[cut:], rest[:cut])):
            if (key := slots.list_names.get(name, "")) and field in slots.in_items[key]:
                yield key, entry, slots.in_items[key][field]


def _is_familiar(header: str) -> bool:
    for game in GAMES:
        people, gear = slots_of(game, CHARACTERS), slots_of(game, GEAR)
        for reading in readings(header):
            if people.padded(reading) or reading in people.by_header or reading in gear.by_header:
                return True
            if any(item_meanings(people, reading)):
                return True
    return False


def is_name(header: str) -> bool:
    return any(r in (("name",), *words.HEADERS[sheet.NAME.key]) for r in readings(header))


def _merit(cells: Sequence[str]) -> int:
    """How many different familiar headers a row has."""
    return sum(map(_is_familiar, {cell for cell in cells[:200] if 0 < len(cell) < 80}))


def _first_column(rows: Sequence[Sequence[str]]) -> list[str]:
    return [row[0] for row in rows[:HEADER_ROWS] if row]


def _is_turned(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the headers run down, under a corner that need not say "Name"."""
    filled = [row for row in rows[:HEADER_ROWS] if any(row)]
    is_list = len(filled) > 3 and all(len(row) > 1 for row in filled) and all(filled[0][1:2])
    return is_list and max(map(_merit, filled)) < 3 and _merit(_first_column(filled[1:])) > 3


def familiarity(rows: Sequence[Sequence[str]]) -> int:
    """How many familiar headers the likeliest header row has."""
    column = _first_column(rows)
    is_turned = any(len(row) > 1 and is_name(row[0]) for row in rows[:HEADER_ROWS])
    return max([_merit(column) if is_turned else 0, *map(_merit, rows[:HEADER_ROWS])])


def lists_records(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a row is beyond doubt a header, as no line of a stat block is."""
    return any(_merit(row) > 2 and any(map(is_name, row)) for row in rows)


def headed(table: Table) -> tuple[Table, int]:
    """The table with a record to a row, and the position of its header row."""
    rows = table.rows[:HEADER_ROWS]
    merits = [(_merit(row), sum(map(bool, row))) for row in rows]
    named = [n for n, row in enumerate(rows) if any(map(is_name, row[:200]))]
    listing = [n for n in named if merits[n][0] > 1]
    column = _first_column(rows)
    if not listing and any(is_name(rows[n][0]) for n in named) and _merit(column) > 2:
        turned = list(zip_longest(*table.rows, fillvalue=""))
        return Table(table.name, turned, table.hidden, turned=True), 0
    if not named and _is_turned(rows):
        headers, *records = zip_longest(*table.rows, fillvalue="")
        corner = next(n for n, row in enumerate(rows) if any(row))
        headers = (*headers[:corner], render(sheet.NAME.label), *headers[corner + 1 :])
        return Table(table.name, [headers, *records], table.hidden, turned=True), 0
    return table, max(listing or range(len(rows)), key=merits.__getitem__, default=0)


def with_groups(headers: Sequence[str], above: Sequence[str]) -> list[str]:
    """Under a merged "Attack 1" in the row above, "Name" is "Attack 1 Name"."""
    whole, group, lists = [], "", [slots_of(game, CHARACTERS) for game in GAMES]
    first_name = next((n for n, header in enumerate(headers) if is_name(header)), 0)
    for position, header in enumerate(headers):
        if position > first_name and any(above[position : position + 1]):
            group = above[position][:MAX_NAME]
        both = f"{group} {header}".strip()
        is_grouped = group and any(any(item_meanings(slots, phrase(both))) for slots in lists)
        whole.append(both if is_grouped and header else header)
    return whole
