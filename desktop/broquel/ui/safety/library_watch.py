"""Checking an open library's file and backing it up, for as long as its window is open."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from broquel.app.library import recovery
from broquel.app.library.auto_backup import AutoBackup
from broquel.app.library.workspace import Workspace
from broquel.core.errors import BroquelError
from broquel.core.messages import tr
from broquel.storage.errors import Replaced, StorageError
from broquel.ui.kit.dialogs import show_message

_POLL_MILLISECONDS = 2_000


class LibraryWatch(QObject):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace, self._gate = window, workspace, workspace.gate
        self.backups = AutoBackup(workspace.gate)
        self._has_warned = False
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self.poll)
        self._is_finished = False

    def start(self) -> None:
        self._timer.start()
        try:
            self._gate.library.make_working_copy()
            recovery.rescue_from_last_run(self._workspace)
        except StorageError:
            self._gate.retry()  # Which reports it.
        self.follow(self._gate.trouble)
        self.poll()

    def poll(self) -> None:
        if self._gate.library.in_transaction:  # A progress bar is being painted.
            return
        self._gate.retry()
        problem = self.backups.problem
        if problem and not self._has_warned and not self._gate.trouble:
            words = f"{problem}.\n\n" + tr("Your earlier backups are still there.")
            show_message(self._window, tr("The library could not be backed up"), words, tone="warn")
        self._has_warned = problem is not None
        self.backups.poll()

    def follow(self, trouble: StorageError | None) -> None:
        if isinstance(trouble, Replaced):
            QTimer.singleShot(0, self, self._rescue)

    def _rescue(self) -> None:
        """A replaced file will not be ours again, so there is nothing to wait for."""
        if not self._is_finished and isinstance(self._gate.trouble, Replaced):
            self.backups.cancel()
            try:
                recovery.rescue(self._gate)
            except BroquelError:
                return  # The warning stays on screen, with Save elsewhere.

    def finish(self) -> None:
        """Stop, with a last backup if anything has changed."""
        self._timer.stop()
        self._is_finished = True
        self.backups.finish()
        self.deleteLater()
