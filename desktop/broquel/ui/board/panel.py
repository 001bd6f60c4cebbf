"""A fight's board with its tools. It resolves nothing: its owner does what `acted` asks for."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from broquel.app.library.workspace import Workspace
from broquel.app.table.attack_selection import Advantage
from broquel.app.table.board_odds import Plan
from broquel.app.table.placing import deployment, new_board, unplaced
from broquel.core import sheet
from broquel.core.board.grid import Point
from broquel.core.fight.actions import SetBoard
from broquel.core.fight.state import Fight
from broquel.core.fight.view import FightView
from broquel.core.game import Game
from broquel.core.messages import tr
from broquel.ui.board.canvas import ZOOM_STEP
from broquel.ui.board.drops import accept_map
from broquel.ui.board.grid import GridView
from broquel.ui.board.menus import load_map
from broquel.ui.board.tokens import Tokens
from broquel.ui.board.tools import GridTools, ZoneTools
from broquel.ui.board.zones import ZonesView
from broquel.ui.kit.buttons import action, button, icon_button, popup_menu
from broquel.ui.kit.layouts import boxed, column, row, rule
from broquel.ui.kit.notices import EmptyState
from broquel.ui.kit.text import ElidedLabel
from broquel.ui.kit.theme import styled

_ROOMY_WIDTH = 540
_SMALLEST = QSize(370, 250)


class BoardPanel(QWidget):
    """`for_players` has no tools and no odds. `preparing` offers only what a record holds."""

    acted = Signal(list)
    picked = Signal(str)
    aimed = Signal(object)
    wall_aimed = Signal(object, object)

    def __init__(
        self, game: Game, workspace: Workspace, for_players: bool = False, preparing: bool = False
    ) -> None:
        super().__init__()
        self._game, self._for_players = game, for_players
        tokens = Tokens(game, workspace, for_players)
        self.view = (GridView if game.space == "grid" else ZonesView)(tokens, preparing)
        self.status = ElidedLabel(role="muted")
        self._build()
        self.setMinimumSize(_SMALLEST)
        self.view.acted.connect(self.acted)
        self.view.picked.connect(self.picked)
        self.view.aimed.connect(self.aimed)
        self.view.wall_aimed.connect(self.wall_aimed)
        self.view.status_changed.connect(self._show_status)
        self.set_read_only(for_players)

    def _build(self) -> None:
        view = self.view
        self._tools = GridTools(view) if isinstance(view, GridView) else ZoneTools(view)
        self._more = icon_button("more", tr("More for the board"), self._offer_more)
        self._zooms = zooms = (
            icon_button("zoom-out", tr("Zoom out"), partial(view.zoom_by, 1 / ZOOM_STEP)),
            icon_button("zoom-in", tr("Zoom in"), partial(view.zoom_by, ZOOM_STEP)),
            icon_button("fit", tr("Fit the board"), view.fit),
        )
        self.bar = row((self._tools, 1), *zooms, self._more, spacing=1, margin=2)
        self._unplaced_names = ElidedLabel()
        self._place = button(tr("Place…"), self._offer_placing, role="quiet")
        everyone = button(tr("Place them all"), self._place_all, role="quiet")
        self._unplaced_bar = boxed(
            row(8, (self._unplaced_names, 1), self._place, everyone, 4, spacing=2)
        )
        self.foot = row(4, (self.status, 1), margin=2)
        head, foot = (
            boxed(column(self.bar, rule(), spacing=0)),
            boxed(column(rule(), self.foot, spacing=0)),
        )
        board = boxed(column(head, (view, 1), self._unplaced_bar, foot, spacing=0))
        self._offers = [button(tr("Add a board"), self._add_board, icon="grid")]
        sentence = (
            tr("With a board, Broquel works out reach, cover and areas as you move the tokens.")
            if self._game.space == "grid"
            else str(self._game.zone_words.board_hint)
        )
        if self._game.space == "grid":
            self._offers.append(button(tr("Load a map…"), partial(load_map, view), icon="map"))
        title = tr("No board, and none is needed")
        empty = EmptyState("grid", sentence, *self._offers, title=title)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(boxed(column(empty)))
        self._pages.addWidget(board)
        if self._for_players:
            for part in (head, foot, empty):
                part.hide()

    def show_view(self, seen: FightView) -> None:
        self.view.tokens.gauge = seen.gauge
        self.view.fog, self.view.areas = seen.fog, seen.areas()
        self.show_fight(seen.fight)

    def show_fight(self, fight: Fight) -> None:
        self._pages.setCurrentIndex(fight.board is not None)
        self.view.show_fight(fight)
        self._show_unplaced()
        self._allow_drops()

    def set_attack(
        self,
        who: str | None,
        using: str | None,
        target: str | None,
        advantage: Advantage = 0,
        answer: str = "",
    ) -> None:
        """Show the front cells of `who`, and each target's cover and chance against `using`."""
        if using is not None or not self._has_effect():
            self._set_plan(Plan(who, using, advantage=advantage, answer=answer), target)

    def set_effect(
        self, who: str | None, using: str | None, level: int | None = None, at: Point | None = None
    ) -> None:
        """Let an effect's area follow the pointer from `at`, or with None, stop."""
        if using is not None or self._has_effect():
            self._set_plan(Plan(who, using, level=level), None)
        if at and not (self._for_players or self.view.wall_start):
            self.view.plan = replace(self.view.plan, origin=at)
            if not self.view.hasFocus():  # A pointer that only rests there must not outweigh it.
                self.view.hover(None)
            self.view.refresh()

    def set_read_only(self, read_only: bool) -> None:
        read_only = read_only or self._for_players
        for control in (self._tools, self._more, *self._offers):
            control.setEnabled(not read_only)
        if read_only != self.view.read_only:
            self.view.read_only = read_only
            self.view.set_tool("")
        self._show_unplaced()
        self._allow_drops()

    def _allow_drops(self) -> None:
        """A map dropped on a prepared board is left to the window, which makes a new encounter."""
        view = self.view
        is_prepared = view.preparing and view.fight.board is not None
        self.setAcceptDrops(self._game.space == "grid" and not view.read_only and not is_prepared)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_map(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := accept_map(event):
            QTimer.singleShot(0, self, lambda: load_map(self.view, path))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow panel drops buttons whose work the wheel and the keys also do."""
        is_narrow = self.width() < _ROOMY_WIDTH
        for each in self._zooms[:2]:
            each.setVisible(not is_narrow)
        self._tools.set_narrow(is_narrow)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # A focus proxy would do this too, but Tab would then pass over the tools.
        self.view.setFocus()

    def _has_effect(self) -> bool:
        profile = self.view.board_odds.profile
        return profile is not None and profile.kind == sheet.EFFECTS

    def _set_plan(self, plan: Plan, target: str | None) -> None:
        view = self.view
        if not self._for_players:
            if plan != replace(view.plan, origin=None, towards=None):
                view.plan, view.wall_start = plan, None
            view.target = target
            view.refresh()

    def _show_status(self, text: str, tone: str) -> None:
        styled(self.status, role=tone or "muted").setText(text)
        self.view.setAccessibleDescription(text)

    def _show_unplaced(self) -> None:
        waiting = [] if self.view.read_only else unplaced(self.view.fight)
        self._unplaced_bar.setVisible(bool(waiting))
        names = ", ".join(fighter.name for fighter in waiting)
        self._unplaced_names.setText(tr("Not on the board: {names}", names=names) if names else "")

    def _offer_placing(self) -> None:
        waiting = unplaced(self.view.fight)
        if len(waiting) == 1:
            self.view.place(waiting[0])
            return
        menu = popup_menu(self._place)
        for fighter in waiting:
            action(menu, fighter.name, partial(self.view.place, fighter))

    def _place_all(self) -> None:
        fight = self.view.fight
        waiting = unplaced(fight)
        moves = deployment(self._game, fight, waiting)
        self.view.act(moves)
        if len(moves) < len(waiting):
            self.view.show_notice(tr("There is no place on this board for some of them."))

    def _add_board(self) -> None:
        self.view.act([SetBoard(new_board(self._game))])

    def _offer_more(self) -> None:
        self.view.fill_menu(popup_menu(self._more), None, self.view.fighter(self.view.selected))
