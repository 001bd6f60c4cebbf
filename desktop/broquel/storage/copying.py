"""Whole, checked copies of a library, through SQLite's backup API."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

import msgspec

from broquel.core.file_writing import sync_file, sync_folder
from broquel.core.messages import msg
from broquel.core.names import new_id
from broquel.storage import tables
from broquel.storage.errors import Damaged, StorageError, explained, explaining

DRAFT_SUFFIX = ".part"
BUSY_SECONDS = 5
_PAGES_A_STEP = 256
"""A copy blocks writers for one step at most."""


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """The driver's own transactions are off, so that ours also hold changes to tables."""
    # Every separator is escaped, or SQLite would read a network path's server as the URI's host.
    address = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode={mode}"
    return sqlite3.connect(address, BUSY_SECONDS, uri=True, isolation_level=None)


def is_whole(connection: sqlite3.Connection) -> bool:
    """`quick_check` would pass an index that disagrees with its table."""
    try:
        return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.Error as error:
        if isinstance(explained(Path(), error), Damaged):
            return False
        raise


def has_readable_rows(connection: sqlite3.Connection) -> bool:
    """SQLite checks its own structure, and not the JSON that the rows hold."""
    stored = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    for table in tables.metadata.tables.values():
        for column in tables.JSON_COLUMNS:
            if table.name in stored and column in table.columns:
                query = f"SELECT CAST({column} AS BLOB) FROM {table.name}"
                with closing(connection.execute(query)) as rows:
                    if not all(_is_json(content) for (content,) in rows):
                        return False
    return True


def is_sound(connection: sqlite3.Connection) -> bool:
    return is_whole(connection) and has_readable_rows(connection)


def have_same_rows(one: sqlite3.Connection, other: sqlite3.Connection) -> bool:
    """But for the settings in which a library keeps its own id and revision."""
    for table in tables.metadata.tables.values():
        only = " WHERE key NOT LIKE 'library.%'" if table is tables.settings else ""
        order = ", ".join(column.name for column in table.primary_key)
        query = f"SELECT * FROM {table.name}{only} ORDER BY {order}"
        with closing(one.execute(query)) as ours, closing(other.execute(query)) as theirs:
            if any(a != b for a, b in zip_longest(ours, theirs)):
                return False
    return True


def _is_json(content: bytes | None) -> bool:
    try:
        msgspec.json.decode((content or b"").decode(), type=msgspec.Raw)
    except (UnicodeError, msgspec.DecodeError, RecursionError):
        return False
    return True


def make(target: Path, fill: Callable[[sqlite3.Connection], Path | None]) -> Path:
    """Build a database beside `target`, and put it there only once it is all on the disk.

    `fill` may return another name for it, in the same folder.
    """
    draft = target.with_name(f".{new_id()}{DRAFT_SUFFIX}")
    try:
        with explaining(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            with closing(connect(draft, "rwc")) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")
                connection.execute("PRAGMA synchronous = OFF")
                target = fill(connection) or target
            with draft.open("rb+") as file:
                sync_file(file.fileno())
            # SQLite would play a journal left by an earlier file of this name into the new one.
            target.with_name(f"{target.name}-journal").unlink(missing_ok=True)
            draft.replace(target)
            sync_folder(target.parent)
            return target
    finally:
        with suppress(OSError):
            draft.unlink()


def fill_from(
    source: Path,
    draft: sqlite3.Connection,
    connection: sqlite3.Connection | None = None,
    each_step: Callable[[], None] = lambda: None,
) -> None:
    """Copy `source`, through `connection` if one is open. `each_step` can raise to give up."""
    if not connection and not source.is_file():
        raise StorageError(source, msg("there is no such file or folder"))
    original = connection or connect(source)
    try:
        original.backup(draft, pages=_PAGES_A_STEP, progress=lambda *_: each_step())
    except sqlite3.Error as error:
        if isinstance(problem := explained(source, error), Damaged):
            raise problem from error
        raise
    finally:
        if not connection:
            original.close()
    # An emptied file is a sound database to SQLite.
    if not is_whole(draft) or not draft.execute("PRAGMA user_version").fetchone()[0]:
        raise Damaged(source)


def copy(source: Path, target: Path) -> None:
    make(target, lambda draft: fill_from(source, draft))
