"""Dragging a token across a grid, and painting on it."""

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from broquel.app.table import brushes
from broquel.core import sheet
from broquel.core.board.grid import Point
from broquel.core.board.paths import Route
from broquel.core.fight import movement
from broquel.core.fight.actions import Action, Move, SetBoard
from broquel.core.fight.events import Painted, Update, applied
from broquel.core.fight.state import Combatant, Fight
from broquel.core.lengths import length
from broquel.core.messages import Words, counted, msg, render
from broquel.ui.board.gestures import Gesture, Status
from broquel.ui.board.grid_surface import GridSurface
from broquel.ui.board.overlays import paint_pill, paint_ring
from broquel.ui.kit.colours import colours

BRUSH, LINE, RECTANGLE, FOG = "brush", "line", "rectangle", "fog"


class GridGesture(Gesture):
    """It follows a cell, which the pointer or the arrow keys move."""

    def __init__(self, view: GridSurface, cell: Point) -> None:
        self.view, self.cell = view, cell
        self._shown = view.fight

    def move(self, at: QPointF) -> None:
        self.move_to_cell(self.view.cell_at(at))

    def move_to_cell(self, cell: Point) -> None:
        raise NotImplementedError

    def preview(self, fight: Fight) -> Fight:
        return self._shown


class DragToken(GridGesture):
    def __init__(self, view: GridSurface, fighter: Combatant, held: Point | None) -> None:
        super().__init__(view, held or (-1, -1))
        self._fighter = fighter
        home = fighter.body.at if fighter.body and held else self.cell
        self._grab_offset = (self.cell[0] - home[0], self.cell[1] - home[1])
        self._to = home
        self._route: Route | None = None
        self._problem: Status | None = None

    def move_to_cell(self, cell: Point) -> None:
        if cell == self.cell:
            return
        fight, fighter = self.view.fight, self._fighter
        self.cell, self._to = cell, (cell[0] - self._grab_offset[0], cell[1] - self._grab_offset[1])
        problem = movement.place_problem(fight, replace(fighter, at=self._to))
        self._route = None if problem else movement.route(fight, fighter, self._to)
        self._problem, self._shown = None, fight
        if problem:
            why = msg("{who} cannot stand there: {why}", who=fighter.who, why=problem)
            self._problem = (why, "error")
        else:
            self._shown = applied(fight, Update(fighter.id, at=self._to))

    def status(self) -> Status:
        fighter = self._fighter
        if self._problem:
            return self._problem
        if fighter.at is None:
            return msg("Click where {who} stands. Esc cancels.", who=fighter.who), ""
        if self._route is None:
            x, y = self._to
            return msg("No path leads {who} to [{x}, {y}].", who=fighter.who, x=x, y=y), "warn"
        text = msg(
            "The path costs {cost}, and {who} has {left} left to move.",
            who=fighter.who,
            **self._lengths(self._route),
        )
        return text, "warn" if self._route.cost > self._movement_left else ""

    def _lengths(self, route: Route) -> dict[str, Words]:
        rulings = self.view.fight.rulings
        return {"cost": length(rulings, route.cost), "left": length(rulings, self._movement_left)}

    @property
    def _movement_left(self) -> int:
        return movement.left_to_move(self._fighter)

    def draw(self, painter: QPainter) -> None:
        view, size = self.view, sheet.SIZE.of(self._fighter.sheet)
        rect = view.cells_rect(self._to, size)
        if self._problem:
            paint_ring(painter, rect, colours().bad, Qt.PenStyle.SolidLine)
            painter.drawLine(rect.topLeft(), rect.bottomRight())
            painter.drawLine(rect.topRight(), rect.bottomLeft())
        elif self._route and self._route.cost:
            colour = getattr(colours(), self._tone(self._route))
            stops = [view.cells_rect(cell, size).center() for cell in self._route.cells]
            for ink, width in ((colours().surface, 5), (colour, 2.5)):
                painter.setPen(
                    QPen(ink, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
                )
                painter.drawPolyline(stops)
            painter.setBrush(colours().surface)
            painter.drawEllipse(QRectF(stops[0].x() - 4, stops[0].y() - 4, 8, 8))

    def draw_label(self, painter: QPainter) -> None:
        if self._route and self._route.cost:
            rect = self.view.cells_rect(self._to, sheet.SIZE.of(self._fighter.sheet))
            below = QPointF(rect.center().x(), rect.bottom() + 1)
            spent = msg("{cost} of {left}", **self._lengths(self._route))
            paint_pill(painter, below, render(spent), self._tone(self._route), "move")

    def _tone(self, route: Route) -> str:
        return "warn" if route.cost > self._movement_left else "accent"

    def actions(self) -> list[Action]:
        return [] if self._to == self._fighter.at else [Move(self._fighter.id, self._to)]


class Stroke(GridGesture):
    """A rectangle of something solid is the walls of a room, unless Shift fills it.

    Fog is painted as with a brush, or with Shift as a rectangle.
    """

    started = True

    def __init__(self, view: GridSurface, start: Point, shift: bool) -> None:
        super().__init__(view, start)
        self._start, self._filled = start, shift or not view.brush.blocks
        self._tool = (RECTANGLE if shift else BRUSH) if view.tool == FOG else view.tool
        self._points = [start]
        self._update()

    def move_to_cell(self, cell: Point) -> None:
        grid, tool = self.view.fight.grid, self._tool
        if cell == self.cell or grid is None:
            return
        if tool == RECTANGLE:
            corner = min(max(cell[0], 0), grid.width - 1), min(max(cell[1], 0), grid.height - 1)
            self._points = brushes.rectangle(self._start, corner, self._filled)
        elif tool == LINE:
            self._points = brushes.line(self._start, cell)
        else:
            self._points += brushes.line(self.cell, cell)
        self.cell = cell
        self._update()

    def _update(self) -> None:
        fight = self.view.fight
        self._paint = brushes.painting(fight, self.view.brush, self._points)
        self._shown = applied(fight, Painted(self._paint.cells))

    def status(self) -> Status:
        cells = len(self._paint.cells)
        return counted(
            "Painting {n} cell. Esc cancels.", "Painting {n} cells. Esc cancels.", cells
        ), ""

    def actions(self) -> list[Action]:
        grid = self.view.fight.grid
        if self.view.tool == FOG and self._paint.cells and grid and not grid.has_fog:
            return [SetBoard(replace(grid, fog=True)), self._paint]
        return [self._paint] if self._paint.cells else []
