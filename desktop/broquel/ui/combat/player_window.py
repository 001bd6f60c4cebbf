"""The window for a second screen. It shows the present, with nothing that is the GM's alone."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from broquel.app.table.fights import LiveFight
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.state import Fight
from broquel.core.messages import tr
from broquel.core.phrases import joined
from broquel.ui.board.panel import BoardPanel
from broquel.ui.combat import wording
from broquel.ui.combat.panels.cards import Cards
from broquel.ui.combat.panels.combatant_list import combatant_views
from broquel.ui.combat.panels.log import LogView
from broquel.ui.combat.panels.order import OrderList
from broquel.ui.kit.buttons import icon_button
from broquel.ui.kit.layouts import boxed, column, row
from broquel.ui.kit.text import ElidedLabel
from broquel.ui.kit.window_menu import FULL_SCREEN, add_window_menu


class PlayerWindow(QWidget):
    def __init__(self, live: LiveFight, beside: QWidget) -> None:
        super().__init__(beside, Qt.WindowType.Window)
        self._view = PlayersView(live.game, live.history)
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
        middle.addWidget(boxed(column(self._log, margin=4), "card"))
        middle.setHandleWidth(1)
        middle.setSizes([460, 180])
        whole = icon_button(FULL_SCREEN.icon, FULL_SCREEN.label, lambda: FULL_SCREEN.run(self))
        add_window_menu(self, FULL_SCREEN)
        order = boxed(column(self._order, margin=6), "card")
        body = row(order, (middle, 1), spacing=10)
        column(row((self._headline, 1), whole), (body, 1), margin=12, on=self)
        self.resize(1024, 640)
        if spare := [s for s in QGuiApplication.screens() if s is not beside.screen()]:
            self.setGeometry(spare[0].availableGeometry().adjusted(40, 40, -40, -40))

    def show_view(self, view: PlayersView) -> None:
        self._view, fight = view, view.fight
        faces = combatant_views(view)
        self._headline.setText(_headline(fight))
        self._order.show_combatants(fight, faces)
        self._log.follow(view)
        self._stage.setCurrentWidget(self._cards if fight.board is None else self._board)
        self._cards.show_combatants(fight, faces)
        self._board.show_view(view)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.show_view(self._view)


def _headline(fight: Fight) -> str:
    actor = None if fight.ended else fight.actor
    turn = tr("The turn of {who}", who=actor.who) if actor else None
    return joined(wording.round_of(fight), turn)
