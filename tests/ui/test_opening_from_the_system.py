"""macOS sends a double-clicked file as an event, at start-up or later, and not as an argument."""

import json
import subprocess
import sys
from pathlib import Path

from broquel.app.library.workspace import Workspace

SCRIPT = """
import json, sys
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from broquel.ui import launch
from tests.ui.driving import press, settle, wait_until

early, late = sys.argv[1:]
usual, seen = launch.first_window, []

def send(path):
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(QUrl.fromLocalFile(path)))

def act(window):
    shown = lambda: window.workspace.library.path.name
    try:
        wait_until(lambda: shown() != "library.broquel")
        seen.append(shown())
        press("Ctrl+Shift+N")
        send(late)
        settle()
        seen.append(shown())
        press("Esc")
        wait_until(lambda: shown() != seen[0])
        seen.append(shown())
    finally:
        print(json.dumps(seen))
        window.close()
        QApplication.exit(0)

def first_window(library):
    send(early)
    window = usual(library)
    QTimer.singleShot(50, lambda: act(window))
    return window

launch.first_window = first_window
sys.exit(launch.run())
"""


def test_a_library_sent_before_the_window_opens_and_a_later_one_waits_for_a_dialog(tmp_path):
    early, late = tmp_path / "Sessão 1.broquel", tmp_path / "Dōjō #2.broquel"
    for path in (early, late):
        Workspace(path, create=True).close()
    command = [sys.executable, "-c", SCRIPT, early, late]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=90)
    assert json.loads(run.stdout) == [early.name, early.name, late.name], run.stderr
    assert run.returncode == 0
