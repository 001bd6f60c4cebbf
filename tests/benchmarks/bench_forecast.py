"""The forecast's speed.

The fight: four different d20 characters against three each of two kinds, one weapon each, with no
board, all by the tactic `nearest` (the most hurt enemy, ties by lot).

The baseline is a plain Python loop over lists, written here with no code of the product's. It rolls
each die with `random.randint`: initiative for each fight, the d20, and damage, twice on a natural
20. The two must agree on the chance to win. "Tables ready" times the kernel's fights and their
tally; "with their building" starts from the fight's state, with the dice cache emptied.

Peak memory is tracemalloc's, which counts NumPy's arrays and leaves out the interpreter.

A combat step is an attack and Next, resolved, committed to a SQLite file and given to a visible
forecast panel. It is timed with the panel's process in the middle of a rehearsal, which the step
cancels, and with the process at rest and the panel not told.
"""

import random
import statistics
import tempfile
import time
import tracemalloc
from pathlib import Path

from msgspec.structs import replace

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core import dice
from broquel.core.fight.actions import Attack, Next, Start
from broquel.core.progress import no_progress
from broquel.core.rolling import RandomDice
from broquel.forecast.forecast_job import ForecastJob, summed
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.kernel import Kernel
from broquel.forecast.tactics import NEAREST, Tactics
from tests.benchmarks.measuring import Ratio, medians, milliseconds
from tests.table import Table

FIGHTS = 10_000
TACTICS = Tactics(usual=NEAREST)
# Name, hit points, AC, DEX modifier, to hit, dice, sides, damage bonus.
PARTY = [
    ("Fighter", 36, 18, 1, 6, 1, 8, 4),
    ("Barbarian", 41, 14, 2, 6, 2, 6, 4),
    ("Ranger", 30, 15, 4, 7, 1, 8, 4),
    ("Cleric", 27, 16, 0, 4, 1, 6, 2),
]
ORC, WOLF = ("Orc", 15, 13, 1, 5, 1, 12, 3), ("Worg", 26, 13, 1, 5, 2, 6, 3)
ENEMIES = [ORC] * 3 + [WOLF] * 3


def table(party, enemies, **campaign):
    def character(line):
        name, hp, ac, dex, to_hit, count, sides, bonus = line
        weapon = {"name": "Weapon", "to_hit": to_hit, "damage": f"{count}d{sides}+{bonus}"}
        side = "player" if line in party else "enemy"
        numbers = {"hp": hp, "ac": ac, "attributes": {"DEX": 10 + 2 * dex}}
        return {"name": name, "side": side, "weapons": [weapon], **numbers}

    everyone = party + enemies
    listed = [{"character": line[0]} for line in everyone]
    return Table("d20", *map(character, dict.fromkeys(everyone)), combatants=listed, **campaign)


def plain_loop(fights):
    roll, lot = random.Random(1).randint, random.Random(2).random
    everyone, size = PARTY + ENEMIES, len(PARTY)
    full = [line[1] for line in everyone]
    wins = 0
    for _ in range(fights):
        hp = full[:]
        order = sorted(
            range(len(hp)), key=lambda i: (-roll(1, 20) - everyone[i][3], -everyone[i][3])
        )
        party, enemies = list(range(size)), list(range(size, len(hp)))
        while party and enemies:
            for i in order:
                foes = enemies if i < size else party
                if hp[i] <= 0 or not foes:
                    continue
                target = min(foes, key=lambda j, hp=hp: (hp[j] / full[j], lot()))
                to_hit, count, sides, damage = everyone[i][4:]
                die = roll(1, 20)
                if die == 20 or (die > 1 and die + to_hit >= everyone[target][2]):
                    for _ in range(count * 2 if die == 20 else count):
                        damage += roll(1, sides)
                    hp[target] -= damage
                    if hp[target] <= 0:
                        foes.remove(target)
        wins += bool(party)
    return wins / fights


def from_scratch(setting, fights):
    dice.weights.cache_clear()
    job = ForecastJob(setting.game, ForecastRequest(setting.fight, TACTICS))
    return job.by_tables(job.exact_tables, fights)


def peak_mebibytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def kernel_ratios():
    setting = table(PARTY, ENEMIES)
    kernel = Kernel(ForecastJob(setting.game, ForecastRequest(setting.fight, TACTICS)).exact_tables)

    def ready(fights=FIGHTS):
        return summed(kernel.batches(fights, 0), fights, no_progress)

    forecast = from_scratch(setting, FIGHTS)
    assert abs(forecast.players_win - plain_loop(FIGHTS)) < 3 * forecast.margin
    assert from_scratch(table(PARTY * 5, ENEMIES * 5), 1_000).fights == 1_000
    plain, fast, built, tenfold = medians(
        lambda: plain_loop(FIGHTS),
        ready,
        lambda: from_scratch(setting, FIGHTS),
        lambda: ready(10 * FIGHTS),
        runs=7,
    )
    peaks = [peak_mebibytes(lambda n=n: ready(n)) for n in (10 * FIGHTS, FIGHTS)]
    return [
        Ratio("10,000 fights, tables ready, against a plain loop", fast, plain, 15, at_least=True),
        Ratio("10,000 fights, with the tables' building", built, plain, 2, at_least=True),
        Ratio("Ten times the fights: time", tenfold, fast, 11),
        Ratio("Ten times the fights: peak memory", *peaks, 1.5, unit="MiB"),
    ]


def step_ratio(folder):
    from PySide6.QtWidgets import QApplication

    from broquel.ui.forecast.panel import ForecastPanel
    from broquel.ui.kit.layouts import scrolling

    app = QApplication.instance() or QApplication(["bench", "-platform", "offscreen"])
    # Death saves are beyond the tables, so the engine is still rehearsing when the step comes.
    setting = table(PARTY, ENEMIES, rulings={"death_saves": True})
    workspace = Workspace(Path(folder) / "bench.broquel", create=True)
    plan = plan_import(workspace, setting.campaign)
    carry_out(workspace, plan)
    store = CampaignStore(workspace, plan.head.id)
    live = begin_fight(store, store.everything("encounters")[0])
    live.do([Start()], RandomDice(1))
    attacker, target = live.fight.actor, live.fight.enemies(live.fight.actor)[0]
    actions = [Attack(attacker.id, target.id, attacker.held("weapons")[0].id), Next()]
    panel = ForecastPanel(store)
    window = scrolling(panel)
    window.resize(320, 640)
    window.show()

    def idle(seconds):
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            app.processEvents()
            time.sleep(0.005)

    def step(is_forecast):
        live.do(actions, RandomDice(2))
        if is_forecast:
            panel.show_fight(live.fight)
        app.processEvents()

    during, without = [], []
    for _ in range(21):
        panel.show_fight(live.fight)
        idle(0.4)
        while panel.forecast is None:
            idle(0.1)
        assert not panel.is_settled
        during.append(milliseconds(lambda: step(True)))
        # An ended fight has no forecast, so the process rests.
        panel.show_fight(replace(live.fight, ended=True))
        live.undo()
        idle(0.4)
        without.append(milliseconds(lambda: step(False)))
        live.undo()
    window.close()
    workspace.close()
    during, without = map(statistics.median, (during, without))
    return Ratio("A combat step during a forecast", during, without, 1.5)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        return [*kernel_ratios(), step_ratio(folder)]
