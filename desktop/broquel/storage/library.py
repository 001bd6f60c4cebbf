"""Opening a library, and its transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

import msgspec
from sqlalchemy import Connection, Engine, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from broquel.core.file_writing import SQLITE_HEADER, cause_of
from broquel.core.messages import msg
from broquel.storage import copying, migrations, tables
from broquel.storage.errors import Damaged, Foreign, Newer, ReadOnly, StorageError, explained
from broquel.storage.lock import Lock

_APPLICATION_ID_AT = slice(68, 72)
CHECKED_AT_ONCE = 4 * 2**20
"""Up to this many bytes, a library is checked whole on opening; a larger one, by its backup."""


def _engine(connection: sqlite3.Connection) -> Engine:
    return create_engine("sqlite://", creator=lambda: connection, poolclass=StaticPool)


def _lay_out(connection: sqlite3.Connection) -> None:
    try:
        with _engine(connection).begin() as db:
            tables.metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(f"PRAGMA application_id = {tables.APPLICATION_ID}")
            migrations.stamp(db)
    except DBAPIError as error:
        raise error.orig or error from None


def _check_header(path: Path) -> None:
    """By its bytes, since SQLite may write to a database merely by opening it."""
    if not path.is_file():
        why = msg("it is a folder") if path.is_dir() else msg("there is no such file or folder")
        raise StorageError(path, why)
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(SQLITE_HEADER):
        is_wrecked = not header.strip(b"\0") or SQLITE_HEADER.startswith(header)
        raise Damaged(path) if is_wrecked else Foreign(path)
    if len(header) < _APPLICATION_ID_AT.stop:
        raise Damaged(path)
    if int.from_bytes(header[_APPLICATION_ID_AT]) != tables.APPLICATION_ID:
        raise Foreign(path)


def _is_writable(path: Path) -> bool:
    """The permission bits count even for an administrator: they are the GM's wish."""
    return all(os.access(p, os.W_OK) and p.stat().st_mode & 0o222 for p in (path, path.parent))


class Library:
    """One connection, for one thread. The rollback journal keeps the file whole while idle.

    Unless `read_only`, it waits up to `patience` seconds to be the only writer.
    """

    def __init__(
        self, path: Path, create: bool = False, read_only: bool = False, patience: float = 0
    ) -> None:
        self.path = path
        self.is_new = False
        self._lock: Lock | None = None
        self._engine: Engine | None = None
        self._under_way: Connection | None = None
        try:
            self._open(create, read_only, patience)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise StorageError(path, cause_of(error)) from error
            if isinstance(error, sqlite3.Error):
                raise explained(path, error) from error
            raise

    def _open(self, create: bool, read_only: bool, patience: float) -> None:
        path = self.path
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        else:
            _check_header(path)
            if not read_only and not _is_writable(path.resolve()):
                raise ReadOnly(path)
        if not read_only:
            self._lock = Lock(path, patience)
        if create and not path.exists():
            copying.make(path.resolve(), _lay_out)
            self.is_new = True
        self._attach(copying.connect(path))
        version = self._connection.execute("PRAGMA user_version").fetchone()[0]
        if version > migrations.present_format():
            raise Newer(path, version)
        if version < migrations.FIRST_FORMAT:
            raise Damaged(path)
        if path.stat().st_size <= CHECKED_AT_ONCE:
            self.check_whole()
        if version < migrations.present_format():
            self._migrate(read_only)
        self._connection.execute("PRAGMA foreign_keys = ON")
        self._connection.execute(f"PRAGMA query_only = {read_only}")

    def _attach(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._engine = _engine(connection)

    def _migrate(self, read_only: bool) -> None:
        """All or nothing, after a backup. A reader migrates a copy in memory instead."""
        if read_only:
            with closing(self._connection) as stored:
                self._attach(sqlite3.connect(":memory:", isolation_level=None))
                stored.backup(self._connection)
        else:
            from broquel.storage.backups import back_up

            back_up(self.path, "migration")
        with self.writing() as db:
            if not migrations.migrate(db):
                raise Damaged(self.path)

    def reading(self) -> AbstractContextManager[Connection]:
        """It joins a transaction that is under way, as when a window is painted during one."""
        return nullcontext(self._under_way) if self._under_way else self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if self._engine is None:
            raise StorageError(self.path, msg("the library has been closed"))
        try:
            with self._engine.begin() as db:
                db.exec_driver_sql(begin)
                self._under_way = db
                try:
                    yield db
                finally:
                    self._under_way = None
        except DBAPIError as error:
            if self._connection.in_transaction:  # A commit that failed.
                self._connection.rollback()
            raise explained(self.path, error.orig) from error
        except msgspec.DecodeError as error:
            raise Damaged(self.path) from error

    def check_whole(self) -> None:
        """Whatever its size. Raises `Damaged`."""
        try:
            if not copying.is_whole(self._connection):
                raise Damaged(self.path)
        except sqlite3.Error as error:
            raise explained(self.path, error) from error

    def copy_to(self, target: Path) -> None:
        copying.copy(self.path, target, self._connection)

    def replace_with(self, source: Path) -> None:
        """Take on all that another library holds, in one transaction."""
        with closing(Library(source, read_only=True)) as other:
            other.check_whole()
            try:
                other._connection.backup(self._connection)
            except sqlite3.Error as error:
                raise explained(self.path, error) from error

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()
            self._connection.close()
            self._engine = None
        if self._lock:
            self._lock.release()
            self._lock = None
