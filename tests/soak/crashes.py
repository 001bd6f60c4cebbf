"""Kill the running program, or make its disk fail, and see that nothing acknowledged is lost.

Each round starts a process that opens the real window and works through the application layer,
reporting each change once it is committed. It is killed at a random moment, or its
writes are made to fail. The library must then open, pass SQLite's integrity check, and hold every
change that was reported; an import or a migration must be all there or not at all.
"""

import random
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing
from hashlib import sha256

import msgspec
import sqlalchemy as sa

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight, fight_heads, resume_fight
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.fight.actions import Damage, Heal, Next, Note, Start
from broquel.core.names import new_id
from broquel.core.rolling import RandomDice
from broquel.exchange.native import read_campaign
from broquel.storage import migrations
from tests.app.libraries import EDIT, character, duel_store
from tests.soak.child import Child

ACTIVITIES = ("edits", "fights", "imports", "migrations")
FAULTS = ("full disk", "failing writes")
ROUNDS_A_LIBRARY = 20
IMPORTED = 40
_RELEASED = tuple(migrations.MIGRATIONS)


def _migration(operations):
    """Rebuilds a table that has children, between two counts that must stay equal."""
    operations.execute("UPDATE soak SET begun = begun + 1")
    with operations.batch_alter_table("fights", recreate="always") as table:
        table.add_column(sa.Column(f"extra_{new_id()}", sa.Text))
    operations.execute("UPDATE soak SET finished = finished + 1")


def _query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def _catch_up(path, more=0):
    """Be the version of the program whose format is `more` past the library's."""
    ((version,),) = _query(path, "PRAGMA user_version")
    extra = version - migrations.FIRST_FORMAT - len(_RELEASED)
    migrations.MIGRATIONS = (*_RELEASED, *[_migration] * (extra + more))
    return extra


def _limit_writes(connection, size):
    """Fail the writes past `size` bytes of a file. Windows has no such limit, so there all fail."""
    if sys.platform == "win32":
        connection.execute(f"PRAGMA query_only = {size is not None}")
    else:
        import resource

        unlimited = resource.RLIM_INFINITY
        resource.setrlimit(resource.RLIMIT_FSIZE, (unlimited if size is None else size, unlimited))


def _digest(step):
    return sha256(msgspec.json.encode(step)).hexdigest()


class _Program:
    def __init__(self, path, campaign, report, seed):
        self.path, self.campaign, self.report = path, campaign, report
        self.random, self.dice = random.Random(seed), RandomDice(seed)

    def open(self):
        from PySide6.QtWidgets import QApplication

        from broquel.ui.main.window import MainWindow

        self.application = QApplication.instance() or QApplication([])
        self.store = CampaignStore(Workspace(self.path), self.campaign)
        self.live = resume_fight(self.store, fight_heads(self.store)[0].id)
        self.window = MainWindow(self.store.workspace)
        self.window.show()
        self.window.open_fight(self.live)

    def edits(self):
        iria = character(self.store, "Iria")
        notes = "x" * self.random.randrange(9000)
        self.store.put("characters", {**iria, "hp": iria["hp"] + 1, "notes": notes}, EDIT)
        return ["hp", iria["hp"] + 1]

    def fights(self):
        action = self.random.choice([Next(), Damage("c1", 1), Heal("c1", 2), Note("y " * 2000)])
        step = self.live.do([action], self.dice)
        return ["step", self.live.history.cursor, _digest(step)]

    def imports(self):
        characters = [{"name": f"Rat {n}", "notes": "z" * 500} for n in range(IMPORTED)]
        campaign = read_campaign({"system": "d20", "characters": characters}, new_id())
        carry_out(self.store.workspace, plan_import(self.store.workspace, campaign))
        return ["import", campaign.name]

    def migrations(self):
        extra = _catch_up(self.path, more=1)
        Workspace(self.path).close()
        return ["migration", extra + 1]

    def work_until_killed(self, activity):
        if activity != "migrations":
            self.open()
        self.report(["ready"])
        while True:
            self.report(getattr(self, activity)())
            if activity != "migrations" and self.random.random() < 0.2:
                self.application.processEvents()

    def work_until_it_fails(self, fault):
        """Then either the disk recovers and Retry works, or the program dies as it is."""
        self.open()
        connection = self.store.workspace.library.file.database.connection
        size = self.path.stat().st_size
        if fault == "full disk":
            connection.execute(f"PRAGMA max_page_count = {size // 4096 + self.random.randrange(8)}")
        else:
            _limit_writes(connection, self.random.randrange(size + 30_000))
        self.report(["ready"])
        gate, pending = self.store.workspace.gate, []
        while len(pending) < 3:
            pending.append(self.random.choice([self.edits, self.fights, self.imports])())
            if not gate.trouble:
                for fact in pending:
                    self.report(fact)
                pending.clear()
        if self.random.random() < 0.5:
            connection = gate.library.file.database.connection
            _limit_writes(connection, None)
            connection.execute("PRAGMA max_page_count = 100000000")
            assert self.store.workspace.gate.retry()
            for fact in (*pending, self.fights()):
                self.report(fact)


