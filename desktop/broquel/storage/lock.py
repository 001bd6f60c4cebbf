"""One writer at a time, so that a second window or a command never overwrites the first's work.

The lock is an exclusive SQLite transaction on an empty file beside the library. That works on
every system, and ends with the process however it dies.
"""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from broquel.storage.errors import InUse, ReadOnly

_PAUSE = 0.05


class Lock:
    def __init__(self, library: Path, patience: float = 0) -> None:
        self._file = library.resolve().with_name(f".{library.resolve().name[:100]}.lock")
        deadline = time.monotonic() + patience
        try:
            while not self._take():
                if time.monotonic() >= deadline:
                    raise InUse(library)
                time.sleep(_PAUSE)
        except sqlite3.Error as error:
            raise ReadOnly(library) from error

    def _take(self) -> bool:
        self._holder = sqlite3.connect(self._file, 0, isolation_level=None, check_same_thread=False)
        try:
            opened = self._file.stat()
            self._holder.execute("PRAGMA journal_mode = OFF")
            self._holder.execute("BEGIN EXCLUSIVE")
            # The last holder removes the file, and a lock on a removed file keeps nobody out.
            if os.path.samestat(opened, self._file.stat()):
                return True
        except FileNotFoundError:
            pass
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY and self._file.exists():
                raise
        self._holder.close()
        return False

    def release(self) -> None:
        with suppress(OSError):  # Windows keeps a file that is open; it does no harm.
            self._file.unlink()
        self._holder.close()
