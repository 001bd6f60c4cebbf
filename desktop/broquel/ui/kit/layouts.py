"""Rows, columns, cards and sections."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from broquel.core.messages import Words, render
from broquel.ui.kit.buttons import button
from broquel.ui.kit.icons import icon
from broquel.ui.kit.text import ElidedLabel, label
from broquel.ui.kit.theme import styled

STRETCH = None
Item = QWidget | QLayout | int | tuple[QWidget | QLayout, int] | None
"""A widget or layout, alone or with its stretch factor; a gap in pixels; or `STRETCH`."""


def row(*items: Item, spacing: int = 6, margin: int = 0, on: QWidget | None = None) -> QHBoxLayout:
    layout = QHBoxLayout(on) if on else QHBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def column(
    *items: Item, spacing: int = 6, margin: int = 0, on: QWidget | None = None
) -> QVBoxLayout:
    layout = QVBoxLayout(on) if on else QVBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def _fill(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            layout.addStretch(1)
        elif isinstance(content, int):
            layout.addSpacing(content)
        elif isinstance(content, QWidget):
            layout.addWidget(content, stretch)
        else:
            layout.addLayout(content, stretch)


def boxed(layout: QLayout, role: str = "") -> QFrame:
    """A widget that holds `layout`. Roles: card, panel."""
    frame = styled(QFrame(), role=role)
    frame.setLayout(layout)
    return frame


def labelled(words: Words, field: QWidget) -> QFrame:
    """`field` under a small caption, which also names it if nothing else has."""
    if not field.accessibleName():
        field.setAccessibleName(render(words))
    return boxed(column(label(words, "caption"), field, spacing=2))


def rule(vertical: bool = False) -> QFrame:
    line = styled(QFrame(), role="rule")
    (line.setFixedWidth if vertical else line.setFixedHeight)(1)
    return line


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def hidden_holder(owner: QWidget, *widgets: QWidget) -> None:
    """For widgets that go in no layout. With no parent, their slots would keep `owner` for ever."""
    for widget in widgets:
        widget.setParent(owner)
        widget.hide()


def clear(layout: QLayout) -> None:
    """Delete all that `layout` holds. It is safe in a handler of one of those widgets."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


class FlowLayout(QLayout):
    """Widgets from left to right, wrapping like words."""

    def __init__(self, *widgets: QWidget, spacing: int = 6) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(spacing)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        if not 0 <= index < len(self._items):
            return None
        self.invalidate()
        return self._items.pop(index)

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places = []
        x = y = line = 0
        gap = self.spacing()
        for item in self._items:
            if item.isEmpty():
                continue
            size = item.sizeHint()
            size.setWidth(min(size.width(), width))
            if x and x + size.width() > width:
                x, y, line = 0, y + line + gap, 0
            places.append((item, QRect(QPoint(x, y), size)))
            x, line = x + size.width() + gap, max(line, size.height())
        return places


class Card(QFrame):
    """A raised panel. Fill `body`; `tools` sit at the right of the title."""

    def __init__(self, title: Words = "", *items: Item, tools: tuple[QWidget, ...] = ()) -> None:
        super().__init__()
        styled(self, role="card")
        self.setAccessibleName(render(title))
        self.body = column(on=self)
        if title or tools:
            self.title = ElidedLabel(title, "heading")
            self.body.addLayout(row((self.title, 1), *tools, spacing=2))
        _fill(self.body, items, 6, 10)


class Section(QWidget):
    """A title that folds its `body` away."""

    toggled = Signal(bool)

    def __init__(self, title: Words, *items: Item, expanded: bool = True) -> None:
        super().__init__()
        self.header = button(title, role="fold")
        self.header.setCheckable(True)
        self.body = column(*items)
        self._content = boxed(self.body)
        column(self.header, self._content, spacing=2, on=self)
        self.header.setChecked(expanded)
        self.header.toggled.connect(self._show)
        self._show(expanded)

    def _show(self, expanded: bool) -> None:
        self.header.setIcon(icon("chevron-down" if expanded else "chevron-right", "muted"))
        self._content.setVisible(expanded)
        self.toggled.emit(expanded)
