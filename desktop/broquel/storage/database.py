"""An SQLite connection, with SQLAlchemy's transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import msgspec
from sqlalchemy import URL, Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from broquel.core.messages import msg
from broquel.storage import identity, migrations, tables
from broquel.storage.errors import Damaged, StorageError, explained


class Database:
    """For one thread. Its errors name `path`."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self.connection = path, connection
        self._engine = create_engine(
            URL.create("sqlite"), creator=lambda: self.connection, poolclass=StaticPool
        )
        self._under_way: Connection | None = None
        self._is_closed = False

    @property
    def format(self) -> int:
        return int(self.connection.execute("PRAGMA user_version").fetchone()[0])

    @property
    def in_transaction(self) -> bool:
        return self._under_way is not None

    def reading(self) -> AbstractContextManager[Connection]:
        """It joins a transaction that is under way, as when a window is painted during one."""
        return nullcontext(self._under_way) if self._under_way else self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if self._is_closed:
            raise StorageError(self.path, msg("the library has been closed"))
        try:
            with self._engine.begin() as db:
                db.exec_driver_sql(begin)
                self._under_way = db
                try:
                    yield db
                finally:
                    self._under_way = None
        except (DBAPIError, sqlite3.Error) as error:
            if self.connection.in_transaction:  # A commit that failed.
                self.connection.rollback()
            raise explained(self.path, getattr(error, "orig", error)) from error
        except msgspec.DecodeError as error:
            raise Damaged(self.path) from error

    def create_tables(self) -> None:
        with self.writing() as db:
            tables.metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(f"PRAGMA application_id = {tables.APPLICATION_ID}")
            db.exec_driver_sql(identity.CREATE)
            migrations.stamp(db)

    def migrate(self) -> None:
        """Bring it to the present format, all or nothing. Foreign keys must still be off."""
        if self.format < migrations.present_format():
            with self.writing() as db:
                if not migrations.migrate(db):
                    raise Damaged(self.path)

    def replace_connection(self, connection: sqlite3.Connection) -> None:
        self._engine.dispose()
        self.connection.close()
        self.connection = connection

    def close(self) -> None:
        self._is_closed = True
        self._engine.dispose()
        self.connection.close()
