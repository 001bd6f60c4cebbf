"""Change the library's file, or end the program, while the real window is being typed into.

Each round starts the whole program, on a new library. It types encounter notes with real keys,
makes edits and fight steps, and reports each. At a random step one fault happens, and some steps
later the program gets SIGTERM. Every reported change must then be in the library that the next
start leads to, and in its newest good backup; a file that was not ours must be unchanged.
"""

import os
import random
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from broquel.app.preferences import load_preferences
from broquel.app.table.fights import begin_fight, fight_heads, resume_fight
from broquel.core.fight.actions import Note, Start
from broquel.core.rolling import RandomDice
from broquel.storage import backups
from broquel.storage.library_file import CHECKED_AT_ONCE
from tests import private_home
from tests.app.libraries import (
    EDIT,
    duel_store,
    lose_handles,
    on_disk,
    other_version,
    overwrite,
    spoil_page,
)
from tests.soak.child import PROCESSES, Child

FAULTS = (
    "overwritten in place",
    "overwritten during writes",
    "replaced by a rename",
    "deleted",
    "pulled out and put back",
    "damaged while open",
    "damaged before the start",
    "writes failing for a while",
    "clock a year ahead",
    "killed while typing",
)
_REMOVE_THE_FILE = ("replaced by a rename", "deleted", "pulled out and put back")
_KILLED = 9
_LEAVES_A_FILE_ALONE = (
    "overwritten in place",
    "replaced by a rename",
    "damaged while open",
)


