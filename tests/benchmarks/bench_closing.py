"""Memory after opening and closing many fights in the real window.

Each fight, of 12 combatants, is begun, shown, given 20 steps and closed. Resident memory is read,
after collecting garbage and trimming the allocator, at the 50th fight and at the 250th.
"""

import ctypes
import gc
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight
from broquel.core.fight.actions import Damage, Next, Start
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.systems import game_named
from broquel.ui.main.window import MainWindow
from tests.benchmarks.measuring import Ratio
from tests.ui.driving import settle

WARM_UP, FIGHTS = 50, 200


def _resident():
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def _open_and_close(window, record, count):
    for _ in range(count):
        live, dice = begin_fight(window.store, record), RandomDice(1)
        dialog = window.open_fight(live)
        for action in (Start(), *[Next(), Damage("c1", 1)] * 10):
            live.do([action], dice)
        settle()
        dialog.close()
        settle()


def measure():
    application = QApplication.instance() or QApplication([])
    with TemporaryDirectory() as folder:
        store = new_campaign(Workspace(Path(folder) / "a.broquel", True), "B", game_named("d20"))
        store.put("characters", {"id": "orc", "name": "Orc", "hp": 99}, msg("Edit"))
        cast = [{"character": "orc", "team": str(n % 2)} for n in range(12)]
        record = store.put("encounters", {"name": "Melee", "combatants": cast}, msg("Edit"))
        window = MainWindow(store.workspace)
        window.show()
        _open_and_close(window, record, WARM_UP)
        before = _resident()
        _open_and_close(window, record, FIGHTS)
        after = _resident()
        window.close()
        store.workspace.close()
    application.processEvents()
    return [Ratio("Memory after 200 more fights opened and closed", after, before, 1.05, "MiB")]
