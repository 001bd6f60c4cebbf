"""Saving everything when the system, rather than the GM, ends the program."""

import signal
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
_WAKE_MILLISECONDS = 200


class ShutdownWatch(QObject):
    """`save` is called at a log-off, which may yet be cancelled, and `stop` at a signal."""

    def __init__(
        self, application: QGuiApplication, save: Callable[[], object], stop: Callable[[], object]
    ) -> None:
        super().__init__(application)
        self._save, self._stop = save, stop
        self._is_signalled = False
        numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
        self._earlier = {
            number: signal.signal(number, self._note_signal)
            for number in numbers
            if signal.getsignal(number) != signal.SIG_IGN  # As under nohup.
        }
        # Python runs a handler only while it runs Python, and then in the middle of anything.
        self._timer = QTimer(self, interval=_WAKE_MILLISECONDS)
        self._timer.timeout.connect(self._wake)
        self._timer.start()
        application.commitDataRequest.connect(self._log_off)

    def _log_off(self, manager: object) -> None:
        self._save()

    def _note_signal(self, number: int, frame: object) -> None:
        self._is_signalled = True

    def _wake(self) -> None:
        if self._is_signalled:
            self._timer.stop()
            try:
                self._stop()
            finally:
                QGuiApplication.exit(0)

    def close(self) -> None:
        self._timer.stop()
        self.deleteLater()
        for number, handler in self._earlier.items():
            signal.signal(number, handler)
