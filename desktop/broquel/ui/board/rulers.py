"""The numbers of a grid's columns and rows, as the log gives them."""

from functools import lru_cache
from math import ceil, floor

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from broquel.core.board.grid import Grid, Point
from broquel.ui.board.canvas import Canvas
from broquel.ui.kit.colours import Colours
from broquel.ui.kit.painting import blank_pixmap
from broquel.ui.kit.theme import font

WIDTH, HEIGHT = 18, 13


def paint_rulers(
    painter: QPainter,
    view: Canvas,
    part: QRect,
    grid: Grid,
    pointed: Point | None,
    theme: Colours,
    back: QColor,
) -> None:
    """Above and left of the board, or along the view's edges where the board runs past them.

    Only the numbers in `part` of the view are drawn.
    """
    scale, ratio, x0, y0 = view.scale, view.devicePixelRatioF(), view.origin.x(), view.origin.y()
    left, top = max(0, round(x0) - WIDTH - 1), max(0, round(y0) - HEIGHT - 1)
    painter.fillRect(QRect(0, top, view.width(), HEIGHT), back)
    painter.fillRect(QRect(left, 0, WIDTH, view.height()), back)
    every = next((n for n in (1, 2, 5, 10, 20) if n * scale >= WIDTH), 50)
    quiet, strong = (theme.muted.rgba(), back.rgba()), (theme.on_accent.rgba(), theme.accent.rgba())
    for axis, start, near, far, count, side, corner in (
        (0, x0, part.left(), part.right(), grid.width, WIDTH, left + WIDTH),
        (1, y0, part.top(), part.bottom(), grid.height, HEIGHT, top + HEIGHT),
    ):
        if part.left() >= left + WIDTH if axis else part.top() >= top + HEIGHT:
            continue
        first = every * max(0, floor((near - side - start) / scale / every))
        last = min(count, ceil((far + side - start) / scale))
        numbers = [(n, quiet) for n in range(first, last, every)]
        for n, look in [*numbers, (pointed[axis], strong)] if pointed else numbers:
            at = round(start) + round((n + 0.5) * scale - side / 2)
            if at >= corner - side / 2:
                painter.drawPixmap(
                    left if axis else at, at if axis else top, _label(n, *look, ratio)
                )


def scroll_between_rulers(view: Canvas, shift: QPoint) -> None:
    """Move what is on screen after a pan. A ruler on the view's edge moves only along it."""
    across, down, origin = shift.x(), shift.y(), view.origin
    width, height = view.width() - WIDTH, view.height() - HEIGHT
    if not down:
        view.scroll(across, 0, QRect(WIDTH, 0, width, view.height()))
    elif not across:
        view.scroll(0, down, QRect(0, HEIGHT, view.width(), height))
    else:
        view.scroll(across, down, QRect(WIDTH, HEIGHT, width, height))
        view.scroll(across, 0, QRect(WIDTH, 0, width, HEIGHT))
        view.scroll(0, down, QRect(0, HEIGHT, WIDTH, height))
    if across and max(origin.x(), origin.x() - across) > WIDTH:
        view.update(0, 0, WIDTH, view.height())
    if down and max(origin.y(), origin.y() - down) > HEIGHT:
        view.update(0, 0, view.width(), HEIGHT)


@lru_cache(maxsize=1024)
def _label(number: int, ink: int, back: int, ratio: float) -> QPixmap:
    pixmap = blank_pixmap(WIDTH, HEIGHT, ratio)
    pixmap.fill(QColor.fromRgba(back))
    with QPainter(pixmap) as painter:
        painter.setFont(font(10))
        painter.setPen(QColor.fromRgba(ink))
        painter.drawText(QRectF(0, 0, WIDTH, HEIGHT), Qt.AlignmentFlag.AlignCenter, str(number))
    return pixmap
