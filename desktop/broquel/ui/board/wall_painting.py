"""Drawing thin walls. Each kind has a line of its own, so colour is never needed."""

from collections.abc import Iterable
from functools import lru_cache
from math import floor

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from broquel.core.board.cover import Cover
from broquel.core.board.walls import Wall
from broquel.ui.kit.colours import DARK, LIGHT, colours
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.painting import blank_pixmap, faded

_DOOR, _WINDOW = QColor("#f0a828"), QColor("#58c4f0")
_DASHES = {Cover.HALF: [1.0, 1.2], Cover.THREE_QUARTERS: [3.0, 1.0]}
_MIN_HANDLED_SIDE = 16
"""Pixels to a cell from which a door has room for its handle."""


def paint_walls(
    painter: QPainter,
    walls: Iterable[Wall],
    scale: float,
    over_picture: bool,
    with_handles: bool = False,
    is_bold: bool = False,
) -> None:
    """The painter's origin is the board's, and `scale` is its pixels to a cell.

    A picture has its own walls, so over one a wall's line is thin, unless `is_bold`.
    """
    groups: dict[tuple[str, bool, Cover], list[QLineF]] = {}
    for wall in walls:
        (x1, y1), (x2, y2) = wall.start, wall.end
        line = QLineF(x1 * scale, y1 * scale, x2 * scale, y2 * scale)
        groups.setdefault((wall.door, wall.window, wall.degree), []).append(line)
    width = min(6.0, max(1.5, scale / 11))
    for (door, window, degree), lines in sorted(groups.items()):
        is_thin = over_picture and not (is_bold or door or window)
        own_width = max(1.0, width / 3) if is_thin else width
        for pen in _pens(door, window, degree, own_width, over_picture, colours().dark):
            painter.setPen(pen)
            painter.drawLines(lines)
        if door and with_handles:
            for line in lines:
                paint_handle(painter, line.center(), scale, door == "open")


def paint_handle(painter: QPainter, middle: QPointF, scale: float, is_open: bool) -> QRectF:
    """A door's handle, where there is room for it. Returns the place that it took."""
    if scale < _MIN_HANDLED_SIDE:
        return QRectF()
    side = min(20, max(12, round(scale * 0.4)))
    x, y = floor(middle.x() - side / 2 + 0.5), floor(middle.y() - side / 2 + 0.5)
    painter.drawPixmap(x, y, _handle(is_open, side, painter.device().devicePixelRatioF()))
    return QRectF(x, y, side, side)


@lru_cache(maxsize=64)
def _pens(
    door: str, window: bool, degree: Cover, width: float, over_picture: bool, dark: bool
) -> list[QPen]:
    """From the bottom up. Over a picture the line is edged."""
    ink, edge = (LIGHT.surface, DARK.window) if over_picture else (colours().text, None)
    dashes = _DASHES.get(degree, [])
    if door or window:
        ink, edge = _DOOR if door else _WINDOW, DARK.window
        dashes = [0.5, 1.5] if door == "open" else dashes
    cap = Qt.PenCapStyle.FlatCap if edge or dashes else Qt.PenCapStyle.SquareCap
    line = QPen(ink, width, c=cap)
    if dashes:
        line.setDashPattern([length * max(1, 3 / width) for length in dashes])
    if edge is None or door == "open":
        return [line]
    pens = [QPen(faded(edge, 0.85), width + 2, c=cap), line]
    return [*pens, QPen(edge, 1, c=cap)] if window and width >= 3 else pens


@lru_cache(maxsize=32)
def _handle(is_open: bool, side: int, ratio: float) -> QPixmap:
    pixmap, rect = blank_pixmap(side, side, ratio), QRectF(0.5, 0.5, side - 1, side - 1)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(_DOOR if is_open else DARK.window)
        painter.setBrush(DARK.window if is_open else _DOOR)
        painter.drawRoundedRect(rect, 4, 4)
        name, ink = ("door-open", _DOOR) if is_open else ("door", DARK.window)
        paint_icon(painter, rect.adjusted(1, 1, -1, -1), name, ink)
    return pixmap
