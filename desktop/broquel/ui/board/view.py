"""What the grid and the zones have in common: pointing, choosing, dragging and keys."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu

from broquel.app.table.board_odds import BoardOdds, Plan
from broquel.core.board.grid import Point
from broquel.core.board.reach import Facing
from broquel.core.fight.actions import Action
from broquel.core.fight.fog import Fog
from broquel.core.fight.marked_areas import MarkedArea
from broquel.core.fight.state import Combatant, Fight
from broquel.core.messages import Words, render, tr
from broquel.ui.board.canvas import ZOOM_STEP, Canvas
from broquel.ui.board.gestures import Gesture, Pan, Status
from broquel.ui.board.tokens import Tokens
from broquel.ui.kit.buttons import popup_menu
from broquel.ui.kit.colours import colours

Key = Qt.Key
ARROWS: dict[int, Facing] = {
    Key.Key_Up: "N",
    Key.Key_Right: "E",
    Key.Key_Down: "S",
    Key.Key_Left: "W",
}
KeyHandler = Callable[[], object]

_ZOOMS: dict[int, float] = {
    Key.Key_Plus: ZOOM_STEP,
    Key.Key_Equal: ZOOM_STEP,
    Key.Key_Minus: 1 / ZOOM_STEP,
}
_CYCLES: dict[int, int] = {Key.Key_PageDown: 1, Key.Key_PageUp: -1}
_DRAG_THRESHOLD = 5
"""Pixels that a click may slip before it is a drag."""


class BoardView(Canvas):
    """It emits the actions that the GM asks for. Its owner resolves them and calls `show_fight`."""

    acted = Signal(list)
    picked = Signal(str)
    aimed = Signal(object)
    wall_aimed = Signal(object, object)
    """The cells at its two ends."""
    status_changed = Signal(str, str)
    tool_changed = Signal()

    def __init__(self, tokens: Tokens, preparing: bool) -> None:
        super().__init__()
        self.tokens, self.game, self.preparing = tokens, tokens.game, preparing
        self.fight = self.shown = Fight()
        """The fight, and its preview with the present gesture finished."""
        self.fog: Fog | None = None
        self.areas: list[MarkedArea] | None = None
        """Those that the players may see. The GM's follow from the fight."""
        self.wall_start: Point | None = None
        self.plan = Plan()
        self.board_odds = BoardOdds(self.game, self.fight, self.plan)
        self.target: str | None = None
        self.selected: str | None = None
        self.hovered: str | None = None
        self.read_only = tokens.for_players
        self.tool = ""
        self.gesture: Gesture | None = None
        self._pressed: QPointF | None = None
        self._notice: Words = ""
        self.setAccessibleName(tr("Board"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    # What each kind of board provides.

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def token_rect(self, fighter: Combatant) -> QRectF | None:
        raise NotImplementedError

    def drag_token(self, fighter: Combatant, at: QPointF | None) -> Gesture:
        """The gesture of moving a token that is held at `at`, or that has no place yet."""
        raise NotImplementedError

    def gesture_at(self, at: QPointF, shift: bool) -> Gesture | None:
        """The gesture that a press starts, if it is neither dragging a token nor panning."""
        raise NotImplementedError

    def click(self, at: QPointF) -> bool:
        """Whether a click means something other than picking a token."""
        raise NotImplementedError

    def key_handler(self, key: int, shift: bool) -> KeyHandler | None:
        raise NotImplementedError

    def fill_menu(self, menu: QMenu, at: QPointF | None, fighter: Combatant | None) -> None:
        raise NotImplementedError

    def status(self) -> Status:
        raise NotImplementedError

    def hover(self, at: QPointF | None) -> bool:
        """Follow the pointer, and say whether that changes what is shown."""
        fighter = None if at is None else self.token_at(at)
        before, self.hovered = self.hovered, fighter.id if fighter else None
        return before != self.hovered

    def paint_background(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colours().window)

    def present_plan(self) -> Plan:
        return self.plan

    # State.

    def show_fight(self, fight: Fight) -> None:
        before, self.fight = self.fight, fight
        if fight is not before:
            # A gesture was measured against the fight that has just been replaced.
            self.gesture, self._pressed, self._notice = None, None, ""
        if fight.turn != before.turn or self.fighter(self.selected) is None:
            self.selected = fight.turn
        self.refresh()
        if fight.board is not before.board or not fight.grid:
            self.refit()
        if fight.turn != before.turn and (actor := self.fighter(fight.turn)):
            self.bring_into_view(actor)

    def refresh(self) -> None:
        gesture = self.gesture if self.gesture and self.gesture.started else None
        self.shown = gesture.preview(self.fight) if gesture else self.fight
        plan = self.present_plan()
        if self.board_odds.fight is not self.shown or self.board_odds.plan != plan:
            self.board_odds = BoardOdds(self.game, self.shown, plan)
        if not self.tokens.for_players:
            words, tone = (gesture and gesture.status()) or self.status()
            self.status_changed.emit(
                render(self._notice or words), "warn" if self._notice else tone
            )
        self.update()

    def set_tool(self, tool: str) -> None:
        self.tool, self.gesture, self._pressed, self._notice = tool, None, None, ""
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.tool_changed.emit()
        self.refresh()

    def show_notice(self, notice: Words) -> None:
        """Show a message in the status bar until the GM's next action."""
        self._notice = notice
        self.refresh()

    def act(self, actions: Sequence[Action]) -> None:
        if actions and not self.read_only:
            self.acted.emit(list(actions))

    def place(self, fighter: Combatant) -> None:
        """Let the token follow the pointer, until a click puts it down."""
        self.set_tool("")
        self.selected, self.gesture = fighter.id, self.drag_token(fighter, None)
        self.gesture.started = True
        self.gesture.move(QRectF(self.rect()).center())
        self.setFocus()
        self.refresh()

    def visible(self) -> list[Combatant]:
        """Those on the board, in drawing order."""
        seen = (c for c in self.shown.present if c.at is not None)
        return sorted(seen, key=lambda fighter: fighter.standing)

    def fighter(self, id: str | None) -> Combatant | None:
        found = self.fight.combatants.get(id or "")
        return found if found and not found.gone else None

    def token_at(self, at: QPointF) -> Combatant | None:
        rects = ((fighter, self.token_rect(fighter)) for fighter in reversed(self.visible()))
        return next((fighter for fighter, rect in rects if rect and rect.contains(at)), None)

    def bring_into_view(self, fighter: Combatant | None) -> None:
        if fighter and (rect := self.token_rect(fighter)):
            self.reveal(rect)

    def token_status(self) -> Status | None:
        """The odds against whoever is pointed at or targeted, or else who it is."""
        for id in (self.hovered, self.target):
            if mark := self.board_odds.mark(id or ""):
                return mark.text, "warn" if mark.chance is None else ""
            if id == self.hovered and (fighter := self.fighter(id)):
                return self.tokens.describe(fighter), ""
        return None

    # Events.

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_background(painter)
            self.tokens.prepare(self.shown, self.devicePixelRatioF(), self.scale)
            self.draw(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, button = event.position(), event.button()
        if button not in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            return
        self._pressed, self._notice = at, ""
        if button == Qt.MouseButton.MiddleButton or self.read_only:
            self.gesture = Pan(self, at)
        elif self.gesture is None:
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.gesture = self.gesture_at(at, shift) or self._grab(at)
        self.refresh()

    def _grab(self, at: QPointF) -> Gesture:
        fighter = self.token_at(at)
        if fighter is None:
            return Pan(self, at)
        self.selected = fighter.id
        return self.drag_token(fighter, at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, gesture = event.position(), self.gesture
        if gesture and self._pressed is not None:
            gesture.started |= (at - self._pressed).manhattanLength() > _DRAG_THRESHOLD
        if gesture and gesture.started:
            gesture.move(at)
            if not isinstance(gesture, Pan):
                self.refresh()
        elif self.hover(at):
            self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture is None or self._pressed is None:
            return
        at = event.position()
        if self.gesture.started:
            self.gesture.move(at)
            self.finish_gesture()
        else:
            self.cancel_gesture()
            if event.button() == Qt.MouseButton.LeftButton:
                self._click(at)
        self.hover(at)
        self.refresh()

    def _click(self, at: QPointF) -> None:
        if (self.read_only or not self.click(at)) and (fighter := self.token_at(at)):
            self.picked.emit(fighter.id)

    def finish_gesture(self) -> None:
        gesture = self.gesture
        self.cancel_gesture()
        if gesture:
            self.act(gesture.actions())

    def cancel_gesture(self) -> None:
        self.gesture = self._pressed = None
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event)
        if self.gesture is None and self.hover(event.position()):
            self.refresh_after_wheel()

    def refresh_after_wheel(self) -> None:
        self.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        if self.hover(None):
            self.refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.read_only:
            return
        self.cancel_gesture()
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        at = None if by_key else QPointF(event.pos())
        fighter = self.fighter(self.selected) if at is None else self.token_at(at)
        self.fill_menu(popup_menu(self, event.globalPos()), at, fighter)

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and self._key_handler(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if key_handler := self._key_handler(event):
            self._notice = ""
            key_handler()
            self.refresh()
        else:
            event.ignore()

    def _key_handler(self, event: QKeyEvent) -> KeyHandler | None:
        key, held = event.key(), event.modifiers()
        if held & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier):
            return None
        if held & Qt.KeyboardModifier.ControlModifier:
            if key in _ZOOMS:
                return lambda: self.zoom_by(_ZOOMS[key])
            return self.fit if key == Key.Key_0 else None
        if self.read_only:
            return None
        if key == Key.Key_Escape and self.wall_start:
            return self._forget_wall_start
        if key == Key.Key_Escape and (self.gesture or self.tool):
            return self.cancel_gesture if self.gesture else lambda: self.set_tool("")
        if key in (Key.Key_Return, Key.Key_Enter) and self.gesture and self.gesture.started:
            return self.finish_gesture
        if key in _CYCLES:
            return lambda: self._cycle(_CYCLES[key])
        return self.key_handler(key, bool(held & Qt.KeyboardModifier.ShiftModifier))

    def _forget_wall_start(self) -> None:
        self.wall_start = None

    def _cycle(self, step: int) -> None:
        if ids := [fighter.id for fighter in self.visible()]:
            position = ids.index(self.selected) + step if self.selected in ids else 0
            self.selected = self.hovered = ids[position % len(ids)]
            self.bring_into_view(self.fighter(self.selected))
