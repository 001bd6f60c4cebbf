"""The one gate for writes: commit first, and only then change what is on screen."""

from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Connection

from broquel.app.watch import Watchers
from broquel.storage.library import Library, StorageError

T = TypeVar("T")


class Gate:
    """A write that fails stays pending, with those behind it, until `retry` gets it through."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.trouble: StorageError | None = None
        self.watchers: Watchers[StorageError | None] = Watchers()
        """Told when writing fails, and with None when it works again."""
        self._pending: deque[tuple[Callable[[Connection], Any], Callable[[Any], object]]] = deque()

    def submit(self, write: Callable[[Connection], T], then: Callable[[T], object]) -> bool:
        """Whether it is committed. `then` gets the write's result once it is."""
        self._pending.append((write, then))
        return self.retry()

    def retry(self) -> bool:
        while self._pending:
            write, then = self._pending.popleft()
            try:
                with self.library.writing() as db:
                    result = write(db)
            except StorageError as error:
                self._pending.appendleft((write, then))
                self._report(error)
                return False
            then(result)
        self._report(None)
        return True

    def settle(self) -> None:
        """Raise unless all is written: for work that builds on the last write."""
        if not self.retry() and self.trouble:
            raise self.trouble

    def _report(self, trouble: StorageError | None) -> None:
        if trouble is not self.trouble:
            self.trouble = trouble
            self.watchers.tell(trouble)
