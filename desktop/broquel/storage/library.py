"""An open library: its file, and the working copy that keeps the work if the file fails."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection

from broquel.storage import copying, identity
from broquel.storage.errors import (
    Damaged,
    InUse,
    Missing,
    ReadOnly,
    Replaced,
    StorageError,
    explaining,
)
from broquel.storage.library_file import LibraryFile

if TYPE_CHECKING:
    from broquel.storage.backups import Backup
    from broquel.storage.working_copy import WorkingCopy

T = TypeVar("T")

_WAIT_SECONDS = 2


class Library:
    """For one thread. `write` changes the working copy, and `save` brings the file up to it.

    A command opens it `direct`, with no working copy: `write` then changes the file, or raises.
    """

    def __init__(
        self,
        path: Path,
        create: bool = False,
        read_only: bool = False,
        wait: float = 0,
        direct: bool = False,
    ) -> None:
        self.path = path
        self.file = LibraryFile(path, create, read_only, wait)
        self.repaired_from: Backup | None = None
        """The backup that the working copy was rebuilt on, if it was and there was one."""
        self.was_repaired = False
        """The working copy was rebuilt, and may lack some of what the file held."""
        self._is_direct = direct or read_only
        self._working: WorkingCopy | None = None
        self._is_checked = False
        self._snapshot: sqlite3.Connection | None = None
        """A small library as it was opened, until the working copy is made from it."""
        try:
            if self.file.is_small and not self._is_direct:
                self._snapshot = sqlite3.connect(":memory:")
                with explaining(path):
                    self.file.database.connection.backup(self._snapshot)
        except BaseException:
            self.close()
            raise

    @property
    def is_new(self) -> bool:
        return self.file.is_new

    @property
    def has_unsaved(self) -> bool:
        return bool(self._working and self._working.unsaved.size)

    @property
    def in_transaction(self) -> bool:
        return (self._working or self.file).database.in_transaction

    def make_working_copy(self) -> None:
        """It waits for this call or a write, to keep it out of start-up."""
        if self._working or self._is_direct:
            return
        if self._snapshot:
            self._working = self._copy_of(self._snapshot)
            self._drop_snapshot()
            return
        try:
            self.file.verify()
            self._working = self._copy_of(self.file.database.connection)
        except Damaged:
            self.file.is_suspect = True
            self._repair()
        except (Missing, Replaced) as error:
            self._fall_back_on_backup(error)

    def _drop_snapshot(self) -> None:
        if self._snapshot:
            self._snapshot.close()
            self._snapshot = None

    def _fall_back_on_backup(self, error: StorageError) -> None:
        """The file went before it was copied. A missing one may come back, newer than a backup."""
        if not (backup := self._newest_backup()):
            raise error
        copy = self._copy_of_backup(backup.path)
        if identity.revision_of(copy.database.connection) != self.file.revision:
            if isinstance(error, Missing):
                copy.close()
                raise error
            self.repaired_from, self.was_repaired = backup, True
        self._working = copy

    def _newest_backup(self) -> "Backup | None":
        from broquel.storage.backups import newest_good

        return newest_good(self.path, self.file.id)

    def _empty_copy(self) -> "WorkingCopy":
        from broquel.storage.working_copy import WorkingCopy

        return WorkingCopy(self.path)

    def _copy_of(self, source: sqlite3.Connection) -> "WorkingCopy":
        copy = self._empty_copy()
        copy.load(source)
        return copy

    def _copy_of_backup(self, backup: Path) -> "WorkingCopy":
        with closing(LibraryFile(backup, read_only=True)) as source:
            source.check_whole()
            return self._copy_of(source.database.connection)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        if self._snapshot and not self.in_transaction and not self.file.is_untouched:
            self.make_working_copy()
        try:
            with (self._working or self.file).database.reading() as db:
                yield db
        except Damaged:
            self.file.is_suspect = True
            raise

    def write(self, write: Callable[[Connection], T]) -> T:
        """One transaction. `write` runs again if the working copy itself had to be mended."""
        self.make_working_copy()
        if self._working is None:
            with self.file.writing() as db:
                return write(db)
        try:
            with self._working.writing() as db:
                return write(db)
        except Damaged:
            self.file.is_suspect = True
            if not self._repair():
                raise
        except StorageError as error:
            cause = getattr(error.__cause__, "orig", None)
            if self._working.is_in_memory or not isinstance(cause, sqlite3.OperationalError):
                raise
            self._working.move_to_memory()
        with self._working.writing() as db:
            return write(db)

    def save(self, wait: bool = True) -> None:
        """Write what the file lacks, in one transaction. Raises unless it then has all the work.

        With `wait`, it waits a little for a program that is reading the file.
        """
        if self._is_direct:
            return
        try:
            if self._working and self.has_unsaved and not self.was_repaired:
                with explaining(self.path), self.file.writing(_WAIT_SECONDS if wait else 0.05):
                    self._working.unsaved.run_on(self.file.database.connection)
                self._working.unsaved.cut_to(0)
            else:
                self.file.verify()
        except Damaged:
            self._repair()
            raise
        except (InUse, Missing, ReadOnly, Replaced):
            raise
        except StorageError:
            # On a full disk even a read can fail, when it makes SQLite write out the working copy.
            if self._working and not self._working.is_in_memory:
                self._working.move_to_memory()
            raise
        if self.was_repaired:  # The recorded statements are no longer the whole difference.
            raise Damaged(self.path)

    def compare_with_file(self) -> None:
        """Read both whole, after a `save`. The next `save` raises if they differ."""
        if self._working and self.file.revision != self.file.first_revision:
            self.file.compare_with(self._working.database.connection)

    def _repair(self) -> bool:
        """Whether the working copy was damaged too, and has been rebuilt on the newest backup."""
        from broquel.storage.salvage import salvage

        if self._snapshot:
            self.make_working_copy()
        damaged = (self._working or self.file).database
        with explaining(self.path):
            if self._working and (self._is_checked or copying.is_sound(damaged.connection)):
                self._is_checked = True
                return False
            if backup := self._newest_backup():
                repaired = self._copy_of_backup(backup.path)
            else:
                repaired = self._empty_copy()
                repaired.database.create_tables()
            salvage(damaged.connection, repaired.database.connection)
        if self._working:
            self._working.close()
        self._working, self.repaired_from = repaired, backup
        self.was_repaired = self._is_checked = True
        return True

    def check_whole(self) -> None:
        self.file.check_whole()

    def copy_into(self, draft: sqlite3.Connection) -> None:
        """Fill an empty database with all the work, whether the file has it or not."""
        self.make_working_copy()
        source = (self._working or self.file).database.connection
        try:
            copying.fill_from(self.path, draft, source)
            if not copying.has_readable_rows(draft):
                raise Damaged(self.path)
        except Damaged:
            self.file.is_suspect = True
            if self._is_direct or not self._repair():
                raise
            self.copy_into(draft)
        identity.new_revision(draft)
        identity.set_parent(draft, self.file.revision)

    def replace_with(self, backup: Path) -> None:
        """Take on all that a backup holds, in one transaction."""
        copy = self._copy_of_backup(backup)
        try:
            self.file.overwrite_with(copy.database.connection)
        except BaseException:
            copy.close()
            raise
        if self._working:
            self._working.close()
        self._working = copy
        self._drop_snapshot()

    def close(self) -> None:
        self._drop_snapshot()
        if self._working:
            self._working.close()
        self.file.close()
