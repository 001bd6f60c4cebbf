"""The fight window: the order over the board, the log under it, and the turn at the right."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QLayout, QSplitter, QStackedWidget, QWidget

from broquel.app.table.fights import LiveFight
from broquel.app.table.table_settings import PLAYER_WINDOW, unfolded
from broquel.core.fight.actions import SetBoard
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.view import FightView
from broquel.core.messages import tr
from broquel.ui.board import on_demand as board_on_demand
from broquel.ui.board.drops import accept_map
from broquel.ui.combat import command_table, key_sheet, menus
from broquel.ui.combat.commands import (
    attack_commands,
    autoplay_commands,
    note_commands,
    roster_commands,
)
from broquel.ui.combat.controller import CombatController
from broquel.ui.combat.panels.banners import Banners
from broquel.ui.combat.panels.bars import RoundBar, ToolBar
from broquel.ui.combat.panels.centre_panel import CentrePanel
from broquel.ui.combat.panels.combatant_list import combatant_views
from broquel.ui.combat.panels.log_panel import LogPanel
from broquel.ui.combat.panels.order import OrderList
from broquel.ui.combat.panels.start_panel import StartPanel
from broquel.ui.combat.panels.summary_panel import SummaryPanel
from broquel.ui.combat.panels.turn_panel import TurnPanel
from broquel.ui.combat.prompts.prompt import SIDE_WIDTH, Prompt
from broquel.ui.kit.buttons import popup_menu
from broquel.ui.kit.geometry import place_on_screen
from broquel.ui.kit.layouts import STRETCH, boxed, column, row, rule, scrolling
from broquel.ui.kit.notices import Toast
from broquel.ui.kit.typing_timer import save_typing
from broquel.ui.safety.write_errors import WriteErrorBanner

if TYPE_CHECKING:
    from broquel.ui.combat.player_window import PlayerWindow

_RAISE_MILLISECONDS = 200
"""A window manager raises the window that it activates, so the players' is raised after that."""
_ORDER_WIDTH = 232
_WIDE_ENOUGH_FOR_A_LIST = 1100
_LOG_HEIGHT = 230
_STARTS_A_ROLL = frozenset("0123456789=")
_GEOMETRY = "combat.geometry"
_FIRST_GEOMETRY = (0, 32, 1366, 736)


