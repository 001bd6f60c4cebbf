"""The private copy of an open library that the window reads and writes.

Each statement that changes it is recorded until it has also been run on the library's file. So
edits made while the file cannot be written see each other, and the work outlives the file.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, Self

from msgspec import msgpack
from sqlalchemy import Connection

from broquel.storage.database import Database
from broquel.storage.errors import explaining

_IN_MEMORY = 8 * 2**20
"""Bytes of recorded statements. More, as in a large import, go to a temporary file."""
_LENGTH = 8
_NOT_RECORDED = ("SELECT", "BEGIN", "PRAGMA")


class StatementLog:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    @property
    def size(self) -> int:
        return self._file.seek(0, SEEK_END)

    def add(self, statement: str, rows: list[Any]) -> None:
        entry = msgpack.encode([statement, rows])
        self._file.seek(0, SEEK_END)
        self._file.write(len(entry).to_bytes(_LENGTH) + entry)

    def cut_to(self, size: int) -> None:
        if size:
            self._file.truncate(size)
        else:
            self._file.close()
            self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def run_on(self, connection: sqlite3.Connection) -> None:
        self._file.seek(0)
        while length := self._file.read(_LENGTH):
            statement, rows = msgpack.decode(self._file.read(int.from_bytes(length)))
            for row in rows:
                connection.execute(statement, row).fetchall()


class _RecordingConnection(sqlite3.Connection):
    log: StatementLog

    def cursor(self, factory: Any = None) -> Any:
        return super().cursor(_RecordingCursor)


class _RecordingCursor(sqlite3.Cursor):
    """SQLAlchemy runs every statement through a cursor."""

    connection: _RecordingConnection

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        super().execute(sql, parameters)
        if not sql.lstrip().startswith(_NOT_RECORDED):
            self.connection.log.add(sql, [parameters])
        return self

    def executemany(self, sql: str, parameters: Any, /) -> Self:
        rows = list(parameters)
        super().executemany(sql, rows)
        self.connection.log.add(sql, rows)
        return self


class WorkingCopy:
    """It starts empty. SQLite keeps it in memory while it is small, and deletes it on closing."""

    def __init__(self, path: Path) -> None:
        self.unsaved = StatementLog()
        self.is_in_memory = False
        self.database = Database(path, self._connect(""))

    def _connect(self, name: str) -> sqlite3.Connection:
        connection = sqlite3.connect(name, isolation_level=None, factory=_RecordingConnection)
        connection.log = self.unsaved
        return connection

    def load(self, source: sqlite3.Connection) -> None:
        """Become a copy of a library, in the present format."""
        with explaining(self.database.path):
            try:
                source.backup(self.database.connection)
            except sqlite3.OperationalError:  # The disk for temporary files is full.
                self._load_in_memory(source)
            self.database.migrate()
            self.database.connection.execute("PRAGMA foreign_keys = ON")
        self.unsaved.cut_to(0)

    def move_to_memory(self) -> None:
        with explaining(self.database.path):
            self._load_in_memory(self.database.connection)
            self.database.connection.execute("PRAGMA foreign_keys = ON")

    def _load_in_memory(self, source: sqlite3.Connection) -> None:
        connection = self._connect(":memory:")
        connection.execute("PRAGMA temp_store = MEMORY")
        source.backup(connection)
        self.database.replace_connection(connection)
        self.is_in_memory = True

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        size = self.unsaved.size
        try:
            with explaining(self.database.path), self.database.writing() as db:
                yield db
        except BaseException:
            self.unsaved.cut_to(size)
            raise

    def close(self) -> None:
        self.database.close()
        self.unsaved.cut_to(0)