class _NextYear(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(days=365)


class _Program:
    def __init__(self, path, fault, theirs, report, seed):
        self.path, self.fault, self.theirs, self.report = path, fault, theirs, report
        self.random = random.Random(seed)

    def run(self):
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        from broquel.ui import launch
        from broquel.ui.kit import faults

        def fail(error, parent=None):
            traceback.print_exception(error)
            os._exit(1)

        faults.report = fail
        application = QApplication([])
        QTimer.singleShot(0, application, self.work)
        return launch.run(self.path)

    def work(self):
        from PySide6.QtWidgets import QPlainTextEdit

        from tests.ui import driving as gm

        self.gm, self.window = gm, gm.top()
        store = self.window.store
        self.live = resume_fight(store, fight_heads(store)[0].id)
        self.window.show_section("encounters")
        gm.click_tab(self.window, "Notes")
        gm.click(gm.find(self.window, "Notes", QPlainTextEdit))
        self.steps(self.random.randrange(1, 20))
        undo_fault = self.inject()
        self.steps(self.random.randrange(20))
        if undo_fault:
            undo_fault()
            self.steps(self.random.randrange(5))
        if self.fault == "killed while typing":
            for _ in range(self.random.randrange(30, 60)):
                self.type_a_letter()
                time.sleep(0.03)
            self.report(["killed", time.monotonic()])
            os._exit(_KILLED)  # As abrupt as a kill: nothing more runs.
        signal.raise_signal(signal.SIGTERM)

    def type_a_letter(self):
        letter = self.random.choice("abcdefgh")
        self.gm.type_text(letter)
        self.report(["letter", letter, time.monotonic()])

    def steps(self, count):
        for _ in range(count):
            name = f"n{self.random.getrandbits(40)}"
            match self.random.randrange(3):
                case 0:
                    self.type_a_letter()
                case 1:
                    self.window.store.put("characters", {"name": name}, EDIT)
                    self.report(["character", name])
                case 2:
                    self.live.do([Note(name)], RandomDice())
                    self.report(["step", name])

    def inject(self):
        """Returns what ends the fault, for those that end."""
        path, spare = self.path, self.path.parent.with_name("spare")
        if self.fault in _REMOVE_THE_FILE:
            lose_handles(self.window.workspace)
        match self.fault:
            case "overwritten in place":
                overwrite(path, self.theirs)
            case "overwritten during writes":
                # Another process, as closing a file here would drop this one's locks on it.
                delay = self.random.uniform(0, 0.03)
                other = PROCESSES.Process(target=_overwrite_later, args=(path, self.theirs, delay))
                other.start()
                return other.join
            case "replaced by a rename":
                spare.write_bytes(self.theirs)
                spare.replace(path)
            case "deleted":
                path.unlink()
            case "pulled out and put back":
                shutil.copy(path, spare)
                shutil.rmtree(path.parent)
                return lambda: (path.parent.mkdir(), shutil.copy(spare, path))
            case "damaged while open":
                spoil_page(path, self.random.choice(["records", "steps", "settings", "edits"]))
            case "writes failing for a while":
                connection = self.window.workspace.library.file.database.connection
                connection.execute("PRAGMA query_only = ON")
                return lambda: connection.execute("PRAGMA query_only = OFF")
        if self.fault in _LEAVES_A_FILE_ALONE:
            spare.write_bytes(path.read_bytes())
        return None


def _prepare(path, fault, chance):
    """A library with a paused fight and a backup. Returns another computer's version of it."""
    store = duel_store(path)
    begin_fight(store, store.everything("encounters")[0]).do([Start()], RandomDice(1))
    if fault == "damaged before the start" or chance.random() < 0.25:
        store.workspace.keep_picture(bytes(CHECKED_AT_ONCE))
    theirs = other_version(store, path.parent)
    store.workspace.close()
    backups.datetime = _NextYear if fault == "clock a year ahead" else datetime
    backups.back_up(path, "quit")
    backups.datetime = datetime
    if fault == "damaged before the start":
        spoil_page(path, "pictures")
    return theirs


def _work(report, path, fault, theirs, seed):
    sys.stderr = (path.parents[1] / "errors").open("w", encoding="utf-8", buffering=1)
    if sys.platform != "win32":  # There a forecast's process would inherit it, and keep it open.
        os.dup2(sys.stderr.fileno(), 2)
    return _Program(path, fault, theirs, report, seed).run()


def _overwrite_later(path, content, delay):
    time.sleep(delay)
    overwrite(path, content)


def _run(path, fault, theirs, seed):
    child = Child(_work, path, fault, theirs, seed)
    facts, status = list(child.facts()), child.status()
    expected = _KILLED if fault == "killed while typing" else 0
    assert status == expected, (
        f"{fault}: {(path.parents[1] / 'errors').read_text('utf-8', 'replace')}"
    )
    return facts


def _assert_holds(library, facts, fault):
    """Returns how many letters a kill cost."""
    campaign = on_disk(library)
    names = {character["name"] for character in campaign.characters}
    labels = [step.label for step in campaign.fights[0].steps[2:]]
    letters = [fact for fact in facts if fact[0] == "letter"]
    notes = campaign.encounters[0].get("notes", "")
    assert names >= {fact[1] for fact in facts if fact[0] == "character"}, f"{fault}: an edit"
    assert labels == [fact[1] for fact in facts if fact[0] == "step"], f"{fault}: a step"
    assert "".join(fact[1] for fact in letters).startswith(notes), f"{fault}: the notes"
    lost = letters[len(notes) :]
    assert not lost or (facts[-1][0] == "killed" and facts[-1][1] - lost[0][2] <= 1), fault
    return len(lost)


def _check(path, fault, facts, counts):
    rescue = load_preferences().rescue
    library = Path(rescue.new) if rescue else path
    counts["file faults: work rescued to a new file"] += bool(rescue)
    counts["file faults: letters lost to kills"] += _assert_holds(library, facts, fault)
    if fault != "killed while typing":
        _assert_holds(backups.newest_good(library).path, facts, f"{fault}, in the backup")
    if fault in _LEAVES_A_FILE_ALONE:
        assert path.read_bytes() == path.parent.with_name("spare").read_bytes(), fault


def soak(folder, rounds, seed=1):
    """Counts of what was done. Raises if anything is lost."""
    import broquel.ui.encounters.page  # Imported before the forks, to spare each its cost.
    import broquel.ui.main.window  # noqa: F401

    chance, counts = random.Random(seed), Counter()
    for number in range(rounds):
        fault, home = FAULTS[number % len(FAULTS)], folder / "file faults"
        os.environ.update(private_home.variables(home))
        path = home / "stick" / "table.broquel"
        facts = _run(path, fault, _prepare(path, fault, chance), chance.random())
        _check(path, fault, facts, counts)
        counts[f"file faults: {fault}"] += 1
        counts["file faults: changes acknowledged"] += len(facts)
        shutil.rmtree(home)
    return counts
