"""A map before it is imported: its walls and portals, or the grid on a plain picture."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap

from broquel.core.board.grid import Grid
from broquel.core.board.walls import Position, Wall
from broquel.core.messages import tr
from broquel.exchange.maps import PictureGrid
from broquel.ui.board.canvas import Canvas
from broquel.ui.board.overlays import paint_pill
from broquel.ui.board.terrain_layer import MapPicture, TerrainLayer
from broquel.ui.kit.colours import DARK, LIGHT, colours

_DRAG_THRESHOLD = 5


class MapPreview(Canvas):
    """A drag pans it, and a click is given as a position in the drawing."""

    clicked = Signal(float, float)

    def __init__(self, picture: QPixmap) -> None:
        super().__init__()
        self.picture = picture
        self._pressed = self._last = QPointF()
        self._is_dragged = False
        self.setAccessibleName(tr("Map"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._is_dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        self._is_dragged |= (at - self._pressed).manhattanLength() > _DRAG_THRESHOLD
        if self._is_dragged:
            self.pan_by(at - self._last)
            self._last = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = self.to_drawing(event.position())
        if not self._is_dragged and self.extent().contains(at):
            self.clicked.emit(at.x(), at.y())


class WallsPreview(MapPreview):
    scales = (2.0, 72.0, 140.0)

    def __init__(self, picture: QPixmap, grid: Grid, portals: tuple[Wall, ...]) -> None:
        super().__init__(picture)
        self.grid, self._portals, self._ground = grid, portals, TerrainLayer(self)

    def extent(self) -> QRectF:
        return QRectF(0, 0, self.grid.width, self.grid.height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._ground.paint(painter, self.grid, self.picture)
            for number, portal in enumerate(self._portals, 1):
                paint_pill(
                    painter, self.to_widget(*portal.middle) + QPointF(0, 5), str(number), "text"
                )


class PictureGridPreview(MapPreview):
    """Its units are the picture's pixels."""

    scales = (0.01, 4.0, 8.0)

    def __init__(self, picture: QPixmap) -> None:
        super().__init__(picture)
        self.picture_grid: PictureGrid | None = None
        self.clicks: list[Position] = []
        self._scaled = MapPicture(picture)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def extent(self) -> QRectF:
        return QRectF(self.picture.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().window)
            self._scaled.paint(painter, QRectF(self.origin, self.extent().size() * self.scale))
            lines = self._lines(self.picture_grid) if self.picture_grid else []
            for pen in (QPen(DARK.window, 1), QPen(LIGHT.surface, 1, Qt.PenStyle.DashLine)):
                painter.setPen(pen)
                painter.drawLines(lines)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours().surface, 2))
            painter.setBrush(colours().accent)
            for click in self.clicks:
                painter.drawEllipse(self.to_widget(*click), 5, 5)

    def _lines(self, picture_grid: PictureGrid) -> list[QLineF]:
        xs, ys = (
            [
                picture_grid.corner[axis] + n * picture_grid.cell[axis]
                for n in range(picture_grid.size[axis] + 1)
            ]
            for axis in (0, 1)
        )
        down = [QLineF(self.to_widget(x, ys[0]), self.to_widget(x, ys[-1])) for x in xs]
        return down + [QLineF(self.to_widget(xs[0], y), self.to_widget(xs[-1], y)) for y in ys]
