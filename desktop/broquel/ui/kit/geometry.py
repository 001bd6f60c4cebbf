"""Keeping windows and popups on a screen."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

_GAP = 4


def within(rect: QRect, room: QRect) -> QRect:
    """`rect`, shrunk and moved no more than it takes to lie inside `room`."""
    size = rect.size().boundedTo(room.size())
    x = max(room.x(), min(rect.x(), room.x() + room.width() - size.width()))
    y = max(room.y(), min(rect.y(), room.y() + room.height() - size.height()))
    return QRect(QPoint(x, y), size)


def place_on_screen(window: QWidget, wanted: QRect) -> None:
    """Give `window` a saved geometry, or the nearest one if that monitor is gone."""
    screen = QGuiApplication.screenAt(wanted.center()) or QGuiApplication.primaryScreen()
    window.setGeometry(within(wanted, screen.availableGeometry()))


def place_beside(popup: QWidget, anchor: QWidget) -> None:
    """Under `anchor`, or over it where there is no room below."""
    room = anchor.screen().availableGeometry()
    corner = anchor.mapToGlobal(QPoint())
    place = QRect(corner + QPoint(0, anchor.height() + _GAP), popup.size())
    place.moveRight(min(place.right(), anchor.window().geometry().right() - _GAP))
    if place.bottom() > room.bottom():
        place.moveBottom(corner.y() - _GAP)
    popup.setGeometry(within(place, room))
