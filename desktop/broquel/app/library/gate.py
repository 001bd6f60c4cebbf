"""The one gate for writes. It saves each at once, or says why the file does not have it yet."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from broquel.app.library.watchers import Watchers
from broquel.app.preferences import Rescue
from broquel.core.errors import BadInput
from broquel.core.messages import msg
from broquel.storage import copying
from broquel.storage.errors import StorageError
from broquel.storage.library import Library

T = TypeVar("T")


class Gate:
    """A write that the file will not take stays pending, in order, until it gets through.

    Reads see pending writes, so callers carry on in the same way whether the disk works or not.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        self.trouble: StorageError | None = None
        """Why the file does not hold all the work."""
        self.watchers: Watchers[StorageError | None] = Watchers()
        """Told when saving fails, and with None when it works again."""
        self.moves: Watchers[Path] = Watchers()
        """Told when the work goes on in another file."""
        self.rescues: Watchers[Rescue | None] = Watchers()
        """Told when that was done unasked, and with None once the GM has seen it."""
        self.writes = 0

    def write(self, write: Callable[[Connection], T]) -> T:
        """One transaction. `write` may be run twice, so it must change nothing but the database."""
        result = self.library.write(write)
        self.writes += 1
        if not self.trouble:  # A disk that is failing may be slow, so it is left to `retry`.
            self.retry()
        return result

    def retry(self) -> bool:
        """Whether the file is still ours, and holds all the work."""
        if not self.library.in_transaction:
            try:
                self.library.save(wait=self.trouble is None)
            except StorageError as error:
                self._report(error)
            else:
                self._report(None)
        return self.trouble is None

    def is_safe_to_close(self) -> bool:
        """The working copy goes with the program, so the file is first compared with it."""
        if self.retry():
            with suppress(StorageError):  # A file that is busy is no damaged one.
                self.library.compare_with_file()
        return self.retry()

    def save_copy(self, path: Path) -> None:
        """A new library at `path`, with all the work, pending writes included."""
        from broquel.storage import backups

        if path.exists():
            raise BadInput(msg("a file of that name is already there: choose another"), str(path))
        copying.make(path, self.library.copy_into)
        backups.inherit(self.library.path, path)

    def save_elsewhere(self, path: Path) -> None:
        """Carry on in such a copy. The old file is left as it is."""
        self.save_copy(path)
        old, self.library = self.library, Library(path)
        self.library.make_working_copy()
        old.close()
        self._report(None)
        self.moves.tell(path)

    def restore(self, backup: Path) -> None:
        self.library.replace_with(backup)
        self.writes += 1

    def _report(self, trouble: StorageError | None) -> None:
        is_news = str(trouble) != str(self.trouble)
        self.trouble = trouble
        if is_news:
            self.watchers.tell(trouble)
