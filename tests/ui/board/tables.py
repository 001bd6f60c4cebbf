"""A board in a window, over a real fight in a real library."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight
from broquel.core.board.files import write_board
from broquel.core.errors import BroquelError
from broquel.core.fight.actions import Start
from broquel.core.fight.players_view import PlayersView
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.systems import game_named
from broquel.ui.board.panel import BoardPanel
from tests.ui.driving import LEFT, PLAIN, click, drag, settle, show, top_popup

OPEN = {"rows": ["." * 10] * 7}
BOW = {"id": "bow", "name": "Bow", "kind": "ranged", "damage": "1d6"}
ARCHER = {
    "name": "Aiko",
    "side": "player",
    "hp": 20,
    "weapons": [{**BOW, "to_hit": 5}],
    "effects": [
        {"id": "fire", "name": "Fire", "save": "DEX", "dc": 14, "damage": "2d6", "burst": 2},
        {"id": "jet", "name": "Jet", "save": "DEX", "dc": 14, "damage": "2d6", "line": 3},
    ],
}
GUARD = {"name": "Guard", "hp": 40, "ac": 15}
IRIA = {
    "name": "Iria",
    "side": "player",
    "hp": 20,
    "attributes": {"DES": 4},
    "weapons": [{"id": "sword", "name": "Sword", "damage": "1d6", "type": "C"}],
}
THUG = {"name": "Thug", "hp": 10, "attributes": {"AGI": 4}}
ANTIA = {
    "name": "Antía",
    "side": "player",
    "attributes": {"VL": 4},
    "weapons": [
        {"id": "bow", "name": "Bow", "kind": "ranged", "range": 2},
        {"id": "knife", "name": "Knife"},
    ],
}
BREIXO = {"name": "Breixo", "side": "player", "attributes": {"VL": 3, "VE": 4}}
WOLF = {"name": "Wolf", "attributes": {"VL": 3}}


def campaign(folder, system, *characters):
    """A store whose characters have their names for ids."""
    store = new_campaign(Workspace(folder / "a.broquel", True), "Test", game_named(system))
    for character in characters:
        store.put("characters", {**character, "id": character["name"]}, msg("New campaign"))
    return store


class Pointer:
    """The GM's hand on a panel. A place is a cell, a combatant's name or a zone's."""

    def __init__(self, panel):
        self.panel, self.view = panel, panel.view

    def who(self, name):
        return next(c for c in self.view.fight.present if c.name == name)

    def at(self, place):
        settle()
        if isinstance(place, tuple):
            return self.view.cells_rect(place).center().toPoint()
        if any(c.name == place for c in self.view.fight.present):
            return self.view.token_rect(self.who(place)).center().toPoint()
        box = self.view.on_widget(self.view.map.boxes[place])
        return QPointF(box.center().x(), box.top() + 8).toPoint()

    def click(self, place, **how):
        click(self.view, at=self.at(place), **how)

    def drag(self, *places):
        drag(self.view, *map(self.at, places))

    def hold(self, place):
        QTest.mousePress(self.view, LEFT, PLAIN, self.at(place))

    def point(self, place):
        at = QPointF(self.at(place))
        held = QApplication.mouseButtons()
        move = QMouseEvent(
            QEvent.Type.MouseMove,
            at,
            self.view.mapToGlobal(at),
            Qt.MouseButton.NoButton,
            held,
            PLAIN,
        )
        QApplication.sendEvent(self.view, move)
        settle()

    def release(self, place):
        QTest.mouseRelease(self.view, LEFT, PLAIN, self.at(place))
        settle()

    def menu(self, place):
        at = self.at(place)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, self.view.mapToGlobal(at))
        QApplication.sendEvent(self.view, event)
        return top_popup()

    @property
    def status(self):
        return self.panel.status.text()


class Table(Pointer):
    """It resolves what the board asks for, as the combat dialog does."""

    def __init__(self, folder, system, board, *cast, for_players=False):
        """`cast` holds each combatant's character, its place, and any other keys of its entry."""
        self.store = campaign(folder, system, *(character for character, *_ in cast))
        entries = [{"character": c["name"], "at": at, **dict(*keys)} for c, at, *keys in cast]
        record = {"name": "Test", "board": board, "combatants": entries}
        self.live = begin_fight(
            self.store, self.store.put("encounters", record, msg("New campaign"))
        )
        self.live.do([Start()], RandomDice(1))
        super().__init__(BoardPanel(self.store.game, self.store.workspace, for_players))
        self.refusals = []
        self.panel.acted.connect(self._resolve)
        self._for_players = for_players
        self.live.watchers.add(self._show)
        self._show(self.live.fight)
        self.panel.resize(600, 400)
        show(self.panel)

    def _show(self, fight):
        if self._for_players:
            self.panel.show_view(PlayersView(self.live.game, self.live.history))
        else:
            self.panel.show_fight(fight)

    def _resolve(self, actions):
        try:
            self.live.do(actions, RandomDice(1))
        except BroquelError as error:
            self.refusals.append(str(error))

    def choose_weapon(self, who, using, target=None):
        self.panel.set_attack(self.who(who).id, using, target and self.who(target).id)

    @property
    def board(self):
        return self.live.fight.board


def rows(table):
    return write_board(table.board)["rows"]
