"""The keyboard's way through a page whose controls come and go."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)


class Page(QWidget):
    def commit(self) -> None:
        """Finish what is being typed, as leaving its field would."""
        field: QWidget | None = self.focusWidget()
        field = field.lineEdit() if isinstance(field, QComboBox) else field
        if isinstance(field, QLineEdit | QAbstractSpinBox):
            field.editingFinished.emit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Qt's order is that in which widgets were made, and here they are made on demand.
        for first, second in pairwise(_stops(self)):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif isinstance(part, QScrollArea):
        yield from _stops(part.widget())
    elif part is not None and not part.isHidden():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        else:
            yield from _stops(part.layout())


def select(widget: QWidget) -> None:
    """Put the keyboard in a control, ready to replace its text, and scroll to it."""
    field = next(_stops(widget), widget)
    field.setFocus()
    line = field.lineEdit() if isinstance(field, QComboBox) else field
    if isinstance(line, QLineEdit | QAbstractSpinBox):
        line.selectAll()
    holder: QWidget | None = field
    while holder is not None and not isinstance(holder, QScrollArea):
        holder = holder.parentWidget()
    if area := holder:
        # New rows have no place until the layouts above them have run.
        QTimer.singleShot(30, field, lambda: area.ensureWidgetVisible(field, 0, 140))
