"""Long work on another thread, behind a progress bar."""

from collections.abc import Callable
from contextvars import copy_context
from threading import Event, Thread
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from broquel.core.messages import Words, render, tr
from broquel.core.progress import Progress
from broquel.ui.kit.dialogs import Dialog
from broquel.ui.kit.faults import report
from broquel.ui.kit.text import label, muted

T = TypeVar("T")

_POLL_MILLISECONDS = 30
_BAR_STEPS = 1000


class Cancelled(BaseException):
    """Raised by `progress`. It is no `Exception`, so that a job's own handlers let it through."""


class Run(Generic[T]):
    """All that the two threads share. It holds nothing of Qt's."""

    result: T

    def __init__(self) -> None:
        self.cancel = Event()
        self.reached = (0, 0)
        self.error: BaseException | None = None

    def progress(self, done: int, total: int) -> None:
        if self.cancel.is_set():
            raise Cancelled
        self.reached = (done, total)

    def work(self, job: Callable[[Progress], T]) -> None:
        try:
            self.result = job(self.progress)
        except BaseException as error:
            self.error = error


class JobDialog(Dialog, Generic[T]):
    """Starts `job(progress)` at once, and gives its result to `on_done` on the window's thread.

    The job must not touch widgets. If it ends before it notices Cancel, its result still counts.
    """

    def __init__(
        self,
        parent: QWidget,
        title: Words,
        job: Callable[[Progress], T],
        on_done: Callable[[T], object],
    ) -> None:
        super().__init__(parent, title)
        self._on_done = on_done
        self._run = run = Run[T]()
        self._bar = QProgressBar()
        self._bar.setAccessibleName(render(title))
        self._bar.setRange(0, 0)
        self._count = muted()
        for widget in (label(title, "heading", wrap=True), self._bar, self._count):
            self.body.addWidget(widget)
        self._cancel = self.add_button(tr("Cancel"), self.reject)
        self.setMinimumWidth(380)
        self.destroyed.connect(lambda: run.cancel.set())
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        # The language is a context variable, which a new thread would not inherit.
        self._worker = Thread(target=copy_context().run, args=(run.work, job))
        self._worker.start()
        self.open()

    def reject(self) -> None:
        """The dialog stays until the job has stopped, so that it changes nothing unseen."""
        self._run.cancel.set()
        self._cancel.setEnabled(False)
        self._count.setText(tr("Stopping…"))

    def _poll(self) -> None:
        done, total = self._run.reached
        if not self._worker.is_alive():
            self._finish()
        elif total and not self._run.cancel.is_set():
            self._bar.setRange(0, _BAR_STEPS)
            self._bar.setValue(_BAR_STEPS * done // total)
            self._count.setText(tr("{done} of {total}", done=done, total=total))

    def _finish(self) -> None:
        self._timer.stop()
        error = self._run.error
        self.done(QDialog.DialogCode.Rejected if error else QDialog.DialogCode.Accepted)
        if error is None:
            self._on_done(self._run.result)
        elif not isinstance(error, Cancelled):
            report(error, self.parentWidget())
