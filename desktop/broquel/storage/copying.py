"""Whole, checked copies of a library, through SQLite's backup API."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from broquel.core.file_writing import cause_of
from broquel.core.messages import msg
from broquel.core.names import new_id
from broquel.storage.errors import Damaged, StorageError, explained

DRAFT_SUFFIX = ".part"
_PAGES_A_STEP = 256
"""A copy holds writers up for one step at most."""
_PATIENCE = 5


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """The driver's own transactions are off, so that ours also hold changes to tables."""
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(address, _PATIENCE, uri=True, isolation_level=None)


def is_whole(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


def make(target: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    """Build a database beside `target`, and put it there only once it is all on the disk."""
    draft = target.with_name(f".{new_id()}{DRAFT_SUFFIX}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with closing(connect(draft, "rwc")) as connection:
            connection.execute("PRAGMA journal_mode = MEMORY")
            connection.execute("PRAGMA synchronous = OFF")
            fill(connection)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        # SQLite would play a journal left by an earlier file of this name into the new one.
        target.with_name(f"{target.name}-journal").unlink(missing_ok=True)
        draft.replace(target)
    except OSError as error:
        raise StorageError(target, cause_of(error)) from error
    except sqlite3.Error as error:
        raise explained(target, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def copy(
    source: Path,
    target: Path,
    connection: sqlite3.Connection | None = None,
    each_step: Callable[[], None] = lambda: None,
) -> None:
    """Copy `source`, through `connection` if one is open. `each_step` can raise to give up."""

    def fill_from(original: sqlite3.Connection, draft: sqlite3.Connection) -> None:
        original.backup(draft, pages=_PAGES_A_STEP, progress=lambda *_: each_step())
        if not is_whole(draft):
            raise Damaged(source)

    def fill(draft: sqlite3.Connection) -> None:
        try:
            if connection:
                fill_from(connection, draft)
            else:
                with closing(connect(source)) as original:
                    fill_from(original, draft)
        except sqlite3.Error as error:
            if isinstance(problem := explained(source, error), Damaged):
                raise problem from error
            raise

    if not connection and not source.is_file():
        raise StorageError(source, msg("there is no such file or folder"))
    make(target, fill)
