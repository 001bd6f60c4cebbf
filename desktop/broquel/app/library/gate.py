"""The one gate for writes: commit first, and only then change what is on screen."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from sqlalchemy import Connection

from broquel.app.library.watchers import Watchers
from broquel.core.errors import BadInput
from broquel.core.messages import msg
from broquel.storage import copying
from broquel.storage.errors import StorageError
from broquel.storage.library import Library

T = TypeVar("T")
Write = Callable[[Connection], Any]

MOST_REPLAYED = 5_000


class Gate:
    """A write that fails stays pending, with those behind it, until it gets through.

    It also keeps the writes made since the last backup, so that the work can be rebuilt elsewhere
    when the library itself is gone, as on a stick that has been pulled out.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        self.trouble: StorageError | None = None
        self.watchers: Watchers[StorageError | None] = Watchers()
        """Told when writing fails, and with None when it works again."""
        self._pending: deque[tuple[Write, Callable[[Any], object]]] = deque()
        self._committing = Lock()
        self._written = 0
        self._recent: deque[Write] = deque(maxlen=MOST_REPLAYED)
        self._base: tuple[Path, int] | None = None

    @property
    def written(self) -> int:
        """How many writes are committed. Any thread may ask."""
        with self._committing:
            return self._written

    def backed_up(self, backup: Path, written: int) -> None:
        """`backup` holds exactly the first `written` writes. Any thread may say so."""
        with self._committing:
            if self._base is None or written >= self._base[1]:
                self._base = backup, written
                while len(self._recent) > self._written - written:
                    self._recent.popleft()

    def is_backup_due(self, writes: int) -> bool:
        """Whether so many writes have been made since the last backup, or there is none."""
        return self._base is None or len(self._recent) >= writes

    def submit(self, write: Callable[[Connection], T], then: Callable[[T], object]) -> bool:
        """Whether it is committed. `then` gets the write's result once it is."""
        self._pending.append((write, then))
        return self.retry()

    def retry(self) -> bool:
        while self._pending:
            write, then = self._pending.popleft()
            try:
                result = self._commit(write)
            except StorageError as error:
                self._pending.appendleft((write, then))
                self._report(error)
                return False
            then(result)
        self._report(None)
        return True

    def _commit(self, write: Write) -> Any:
        with self._committing:
            with self.library.writing() as db:
                result = write(db)
            self._written += 1
            self._recent.append(write)
        return result

    def settle(self) -> None:
        """Raise unless all is written: for work that builds on the last write."""
        if not self.retry() and self.trouble:
            raise self.trouble

    def save_elsewhere(self, path: Path) -> bool:
        """Carry on in a new library at `path`, with all the work, pending writes included."""
        if path.exists():
            raise BadInput(msg("a file of that name is already there: choose another"), str(path))
        try:
            self.library.copy_to(path)
            replayed: list[Write] = []
        except StorageError:
            if self._base is None or self._written - self._base[1] != len(self._recent):
                raise
            copying.copy(self._base[0], path)
            replayed = list(self._recent)
        library = Library(path)
        try:
            with library.writing() as db:
                for write in replayed:
                    write(db)
        except StorageError:
            library.close()
            raise
        self.library.close()
        self.library = library
        return self.retry()

    def restore(self, backup: Path) -> None:
        self.settle()
        with self._committing:
            self.library.replace_with(backup)
            self._written += 1  # No earlier backup leads here by replaying.
            self._base = None
            self._recent.clear()

    def _report(self, trouble: StorageError | None) -> None:
        if trouble is not self.trouble:
            self.trouble = trouble
            self.watchers.tell(trouble)
