"""The progress bar of an edit to thousands of records."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from broquel.core.messages import Message, render, tr
from broquel.ui.kit.layouts import STRETCH, column, row
from broquel.ui.kit.notices import Toast
from broquel.ui.kit.text import label, muted
from broquel.ui.kit.theme import styled

_WIDTH = 380
_ABOVE_THE_FOOT = 20


class EditProgressBar(QFrame):
    """At the foot of a window, until the work ends and events are handled again.

    It is painted without handling any, since a click or a timer could edit the library in the
    middle of a transaction.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        styled(self, role="toast")
        self._stage, self._count, self._bar = label("", "strong"), muted(), QProgressBar()
        column(row(self._stage, STRETCH, self._count), self._bar, margin=12, on=self)

    def reach(self, stage: Message, done: int, total: int) -> None:
        self._stage.setText(render(stage))
        self._count.setText(tr("{done} of {total}", done=done, total=total))
        self._bar.setAccessibleName(render(stage))
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        if self.isHidden():
            self._appear()
        if layout := self.layout():
            layout.activate()
        self.repaint()

    def _appear(self) -> None:
        window = self.window()
        for toast in window.findChildren(Toast):
            toast.close()
        self.ensurePolished()
        self.resize(_WIDTH, self.sizeHint().height())
        self.move((window.width() - _WIDTH) // 2, window.height() - self.height() - _ABOVE_THE_FOOT)
        self.raise_()
        self.show()
        QTimer.singleShot(0, self, self.hide)
