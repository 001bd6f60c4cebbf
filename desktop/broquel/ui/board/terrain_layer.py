"""Drawing a grid's terrain. Each kind has a pattern of its own, so colour is never needed."""

from functools import lru_cache
from math import ceil, floor

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from broquel.core.arithmetic import number
from broquel.core.board.grid import OPEN, Cell, Grid
from broquel.core.board.palette import terrain_of
from broquel.ui.kit.colours import colours, mixed
from broquel.ui.kit.icons import paint_icon
from broquel.ui.kit.painting import blank_pixmap, downscaled, faded
from broquel.ui.kit.theme import font

MIN_PATTERNED_SIDE = 9
"""Pixels a side from which a cell has room for a pattern. Below it, darker is more cover."""
_MIN_LABELLED_SIDE = 20
_WOODEN = ("door", "barricade", "high_barricade", "trunk")
_GREEN = ("tree", "undergrowth")
_INK_BY_DEGREE = (0.16, 0.42, 0.7, 1.0)


class TerrainLayer:
    """The terrain that is in view, kept as one picture for as long as neither changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._picture = QPixmap()

    def picture(
        self,
        grid: Grid,
        under: QPixmap | None,
        size: QSize,
        ratio: float,
        origin: QPointF,
        scale: float,
    ) -> QPixmap:
        key = (grid, size.toTuple(), ratio, origin.toTuple(), scale, colours().dark)
        if key != self._key:
            self._key, self._picture = key, blank_pixmap(size.width(), size.height(), ratio)
            with QPainter(self._picture) as painter:
                painter.translate(origin)
                view = QRectF(-origin, size.toSizeF())
                _paint(painter, grid, under, view, scale, ratio)
        return self._picture


def _paint(
    painter: QPainter, grid: Grid, under: QPixmap | None, view: QRectF, scale: float, ratio: float
) -> None:
    theme = colours()
    board = QRectF(0, 0, grid.width * scale, grid.height * scale)
    painter.fillRect(board, theme.surface)
    if under:
        under = downscaled(under, board.width() * ratio)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(board, under, QRectF(under.rect()))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    columns = range(max(0, floor(view.left() / scale)), min(grid.width, ceil(view.right() / scale)))
    rows = range(max(0, floor(view.top() / scale)), min(grid.height, ceil(view.bottom() / scale)))
    if scale >= 5:
        painter.setPen(faded(theme.text, 0.3) if under else theme.border)
        shown = board.intersected(view)
        lines = [QLineF(x * scale, shown.top(), x * scale, shown.bottom()) for x in columns]
        lines += [QLineF(shown.left(), y * scale, shown.right(), y * scale) for y in rows]
        painter.drawLines(lines)
    if scale < MIN_PATTERNED_SIDE:
        painter.drawImage(board, _overview(grid, theme.dark))
    else:
        _paint_tiles(painter, grid, columns, rows, int(scale), ratio, under is not None)
    painter.setPen(theme.outline)
    painter.drawRect(board)


def _paint_tiles(
    painter: QPainter,
    grid: Grid,
    columns: range,
    rows: range,
    side: int,
    ratio: float,
    backed: bool,
) -> None:
    dark = colours().dark
    for y in rows:
        for x in columns:
            if (cell := grid.cell((x, y))) is not OPEN:
                painter.drawPixmap(x * side, y * side, tile(cell, side, ratio, dark, backed))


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
