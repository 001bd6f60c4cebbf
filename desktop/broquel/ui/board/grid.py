"""The grid: terrain, tokens, and what the next attack or effect would meet."""

from collections.abc import Iterable
from functools import partial
from typing import cast

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QMenu

from broquel.app.table import wall_drawing
from broquel.app.table.board_odds import BoardOdds, Plan
from broquel.app.table.brushes import described
from broquel.core.board.grid import OPEN, Grid, Point
from broquel.core.board.reach import AHEAD, FACINGS, Facing
from broquel.core.board.sight import Line
from broquel.core.board.walls import Position, Wall
from broquel.core.fight.actions import Move
from broquel.core.fight.fog import Fog
from broquel.core.fight.marked_areas import MarkedArea, marked_areas
from broquel.core.fight.state import Combatant, Fight
from broquel.core.messages import Words, msg, tr
from broquel.core.phrases import joined
from broquel.ui.board import overlays
from broquel.ui.board.canvas import strips_around
from broquel.ui.board.fog_layer import UNSEEN, FogLayer
from broquel.ui.board.gestures import Gesture, Status
from broquel.ui.board.grid_gestures import BRUSH, FOG, DragToken, GridGesture, Stroke
from broquel.ui.board.grid_surface import GridSurface
from broquel.ui.board.menus import fill_grid_menu, offer_attacks_on
from broquel.ui.board.rulers import paint_rulers, scroll_between_rulers
from broquel.ui.board.terrain_layer import TerrainLayer
from broquel.ui.board.tokens import MIN_DETAILED_SIDE, OVERHANG, Tokens
from broquel.ui.board.view import ARROWS, Key, KeyHandler
from broquel.ui.board.wall_gestures import (
    DRAW_ROOM,
    DRAW_WALL,
    ERASE_WALL,
    WALL_TOOLS,
    wall_gesture,
)
from broquel.ui.board.wall_painting import paint_handle
from broquel.ui.kit.colours import DARK, colours
from broquel.ui.kit.theme import font

_GMS_FOG_OPACITY = 0.55
_PAN_PAUSE_MILLISECONDS = 120


