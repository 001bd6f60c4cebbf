"""Saving what is typed soon after it is typed, however long the typing goes on."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

_DELAY_MILLISECONDS = 400


class TypingTimer(QTimer):
    """It is active while there is typing that has not been saved."""

    def __init__(self, parent: QObject, save: Callable[[], object]) -> None:
        super().__init__(parent, interval=_DELAY_MILLISECONDS)
        self._save = save
        self.timeout.connect(self.flush)

    def typed(self, *_: object) -> None:
        """A further key does not put the saving off."""
        if not self.isActive():
            self.start()

    def flush(self) -> None:
        if self.isActive():
            self.stop()
            self._save()


def save_typing(window: QObject) -> None:
    """Now, in every field of the window and of those that it owns."""
    for timer in window.findChildren(TypingTimer):
        if isValid(timer):
            timer.flush()
