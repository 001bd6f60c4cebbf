"""`run` owns a process, so these tests start one."""

import subprocess
import sys
from pathlib import Path

import pytest

from broquel.app.library.workspace import Workspace
from broquel.app.preferences import change_preferences, default_library, load_preferences
from broquel.storage import backups
from tests.app.libraries import duel_store, large_and_damaged, names_in

SCRIPT = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from broquel.ui.launch import run
from tests.ui.driving import click, press

def act():
    while steps:
        step = steps.pop(0)
        if step.startswith("Ctrl"):
            press(step)
        else:
            click(None, step)
        if step == "Restore the backup":  # The window comes only once this dialog has returned.
            return QTimer.singleShot(0, act_or_fail)

def act_or_fail():
    try:
        act()
    except BaseException as error:
        print(repr(error), file=sys.stderr)
        application.exit(99)

steps = sys.argv[2:]
application = QApplication([])
# On Windows, a loop that is told to end while `act` handles events waits for one more.
QTimer(application, interval=100).start()
QTimer.singleShot(0, act_or_fail)
sys.exit(run(Path(sys.argv[1]) if sys.argv[1] else None))
"""


def start(library, *steps):
    command = [sys.executable, "-c", SCRIPT, str(library), *steps]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=90)


def test_with_no_library_given_the_default_one_is_made_and_used():
    assert start("", "Open the samples", "Ctrl+3", "Ctrl+Q").returncode == 0
    workspace = Workspace(default_library())
    assert len(workspace.campaigns()) == 3
    workspace.close()
    assert load_preferences().geometry


def test_a_remembered_library_that_is_gone_is_named_and_not_made_anew(tmp_path):
    gone = tmp_path / "stick" / "table.broquel"
    change_preferences(library=str(gone))
    result = start("", "Close")
    assert result.returncode == 1
    assert str(gone) in result.stderr
    assert not gone.parent.exists()


@pytest.mark.parametrize("table", ["campaigns", "records", "edits"])
def test_a_large_damaged_library_is_left_alone_and_its_backup_offered(table):
    content = large_and_damaged(default_library(), table)
    result = start("", "Restore the backup", "Ctrl+Q")
    assert (result.returncode, "Traceback" in result.stderr) == (0, False)
    assert default_library().read_bytes() == content
    assert load_preferences().library.endswith("library (restored).broquel")


def test_a_default_library_that_is_gone_is_met_with_its_backup_and_not_made_anew():
    duel_store(default_library()).workspace.close()
    backups.back_up(default_library(), "start")
    default_library().unlink()
    assert start("", "Restore the backup", "Ctrl+Q").returncode == 0
    assert not default_library().exists()
    assert load_preferences().library.endswith("library (restored).broquel")


def test_a_named_library_that_is_gone_is_met_with_its_backup_and_not_made_anew(tmp_path):
    path = tmp_path / "table.broquel"
    duel_store(path).workspace.close()
    backups.back_up(path, "quit")
    path.unlink()
    result = start(path, "Restore the backup", "Ctrl+Q")
    assert (result.returncode, str(path) in result.stderr, path.exists()) == (0, True, False)
    assert "Iria" in names_in(tmp_path / "table (restored).broquel")
