"""Moving a token one cell on a 60×60 board with 15% obstacles and 40 combatants.

Ours is an arrow key on the real board of a stored d20 fight: resolve, commit, the cover and the
chance to hit of the mover's 20 enemies, and a repaint of the whole panel, fitted. Before each one,
every function cache of the rules is emptied, and so is what each combatant and the grid remember.
The drawn terrain and tokens are kept, as they are in use.

The baseline is one bare SQLAlchemy commit of one row, plus one repaint of a plain QGraphicsScene of
the same size, with a rectangle for each cell and an ellipse for each token, fitted to the view.

The larger board is 190×190, as densely filled, with the same 60×60 in its corner and everyone where
they were. Medians of 31 moves, taken in turns.
"""

import os
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from sqlalchemy import create_engine, text

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight
from broquel.core.fight.actions import Start
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.systems import game_named
from tests.benchmarks.measuring import Ratio, milliseconds

SIDE, LARGE_SIDE, COMBATANTS, RUNS = 60, 190, 40, 31
SIZE = (800, 700)
HOME = ((30, 30), (31, 30))
BOW = {"id": "bow", "name": "Bow", "kind": "ranged", "damage": "1d8", "to_hit": 5}


def layout():
    random = Random(3)
    marks = [
        [random.choice("hq#") if random.random() < 0.15 else "." for _ in range(LARGE_SIDE)]
        for _ in range(LARGE_SIDE)
    ]
    for x, y in HOME:
        marks[y][x] = "."
    free = [(x, y) for x in range(SIDE) for y in range(SIDE) if marks[y][x] == "."]
    places = random.sample([place for place in free if place not in HOME], COMBATANTS - 1)
    return ["".join(row) for row in marks], [HOME[0], *places]


def forget(fight):
    for name, module in list(sys.modules.items()):
        if name.startswith(("broquel.core", "broquel.systems")):
            for value in vars(module).values():
                if callable(getattr(value, "cache_clear", None)):
                    value.cache_clear()
    for holder in (fight.board, *fight.combatants.values()):
        holder.__dict__.clear()


def mover(path, rows, places):
    """A function that moves the token there or back, and gives the milliseconds that it took."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from broquel.ui.board.panel import BoardPanel

    store, label = (
        new_campaign(Workspace(path, True), "Bench", game_named("d20")),
        msg("New campaign"),
    )
    for side in ("player", "enemy"):
        archer = {"id": side, "name": side, "side": side, "hp": 20, "ac": 15, "weapons": [BOW]}
        store.put("characters", archer, label)
    cast = [{"character": ("player", "enemy")[n % 2], "at": at} for n, at in enumerate(places)]
    record = {"name": "Bench", "board": {"rows": rows}, "combatants": cast}
    live = begin_fight(store, store.put("encounters", record, label))
    live.do([Start()], RandomDice(1))
    panel = BoardPanel(store.game, store.workspace)
    panel.acted.connect(lambda actions: live.do(actions, RandomDice(1)))
    live.watchers.add(panel.show_fight)
    panel.resize(*SIZE)
    panel.show()
    panel.show_fight(live.fight)
    panel.set_attack("c1", "bow", None)
    panel.view.selected = "c1"
    QApplication.processEvents()

    def move():
        before = live.fight.combatants["c1"].at
        key = Qt.Key.Key_Right if before == HOME[0] else Qt.Key.Key_Left
        QApplication.processEvents()
        forget(live.fight)
        taken = milliseconds(lambda: (QTest.keyClick(panel.view, key), panel.repaint()))
        assert live.fight.combatants["c1"].at != before
        assert len(panel.view.board_odds._marks.keys() & live.fight.combatants) == COMBATANTS // 2
        return taken

    return move


def baseline(path, rows, places):
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QBrush, QColor
    from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

    engine = create_engine(f"sqlite:///{path}")
    with engine.begin() as db:
        db.execute(text("create table steps (body text)"))
    view = QGraphicsView()
    scene = QGraphicsScene(view)
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            scene.addRect(
                x * 32, y * 32, 32, 32, brush=QBrush(QColor("white" if mark == "." else "grey"))
            )
    for x, y in places:
        scene.addEllipse(x * 32, y * 32, 32, 32, brush=QBrush(QColor("red")))
    view.setScene(scene)
    view.resize(*SIZE)
    view.show()
    view.fitInView(scene.sceneRect(), Qt.AspectRatioMode.KeepAspectRatio)
    QApplication.processEvents()

    def work():
        with engine.begin() as db:
            db.execute(text("insert into steps values ('moved')"))
        view.viewport().repaint()

    def timed():
        QApplication.processEvents()
        return milliseconds(work)

    return timed


def measure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from broquel.ui.kit.theme import Theme, apply_theme

    application = QApplication.instance() or QApplication([])
    apply_theme(application, Theme.LIGHT)
    large, places = layout()
    small = [row[:SIDE] for row in large[:SIDE]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        works = (
            mover(folder / "small.broquel", small, places),
            mover(folder / "large.broquel", large, places),
            baseline(folder / "bare.db", small, places),
        )
        times = [[work() for work in works] for _ in range(RUNS)]
        application.closeAllWindows()
    ours, larger, bare = map(median, zip(*times, strict=True))
    return [
        Ratio("Moving a token, with the odds against 20 enemies", ours, bare, 5),
        Ratio("The same on a board of ten times the area", larger, ours, 2),
    ]
