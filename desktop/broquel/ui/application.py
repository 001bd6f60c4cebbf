"""The application object. macOS hands it the files that are opened from the Finder or the Dock."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_RETRY_MILLISECONDS = 200


class Application(QApplication):
    """A subclass sees only its own events, where an event filter would see every widget's."""

    def __init__(self, arguments: list[str]) -> None:
        self._waiting: list[Path] = []
        self._open: Callable[[list[Path]], object] | None = None
        super().__init__(arguments)

    def open_files_with(self, open_files: Callable[[list[Path]], object] | None) -> None:
        """Files wait until there is a window to open them."""
        self._open = open_files
        if self._waiting:
            QTimer.singleShot(0, self, self._deliver)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if event.file():
            # Files opened together come as one event each, and are imported together.
            if not self._waiting:
                QTimer.singleShot(0, self, self._deliver)
            self._waiting.append(Path(event.file()))
        return True

    def _deliver(self) -> None:
        if not (self._waiting and self._open):
            return
        if self.activeModalWidget():  # Its library must not be closed under it.
            QTimer.singleShot(_RETRY_MILLISECONDS, self, self._deliver)
            return
        paths, self._waiting = self._waiting, []
        self._open(paths)
