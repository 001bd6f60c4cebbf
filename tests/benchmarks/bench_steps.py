"""Steps of a stored d20 fight of 40 combatants with no board, in the real dialog at 1280×680.

A step is resolved, committed and painted: in turn, an attack with rolled dice and the passing of
the turn. Like creatures are not folded. The baseline is one bare SQLAlchemy commit of one row, plus
one repaint of an 800×700 table over a 40×5 Python model. Each figure is a median of 200, and those
that are compared are taken in turns: the first steps are those of a second, new fight.

Reopening is reading the fight from its library and painting its dialog, in a fresh process that has
already opened a fight of two steps. Its memory is what Python allocates and keeps (tracemalloc), in
another such process.
"""

import os
import sys
import tempfile
import tracemalloc
from pathlib import Path

from sqlalchemy import create_engine, text

from broquel.app.library.campaign_store import CampaignStore, new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight, resume_fight
from broquel.app.table.table_settings import PLAYERS_ROLL
from broquel.core.campaign import SavedFight
from broquel.core.fight import engine
from broquel.core.fight.actions import Attack, Next, Start
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.storage import fights
from broquel.systems import game_named
from tests.benchmarks.measuring import Ratio, medians, milliseconds, run_python

COMBATANTS = 40
RUNS = 200


def _application():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from broquel.ui.kit.theme import Theme, apply_theme

    application = QApplication.instance() or QApplication([])
    apply_theme(application, Theme.LIGHT)
    return application


def _encounter(store):
    sword = {"id": "sword", "name": "Sword", "damage": "1d8", "type": "slashing"}
    for n in range(COMBATANTS):
        character = {"id": f"n{n}", "name": f"Fighter {n}", "hp": 5000 + n, "ac": 10 + n % 7}
        side = "player" if n % 2 else "enemy"
        store.put(
            "characters", {**character, "side": side, "weapons": [sword]}, msg("New campaign")
        )
    entries = [{"character": f"n{n}"} for n in range(COMBATANTS)]
    return store.put("encounters", {"name": "Melee", "combatants": entries}, msg("New campaign"))


def _stored(store, record, count):
    """The id of a fight of `count` steps."""
    history, dice = begin_fight(store, record).history, RandomDice(1)
    while history.cursor < count:
        fight = history.fight
        action = Next() if fight.round else Start()
        if fight.round and history.cursor % 2 == 0:
            action = Attack(fight.turn, fight.enemies(fight.actor)[0].id, "sword")
        history.push(engine.resolve(store.game, fight, [action], dice))
    saved = SavedFight(f"f{count}", tuple(history.steps), history.cursor)
    store.workspace.gate.write(lambda db: fights.add(db, store.id, saved))
    return saved.id


def _opened(store, id):
    from broquel.ui.combat.dialog import CombatDialog

    dialog = CombatDialog(resume_fight(store, id))
    dialog.resize(1280, 680)
    dialog.show()
    _application().processEvents()
    return dialog


def _stepping(dialog):
    from broquel.ui.combat.commands import attack_commands

    application, combat = _application(), dialog.combat

    def step():
        before = combat.live.history.cursor
        attack_commands.strike(combat) if before % 2 == 0 else combat.do(Next())
        application.processEvents()  # Layouts, which then ask for painting.
        application.processEvents()
        assert combat.live.history.cursor == before + 1

    return step


def _baseline(folder):
    from PySide6.QtCore import QAbstractTableModel, Qt
    from PySide6.QtWidgets import QTableView

    shown = Qt.ItemDataRole.DisplayRole

    class Model(QAbstractTableModel):
        def rowCount(self, parent=None):
            return COMBATANTS

        def columnCount(self, parent=None):
            return 5

        def data(self, index, role):
            return f"{index.row()}, {index.column()}" if role == shown else None

    table = QTableView()
    table.setModel(Model(table))
    table.resize(800, 700)
    table.show()
    _application().processEvents()
    database = create_engine(f"sqlite:///{folder / 'bare.sqlite'}").connect()
    database.execute(text("create table steps (body text)"))

    def work():
        database.execute(text("insert into steps values ('step')"))
        database.commit()
        table.repaint()

    return table, work


def _reopen(path, id, what):
    _application()
    workspace = Workspace(Path(path))
    store = CampaignStore(workspace, workspace.campaigns()[0].id)
    kept = [_opened(store, "f2")]
    if what == "time":
        return milliseconds(lambda: kept.append(_opened(store, id)))
    tracemalloc.start()
    kept.append(_opened(store, id))
    return tracemalloc.get_traced_memory()[0] / 2**20


def measure():
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "a.broquel"
        store = new_campaign(Workspace(path, True), "Bench", game_named("d20"))
        PLAYERS_ROLL.set(store.workspace, False)
        record = _encounter(store)
        new, short, long, late = (_stored(store, record, n) for n in (2, 500, 5000, 4900))

        def reopening(what):
            command = ("-m", __name__, path)
            return [float(run_python(*command, id, what)[1]) for id in (long, short)]

        store.workspace.close()
        times, memory = reopening("time"), reopening("memory")
        store = CampaignStore(Workspace(path), store.id)
        _application()
        dialogs = [_opened(store, id) for id in (new, late)]
        table, bare = _baseline(Path(name))
        first, last, baseline = medians(*map(_stepping, dialogs), bare, runs=RUNS)
        for window in (*dialogs, table):
            window.close()
        store.workspace.close()
    return [
        Ratio("A step with 40 combatants, against a commit and a table", first, baseline, 3),
        Ratio("Steps near the 5,000th, against the first", last, first, 1.2),
        Ratio("Reopening 5,000 steps, against 500", *times, 12),
        Ratio("Memory added by reopening 5,000 steps, against 500", *memory, 12, "MiB"),
    ]


if __name__ == "__main__":
    print(_reopen(*sys.argv[1:]))
