"""A library's file: opening it, and making sure that it is still ours before each write."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from broquel.core.file_writing import SQLITE_HEADER
from broquel.core.messages import msg
from broquel.core.names import new_id
from broquel.storage import copying, identity, lock, migrations, tables
from broquel.storage.database import Database
from broquel.storage.errors import (
    Damaged,
    Foreign,
    Missing,
    Newer,
    ReadOnly,
    Replaced,
    StorageError,
    explaining,
)

CHECKED_AT_ONCE = 4 * 2**20
"""Up to this many bytes, a library is checked whole on opening; a larger one, by its backup."""
_APPLICATION_ID_AT = slice(68, 72)

Signature = tuple[int, int, int, int]
"""A file's device, inode, size and time of change."""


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


def _check_writable(path: Path) -> None:
    """The file's read-only mark counts even for an administrator. Its folder is tried by the lock,
    since Windows marks folders that can be written."""
    if not path.stat().st_mode & 0o222:
        raise ReadOnly(path)
    try:
        path.open("rb+").close()
    except OSError as error:
        raise ReadOnly(path) from error


def _make_durable(connection: sqlite3.Connection) -> None:
    """With a rollback journal, only EXTRA survives a power cut; macOS also needs `fullfsync`."""
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA fullfsync = ON")


