"""Line icons, coloured when they are painted, so that they follow the theme and stay sharp."""

from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

import broquel_resources
from broquel.ui.kit.colours import colours

FOLDER = Path(broquel_resources.__file__).parent / "icons"


@cache
def icon(name: str, tone: str = "text") -> QIcon:
    """The icon in `name`.svg. `tone` names one of the theme's colours."""
    if not (FOLDER / f"{name}.svg").is_file():
        raise LookupError(f"there is no icon called {name!r}")
    return QIcon(_Engine(name, tone))


def application_icon() -> QIcon:
    return QIcon(str(FOLDER / "broquel.svg"))


def paint_icon(painter: QPainter, rect: QRect | QRectF, name: str, colour: QColor) -> None:
    """Draw an icon as vectors, for delegates and for scenes that zoom."""
    _renderer(name, colour.name()).render(painter, QRectF(rect))


class IconLabel(QWidget):
    """An icon beside some text. It is decoration, and says nothing that the text does not."""

    def __init__(self, name: str, tone: str = "muted", size: int = 18) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_icon(name, tone)

    def set_icon(self, name: str, tone: str = "muted") -> None:
        self._icon = icon(name, tone)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


@lru_cache(maxsize=256)
def _renderer(name: str, colour: str) -> QSvgRenderer:
    drawing = (FOLDER / f"{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))


@lru_cache(maxsize=256)
def _pixmap(name: str, colour: str, side: int) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    if side > 0:
        with QPainter(pixmap) as painter:
            _renderer(name, colour).render(painter)
    return pixmap


class _Engine(QIconEngine):
    def __init__(self, name: str, tone: str) -> None:
        super().__init__()
        self._name = name
        self._tone = tone

    def _colour(self, mode: QIcon.Mode) -> QColor:
        colour: QColor = getattr(colours(), self._tone)
        return colours().disabled if mode == QIcon.Mode.Disabled else colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(QPoint(), QSize(side, side))
        square.moveCenter(rect.center())
        paint_icon(painter, square, self._name, self._colour(mode))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        side = min(size.width(), size.height())
        return QPixmap(_pixmap(self._name, self._colour(mode).name(), side))

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._tone)
