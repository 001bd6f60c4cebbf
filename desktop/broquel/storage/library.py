"""Opening a library, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from broquel.core.errors import BroquelError
from broquel.core.messages import msg
from broquel.storage import tables


class StorageError(BroquelError):
    pass


class Library:
    """One connection, for one thread. The rollback journal keeps the file whole while idle."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        self.is_new = create and not path.exists()
        if self.is_new:
            path.parent.mkdir(parents=True, exist_ok=True)
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=StaticPool)
        if self.is_new:
            with self.writing() as db:
                tables.metadata.create_all(db)
                db.exec_driver_sql(f"PRAGMA application_id = {tables.APPLICATION_ID}")
                db.exec_driver_sql(f"PRAGMA user_version = {tables.FORMAT}")

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.resolve().as_uri()}?mode={'rwc' if self.is_new else 'rw'}"
        connection = sqlite3.connect(address, uri=True, isolation_level=None)
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as db:
                db.exec_driver_sql(begin)
                yield db
        except DBAPIError as error:
            raise StorageError(
                msg("{file}: {why}", file=str(self.path), why=str(error.orig))
            ) from error

    def close(self) -> None:
        self._engine.dispose()
