"""The window for a second screen. It shows the present, with nothing that is the GM's alone."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from broquel.app.preferences import change_preferences, load_preferences
from broquel.app.table.fights import LiveFight
from broquel.core.errors import BroquelError
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.state import Fight
from broquel.core.messages import tr
from broquel.core.phrases import joined
from broquel.ui.board.grid import GridView
from broquel.ui.board.panel import BoardPanel
from broquel.ui.board.true_scale import TrueScaleDialog
from broquel.ui.combat import wording
from broquel.ui.combat.panels.cards import Cards
from broquel.ui.combat.panels.combatant_list import combatant_views
from broquel.ui.combat.panels.log import LogView
from broquel.ui.combat.panels.order import OrderList
from broquel.ui.kit.buttons import icon_button
from broquel.ui.kit.geometry import place_on_screen
from broquel.ui.kit.layouts import boxed, column, row
from broquel.ui.kit.text import ElidedLabel
from broquel.ui.kit.window_menu import FULL_SCREEN, add_window_menu

_LARGEST = 100_000


class PlayerWindow(QWidget):
    def __init__(self, live: LiveFight, beside: QWidget) -> None:
        super().__init__(beside, Qt.WindowType.Window)
        self._view = PlayersView(live.game, live.history)
        self._workspace = live.store.workspace
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle(tr("Player window"))
        self.setAccessibleName(tr("Player window"))
        self._headline = ElidedLabel("", "title")
        self._order = OrderList(for_players=True)
        self._order.setFixedWidth(260)
        self._cards = Cards(live.game)
        self._board = BoardPanel(live.game, live.store.workspace, for_players=True)
        self._log = LogView(live.history, self._view, size=17)
        self._stage, middle = QStackedWidget(), QSplitter(Qt.Orientation.Vertical)
        self._stage.addWidget(self._cards)
        self._stage.addWidget(self._board)
        middle.addWidget(self._stage)
        log = boxed(column(self._log, margin=4), "card")
        middle.addWidget(log)
        middle.setHandleWidth(1)
        middle.setSizes([500, 140])
        whole = icon_button(FULL_SCREEN.icon, FULL_SCREEN.label, lambda: FULL_SCREEN.run(self))
        add_window_menu(self, FULL_SCREEN)
        order = boxed(column(self._order, margin=6), "card")
        body = row(order, (middle, 1), spacing=10)
        self._beside_board = (order, log)
        self._board_only = icon_button("map", tr("Only the board"), self._arrange, checkable=True)
        self._true_scale = icon_button("ruler", tr("True scale"), self._ask_scale, checkable=True)
        self._walls = icon_button(
            "thin-wall", tr("Walls over the picture"), self._show_walls, checkable=True
        )
        head = row((self._headline, 1), self._walls, self._board_only, self._true_scale, whole)
        column(head, (body, 1), margin=12, on=self)
        self.resize(QSize(1024, 640).boundedTo(self.screen().availableSize()))
        saved = load_preferences().players_geometry
        if (
            saved
            and max(map(abs, saved)) < _LARGEST
            and QGuiApplication.screenAt(QRect(*saved).center())
        ):
            place_on_screen(self, QRect(*saved))
        elif spare := [s for s in QGuiApplication.screens() if s is not beside.screen()]:
            self.setGeometry(spare[0].availableGeometry().adjusted(40, 40, -40, -40))

    def show_view(self, view: PlayersView) -> None:
        self._view, fight = view, view.fight
        # Fallen foes would soon push those who still fight off the screen.
        fallen = {c.id for c in fight.present if c.out and not c.is_player and c.id != fight.turn}
        faces = [face for face in combatant_views(view) if face.id not in fallen]
        self._headline.setText(_headline(fight))
        self._order.show_combatants(fight, faces)
        self._log.follow(view)
        self._stage.setCurrentWidget(self._cards if fight.board is None else self._board)
        self._cards.show_combatants(fight, faces)
        self._board.show_view(view)
        self._arrange()

    def _arrange(self) -> None:
        fight = self._view.fight
        self._board_only.setVisible(fight.board is not None)
        self._true_scale.setVisible(fight.grid is not None)
        self._walls.setVisible(bool(fight.grid and fight.grid.picture and fight.grid.walls))
        for part in self._beside_board:
            part.setVisible(fight.board is None or not self._board_only.isChecked())

    def _show_walls(self) -> None:
        if isinstance(view := self._board.view, GridView):
            view.show_walls_over_picture(self._walls.isChecked())

    def _ask_scale(self) -> None:
        was_on = self._board.view.fixed_scale is not None
        self._set_scale(None)
        if not was_on:
            TrueScaleDialog(self, self._workspace, self._set_scale).open()

    def _set_scale(self, pixels: float | None) -> None:
        self._true_scale.setChecked(pixels is not None)
        self._board_only.setChecked(pixels is not None)
        self._arrange()
        self._board.view.fixed_scale = pixels
        self._board.view.fit()

    def hideEvent(self, event: QHideEvent) -> None:
        """Its place is kept only once it is on a screen of its own."""
        beside, rect = self.parentWidget(), self.normalGeometry()
        if beside and beside.screen() is not self.screen():
            with suppress(BroquelError):
                change_preferences(
                    players_geometry=(rect.x(), rect.y(), rect.width(), rect.height())
                )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.show_view(self._view)


def _headline(fight: Fight) -> str:
    actor = None if fight.ended else fight.actor
    turn = tr("The turn of {who}", who=actor.who) if actor else None
    return joined(wording.round_of(fight), turn)