def _work(report, path, campaign, what, seed):
    _catch_up(path)
    program = _Program(path, campaign, report, seed)
    (program.work_until_it_fails if what in FAULTS else program.work_until_killed)(what)


def _run(path, campaign, what, chance):
    """One round. Gives all that the program reported before its end."""
    child = Child(_work, path, campaign, what, chance.random())
    reports = child.facts()
    next(reports, None)
    if what not in FAULTS:
        time.sleep(chance.uniform(0, 0.15))
        child.kill()
    facts, status = list(reports), child.status()
    assert status == 0 if what in FAULTS else status < 0, f"{what}: the program failed"
    return facts


def _check(path, campaign, facts, what):
    if what == "migrations":
        _catch_up(path)
    with closing(Workspace(path)) as workspace:
        store = CampaignStore(workspace, campaign)
        steps = resume_fight(store, fight_heads(store)[0].id).history.done
        imported = {
            h.name: len(CampaignStore(workspace, h.id).find("characters"))
            for h in workspace.campaigns()
            if h.id != campaign
        }
        hp = character(store, "Iria")["hp"]
    migrated = _catch_up(path)
    assert _query(path, "PRAGMA integrity_check") == [("ok",)]
    assert _query(path, "PRAGMA foreign_key_check") == []
    assert _query(path, "SELECT begun, finished FROM soak") == [(migrated, migrated)]
    assert set(imported.values()) <= {IMPORTED}
    holds = {
        "hp": lambda n: hp >= n,
        "step": lambda number, digest: _digest(steps[number - 1]) == digest,
        "import": imported.__contains__,
        "migration": lambda n: migrated >= n,
    }
    for kind, *details in facts:
        assert holds[kind](*details), f"lost: {kind} {details}"


def _new_library(path):
    migrations.MIGRATIONS = _RELEASED
    store = duel_store(path)
    begin_fight(store, store.everything("encounters")[0]).do([Start()], RandomDice(1))
    store.workspace.close()
    _query(path, "CREATE TABLE soak AS SELECT 0 AS begun, 0 AS finished")
    return store.id


def soak(folder, kills, faults, seed=1):
    """Counts of what was done. Raises if anything is lost."""
    import alembic.operations  # noqa: F401  Imported before the forks, to spare each its cost.

    import broquel.ui.combat.dialog
    import broquel.ui.main.window  # noqa: F401

    chance, counts = random.Random(seed), Counter()
    rounds = [ACTIVITIES[n % 4] for n in range(kills)] + [FAULTS[n % 2] for n in range(faults)]
    for number, what in enumerate(rounds):
        if number % ROUNDS_A_LIBRARY == 0:
            path = folder / f"{number}.broquel"
            campaign, facts = _new_library(path), []
        reported = _run(path, campaign, what, chance)
        facts += reported
        counts[what if what in FAULTS else f"kills during {what}"] += 1
        is_torn = what not in FAULTS and path.with_name(f"{path.name}-journal").exists()
        counts["kills inside a transaction"] += is_torn
        counts["changes acknowledged"] += len(reported)
        _check(path, campaign, facts, what)
    return counts
