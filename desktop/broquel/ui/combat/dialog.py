"""The combat dialog: the order at the left, the stage and log between, the turn at the right."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLayout, QSplitter, QStackedWidget, QWidget

from broquel.app.table.fights import LiveFight
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.turns import up_next
from broquel.core.fight.view import FightView
from broquel.core.messages import tr
from broquel.ui.combat import command_table, key_sheet, menus, wording
from broquel.ui.combat.commands import autoplay_commands, note_commands, roster_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.panels.banners import Banners
from broquel.ui.combat.panels.centre_panel import CentrePanel
from broquel.ui.combat.panels.combatant_list import combatant_views
from broquel.ui.combat.panels.log import LogView
from broquel.ui.combat.panels.order import OrderList
from broquel.ui.combat.panels.start_panel import StartPanel
from broquel.ui.combat.panels.summary_panel import SummaryPanel
from broquel.ui.combat.panels.turn_panel import Notices, TurnPanel
from broquel.ui.combat.prompts.prompt import SIDE_WIDTH, Prompt
from broquel.ui.forecast.tactics import TacticsButton
from broquel.ui.kit.buttons import check_box, popup_menu
from broquel.ui.kit.geometry import place_on_screen
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, rule
from broquel.ui.kit.text import ElidedLabel, badge, label
from broquel.ui.kit.typing_timer import save_typing
from broquel.ui.safety.write_errors import WriteErrorBanner

if TYPE_CHECKING:
    from broquel.ui.combat.player_window import PlayerWindow

_ORDER_WIDTH = 232
_GEOMETRY = "combat.geometry"
_FIRST_GEOMETRY = (40, 40, 1280, 680)


class CombatDialog(QDialog):
    def __init__(self, live: LiveFight, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.live = live
        self.combat = combat = CombatController(live, self)
        self._players: PlayerWindow | None = None
        self._prompt: Prompt | None = None
        self._from_board = False
        self.setWindowTitle(live.fight.name)
        self.setAccessibleName(tr("Combat"))
        self._round, self._up_next = ElidedLabel("", "title"), ElidedLabel("", "caption")
        self._order, self._log = (
            OrderList(),
            LogView(live.history, FightView(live.game, live.fight)),
        )
        self._banners, self._notices = Banners(combat), Notices(combat)
        self._version = check_box(tr("Players' version"))
        self._tactics = TacticsButton(live)
        tools = (
            command_table.PALETTE,
            command_table.DICE,
            command_table.PLAYERS,
            command_table.SHEET,
        )
        self._stage = CentrePanel(combat, *(self._button(command, "icon") for command in tools))
        self._start, self._turn = StartPanel(combat), TurnPanel(combat)
        self._summary, self._side = SummaryPanel(combat), QStackedWidget()
        self._side.setFixedWidth(SIDE_WIDTH)
        for page in (self._start, self._turn, self._summary):
            self._side.addWidget(page)
        body = row(self._left(), (self._middle(), 1), self._side, spacing=8, margin=8)
        column(
            WriteErrorBanner(combat.workspace, self),
            (body, 1),
            rule(),
            self._foot(),
            spacing=0,
            on=self,
        ).setMenuBar(menus.menu_bar(combat))
        menus.install_shortcuts(combat)
        self._connect()
        place_on_screen(self, QRect(*combat.workspace.setting(_GEOMETRY, _FIRST_GEOMETRY)))
        combat.refresh()
        self._rest_focus()
        note_commands.resume_note(combat)

    def _button(self, command: command_table.Command, role: str = "") -> QWidget:
        return menus.command_button(self.combat, command, role)

    def _left(self) -> QWidget:
        trial = [badge(tr("Trial run"), "warn")] if self.live.trial else []
        head = column(row((self._round, 1), *trial), self._up_next, spacing=0)
        head.setContentsMargins(6, 2, 4, 0)
        keys = row(4, (label(menus.first_keys(), "caption", wrap=True), 1))
        card = boxed(column(head, (self._order, 1), keys, margin=6), "card")
        card.setFixedWidth(_ORDER_WIDTH)
        return card

    def _middle(self) -> QLayout:
        version = self._version
        version.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        version.toggled.connect(self._refresh)
        tools = (
            self._button(command, "icon") for command in (command_table.NOTE, command_table.PRINT)
        )
        head = row(6, label(tr("Log"), "strong"), STRETCH, version, *tools, spacing=2)
        log = boxed(column(head, (self._log, 1), spacing=0, margin=4), "card")
        split = QSplitter(Qt.Orientation.Vertical)
        split.setChildrenCollapsible(False)
        split.setHandleWidth(1)
        split.addWidget(self._stage)
        split.addWidget(boxed(column(6, row((log, 1), self._notices), spacing=0)))
        split.setSizes([420, 170] if self.live.fight.board else [330, 260])
        return column(self._banners, (split, 1))

    def _foot(self) -> QWidget:
        usual = (
            command_table.DAMAGE,
            command_table.HEAL,
            command_table.CONDITION,
            command_table.JOIN,
        )
        return boxed(
            row(
                self._button(command_table.UNDO, "quiet"),
                self._button(command_table.REDO, "icon"),
                rule(vertical=True),
                *(self._button(command, "quiet") for command in usual),
                STRETCH,
                self._tactics,
                self._button(command_table.PLAY, "quiet"),
                self._button(command_table.PLAY_ALL, "quiet"),
                self._button(command_table.NEXT),
                margin=6,
                spacing=4,
            ),
            "panel",
        )

    def _connect(self) -> None:
        combat = self.combat
        combat.changed.connect(self._refresh)
        combat.prompted.connect(self._show_prompt)
        combat.summoned.connect(self._summon)
        for faces in (self._order, self._stage.cards):
            faces.picked.connect(combat.select)
            faces.menu_wanted.connect(self._show_menu)
        self._turn.sheet.menu_wanted.connect(self._show_menu)
        self._order.reordered.connect(combat.do)
        self._order.initiative_wanted.connect(
            lambda: combat.game.initiative_dice and roster_commands.set_initiative(combat)
        )
        self._log.step_clicked.connect(combat.view)
        self.finished.connect(self._let_go)

    @property
    def _page(self) -> StartPanel | TurnPanel | SummaryPanel:
        fight = self.combat.fight
        return self._summary if fight.ended else self._turn if fight.round else self._start

    def _refresh(self) -> None:
        combat, fight = self.combat, self.combat.fight
        window = self._players if self._players and self._players.isVisible() else None
        is_needed = window or self._version.isChecked()
        players = PlayersView(combat.game, self.live.history) if is_needed else None
        names = players.other_names if players else None
        faces = combatant_views(
            FightView(combat.game, fight), combat.target, combat.selected, names
        )
        coming = up_next(combat.game, fight) if fight.round and not fight.ended else None
        self._round.setText(wording.round_of(fight))
        self._up_next.setText(tr("Next: {who}", who=coming.who) if coming else fight.name)
        self._order.show_combatants(fight, faces)
        self._stage.show_combatants(faces)
        told = players if self._version.isChecked() else None
        self._log.follow(told or FightView(combat.game, self.live.fight), combat.viewing)
        self._banners.refresh()
        self._notices.refresh()
        self._page.refresh()
        if self._prompt is None and self._side.currentWidget() is not self._page:
            self._side.setCurrentWidget(self._page)
            self._rest_focus()
        if window and players:
            window.show_view(players)

    def _show_prompt(self) -> None:
        old, new = self._prompt, self.combat.prompt
        self._prompt = new
        if old is None:
            board = self._stage.board
            self._from_board = bool(board and board.isAncestorOf(self.focusWidget() or self))
        if new:
            self._side.addWidget(new)
            self._side.setCurrentWidget(new)
            new.setFocus()
            if new.area:
                self._stage.turn_to("board")
        else:
            self._side.setCurrentWidget(self._page)
            self._rest_focus()
        if old:
            self._side.removeWidget(old)
            old.deleteLater()
        if (old and old.area) or (new and new.area):
            self._stage.aim()

    def _rest_focus(self) -> None:
        """Put the focus where letters are commands."""
        board = self._stage.board
        if self._page is not self._turn and self._page.isEnabled():
            self._page.setFocus()
        elif self._from_board and board and board.isVisible():
            board.setFocus()
        else:
            self._order.setFocus()

    def _show_menu(self, at: QPoint) -> None:
        usual = (command_table.DAMAGE, command_table.HEAL, command_table.CONDITION)
        menus.fill_menu(popup_menu(self, at), self.combat, (*usual, *command_table.COMBATANT[1:]))

    def _summon(self, part: str) -> None:
        combat, tactic_for = self.combat, self._tactics.tactic_for
        calls: dict[str, Callable[[], object]] = {
            "start": self._start.start,
            "palette": lambda: combat.ask(menus.palette(combat)),
            "shortcuts": lambda: key_sheet.show_shortcuts(combat),
            "players": self._show_players,
            "play": lambda: autoplay_commands.play_turn(combat, tactic_for),
            "play all": lambda: autoplay_commands.play_enemies(combat, tactic_for),
            "tactics": self._tactics.click,
            "version": self._version.toggle,
            "new board": self._stage.add_board,
            "board": self._go_to_board,
        }
        if part in calls:
            combat.attempt(calls[part])
        elif part == self._stage.page:
            self._stage.go_home()
        else:
            self._stage.turn_to(part)

    def _go_to_board(self) -> None:
        self._stage.turn_to("board")
        if self._stage.board:
            self._stage.board.setFocus()

    def _show_players(self) -> None:
        from broquel.ui.combat.player_window import PlayerWindow

        self._players = self._players or PlayerWindow(self.live, self)
        self._players.setVisible(not self._players.isVisible())
        self._refresh()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc abandons what is half done, and never closes the window. Enter presses nothing."""
        if event.key() == Qt.Key.Key_Escape:
            self._from_board = self._from_board and self._prompt is not None
            if self.combat.prompt:
                self.combat.ask(None)
            elif self.combat.viewing:
                self.combat.view(None)
            else:
                self.combat.act_as(None)
                self._order.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._refresh()

    def _let_go(self) -> None:
        save_typing(self)
        self.combat.stop_watching()
        self._banners.stop_watching()
        if self._players:
            self._players.close()
        place = self.normalGeometry()
        self.combat.workspace.remember(_GEOMETRY, [place.x(), place.y(), *place.size().toTuple()])
        self.deleteLater()