class LibraryFile:
    """The rollback journal keeps the file whole while idle.

    Unless `read_only`, it waits up to `wait` seconds to be the only writer.
    """

    def __init__(
        self, path: Path, create: bool = False, read_only: bool = False, wait: float = 0
    ) -> None:
        self.path = path
        self.is_new = False
        self.is_suspect = False
        """Any thread may set it, to have the file checked whole before the next write."""
        self._name_lock: lock.Lock | None = None
        self._inode_lock: lock.Lock | None = None
        self._database: Database | None = None
        self._fault: tuple[Signature, StorageError] | None = None
        try:
            with explaining(path):
                if not read_only:
                    self._take(create, wait)
                self._open(read_only)
        except BaseException:
            self.close()
            raise

    @property
    def database(self) -> Database:
        assert self._database
        return self._database

    @property
    def is_small(self) -> bool:
        return self._signature[2] <= CHECKED_AT_ONCE

    @property
    def is_untouched(self) -> bool:
        """By its size and time alone."""
        try:
            return self._present_signature() == self._signature
        except OSError:
            return False

    def _take(self, create: bool, wait: float) -> None:
        path = self.path
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        else:
            _check_header(path)
            _check_writable(path)
        self._name_lock = lock.lock_by_name(path, wait)
        if create and not path.exists():
            copying.make(path.resolve(), lambda draft: Database(path, draft).create_tables())
            self.is_new = True
        self._inode_lock = lock.lock_by_inode(path, wait)

    def _open(self, read_only: bool) -> None:
        path = self.path
        if read_only:
            _check_header(path)
        self._database = database = Database(path, copying.connect(path))
        version = database.format
        if version > migrations.present_format():
            raise Newer(path, version)
        if version < migrations.FIRST_FORMAT:
            raise Damaged(path)
        self._signature = self._present_signature()
        if self.is_small:
            self.check_whole()
        if read_only and not migrations.is_readable_as_is(version):
            copy = sqlite3.connect("", isolation_level=None)
            database.connection.backup(copy)
            database.replace_connection(copy)
            database.migrate()
        elif not read_only:
            _make_durable(database.connection)
            if version < migrations.present_format():
                self._back_up_before_upgrade(version)
                database.migrate()
        database.connection.execute("PRAGMA foreign_keys = ON")
        database.connection.execute(f"PRAGMA query_only = {read_only}")
        self.id = identity.id_of(database.connection)
        self.revision = self.first_revision = identity.revision_of(database.connection)
        self._note_signature()

    def _back_up_before_upgrade(self, version: int) -> None:
        """Beside the library, if the user's folder has no room."""
        from broquel.storage import backups

        try:
            backups.back_up(self.path, "migration")
        except Damaged:
            raise
        except StorageError:
            beside = self.path.with_name(f"{self.path.stem[:100]} ({version}, {new_id()}).broquel")
            try:
                copying.copy(self.path, beside)
            except StorageError as error:
                why = msg("it cannot be backed up before its upgrade: {why}", why=error.why)
                raise StorageError(self.path, why) from error

    def _present_signature(self) -> Signature:
        status = self.path.stat()
        return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns

    def check_whole(self) -> None:
        """Whatever its size. Raises `Damaged`."""
        with explaining(self.path):
            if not copying.is_whole(self.database.connection):
                raise Damaged(self.path)

    def verify(self) -> None:
        """Raise `Missing`, `Replaced` or `Damaged` unless the file is as we left it."""
        try:
            signature = self._present_signature()
        except OSError as error:
            raise Missing(self.path) from error
        if self._fault and self._fault[0] == signature:
            raise self._fault[1].with_traceback(None)
        if signature != self._signature or self.is_suspect or self._fault:
            try:
                self._reopen(signature)
            except (Damaged, Replaced) as error:
                self._fault = signature, error
                raise

    def compare_with(self, expected: sqlite3.Connection) -> None:
        """Have `verify` raise `Damaged`, unless the file holds just what `expected` does.

        A program that ignores locks can overwrite the file in the middle of a commit. That leaves a
        mixture of both versions, with our revision in it.
        """
        try:
            with explaining(self.path), closing(copying.connect(self.path)) as present:
                if not (copying.is_whole(present) and copying.have_same_rows(expected, present)):
                    raise Damaged(self.path)
        except Damaged as error:
            self._fault = self._signature, error

    def _reopen(self, signature: Signature) -> None:
        """Go on with a file that was touched, or put back, if it still holds what we wrote."""
        with explaining(self.path):
            with closing(copying.connect(self.path)) as present:
                present.execute("PRAGMA busy_timeout = 200")
                if not copying.is_whole(present) or not signature[2]:
                    raise Damaged(self.path)
                if not self._has_our_revision(present):
                    raise Replaced(self.path)
                if not copying.has_readable_rows(present):
                    raise Damaged(self.path)
            if not (self._name_lock and self._name_lock.is_held):
                stale, self._name_lock = self._name_lock, lock.lock_by_name(self.path)
                if stale:
                    stale.release()
            if signature[:2] != self._signature[:2]:
                stale, self._inode_lock = self._inode_lock, lock.lock_by_inode(self.path)
                if stale:
                    stale.release()
            connection = copying.connect(self.path)
            _make_durable(connection)
            connection.execute("PRAGMA foreign_keys = ON")
        self.database.replace_connection(connection)
        self._signature, self._fault, self.is_suspect = signature, None, False

    def _has_our_revision(self, connection: sqlite3.Connection) -> bool:
        try:
            return identity.revision_of(connection) == self.revision
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # Another program's tables.
                return False
            raise

    @contextmanager
    def writing(self, wait: float = copying.BUSY_SECONDS) -> Iterator[Connection]:
        """Raises, with nothing written, unless the file is as we left it."""
        self.verify()
        with explaining(self.path):
            self.database.connection.execute(f"PRAGMA busy_timeout = {round(wait * 1000)}")
        is_ours = False
        try:
            with self.database.writing() as db:
                # On a disk whose clock is coarse, a new version can have the old one's signature.
                if not self._has_our_revision(self.database.connection):
                    raise Replaced(self.path)
                is_ours = True
                yield db
                revision = identity.new_revision(self.database.connection)
        except (Damaged, Replaced):
            self.is_suspect = True
            raise
        except StorageError:
            if is_ours:  # Our own rollback has touched it.
                self._note_signature()
            raise
        self.revision = revision
        self._note_signature()

    def overwrite_with(self, source: sqlite3.Connection) -> None:
        """Take on all that another library holds, in one transaction."""
        self.verify()
        with explaining(self.path):
            identity.set_id(source, self.id)
            revision = identity.new_revision(source)
            # `backup` would wait for ever for a program that is reading the file.
            self.database.connection.executescript("BEGIN EXCLUSIVE; ROLLBACK")
            source.backup(self.database.connection)
            self.revision = revision
        self._note_signature()

    def _note_signature(self) -> None:
        try:
            self._signature = self._present_signature()
        except OSError:  # Gone since the commit, which the next `verify` reports.
            self.is_suspect = True

    def close(self) -> None:
        if self._database:
            self._database.close()
        for held in (self._inode_lock, self._name_lock):
            if held:
                held.release()
        self._inode_lock = self._name_lock = None
