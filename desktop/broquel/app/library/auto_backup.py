"""When backups are made: at start and quit, after a fight, daily, and before anything drastic."""

import time
from pathlib import Path
from threading import Event, Thread

from broquel.app.library.gate import Gate
from broquel.app.library.workspace import Workspace
from broquel.storage import backups
from broquel.storage.backups import Backup, Reason
from broquel.storage.errors import Damaged, StorageError
from broquel.storage.library import Library

WRITES_A_BACKUP = 1_000
_DAY = 24 * 60 * 60
_AFTER_FAILURE = 10 * 60
_WHILE_UNSAVED = 60
"""Seconds between the backups of a large library that cannot be saved."""


class _Stopped(Exception):
    pass


def back_up(gate: Gate, reason: Reason) -> Backup:
    """Now, of all the work: from the file if it has it all, and else from the working copy."""
    library = gate.library
    if gate.retry():
        try:
            return backups.back_up(library.path, reason)
        except Damaged:
            library.file.is_suspect = True
            if gate.retry():  # A command has no working copy.
                raise
    return backups.make(library.path, reason, library.copy_into)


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
        self._wanted: Reason | None = None
        self._writes = 0
        """How many of the gate's writes the last backup holds."""
        self.problem: StorageError | None = None
        """Why the last backup failed, if it did. Damage is the gate's to report."""

    @property
    def is_busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def request(self, reason: Reason) -> None:
        self._wanted = reason
        self.poll()

    def poll(self) -> None:
        if self.is_busy or not (reason := self._due()):
            return
        gate = self._gate
        self._tried, self._path, self._wanted = time.time(), gate.library.path, None
        if gate.retry():
            work = gate.library, reason, gate.writes
            self._thread = Thread(target=self._in_background, args=work, name="backup")
            self._thread.start()
        else:
            self._now("unsaved" if gate.library.has_unsaved else reason)

    def _due(self) -> Reason | None:
        if self._wanted:
            return self._wanted
        if self._path != self._gate.library.path:  # Also once the work is saved elsewhere.
            return "start"
        waited, new = abs(time.time() - self._tried), self._gate.writes - self._writes
        if self.problem:
            return "work" if waited >= _AFTER_FAILURE else None
        if self._gate.trouble:
            is_time = self._gate.library.file.is_small or waited >= _WHILE_UNSAVED
            return "work" if new and is_time else None
        if waited >= _DAY:
            return "daily"
        return "work" if new >= WRITES_A_BACKUP else None

    def _in_background(self, library: Library, reason: Reason, writes: int) -> None:
        def check() -> None:
            if self._stopping.is_set():
                raise _Stopped

        try:
            backups.back_up(library.path, reason, check)
            self.problem, self._writes = None, writes
        except Damaged:
            library.file.is_suspect = True
        except StorageError as problem:
            self.problem = problem
        except _Stopped:
            pass

    def _now(self, reason: Reason) -> None:
        try:
            back_up(self._gate, reason)
            self.problem, self._writes = None, self._gate.writes
        except StorageError as problem:
            self.problem = problem

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def cancel(self) -> None:
        """Give up the one that is under way."""
        self._stopping.set()
        self.wait()
        self._stopping.clear()

    def finish(self) -> None:
        """Before the library is closed: back up whatever the last backup lacks."""
        self.cancel()
        if self._gate.writes != self._writes:
            self._now("quit")
