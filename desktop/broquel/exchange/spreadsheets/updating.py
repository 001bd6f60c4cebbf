"""A sheet updates only what it has columns for. An empty cell there clears the value."""

from collections.abc import Iterable
from typing import Any

from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.names import fold
from broquel.exchange.grammar.lengths import FEET, METRES
from broquel.exchange.report import Column, TableReading
from broquel.exchange.spreadsheets.slots import BY_HEADER, SAVES
from broquel.exchange.spreadsheets.words import MODIFIER

Path = tuple[str, ...]


def filled(tables: Iterable[TableReading]) -> frozenset[Path]:
    """The folded path of all that the columns fill, without items' numbers."""
    return frozenset(_path(column) for table in tables for column in table.columns)


def _path(column: Column) -> Path:
    parts = [part for part in column.target.split("/") if part not in (FEET, METRES, MODIFIER)]
    if parts[0] == SAVES:
        return (SAVES,)
    if len(parts) == 2 and parts[1].isdecimal():  # A whole item may be only its name.
        parts.append(sheet.NAME.key)
    named = (str(column.header) if p == BY_HEADER else p for p in parts if not p.isdecimal())
    return tuple(map(fold, named))


def updated(stored: Record, record: Record, paths: frozenset[Path]) -> Record:
    """`record`, with what `stored` has outside `paths`. Items are matched by their ids."""
    merged: dict[str, Any] = {}
    given = set(map(fold, record))
    for key, old in stored.items():
        inner = frozenset(path[1:] for path in paths if path[0] == fold(key))
        if () in inner or (fold(key) in given and key not in record):
            continue
        if key == sheet.NOTES.key and isinstance(old, str):
            known = old.split("\n")
            more = [line for line in sheet.NOTES.of(record).split("\n") if line not in known]
            merged[key] = "\n".join((old, *filter(None, more)))
        elif not inner:
            merged[key] = record.get(key, old)
        elif isinstance(old, dict):
            merged[key] = updated(old, record.get(key, {}), inner)
        elif key in record:
            by_id = {sheet.ID.of(item): item for item in old}
            merged[key] = [updated(by_id.get(sheet.ID.of(i), {}), i, inner) for i in record[key]]
    return {**record, **merged}
