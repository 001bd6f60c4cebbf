"""The whole program on a desk with two screens, which only a new process can be given."""

import json
import subprocess
import sys
from pathlib import Path

from tests.ui.combat.fights import AIKO, GOBLIN, OpenFight

SCRIPT = """
import json, sys
from pathlib import Path
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from broquel.ui.combat.dialog import CombatDialog
from broquel.ui.combat.player_window import PlayerWindow
from broquel.ui.launch import first_window
from tests.ui import driving as gm

application = QApplication(["broquel", "-platform", "offscreen:configfile=screens.json"])
window = first_window(Path("a.broquel"))
fight = gm.wait_until(lambda: window.findChild(CombatDialog))
gm.show(fight)
if "open" in sys.argv:
    gm.press("F8")
players = gm.wait_until(lambda: window.findChild(PlayerWindow))
if "move" in sys.argv:
    players.setGeometry(1500, 100, 1100, 700)
gm.settle()
print(json.dumps({
    "visible": players.isVisible(),
    "screens": [fight.screen().name(), players.screen().name()],
    "whole": players.screen().geometry().contains(players.geometry()),
    "place": players.geometry().getRect(),
    "keys_go_to_the_fight": application.activeWindow() is fight,
}))
window.close()
gm.settle()
window.workspace.close()
"""
LAPTOP = {"name": "laptop", "x": 0, "y": 0, "width": 1366, "height": 768}
TELEVISION = {"name": "television", "x": 1366, "y": 0, "width": 1920, "height": 1080}


def evening(folder, screens, *steps):
    (folder / "screens.json").write_text(json.dumps({"screens": screens}))
    root = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})"
    command = [sys.executable, "-c", root + SCRIPT, *steps]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["visible"], seen["whole"], seen["keys_go_to_the_fight"]) == (True, True, True)
    return seen


def test_the_players_window_takes_the_other_screen_and_comes_back_after_a_restart(tmp_path):
    table = OpenFight(tmp_path, "d20", AIKO, GOBLIN)
    table.store.workspace.remember("open fights", [table.live.id])
    table.dialog.close()
    table.store.workspace.close()
    both = [LAPTOP, TELEVISION]
    assert evening(tmp_path, both, "open")["screens"] == ["laptop", "television"]
    assert evening(tmp_path, both, "move")["screens"] == ["laptop", "television"]
    assert evening(tmp_path, [LAPTOP])["screens"] == ["laptop", "laptop"]
    assert evening(tmp_path, both)["place"] == [1500, 100, 1100, 700]
