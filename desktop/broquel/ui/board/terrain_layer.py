"""Drawing a grid's terrain. Each kind has a pattern of its own, so colour is never needed."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from math import ceil, floor, log2

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QMargins, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from broquel.core.arithmetic import number
from broquel.core.board.grid import OPEN, Cell, Grid
from broquel.core.board.palette import terrain_of
from broquel.core.board.walls import Wall
from broquel.ui.board.canvas import Canvas, strips_around
from broquel.ui.board.wall_painting import paint_walls
from broquel.ui.kit.colours import colours, mixed
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.painting import blank_pixmap, faded
from broquel.ui.kit.theme import font

MIN_PATTERNED_SIDE = 9
"""Pixels a side from which a cell has room for a pattern. Below it, darker is more cover."""
_MIN_LABELLED_SIDE = 20
_REST_MILLISECONDS = 120
_MARGINS = QMargins(*[400] * 4)
"""Pixels round the view that are drawn ahead."""
_OVERHANG = 11
"""Pixels by which a wall or the handle of a door can reach into the next cell."""
_LINES_OVER_PICTURE = QColor(0, 0, 0, 60)
_WOODEN = ("door", "barricade", "high_barricade", "trunk")
_GREEN = ("tree", "undergrowth")
_INK_BY_DEGREE = (0.16, 0.42, 0.7, 1.0)


class MapPicture:
    """A picture with its halvings, so that drawing it costs what the screen holds."""

    def __init__(self, picture: QPixmap) -> None:
        self.halvings = [picture]

    def paint(self, painter: QPainter, rect: QRectF, is_smooth: bool = True) -> None:
        width = max(1, rect.width() * painter.device().devicePixelRatioF())
        level = int(log2(max(1, self.halvings[0].width() / width)))
        while len(self.halvings) <= level:
            last, smooth = self.halvings[-1], Qt.TransformationMode.SmoothTransformation
            self.halvings.append(last.scaledToWidth(max(1, last.width() // 2), smooth))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
        painter.drawPixmap(rect, self.halvings[level], QRectF(self.halvings[level].rect()))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


class TerrainLayer:
    """The ground and walls that a view shows, kept as one picture.

    While the view rests, a margin round it is drawn too, for a pan to uncover. A zoom on a map
    draws roughly, and then properly once it has stopped.
    """

    def __init__(self, view: Canvas, for_players: bool = False, has_handles: bool = False) -> None:
        self._view, self._for_players, self._has_handles = view, for_players, has_handles
        self.walls_over_picture = not for_players
        """A picture shows its own walls, so players need only its doors and windows."""
        self._key: object = None
        self._scale = 0.0
        self._picture, self._place, self._drawn = QPixmap(), QRect(), QRect()
        """Its place and the part that is drawn are in pixels from the board's corner."""
        self._grid: Grid | None = None
        self._under: MapPicture | None = None
        self._rest = QTimer(view, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._draw_ahead)

    def paint(self, painter: QPainter, grid: Grid, under: QPixmap | None) -> None:
        view = self._view
        if under is not (self._under.halvings[0] if self._under else None):
            self._under = MapPicture(under) if under else None
        size, ratio = view.size().toTuple(), view.devicePixelRatioF()
        key = (grid, size, ratio, colours().dark, self.walls_over_picture)
        is_zooming = under and key == self._key and view.scale != self._scale
        if key != self._key:
            self._key, self._grid, self._drawn = key, grid, QRect()
        if not is_zooming:
            self._draw(view.rect())
        self.paint_part(painter, view.rect())

    def paint_part(self, painter: QPainter, rect: QRect) -> None:
        """Paint a part of the view, with the ground that `paint` was last given."""
        origin, is_zooming = self._view.origin.toPoint(), self._view.scale != self._scale
        part = rect.translated(-origin)
        if self._drawn.contains(part) and not is_zooming:
            painter.setClipRect(rect)
            painter.drawPixmap(origin + self._place.topLeft(), self._picture)
            painter.setClipping(False)
        else:
            self._draw_part(painter, origin, part, is_rough=is_zooming)
        self._rest.start()

    def _draw_ahead(self) -> None:
        view = self._view
        if view.scale != self._scale:
            view.update()
        self._draw(view.rect() if view.is_fitted else view.rect().marginsAdded(_MARGINS))

    def _draw(self, rect: QRect) -> None:
        """See that the picture holds a part of the view."""
        view, ratio = self._view, self._view.devicePixelRatioF()
        origin = view.origin.toPoint()
        wanted = rect.translated(-origin)
        if view.scale != self._scale:
            self._scale, self._drawn = view.scale, QRect()
        if self._drawn.contains(wanted):
            return
        kept = self._drawn.intersected(wanted) if ratio.is_integer() else QRect()
        if not self._place.contains(wanted) or self._picture.devicePixelRatio() != ratio:
            self._move_picture(wanted, ratio)
        with QPainter(self._picture) as painter:
            for part in strips_around(wanted, kept):
                self._draw_part(painter, -self._place.topLeft(), part, is_rough=False)
        self._drawn = wanted

    def _move_picture(self, place: QRect, ratio: float) -> None:
        """It keeps what the old place and the new have in common."""
        picture = QPixmap(place.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        if not self._drawn.isEmpty():
            with QPainter(picture) as painter:
                painter.drawPixmap(self._place.topLeft() - place.topLeft(), self._picture)
        self._picture, self._place = picture, place

    def _draw_part(self, painter: QPainter, origin: QPoint, part: QRect, is_rough: bool) -> None:
        """`origin` is where the painter has the board's corner."""
        grid = self._grid
        if grid is None:
            return
        board = QRectF(QPointF(), QSizeF(grid.width, grid.height) * self._view.scale).toRect()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.translate(origin)
        painter.setClipRect(part)
        for strip in strips_around(part, board.adjusted(1, 1, -1, -1)):
            painter.fillRect(strip, colours().window)
        self._paint(painter, grid, QRectF(part), is_rough)
        painter.restore()

    def _paint(self, painter: QPainter, grid: Grid, part: QRectF, is_rough: bool) -> None:
        """Draw a part of the board, which is given in pixels from its corner."""
        theme, scale, under = colours(), self._view.scale, self._under
        board = QRectF(0, 0, grid.width * scale, grid.height * scale)
        if under is None or under.halvings[0].hasAlpha():
            painter.fillRect(board, theme.surface)
        if under:
            under.paint(painter, board, not is_rough)
        columns = _in_view(part.left(), part.right(), scale, grid.width)
        rows = _in_view(part.top(), part.bottom(), scale, grid.height)
        if scale >= 5:
            ink = _LINES_OVER_PICTURE if under else theme.border
            shown = board.intersected(part).toAlignedRect()
            for x in columns:
                painter.fillRect(round(x * scale), shown.top(), 1, shown.height(), ink)
            for y in rows:
                painter.fillRect(shown.left(), round(y * scale), shown.width(), 1, ink)
        if grid.kinds and scale < MIN_PATTERNED_SIDE:
            painter.drawImage(board, _overview(grid, theme.dark))
        elif grid.kinds:
            _paint_tiles(painter, grid, columns, rows, scale, under is not None)
        painter.setPen(theme.outline)
        painter.drawRect(board)
        if grid.walls:
            walls: Iterable[Wall] = grid.walls
            if len(columns) * len(rows) < len(grid.walls):
                walls = grid.wall_index.touching(product(columns, rows))
            if under and (is_rough or not self.walls_over_picture):
                walls = (wall for wall in walls if wall.door or wall.window)
            painter.setClipRect(
                board.toAlignedRect().adjusted(-3, -3, 3, 3), Qt.ClipOperation.IntersectClip
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not is_rough)
            paint_walls(
                painter, walls, scale, under is not None, self._has_handles, self._for_players
            )


def _in_view(first: float, last: float, scale: float, count: int) -> range:
    """Columns or rows between two pixels, and those whose walls and handles overhang."""
    first, last = first - _OVERHANG, last + _OVERHANG
    return range(max(0, floor(first / scale)), min(count, ceil(last / scale)))


def _paint_tiles(
    painter: QPainter, grid: Grid, columns: range, rows: range, scale: float, backed: bool
) -> None:
    dark, ratio = colours().dark, painter.device().devicePixelRatioF()
    unmarked = {cell: replace(cell, fog="") for cell in grid.kinds}
    tiles = {
        cell: tile(plain, ceil(scale), ratio, dark, backed)
        for cell, plain in unmarked.items()
        if plain != OPEN
    }
    for y in rows:
        for x in columns:
            if (cell := grid.cell((x, y))) is not OPEN and cell in tiles:
                painter.drawPixmap(round(x * scale), round(y * scale), tiles[cell])


@lru_cache(maxsize=256)
def tile(cell: Cell, side: int, ratio: float, dark: bool, backed: bool = False) -> QPixmap:
    """A cell's pattern in the present theme. `backed` keeps it legible over a picture."""
    pixmap = blank_pixmap(side, side, ratio)
    # At a scale such as 125% it fills its last part of a pixel too, or walls would show seams.
    rect = QRectF(QPointF(), pixmap.deviceIndependentSize())
    key = terrain_of(cell).key
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if backed:
            painter.fillRect(rect, faded(colours().surface, 0.7))
        painter.fillRect(rect, _height_tint(cell))
        if cell.difficult and key != "difficult":
            hatch = faded(colours().muted, 0.3)
            painter.setPen(hatch)
            painter.drawLines([QLineF(side * n / 3, 0, 0, side * n / 3) for n in range(1, 6)])
        if key != "open":
            name = "door_open" if cell.door == "open" else key
            paint_icon(painter, rect, f"terrain/{name}", _ink(key))
        if cell.elevation:
            _paint_height(painter, rect, cell)
    return pixmap


def _paint_height(painter: QPainter, rect: QRectF, cell: Cell) -> None:
    painter.setPen(colours().surface if cell.blocks else colours().muted)
    if rect.width() < _MIN_LABELLED_SIDE:
        painter.drawLine(QLineF(2, 3, 5, 3))
        return
    painter.setFont(font(max(9, min(13, round(rect.width() / 4))), strong=True))
    text = number(cell.elevation, signed=True)
    painter.drawText(rect.adjusted(2, 0, 0, 0), Qt.AlignmentFlag.AlignTop, text)


@lru_cache(maxsize=2)
def _overview(grid: Grid, dark: bool) -> QImage:
    """One pixel to a cell."""
    image = QImage(grid.width, grid.height, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    shades = {cell: _shade(cell).rgba() for cell in grid.kinds}
    for (x, y), cell in grid.features():
        image.setPixel(x, y, shades[cell])
    return image


def _shade(cell: Cell) -> QColor:
    key = terrain_of(cell).key
    return _height_tint(cell) if key == "open" else faded(_ink(key), _INK_BY_DEGREE[cell.degree])


def _ink(key: str) -> QColor:
    theme = colours()
    if key in _WOODEN or key in _GREEN:
        return mixed(theme.muted, theme.warn if key in _WOODEN else theme.good, 0.8)
    return mixed(theme.surface, theme.muted, 0.75) if theme.dark else theme.muted


def _height_tint(cell: Cell) -> QColor:
    colour = colours().warn if cell.elevation > 0 else colours().accent
    return faded(colour, min(0.32, 0.09 * abs(cell.elevation)))
