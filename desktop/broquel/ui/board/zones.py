"""The board of zones: who is where, how far apart, and in range of which weapon."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from broquel.core.board import layout
from broquel.core.board.reach import AHEAD, Facing
from broquel.core.board.zones import Spot, Zones
from broquel.core.fight.actions import Move, SetBoard
from broquel.core.fight.state import Combatant
from broquel.core.messages import counted, msg, tr
from broquel.ui.board.gestures import Gesture, Remark
from broquel.ui.board.tokens import Tokens
from broquel.ui.board.view import ARROWS, BoardView, Command
from broquel.ui.board.zone_gestures import LINK, Arrange, DragToken, Link
from broquel.ui.board.zone_map import ZoneMap, paint_map, spot_at


class ZonesView(BoardView):
    scales = (0.1, 1.25, 2.5)

    def __init__(self, tokens: Tokens, preparing: bool) -> None:
        super().__init__(tokens, preparing)
        self.map = ZoneMap(Zones(), [])
        self.pointed_zone: str | None = None

    @property
    def zones(self) -> Zones:
        return self.fight.board if isinstance(self.fight.board, Zones) else Zones()

    def refresh(self) -> None:
        super().refresh()
        board = self.shown.board
        self.map = ZoneMap(board if isinstance(board, Zones) else Zones(), self.visible())

    def extent(self) -> QRectF:
        return self.map.extent

    def zone_at(self, at: QPointF) -> str | None:
        return self.map.zone_at(self.to_drawing(at))

    def on_widget(self, rect: QRectF) -> QRectF:
        return QRectF(self.to_widget(rect.x(), rect.y()), rect.size() * self.scale)

    def token_rect(self, fighter: Combatant) -> QRectF | None:
        row = self.map.rows.get(fighter.id)
        return self.on_widget(row) if row else None

    @property
    def viewpoint(self) -> Combatant | None:
        """The one from whom distances are counted."""
        return self.board_odds.actor or self.shown.combatants.get(self.selected or "")

    def draw(self, painter: QPainter) -> None:
        paint_map(painter, self)
        if self.gesture and self.gesture.started:
            self.gesture.draw(painter)

    def remark(self) -> Remark:
        if self.tool == LINK:
            return msg("Drag from one zone to another to link them, or to remove their link."), ""
        viewpoint, zone = self.viewpoint, self.pointed_zone
        if zone and not self.pointed and viewpoint and isinstance(viewpoint.at, str):
            links = self.zones.distance(viewpoint.at, zone)
            if links is None:
                return msg("No path leads {who} to {zone}.", who=viewpoint.who, zone=zone), ""
            return counted(
                "{zone} is {n} link from {who}.",
                "{zone} is {n} links from {who}.",
                links,
                zone=zone,
                who=viewpoint.who,
            ), ""
        hint = msg("Drag a token to another zone, or a zone by its name. Right-click for more.")
        return self.token_remark() or ("" if self.read_only else hint, "")

    # Edits. Each fixes every zone's spot, so that no other zone shifts.

    def edit(self, change: Callable[[Zones], Zones], renamed: dict[str, str] | None = None) -> None:
        self.act([self.edited(change, renamed)])

    def edited(
        self, change: Callable[[Zones], Zones], renamed: dict[str, str] | None = None
    ) -> SetBoard:
        return SetBoard(change(self.zones.arrange(layout.spots(self.zones))), renamed or {})

    def add_zone(self, at: QPointF | None = None) -> None:
        from broquel.ui.kit.prompts import ask_name

        spot: Spot = layout.free_spot(self.zones) if at is None else spot_at(self.to_drawing(at))
        ask_name(self, tr("Add a zone"), "", lambda name: self.edit(lambda z: z.add(name, spot)))

    def rename_zone(self, old: str) -> None:
        from broquel.ui.kit.prompts import ask_name

        def rename(typed: str) -> None:
            new = self.zones.rename(old, typed).names[self.zones.names.index(old)]
            if new != old:
                self.edit(lambda zones: zones.rename(old, new), {old: new})

        ask_name(self, tr("Rename the zone"), old, rename)

    # Pointer and keys.

    def point(self, at: QPointF | None) -> bool:
        before, self.pointed_zone = self.pointed_zone, None if at is None else self.zone_at(at)
        return super().point(at) or before != self.pointed_zone

    def carry(self, fighter: Combatant, at: QPointF | None) -> Gesture:
        return DragToken(self, fighter)

    def begin(self, at: QPointF, shift: bool) -> Gesture | None:
        zone = self.zone_at(at)
        if zone and (self.tool == LINK or shift):
            return Link(self, zone)
        return Arrange(self, zone, at) if zone and self.token_at(at) is None else None

    def click(self, at: QPointF) -> bool:
        zone = self.zone_at(at)
        if not (zone and self.tool == LINK):
            return False
        # Two clicks serve as well as a drag, which is awkward on a trackpad.
        self.gesture = Link(self, zone)
        self.gesture.started = True
        return True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self.read_only or self.tool or self.token_at(at):
            self.mousePressEvent(event)
        elif zone := self.zone_at(at):
            self.rename_zone(zone)
        else:
            self.add_zone(at)

    def command(self, key: int, shift: bool) -> Command | None:
        return partial(self._step, ARROWS[key]) if key in ARROWS else None

    def _step(self, towards: Facing) -> None:
        """Go to the nearest zone that lies that way, straight ahead for choice."""
        carry = self.gesture if isinstance(self.gesture, DragToken) else None
        fighter = self.fighter(self.selected)
        start = carry.zone if carry else fighter.at if fighter else None
        home = self.map.spots.get(start, None) if isinstance(start, str) else None
        across, down = AHEAD[towards]
        costs = {}
        for name, (x, y) in self.map.spots.items():
            x, y = (x - home[0], y - home[1]) if home else (across, down)
            if (ahead := x * across + y * down) > 0:
                costs[name] = ahead + 2 * abs(x * down - y * across)
        if costs and fighter:
            zone = min(costs, key=lambda name: costs[name])
            if carry:
                carry.move(self.on_widget(self.map.boxes[zone]).center())
            else:
                self.act([Move(fighter.id, zone)])

    def fill_menu(self, menu: QMenu, at: QPointF | None, fighter: Combatant | None) -> None:
        from broquel.ui.board.menus import fill_zones_menu

        fill_zones_menu(menu, self, at, fighter)
