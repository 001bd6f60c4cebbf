"""Polls the forecasting process, and gives its answers as a Qt signal."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from broquel.app.forecast.forecaster import Forecaster, Task
from broquel.ui.kit.faults import report

_POLL_MILLISECONDS = 40


class Runner(QObject):
    answered = Signal(object)
    """The newest `Answer` to the present task."""

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._forecaster = forecaster = Forecaster()
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self.destroyed.connect(lambda: forecaster.close())

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def ask(self, task: Task) -> None:
        self._forecaster.ask(task)
        self._timer.start()

    def cancel(self) -> None:
        if self.is_busy:
            self._timer.stop()
            self._forecaster.cancel()

    def close(self) -> None:
        """End the process. The next task starts another."""
        self._timer.stop()
        self._forecaster.close()

    def _poll(self) -> None:
        answers = self._forecaster.answers()
        if not answers:
            return
        answer = next((answer for answer in answers if answer.is_last), answers[-1])
        if answer.is_last:
            self._timer.stop()
        self.answered.emit(answer)
        if answer.fault:
            report(RuntimeError(answer.fault), self._owner)
