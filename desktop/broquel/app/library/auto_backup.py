"""When backups are made: at start, daily, during long work, and before anything drastic."""

import os
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from broquel.app.library.gate import Gate
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import default_library
from broquel.core.messages import tr
from broquel.storage import backups, copying
from broquel.storage.backups import Backup, Reason
from broquel.storage.errors import Damaged, StorageError

WRITES_A_BACKUP = 1_000
_DAY = 24 * 60 * 60
_AFTER_FAILURE = 10 * 60


class _Stopped(Exception):
    pass


def back_up(gate: Gate, reason: Reason, stopping: Event | None = None) -> None:
    """Safe on any thread: it reads the library through a connection of its own."""

    def check() -> None:
        if stopping and stopping.is_set():
            raise _Stopped

    written = gate.written
    backup = backups.back_up(gate.library.path, reason, check)
    if gate.written == written:
        gate.backed_up(backup.path, written)


def back_up_before_import(workspace: Workspace) -> StorageError | None:
    """Why it failed, if it did. That stops no import, which can be undone, but damage does."""
    try:
        if workspace.campaigns():
            back_up(workspace.gate, "import")
    except Damaged:
        raise
    except StorageError as problem:
        return problem
    return None


class AutoBackup:
    """Makes backups on a thread, so that the window never waits. Call `poll` now and then."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._thread: Thread | None = None
        self._stopping = Event()
        self._tried = 0.0
        self._path: Path | None = None
        self.problem: StorageError | None = None
        """Why the last backup failed, if it did."""

    @property
    def is_busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def poll(self) -> None:
        if not self.is_busy and not self._stopping.is_set() and (reason := self._due()):
            self._tried, self._path = time.time(), self._gate.library.path
            self._thread = Thread(target=self._back_up, args=(reason,), name="backup")
            self._thread.start()

    def _due(self) -> Reason | None:
        if self._path != self._gate.library.path:  # Also once the work is saved elsewhere.
            return "start"
        waited = time.time() - self._tried
        if self.problem:
            return "work" if waited >= _AFTER_FAILURE else None
        if waited >= _DAY:
            return "daily"
        return "work" if self._gate.is_backup_due(WRITES_A_BACKUP) else None

    def _back_up(self, reason: Reason) -> None:
        try:
            back_up(self._gate, reason, self._stopping)
            self.problem = None
        except StorageError as problem:
            self.problem = problem
        except _Stopped:
            pass

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()


def restore(workspace: Workspace, backup: Backup) -> Path:
    """Put a backup in place of an open library, which is backed up first, and give its path.

    A library that cannot be backed up is left as it is, and the backup is restored beside it.
    """
    # Pending writes belong in that backup. A damaged library will never take them.
    with suppress(Damaged):
        workspace.gate.settle()
    # Copied aside, since the new backup may rotate the chosen one away.
    chosen = backup.path.with_name(f".chosen{copying.DRAFT_SUFFIX}")
    copying.copy(backup.path, chosen)
    try:
        back_up(workspace.gate, "restore")
    except StorageError:
        return restore_beside(workspace.library.path, backup)
    else:
        workspace.restore(chosen)
        return workspace.library.path
    finally:
        chosen.unlink()


def restore_beside(library: Path, backup: Backup) -> Path:
    """A new library from a backup: in the old one's folder, or where that is gone, the user's."""
    folder = library.parent if os.access(library.parent, os.W_OK) else default_library().parent
    restored = unused_name(library, tr("restored"), folder)
    copying.copy(backup.path, restored)
    return restored


def unused_name(library: Path, note: str, folder: Path) -> Path:
    """Such as `Campaigns (restored).broquel`, for a copy that overwrites nothing."""
    names = (f"{library.stem} ({note}{f' {n}' if n > 1 else ''}).broquel" for n in range(1, 10_000))
    return next(path for name in names if not (path := folder / name).exists())
