"""What is wrong with how a window is laid out: too large, cut off, overlapping or nameless."""

from itertools import combinations

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPushButton,
    QScrollArea,
    QTabBar,
    QTabWidget,
    QToolButton,
    QWidget,
)

from broquel.core.messages import Message
from broquel.ui.kit.stat import StatButton
from broquel.ui.kit.text import ElidedLabel
from broquel.ui.kit.theme import font

_SLACK = 1
_PARTS_OF = (QComboBox, QAbstractSpinBox, QLineEdit, QTabBar, QMenuBar, QAbstractItemView)
_SOLID = (QAbstractButton, QLineEdit, QComboBox, QTabBar)


def layout_problems(window):
    room = window.screen().availableSize()
    if room.expandedTo(window.size()) != room:
        yield f"the window needs {window.size().toTuple()}"
    widgets = [w for w in window.findChildren(QWidget) if w.isVisible() and w.window() is window]
    widgets = [w for w in widgets if not isinstance(w.parentWidget(), _PARTS_OF)]
    for widget in widgets:
        for check in (_missing_name, _outside, _clipped_text):
            if problem := check(widget):
                yield f"{_description(widget)} {problem}"
    yield from _overlaps([widget for widget in widgets if isinstance(widget, _SOLID)])


def _description(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
    return f"{type(widget).__name__} “{(text or widget.accessibleName())[:60]}”"


def _missing_name(widget):
    takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    is_control = takes_keys or isinstance(widget, (*_SOLID, QAbstractItemView))
    text = widget.text() if isinstance(widget, QAbstractButton | QLabel) else ""
    if isinstance(widget.parentWidget(), QTabWidget):
        text = widget.parentWidget().accessibleName()
    if is_control and not (widget.accessibleName() or text or isinstance(widget, QMenu)):
        return f"in {type(widget.parentWidget()).__name__} has no accessible name"
    return None


def _outside(widget):
    """A GM expects to scroll down, but not sideways."""
    if isinstance(widget, QScrollArea) and widget.horizontalScrollBar().maximum() > _SLACK:
        return f"is {widget.horizontalScrollBar().maximum()} px too narrow for what it holds"
    if not isinstance(widget, (*_SOLID, QLabel)):
        return None
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        if isinstance(holder.parentWidget(), QAbstractScrollArea):
            break
        room = holder.rect().adjusted(-_SLACK, -_SLACK, _SLACK, _SLACK)
        if not room.contains(QRect(widget.mapTo(holder, QPoint()), widget.size())):
            return f"reaches outside its {type(holder).__name__}"
    return None


def _clipped_text(widget):
    """An `ElidedLabel` is for a GM's own text, of any length, and has the whole in its tooltip."""
    lacks = 0
    if isinstance(widget, QLabel) and widget.text() and not isinstance(widget, ElidedLabel):
        if widget.wordWrap():
            lacks = widget.heightForWidth(widget.width()) - widget.height()
            longest = max(map(widget.fontMetrics().horizontalAdvance, widget.text().split(" ")))
            if "/" not in widget.text() and "\n" not in widget.text():
                lacks = max(lacks, longest - widget.width())
        else:
            lacks = widget.sizeHint().width() - widget.width()
    elif isinstance(widget, StatButton):
        caption = QFontMetrics(font(12)).horizontalAdvance(widget.accessibleName())
        lacks = caption + 16 - widget.width() if isinstance(widget.term.label, Message) else 0
    elif isinstance(widget, QPushButton | QCheckBox | QToolButton | QTabBar):
        has_text = isinstance(widget, QTabBar) or widget.text()
        lacks = widget.sizeHint().width() - widget.width() if has_text else 0
    elif isinstance(widget, QLineEdit) and not widget.text():
        lacks = (
            widget.fontMetrics().horizontalAdvance(widget.placeholderText()) + 12 - widget.width()
        )
    elif isinstance(widget, QComboBox) and not widget.isEditable():
        lacks = widget.fontMetrics().horizontalAdvance(widget.currentText()) + 28 - widget.width()
    elif isinstance(widget, QAbstractItemView):
        lacks = max(map(_missing_header_width, widget.findChildren(QHeaderView)), default=0)
    return f"is cut by {lacks} px" if lacks > _SLACK else None


def _missing_header_width(header):
    if not header.isVisible() or header.orientation() != Qt.Orientation.Horizontal:
        return 0
    if header.textElideMode() != Qt.TextElideMode.ElideNone:  # It is made for a GM's own names.
        return 0
    shown = (n for n in range(header.count()) if not header.isSectionHidden(n))
    titles = {n: header.model().headerData(n, header.orientation()) or "" for n in shown}
    width_of = header.fontMetrics().horizontalAdvance
    return max((width_of(t) + 10 - header.sectionSize(n) for n, t in titles.items()), default=0)


def _overlaps(controls):
    families = {}
    for control in controls:
        families.setdefault(control.parentWidget(), []).append(control)
    for family in families.values():
        for first, second in combinations(family, 2):
            shared = first.geometry() & second.geometry()
            if min(shared.width(), shared.height()) > _SLACK:
                yield f"{_description(first)} overlaps {_description(second)}"