class CombatDialog(QDialog):
    def __init__(self, live: LiveFight, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.live = live
        self.combat = combat = CombatController(live, self)
        self._players: PlayerWindow | None = None
        self._prompt: Prompt | None = None
        self._from_board = False
        self._arranged: tuple[bool, bool] | None = None
        self.setWindowTitle(live.fight.name)
        self.setAccessibleName(tr("Combat"))
        self._order, self._log, self._stage = OrderList(), LogPanel(combat), CentrePanel(combat)
        self._tools, self._round, self._banners = ToolBar(combat), RoundBar(combat), Banners(combat)
        self._start, self._turn = StartPanel(combat), TurnPanel(combat)
        self._summary, self._side = SummaryPanel(combat), QStackedWidget()
        self._prompts = column(margin=4)
        self._prompt_page = scrolling(boxed(self._prompts))
        for page in (self._start, self._turn, self._summary, self._prompt_page):
            self._side.addWidget(page)
        self.setAcceptDrops(combat.game.space == "grid")
        self._lay_out()
        menus.install_shortcuts(combat)
        self._connect()
        place_on_screen(self, QRect(*combat.workspace.setting(_GEOMETRY, _FIRST_GEOMETRY)))
        combat.refresh()
        self._rest_focus()
        note_commands.resume_note(combat)
        if PLAYER_WINDOW.holds(combat.workspace):
            QTimer.singleShot(0, self, self._switch_player_window)

    def _lay_out(self) -> None:
        self._list = column(margin=4)
        self._left = boxed(row((self._list, 1), rule(vertical=True), spacing=0), "panel")
        self._left.setFixedWidth(_ORDER_WIDTH)
        self._right = boxed(row(rule(vertical=True), (self._side, 1), spacing=0), "panel")
        self._right.setFixedWidth(SIDE_WIDTH)
        body = row(self._left, (self._middle(), 1), self._right, spacing=0)
        errors = WriteErrorBanner(self.combat.workspace, self)
        layout = column(errors, self._round, rule(), (body, 1), spacing=0, on=self)
        self._menus = menus.menu_bar(self.combat)
        self._menus_width = 0 if self._menus.isNativeMenuBar() else self._menus.sizeHint().width()
        layout.setMenuBar(self._menus)
        if self._menus.isNativeMenuBar():
            layout.insertLayout(0, row(STRETCH, self._tools))
        else:
            self._menus.setCornerWidget(self._tools)

    def _middle(self) -> QLayout:
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._split.setChildrenCollapsible(False)
        self._split.setHandleWidth(1)
        self._split.addWidget(self._stage)
        self._split.addWidget(self._log)
        self._split.setStretchFactor(0, 1)
        return column(self._banners, (self._split, 1), spacing=0)

    def _arrange(self) -> None:
        """Fold the panels as the GM has chosen, and as the window's width allows."""
        order, log, sheet = (
            unfolded(panel, self.combat.fight).holds(self.combat.workspace)
            for panel in ("order", "log", "sheet")
        )
        self._right.setVisible(sheet or self._prompt is not None or self._page is not self._turn)
        has_list = order and self.width() >= _WIDE_ENOUGH_FOR_A_LIST
        had_list, had_log = self._arranged or (None, None)
        self._arranged = has_list, log
        if has_list != had_list:
            had_focus = self.focusWidget() is self._order
            (self._list if has_list else self._round.strip).addWidget(self._order)
            self._order.set_strip(not has_list)
            self._left.setVisible(has_list)
            self._round.arrange(not has_list)
            self._round.refresh()
            self._order.show()
            if had_focus:
                self._order.setFocus()
        if log != had_log:
            self._log.set_folded(not log)
            height = min(_LOG_HEIGHT, self.height() // 3) if log else self._log.maximumHeight()
            self._split.setSizes([max(1, self._split.height() - height), height])

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._tools.fit(self.width() - self._menus_width) and self._menus.cornerWidget():
            self._menus.setCornerWidget(self._tools)  # Only then does the bar measure it again.
        self._arrange()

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
            lambda: combat.game.rolls_initiative and roster_commands.set_initiative(combat)
        )
        self._log.view.step_clicked.connect(combat.view)
        self._log.version.toggled.connect(self._refresh)
        combat.turn_began.connect(lambda: attack_commands.ask_roll_while_out(combat))
        self.finished.connect(self._let_go)

    @property
    def _page(self) -> StartPanel | TurnPanel | SummaryPanel:
        fight = self.combat.fight
        return self._summary if fight.ended else self._turn if fight.round else self._start

    def _refresh(self) -> None:
        combat, fight = self.combat, self.combat.fight
        self._arrange()
        window = self._players if self._players and self._players.isVisible() else None
        is_needed = window or self._log.version.isChecked()
        players = PlayersView(combat.game, self.live.history) if is_needed else None
        names = players.other_names if players else None
        faces = combatant_views(
            FightView(combat.game, fight), combat.target, combat.selected, names
        )
        self._round.refresh()
        self._order.show_combatants(fight, faces)
        self._stage.show_combatants(faces)
        told = players if self._log.version.isChecked() else None
        self._log.view.follow(told or FightView(combat.game, self.live.fight), combat.viewing)
        self._banners.refresh()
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
        self._arrange()
        if new:
            self._prompts.addWidget(new)
            self._side.setCurrentWidget(self._prompt_page)
            new.show()
            new.setFocus()
            if new.area:
                self._stage.turn_to("board")
        else:
            self._side.setCurrentWidget(self._page)
            self._rest_focus()
        if old:
            self._prompts.removeWidget(old)
            old.hide()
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
        combat, tactic_for = self.combat, self._round.tactics.tactic_for
        calls: dict[str, Callable[[], object]] = {
            "start": self._start.start,
            "palette": lambda: combat.ask(menus.palette(combat)),
            "shortcuts": lambda: key_sheet.show_shortcuts(combat),
            "players": self._switch_player_window,
            "play": lambda: autoplay_commands.play_turn(combat, tactic_for),
            "play all": lambda: autoplay_commands.play_enemies(combat, tactic_for),
            "tactics": self._round.tactics.click,
            "version": self._log.version.toggle,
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

    def _switch_player_window(self) -> None:
        from broquel.ui.combat.player_window import PlayerWindow

        self._players = self._players or PlayerWindow(self.live, self)
        self._players.setVisible(not self._players.isVisible())
        PLAYER_WINDOW.set(self.combat.workspace, self._players.isVisible())
        self._refresh()
        self.activateWindow()
        if self._players.isVisible():
            QTimer.singleShot(_RAISE_MILLISECONDS, self._players, self._players.raise_)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc goes back, and never closes the window. Enter presses nothing."""
        if event.key() == Qt.Key.Key_Escape:
            self._from_board = self._from_board and self._prompt is not None
            if self.combat.prompt:
                self.combat.step_back()
            elif self.combat.viewing:
                self.combat.view(None)
            else:
                self.combat.act_as(None)
                self._order.setFocus()
        elif self.combat.prompt:
            return
        elif event.text() in _STARTS_A_ROLL and attack_commands.is_ready_to_roll(self.combat):
            self.combat.attempt(lambda: attack_commands.strike_with_roll(self.combat, event.text()))
        elif event.text().isalnum():
            key, keys = event.text().upper(), command_table.SHEET.key_text
            Toast(self, tr("{key} does nothing here. {keys} lists the keys.", key=key, keys=keys))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.combat.fight.ended:
            accept_map(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := accept_map(event):
            QTimer.singleShot(0, self, lambda: self._load_map(path))

    def _load_map(self, path: Path) -> None:
        combat, dialogs = self.combat, board_on_demand.map_dialog
        dialogs.load_map(self, combat.workspace, lambda grid: combat.do(SetBoard(grid)), path)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._refresh()

    def _let_go(self) -> None:
        save_typing(self)
        self.combat.stop_watching()
        self._banners.stop_watching()
        if self._players:
            PLAYER_WINDOW.set(self.combat.workspace, self._players.isVisible())
            self._players.close()
        place = self.normalGeometry()
        self.combat.workspace.remember(_GEOMETRY, [place.x(), place.y(), *place.size().toTuple()])
        self.deleteLater()
