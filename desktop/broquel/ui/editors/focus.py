"""Tab order on a page whose controls are made on demand."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QTextEdit,
    QWidget,
)


class Page(QWidget):
    def commit(self) -> None:
        """Finish what is being typed, as leaving its field would."""
        field: QWidget | None = self.focusWidget()
        field = field.lineEdit() if isinstance(field, QComboBox) else field
        # A hidden field may be the spare row of a list, which stands for nothing in this record.
        if isinstance(field, QLineEdit | QAbstractSpinBox) and field.isVisibleTo(self):
            field.editingFinished.emit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.commit()  # What was typed may bring the next field, as a save brings its DC.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        # Qt's order is that in which widgets were made, and here they are made on demand.
        for first, second in pairwise(_tab_stops(self)):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)


def _tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """Where the keyboard can stop, in reading order.

    It goes by places rather than by layouts: PySide keeps each item that `itemAt` has returned even
    after Qt has freed it, and mistakes the next object at that address for it.
    """
    if isinstance(widget, QScrollArea):
        yield from _tab_stops(widget.viewport())
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    else:
        shown = (c for c in widget.children() if isinstance(c, QWidget) and not c.isHidden())
        parts = {child: list(_tab_stops(child)) for child in shown if not child.isWindow()}
        for child in _in_reading_order([child for child, stops in parts.items() if stops]):
            yield from parts[child]


def _in_reading_order(widgets: list[QWidget]) -> Iterator[QWidget]:
    line: list[QWidget] = []
    for widget in sorted(widgets, key=QWidget.y):
        if line and widget.y() > line[0].geometry().center().y():
            yield from sorted(line, key=QWidget.x)
            line = []
        line.append(widget)
    yield from sorted(line, key=QWidget.x)


def select(widget: QWidget) -> None:
    """Focus a control, ready to replace its text, and scroll to it."""
    field = next(_tab_stops(widget), widget)
    field.setFocus()
    line = field.lineEdit() if isinstance(field, QComboBox) else field
    if isinstance(line, QLineEdit | QAbstractSpinBox) or (
        isinstance(line, QTextEdit) and line.property("is_one_line")
    ):
        line.selectAll()
    holder: QWidget | None = field
    while holder is not None and not isinstance(holder, QScrollArea):
        holder = holder.parentWidget()
    if area := holder:
        # New rows have no place until the layouts above them have run.
        QTimer.singleShot(30, field, lambda: _scroll_to(area, field))


def _scroll_to(area: QScrollArea, field: QWidget) -> None:
    """With room for the fields under it, which Qt leaves only for one that was out of sight."""
    if (page := area.widget()) and page.isAncestorOf(field):
        place = field.mapTo(page, QPoint())
        area.ensureVisible(place.x(), place.y(), 0, 180)
