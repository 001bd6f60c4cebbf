"""The system ends the program while the GM is typing. Each test starts a real process."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtCore import SIGNAL, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from broquel.app.library.workspace import Workspace
from broquel.app.preferences import load_preferences
from broquel.storage import backups
from broquel.ui.launch import run
from broquel.ui.main.window import MainWindow
from broquel.ui.safety.shutdown import ShutdownWatch
from tests.app.libraries import character, duel_store, on_disk, overwrite
from tests.ui import driving as gm

TEXT = "The bridge is out, and the ferryman wants twice his usual fare"


def encounter_notes(window):
    window.show_section("encounters")
    gm.click_tab(window, "Notes")
    gm.click(gm.find(window, "Notes", QPlainTextEdit))


def fight_note(window):
    window.show_section("encounters")
    gm.click(window, "Start the fight")
    gm.press("Ctrl+N")


def new_skill(window):
    window.show_record("characters", character(window.store, "Iria")["id"])
    gm.click(window, "Add to Skills")


def tell_of_log_off(window):
    """Send the window what Windows sends it: WM_QUERYENDSESSION, with ENDSESSION_LOGOFF."""
    handle, flags = ctypes.c_void_p(window.winId()), ctypes.c_void_p(0x80000000)
    assert ctypes.windll.user32.SendMessageW(handle, 0x11, None, flags)


def type_until(field, ending, path):
    """In the child process: type with no pause, then meet the ending."""

    def act():
        window = gm.top()
        globals()[field](window)
        for letter in TEXT:
            gm.type_text(letter)
            print(time.monotonic(), flush=True)
            time.sleep(0.03 if ending == "kill" else 0)
        if ending == "replaced":
            overwrite(path, b"")
        if ending == "log-off" and sys.platform == "win32":
            tell_of_log_off(window)
        elif ending == "log-off":
            # Python cannot make the signal's argument, so the slot is called in its place.
            assert application.receivers(SIGNAL("commitDataRequest(QSessionManager&)"))
            application.findChild(ShutdownWatch)._log_off(None)
        if ending in ("kill", "log-off"):
            os._exit(0)
        signal.raise_signal(signal.SIGINT if ending == "SIGINT" else signal.SIGTERM)

    is_native = ending == "log-off" and sys.platform == "win32"
    application = QApplication(["broquel", "-platform", "windows"] if is_native else [])
    sys.excepthook = lambda *_: os._exit(99)
    QTimer.singleShot(0, act)
    sys.exit(run(path))


@pytest.fixture
def path(tmp_path):
    duel_store(tmp_path / "a.broquel").workspace.close()
    return tmp_path / "a.broquel"


def typed(path, field, ending):
    """What had been typed a second before the end."""
    code = f"from {__name__} import *; type_until(*sys.argv[1:3], Path(sys.argv[3]))"
    command = [sys.executable, "-c", code, field, ending, str(path)]
    root = Path(__file__).parents[3]
    result = subprocess.run(command, cwd=root, capture_output=True, timeout=90)
    # On Windows, a forecast's process that is still starting fails if its parent is gone.
    has_failed = result.stderr.count(b"Traceback") > result.stderr.count(b"in spawn_main")
    assert (result.returncode, has_failed) == (0, False), result.stderr
    times = [float(line) for line in result.stdout.split()]
    return TEXT[: sum(moment <= times[-1] - 1 for moment in times)]


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGINT", "log-off"])
def test_a_signal_or_a_log_off_saves_every_letter_and_backs_it_up(path, ending):
    typed(path, "encounter_notes", ending)
    assert on_disk(path).encounters[0]["notes"] == TEXT
    assert on_disk(backups.newest_good(path).path).encounters[0]["notes"] == TEXT


def test_a_signal_rescues_the_work_from_a_file_that_has_failed(path):
    typed(path, "encounter_notes", "replaced")
    assert on_disk(Path(load_preferences().rescue.new)).encounters[0]["notes"] == TEXT


def test_a_kill_costs_notes_no_more_than_their_last_second(path):
    safe = typed(path, "encounter_notes", "kill")
    assert safe
    assert on_disk(path).encounters[0]["notes"].startswith(safe.strip())


@pytest.mark.parametrize("ending", ["kill", "SIGTERM"])
def test_a_half_typed_fight_note_is_back_in_its_field(path, ending):
    safe = typed(path, "fight_note", ending)
    window = gm.show(MainWindow(Workspace(path)))
    text = gm.find(gm.top_dialog(), "Note", QLineEdit).text()
    assert text.startswith(safe) if ending == "kill" else text == TEXT
    assert text
    gm.type_text("!")
    gm.click(gm.top_dialog(), "Apply")
    window.rebuild()
    assert not gm.find_all(gm.top_dialog(), "Note", QLineEdit)
    assert on_disk(path).fights[0].steps[-1].label == f"{text}!"


def test_text_that_is_not_yet_a_value_is_handed_back_after_a_kill(path):
    safe = typed(path, "new_skill", "kill")
    window = gm.show(MainWindow(Workspace(path)))
    assert any(f"Add to Skills: “{safe}" in text for text in gm.texts(window))
    gm.click(window, "Copy")
    assert QApplication.clipboard().text().startswith(safe)
    gm.click(window, "Dismiss")
    window.rebuild()
    assert not any("was being typed" in text for text in gm.texts(window))


def test_text_that_was_finished_is_not_handed_back(path):
    window = gm.show(MainWindow(Workspace(path)))
    new_skill(window)
    gm.type_text("Nadar 2")
    gm.wait_until(lambda: window.workspace.setting("unfinished text"))
    gm.press("Return")
    window.rebuild()
    assert not any("was being typed" in text for text in gm.texts(window))
