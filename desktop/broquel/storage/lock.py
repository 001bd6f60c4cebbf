"""One writer at a time, so that a second window or a command never overwrites the first's work.

A lock is an exclusive SQLite transaction on an empty file. That works on every system, and ends
with the process however it dies. A writer holds two: one beside the library, which other users and
computers see, and one named after the file's inode, which covers its hard links and new names.
"""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from broquel.core.user_folders import data_folder
from broquel.storage import copying
from broquel.storage.errors import InUse, ReadOnly

_PAUSE = 0.05


class Lock:
    def __init__(self, file: Path, library: Path, wait: float = 0) -> None:
        self._file = file
        deadline = time.monotonic() + wait
        try:
            while not self._take():
                if time.monotonic() >= deadline:
                    raise InUse(library)
                time.sleep(_PAUSE)
        except sqlite3.Error as error:
            raise ReadOnly(library) from error

    def _take(self) -> bool:
        self._holder = copying.connect(self._file, "rwc")
        try:
            self._opened = self._file.stat()
            self._holder.execute("PRAGMA busy_timeout = 0")
            self._holder.execute("PRAGMA journal_mode = OFF")
            self._holder.execute("BEGIN EXCLUSIVE")
            # The last holder removes the file, and a lock on a removed file keeps nobody out.
            if self.is_held:
                return True
        except FileNotFoundError:
            pass
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY and self._file.exists():
                self._holder.close()
                raise
        self._holder.close()
        return False

    @property
    def is_held(self) -> bool:
        """False once its file is gone, as after a stick has been pulled out."""
        try:
            return os.path.samestat(self._opened, self._file.stat())
        except OSError:
            return False

    def release(self) -> None:
        # Windows removes no open file, which also protects the next holder's. Elsewhere the file
        # must go first, or we could remove one that the next holder has just locked.
        is_ours = self.is_held
        if os.name == "nt":
            self._holder.close()
        if is_ours:
            with suppress(OSError):
                self._file.unlink()
        self._holder.close()


def lock_by_name(library: Path, wait: float = 0) -> Lock:
    real = library.resolve()
    return Lock(real.with_name(f".{real.name[:100]}.lock"), library, wait)


def lock_by_inode(library: Path, wait: float = 0) -> Lock | None:
    """None where the disk has no inodes, or the user's folder cannot be written."""
    status, folder = library.stat(), data_folder() / "locks"
    with suppress(OSError, ReadOnly):
        if status.st_ino:
            folder.mkdir(parents=True, exist_ok=True)
            return Lock(folder / f"{status.st_dev:x}-{status.st_ino:x}.lock", library, wait)
    return None
