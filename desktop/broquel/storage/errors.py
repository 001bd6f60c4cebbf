"""What can be wrong with a library. Each error names the file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from broquel.core.errors import BroquelError
from broquel.core.file_writing import cause_of
from broquel.core.messages import Words, msg


class StorageError(BroquelError):
    def __init__(self, path: Path, why: Words) -> None:
        super().__init__(msg("{file}: {why}", file=str(path), why=why))
        self.path = path
        self.why = why


class Damaged(StorageError):
    def __init__(self, path: Path) -> None:
        why = msg("this library is damaged, and has been left as it is. Restore one of its backups")
        super().__init__(path, why)


class Replaced(StorageError):
    """The file of an open library no longer holds what we last wrote to it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, msg("another program has put a different version in its place"))


class Missing(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(path, msg("the file has been moved or removed"))


class Foreign(StorageError):
    def __init__(self, path: Path) -> None:
        why = msg("this is not a Broquel library, and has been left as it is. Import it instead")
        super().__init__(path, why)


class Newer(StorageError):
    def __init__(self, path: Path, version: int) -> None:
        why = msg(
            "this library is from a newer Broquel (format {n}), and has been left as it is. "
            "Update Broquel to open it",
            n=version,
        )
        super().__init__(path, why)


class ReadOnly(StorageError):
    def __init__(self, path: Path) -> None:
        why = msg("this library or its folder is read-only. Make it writable, or work on a copy")
        super().__init__(path, why)


class InUse(StorageError):
    def __init__(self, path: Path) -> None:
        why = msg("this library is in use by another window or command. Use that one, or close it")
        super().__init__(path, why)


def explained(path: Path, error: BaseException | None) -> StorageError:
    """SQLite's error in a GM's words."""
    if str(error).startswith("Could not decode to UTF-8"):  # The driver gives it no code.
        return Damaged(path)
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Damaged(path)
        case sqlite3.SQLITE_FULL:
            return StorageError(path, msg("the disk is full"))
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return InUse(path)
        case _ if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED":
            return Missing(path)
        case sqlite3.SQLITE_READONLY:
            return ReadOnly(path)
    return StorageError(path, msg("the disk cannot be used ({detail})", detail=str(error)))


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn the errors of SQLite and of the system into `StorageError`s."""
    try:
        yield
    except OSError as error:
        raise StorageError(path, cause_of(error)) from error
    except sqlite3.Error as error:
        raise explained(path, error) from error
