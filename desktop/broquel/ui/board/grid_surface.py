"""Where a grid's cells are on screen: what its view, gestures and menus share."""

from math import floor

from PySide6.QtCore import QPointF, QRectF

from broquel.app.table.brushes import Brush
from broquel.core.board.grid import Point
from broquel.core.board.palette import terrain
from broquel.core.fight.actions import Paint
from broquel.core.fight.state import Combatant
from broquel.ui.board.terrain_layer import MIN_PATTERNED_SIDE
from broquel.ui.board.tokens import Tokens
from broquel.ui.board.view import BoardView


class GridSurface(BoardView):
    scales = (2.0, 72.0, 140.0)

    def __init__(self, tokens: Tokens, preparing: bool) -> None:
        super().__init__(tokens, preparing)
        self.brush = Brush(terrain("wall"))

    def extent(self) -> QRectF:
        grid = self.fight.grid
        return QRectF(0, 0, grid.width, grid.height) if grid else QRectF()

    def snapped(self, scale: float) -> float:
        """Whole pixels keep the patterns and the lines sharp."""
        return floor(scale) if scale >= MIN_PATTERNED_SIDE else scale

    def cell_at(self, at: QPointF) -> Point:
        point = self.to_drawing(at)
        return floor(point.x()), floor(point.y())

    def cells_rect(self, corner: Point, size: int = 1) -> QRectF:
        at, side = self.to_widget(*corner), size * self.scale
        return QRectF(at.x(), at.y(), side, side)

    def token_rect(self, fighter: Combatant) -> QRectF | None:
        return self.cells_rect(fighter.body.at, fighter.body.size) if fighter.body else None

    def toggle_door(self, cell: Point) -> None:
        if grid := self.fight.grid:
            self.act([Paint(((cell, grid.cell(cell).toggled()),))])
