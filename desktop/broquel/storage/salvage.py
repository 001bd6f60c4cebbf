"""Copying what can still be read from a damaged library over a good backup of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import Table

from broquel.core.fight.events import Step
from broquel.storage import tables

_MAX_GAP = 5_000
"""Unreadable rows in a run, after which a table is taken to have ended."""

Row = dict[str, Any]


def salvage(damaged: sqlite3.Connection, good: sqlite3.Connection) -> None:
    """A row that cannot be read stays as `good` has it. Both are of the present format."""
    good.execute("PRAGMA foreign_keys = OFF")
    good.execute("BEGIN")
    for table in (tables.campaigns, tables.records, tables.pictures, tables.settings):
        for row in _readable_rows(damaged, table):
            _put(good, table, row)
    for fight in _readable_rows(damaged, tables.fights):
        _salvage_fight(damaged, good, fight)
    # The list of edits to undo fits neither version of the records.
    good.execute("DELETE FROM edits")
    _drop_orphans(good)
    good.execute("COMMIT")
    good.execute("PRAGMA foreign_keys = ON")


def _readable_rows(connection: sqlite3.Connection, table: Table) -> Iterator[Row]:
    """One row at a time, so that a damaged page costs only the rows on it."""
    names = table.columns.keys()
    query = f"SELECT rowid, * FROM {table.name} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    last = gap = 0
    while gap < _MAX_GAP:
        try:
            found = connection.execute(query, [last]).fetchall()
        except sqlite3.Error:
            last, gap = last + 1, gap + 1
            continue
        if not found:
            return
        last, gap = max(last + 1, found[0][0]), 0
        row = dict(zip(names, found[0][1:], strict=False))
        with suppress(msgspec.DecodeError, TypeError, UnicodeError):
            for name in row.keys() & tables.JSON_COLUMNS:
                msgspec.json.decode(row[name])
            yield row


def _put(good: sqlite3.Connection, table: Table, row: Row) -> None:
    marks = ", ".join("?" * len(row))
    with suppress(sqlite3.IntegrityError):
        good.execute(
            f"INSERT OR REPLACE INTO {table.name} ({', '.join(row)}) VALUES ({marks})",
            list(row.values()),
        )


def _salvage_fight(damaged: sqlite3.Connection, good: sqlite3.Connection, fight: Row) -> None:
    """Its log, up to the first step that can be read in neither."""
    query = "SELECT body FROM steps WHERE fight = ? AND number = ?"
    bodies: list[str] = []
    is_the_same_log = True
    while True:
        key = [fight["id"], len(bodies) + 1]
        kept = good.execute(query, key).fetchall()
        try:
            if not (found := damaged.execute(query, key).fetchall()):
                break
            msgspec.json.decode(found[0][0], type=Step)
        except (sqlite3.Error, msgspec.DecodeError, TypeError, UnicodeError):
            if not (kept and is_the_same_log):
                break
            found = kept
        is_the_same_log = is_the_same_log and found == kept
        bodies.append(found[0][0])
    if not bodies:
        return
    if len(bodies) < fight["cursor"]:
        fight = {**fight, "cursor": len(bodies), "ended": False}
    _put(good, tables.fights, fight)
    good.execute("DELETE FROM steps WHERE fight = ?", [fight["id"]])
    rows = [(fight["id"], number, body) for number, body in enumerate(bodies, 1)]
    good.executemany("INSERT INTO steps (fight, number, body) VALUES (?, ?, ?)", rows)


def _drop_orphans(good: sqlite3.Connection) -> None:
    """Rows whose campaign is in neither version cannot be shown, since their game is unknown."""
    for table in (tables.records, tables.fights):
        good.execute(f"DELETE FROM {table.name} WHERE campaign NOT IN (SELECT id FROM campaigns)")
    good.execute("DELETE FROM steps WHERE fight NOT IN (SELECT id FROM fights)")
