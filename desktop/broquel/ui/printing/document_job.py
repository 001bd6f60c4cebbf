"""Making a document on another thread, while the dialog stays in use."""

from collections.abc import Callable
from contextvars import copy_context
from threading import Thread

from PySide6.QtCore import QObject, QTimer, Signal

from broquel.core.progress import Progress
from broquel.pdf.painting import Printed
from broquel.ui.kit.jobs import Run

_POLL_MILLISECONDS = 20


class DocumentJob(QObject):
    """Only the latest job counts: starting one stops the one before."""

    advanced = Signal(int, int)
    made = Signal(object)
    failed = Signal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._run = Run[Printed]()
        self._worker = Thread()
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def start(self, job: Callable[[Progress], Printed]) -> None:
        self.stop()
        self._run = Run[Printed]()
        self.destroyed.connect(lambda _=None, cancel=self._run.cancel: cancel.set())
        self._worker = Thread(target=copy_context().run, args=(self._run.work, job))
        self._worker.start()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._run.cancel.set()

    def _poll(self) -> None:
        if self._worker.is_alive():
            self.advanced.emit(*self._run.reached)
            return
        self._timer.stop()
        if self._run.error:
            self.failed.emit(self._run.error)
        else:
            self.made.emit(self._run.result)
