"""The one-line form of an entry in a list, which unfolds to be edited."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QToolButton, QWidget

from broquel.core.messages import tr
from broquel.ui.kit.buttons import Callback, icon_button
from broquel.ui.kit.colours import colours
from broquel.ui.kit.icons import icon, paint_icon
from broquel.ui.kit.text import set_tip
from broquel.ui.kit.theme import font

_LONGEST_LINE = 300
_LONGEST_TIP = 1500


def remove_button(on_click: Callback) -> QToolButton:
    result = icon_button("close", tr("Remove"), on_click)
    result.setIcon(icon("close", "muted"))
    result.setIconSize(QSize(14, 14))
    result.setFixedSize(24, 28)
    return result


def set_shown(widget: QWidget, shown: bool) -> None:
    """`setVisible`, but a new widget in a page not yet on screen is left to appear with it."""
    if not shown or widget.isHidden():
        widget.setVisible(shown)


class RowButton(QAbstractButton):
    """Painted as one widget, since a monster may have forty of them. Checked means unfolded."""

    def __init__(self) -> None:
        super().__init__()
        self.name = self.summary = self.mark = ""
        self._dimmed = False
        self.setCheckable(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(28)

    def describe(self, name: str, summary: str, mark: str = "", dimmed: bool = False) -> None:
        if (name, summary, mark, dimmed) != (self.name, self.summary, self.mark, self._dimmed):
            self.name, self.summary, self.mark, self._dimmed = name, summary, mark, dimmed
            self.setAccessibleName(tr("Edit {name}", name=name))
            self.setAccessibleDescription(f"{summary[:_LONGEST_LINE]} {mark}".strip())
            more = "…" if len(summary) > _LONGEST_TIP else ""
            set_tip(self, f"{name}\n{summary[:_LONGEST_TIP]}{more}".strip())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            paint_row(painter, self)
            arrow = "chevron-down" if self.isChecked() else "chevron-right"
            paint_icon(painter, QRect(3, 7, 14, 14), arrow, theme.muted)
            room = self.rect().adjusted(22, 0, -6, 0)
            if self.mark:
                room.setRight(self._paint_mark(painter, room))
            named = QRect(room)
            named.setWidth(room.width() * 2 // 3 if self.summary else room.width())
            colour = theme.muted if self._dimmed else theme.text
            room.setLeft(write(painter, named, self.name, font(), colour) + 10)
            line = " ".join(self.summary[:_LONGEST_LINE].split())
            write(painter, room, line, font(13), theme.muted)

    def _paint_mark(self, painter: QPainter, room: QRect) -> int:
        theme = colours()
        painter.setFont(font(12))
        width = painter.fontMetrics().horizontalAdvance(self.mark) + 12
        pill = QRect(room.right() - width, 5, width, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.soft(theme.warn))
        painter.drawRoundedRect(pill, 4, 4)
        painter.setPen(theme.warn)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.mark)
        return pill.left() - 6


def paint_row(painter: QPainter, button: QAbstractButton) -> None:
    """The background of a flat button that is painted by hand."""
    is_lit = button.underMouse() or button.isChecked()
    if is_lit or button.hasFocus():
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours().accent if button.hasFocus() else colours().hover)
        painter.setBrush(colours().hover if is_lit else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(button.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def write(painter: QPainter, room: QRect, text: str, face: QFont, colour: QColor) -> int:
    """Returns where the text ends."""
    painter.setFont(face)
    painter.setPen(colour)
    metrics = painter.fontMetrics()
    fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, fitted)
    return room.left() + metrics.horizontalAdvance(fitted)