class GridView(GridSurface):
    def __init__(self, tokens: Tokens, preparing: bool) -> None:
        super().__init__(tokens, preparing)
        self._cursor: Point | None = None
        """The cell under the pointer, or the one that the arrow keys have reached."""
        self._wall: Wall | None = None
        self._snap: Position | None = None
        """The wall under the pointer, and where a new one would start."""
        self._ground = TerrainLayer(self, tokens.for_players, has_handles=not tokens.for_players)
        self._fog_layer = FogLayer()
        self._own_areas: tuple[object, list[MarkedArea]] = (None, [])
        self._present_sight: tuple[object, Fog | None] = (None, None)
        self._seen_through: tuple[object, Grid | None] = (None, None)
        self._pan_timer = QTimer(self, singleShot=True, interval=_PAN_PAUSE_MILLISECONDS)
        """It runs while a pan goes on."""
        self._pan_timer.timeout.connect(self.refresh)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def present_plan(self) -> Plan:
        is_free = self._cursor and not self.tool and not self.read_only
        is_aiming = is_free and BoardOdds(self.game, self.fight, self.plan).has_area
        if is_aiming and self.wall_start:
            return replace(self.plan, origin=self.wall_start, towards=self._cursor)
        return replace(self.plan, origin=self._cursor, towards=None) if is_aiming else self.plan

    # Drawing.

    def show_walls_over_picture(self, shown: bool) -> None:
        self._ground.walls_over_picture = shown
        self.update()

    def show_pan(self, shift: QPoint) -> None:
        """What is on screen is moved, so only the strips that come into view are painted."""
        scroll_between_rulers(self, shift)
        self._pan_timer.start()

    def refresh_after_wheel(self) -> None:
        if not self._pan_timer.isActive():
            self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        grid = self.shown.grid
        region = cast("Iterable[QRect]", event.region())
        strips = list(region) if self._pan_timer.isActive() else []
        area = sum(strip.width() * strip.height() for strip in strips)
        if grid is None or not 0 < 2 * area < self.width() * self.height():
            super().paintEvent(event)
            return
        # Labels are placed to suit the whole view, so they wait until the pan has stopped.
        with QPainter(self) as painter:
            for strip in strips:
                self._ground.paint_part(painter, strip)
                painter.setClipRect(strip)
                self._draw_part(painter, grid, strip)

    def paint_background(self, painter: QPainter) -> None:
        if grid := self.shown.grid:
            self._ground.paint(painter, self._ground_of(grid), self.tokens.picture(grid.picture))
        else:
            super().paint_background(painter)

    def _ground_of(self, grid: Grid) -> Grid:
        """The ground under a wall that can be seen through is drawn as open."""
        areas = self._marked_areas()
        if self._seen_through[0] is not areas:
            clear = [(p, cell) for area in areas for p, cell in area.shows_through]
            self._seen_through = (areas, grid.painted(clear) if clear else None)
        return self._seen_through[1] or grid

    def draw(self, painter: QPainter) -> None:
        grid = self.shown.grid
        if grid is None:
            return
        tokens = self._draw_part(painter, grid, self.rect())
        taken = [*tokens.values(), *self._draw_covered_handles(painter, grid, tokens)]
        if self.scale >= MIN_DETAILED_SIDE:
            taken += overlays.paint_area_names(painter, self, self._marked_areas(), taken)
        if not self.tokens.for_players:
            self._draw_odds(painter, tokens, taken)
        if self.gesture and self.gesture.started:
            self.gesture.draw_label(painter)

    def _draw_part(self, painter: QPainter, grid: Grid, part: QRect) -> dict[str, QRectF]:
        """All but the ground and the labels. Returns the places of the tokens there, by id."""
        board_odds, theme = self.board_odds, colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for area in self._marked_areas():
            overlays.paint_marked_area(painter, self, area)
        if self.fog:
            self._draw_fog_for_players(painter, self.fog)
        elif self.tool == FOG and grid.has_fog:
            self._draw_fog_for_gm(painter, grid)
        if board_odds.area:
            area_colour = theme.muted if board_odds.objection else theme.bad
            overlays.paint_cells(painter, self, board_odds.area, area_colour)
        elif board_odds.actor and board_odds.front:
            front = frozenset(filter(grid.contains, board_odds.front))
            overlays.paint_cells(painter, self, front, theme.accent)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.gesture:
            self._draw_cursor(painter)
        overlays.paint_lines(painter, self, self.sight_lines())
        if self.gesture and self.gesture.started:
            self.gesture.draw(painter)
        tokens = self._tokens_in(part)
        for id, rect in tokens.items():
            self._ring(painter, id, rect)
            self.tokens.paint(painter, rect, self.shown.combatants[id], on_grid=True)
        pointed = None if self.tokens.for_players else self._cursor
        look = (DARK, UNSEEN) if self.fog else (theme, theme.window)
        paint_rulers(painter, self, part, grid, pointed, *look)
        return tokens

    def _tokens_in(self, part: QRect) -> dict[str, QRectF]:
        reach = part.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG).toRectF()
        left, top = self.cell_at(reach.topLeft())
        right, bottom = self.cell_at(reach.bottomRight())
        return {
            fighter.id: self.cells_rect(body.at, body.size)
            for fighter in self.visible()
            if (body := fighter.body)
            and left - body.size < body.at[0] <= right
            and top - body.size < body.at[1] <= bottom
        }

    def _draw_covered_handles(
        self, painter: QPainter, grid: Grid, tokens: dict[str, QRectF]
    ) -> list[QRectF]:
        """The handles of the doors beside tokens, again over all of them but their lettering.

        Returns their places.
        """
        if self.tokens.for_players or not grid.walls:
            return []
        bodies = (self.shown.combatants[id].body for id in tokens)
        near = grid.wall_index.touching(cell for body in bodies if body for cell in body.cells)
        if not (doors := [wall for wall in near if wall.door]):
            return []
        free = QRegion(self.rect())
        for id, rect in tokens.items():
            for place in self.tokens.lettering(rect, self.shown.combatants[id]):
                free -= QRegion(place.toAlignedRect())
        painter.save()
        painter.setClipRegion(free)
        places = [
            paint_handle(painter, self.to_widget(*door.middle), self.scale, door.door == "open")
            for door in doors
        ]
        painter.restore()
        return places

    def _marked_areas(self) -> list[MarkedArea]:
        if self.areas is not None:
            return self.areas
        if self._own_areas[0] is not self.shown:
            self._own_areas = (self.shown, list(marked_areas(self.shown)))
        return self._own_areas[1]

    def _draw_cursor(self, painter: QPainter) -> None:
        theme = colours()
        if self.tool in (DRAW_WALL, DRAW_ROOM) and self._snap:
            painter.setPen(QPen(theme.surface, 2))
            painter.setBrush(theme.accent)
            painter.drawEllipse(self.to_widget(*self._snap), 5, 5)
        elif self.tool in WALL_TOOLS and self._wall:
            painter.setPen(QPen(theme.accent, 5, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(self.to_widget(*self._wall.start), self.to_widget(*self._wall.end))
        elif self._cursor and (self.tool or self.board_odds.area):
            rect = self.cells_rect(self._cursor)
            overlays.paint_ring(painter, rect, theme.text, Qt.PenStyle.DotLine)

    def _draw_fog(self, painter: QPainter, fog: Fog) -> None:
        board = QRectF(self.origin, self.extent().size() * self.scale)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(board, self._fog_layer.picture(fog))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _draw_fog_for_players(self, painter: QPainter, fog: Fog) -> None:
        """It also fills the room round the board, where walls on the border would show."""
        self._draw_fog(painter, fog)
        board = QRectF(self.origin, self.extent().size() * self.scale).toAlignedRect()
        for rect in strips_around(self.rect(), board.adjusted(1, 1, -1, -1)):
            painter.fillRect(rect, UNSEEN)
        if not fog.seen and not any(cell.fog == "revealed" for cell in fog.grid.kinds):
            painter.setPen(DARK.muted)
            painter.setFont(font(17))
            words = tr("The party is not on the board yet.")
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, words)

    def _draw_fog_for_gm(self, painter: QPainter, grid: Grid) -> None:
        """What the party sees now, and the edges of what the GM has revealed or hidden."""
        fight, fog = self._present_sight
        if fight is not self.shown or fog is None:
            fog = Fog(self.shown, grid, fog, remembers=False)
            self._present_sight = (self.shown, fog)
        painter.setOpacity(_GMS_FOG_OPACITY)
        self._draw_fog(painter, fog)
        painter.setOpacity(1)
        for mark, colour in (("revealed", DARK.good), ("hidden", DARK.bad)):
            cells = frozenset(point for point, cell in grid.features() if cell.fog == mark)
            overlays.paint_cells(painter, self, cells, colour)

    def sight_lines(self) -> tuple[Line, ...]:
        """Those to whoever is pointed at, or to the target while anything is dragged."""
        if self.tokens.for_players:
            return ()
        lines = () if self.tool else self.board_odds.lines(self.hovered or "")
        is_dragging = self.gesture and self.gesture.started
        return lines or (self.board_odds.lines(self.target or "") if is_dragging else ())

    def _ring(self, painter: QPainter, id: str, rect: QRectF) -> None:
        theme = colours()
        if id == self.shown.turn or id == self.plan.who:
            overlays.paint_ring(painter, rect, theme.accent, Qt.PenStyle.SolidLine)
        elif id == self.target:
            overlays.paint_ring(painter, rect, theme.bad, Qt.PenStyle.DashLine)
        elif id == self.selected and not self.read_only:
            overlays.paint_ring(painter, rect, theme.muted, Qt.PenStyle.DotLine)

    def _draw_odds(self, painter: QPainter, shown: dict[str, QRectF], taken: list[QRectF]) -> None:
        board_odds = self.board_odds
        focus = self.hovered if board_odds.mark(self.hovered or "") else self.target
        # The status line has the rest of a target's odds, unless a gesture is using it.
        in_full = focus if focus == self.hovered or self.gesture else None
        for id in (focus, *(id for id in board_odds.targets if id != focus)):
            mark = board_odds.mark(id) if id and id in shown else None
            # From afar, labels on those who cannot be attacked would only bury the tokens.
            if (
                id
                and mark
                and (mark.chance is not None or id == focus or self.scale >= MIN_DETAILED_SIDE)
            ):
                looks = id == focus, id == in_full
                taken.append(overlays.paint_odds(painter, shown[id], mark, *looks, taken))

    def status(self) -> Status:
        grid, board_odds = self.fight.grid, self.board_odds
        if self.tool:
            return self._tool_hint(), ""
        if board_odds.objection:
            return board_odds.objection, "warn"
        if board_odds.has_two_ends:
            return self._wall_hint(), ""
        if board_odds.has_area:
            return board_odds.catch or msg("Point at the board to aim, and click."), ""
        if self._wall and (self._wall.door or not self.hovered):
            return wall_drawing.described(self._wall), ""
        if (
            grid
            and self._cursor
            and not self.hovered
            and (words := self._about(grid, self._cursor))
        ):
            return words, ""
        if found := self.token_status():
            return found
        if self.read_only:
            return "", ""
        if self.game.has_facing:
            return msg("Drag a token or use the arrow keys. R turns it."), ""
        return msg("Drag a token or use the arrow keys. Right-click for more."), ""

    def _about(self, grid: Grid, point: Point) -> str:
        """What is at a cell, if anything is."""
        areas = [area for area in self._marked_areas() if point in area.cells]
        names = dict.fromkeys(map(overlays.area_label, areas))
        cell = replace(grid.cell(point), fog="")
        can_attack = any(area.hp for area in areas) and not self.read_only
        hint = tr("Click to attack it.") if can_attack else None
        return joined(*names, None if cell == OPEN else described(cell), hint)

    def _wall_hint(self) -> Words:
        if self.wall_start is None:
            return msg(
                "Click one end of the wall and then the other, or twice for the shape shown."
            )
        is_catching = bool(self.board_odds.targets)
        return (
            self.board_odds.catch
            if is_catching
            else msg("Click the wall's other end. Esc starts again.")
        )

    def _tool_hint(self) -> Words:
        if self.tool in WALL_TOOLS:
            return WALL_TOOLS[self.tool]
        if self.tool == FOG:
            return msg("Paint what the players' window shows. Shift drags a rectangle.")
        if self.brush.terrain is None:
            elevation = self.brush.elevation
            return msg("Painting elevation {n}. The terrain stays as it is.", n=elevation)
        return described(self.brush.over(OPEN))

    # Pointer and keys.

    def show_fight(self, fight: Fight) -> None:
        if fight.board is not self.fight.board:
            self._wall = None
        super().show_fight(fight)

    def hover(self, at: QPointF | None) -> bool:
        grid, before = self.fight.grid, (self._cursor, self._wall, self._snap)
        cell = None if at is None else self.cell_at(at)
        self._cursor = cell if cell and grid and grid.contains(cell) else None
        self._wall = None if at is None or self.read_only else self.wall_at(at)
        self._snap = None
        if grid and at is not None and self.tool in (DRAW_WALL, DRAW_ROOM):
            self._snap = wall_drawing.snapped(grid, self.position_at(at), self.pointer_reach, True)
        if not self.tool:
            is_on_door = self._wall and self._wall.door and not self.board_odds.has_area
            shapes = Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if is_on_door else shapes.ArrowCursor)
        return super().hover(at) or before != (self._cursor, self._wall, self._snap)

    def drag_token(self, fighter: Combatant, at: QPointF | None) -> Gesture:
        return DragToken(self, fighter, None if at is None else self.cell_at(at))

    def gesture_at(self, at: QPointF, shift: bool) -> Gesture | None:
        if self.tool in WALL_TOOLS and self.fight.grid:
            return wall_gesture(self, self.fight.grid, self.position_at(at), shift)
        return Stroke(self, self.cell_at(at), shift) if self.tool else None

    def click(self, at: QPointF) -> bool:
        grid, cell = self.fight.grid, self.cell_at(at)
        wall = self.wall_at(at)
        if wall and wall.door and not self.board_odds.has_area:
            self.toggle_thin_door(wall)
            return True
        if not (grid and grid.contains(cell)):
            return False
        if self.board_odds.has_area:
            self._aim(cell)
            return True
        if grid.cell(cell).door and self.token_at(at) is None:
            self.toggle_door(cell)
            return True
        return self.token_at(at) is None and offer_attacks_on(self, cell, at)

    def _aim(self, cell: Point) -> None:
        start, self.wall_start = self.wall_start, None
        if start is None and self.board_odds.has_two_ends:
            self.wall_start = cell
        elif start is None or start == cell:
            self.plan = replace(self.plan, origin=cell, towards=None)
            self.aimed.emit(cell)
        else:
            self.plan = replace(self.plan, origin=start, towards=cell)
            self.wall_aimed.emit(start, cell)

    def key_handler(self, key: int, shift: bool) -> KeyHandler | None:
        has_cursor = bool(self.tool or self.gesture or self.board_odds.has_area)
        if key in ARROWS:
            move = self._move_cursor if has_cursor else self._face if shift else self._step
            return partial(move, ARROWS[key])
        if key in (Key.Key_Return, Key.Key_Enter) and has_cursor and self._cursor:
            return partial(self._use_cursor, self._cursor, shift)
        if key == Key.Key_R and self.game.has_facing:
            return partial(self.turn, -1 if shift else 1)
        return None

    def turn(self, quarters: int = 1) -> None:
        if fighter := self.fighter(self.selected):
            self._face(FACINGS[(FACINGS.index(fighter.facing) + quarters) % len(FACINGS)])

    def _face(self, facing: Facing) -> None:
        fighter = self.fighter(self.selected)
        if fighter and self.game.has_facing and facing != fighter.facing:
            self.act([Move(fighter.id, facing=facing)])

    def _step(self, towards: Facing) -> None:
        if (fighter := self.fighter(self.selected)) and fighter.body:
            self.act([Move(fighter.id, _beside(fighter.body.at, towards))])
            self.bring_into_view(self.fighter(fighter.id))

    def _move_cursor(self, towards: Facing) -> None:
        gesture = self.gesture if isinstance(self.gesture, GridGesture) else None
        fighter = self.board_odds.actor or self.fighter(self.selected)
        home = fighter.body.at if fighter and fighter.body else (0, 0)
        cell = _beside(gesture.cell if gesture else self._cursor or home, towards)
        if self.fight.grid and self.fight.grid.contains(cell):
            self._cursor = self._snap = cell
            self.reveal(self.cells_rect(cell))
            if gesture:
                gesture.move_to_cell(cell)

    def _use_cursor(self, cell: Point, shift: bool) -> None:
        if not self.tool:
            self._aim(cell)
            return
        if self.tool in WALL_TOOLS and self.fight.grid:
            start = (cell[0] + 0.5, cell[1] + 0.5) if self.tool == ERASE_WALL else cell
            self.gesture = wall_gesture(self, self.fight.grid, start, is_free=False)
            return
        self.gesture = Stroke(self, cell, shift)
        if self.tool == BRUSH or (self.tool == FOG and not shift):
            self.finish_gesture()

    def fill_menu(self, menu: QMenu, at: QPointF | None, fighter: Combatant | None) -> None:
        fill_grid_menu(menu, self, at, fighter)


def _beside(cell: Point, towards: Facing) -> Point:
    across, down = AHEAD[towards]
    return cell[0] + across, cell[1] + down
