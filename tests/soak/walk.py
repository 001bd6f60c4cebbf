"""A seeded random walk through the real window, on the samples of all three games.

It runs errands in turn (a sheet, a board, a fight, an import, a print…), so that it reaches each
often: a few keys take it there, and then it clicks, drags and types at random. Any unexpected
exception, logged fault or warning from Qt fails it, and is told with the moves before. After each
thousand actions it reads the whole library, and measures memory with the window on an untouched
one, so that every measure is of the same view.

A seed repeats a walk but for what depends on the clock, such as when a forecast arrives.
"""

import ctypes
import faulthandler
import gc
import json
import mmap
import sqlite3
import sys
import threading
from collections import Counter, deque
from contextlib import closing
from itertools import count, product
from pathlib import Path
from random import Random
from statistics import median

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.samples import install_samples
from broquel.app.table.fights import fight_heads, resume_fight
from broquel.exchange.native import read_campaign, to_json
from broquel.ui.combat.dialog import CombatDialog
from broquel.ui.kit.jobs import JobDialog
from broquel.ui.launch import first_window
from broquel.ui.main.sections import SECTIONS
from broquel.ui.printing.document_job import DocumentJob
from tests.soak import walk_input as inputs
from tests.soak import walk_sandbox as sandbox
from tests.soak import walk_texts as texts
from tests.soak.walk_moves import Moves
from tests.ui.driving import settle, wait_until

LAP = 1000
WARM_UP_LAPS = 3
MEMORY_SLACK = 1.10
OBJECT_SLACK = 25
_HUNG_SECONDS = 300
_LIKENESS = 200
"""Faults whose reports end in so many same letters are told once."""
_LAST_OF_A_FIGHT = 15
_GAMES = 3
_ERRANDS = {
    "characters": 40,
    "gear": 15,
    "encounters": 60,
    "fight": 130,
    "importing": 12,
    "printing": 6,
    "fights": 10,
    "campaign": 20,
    "menus": 15,
}
"""The most actions that each takes."""


def _resident_mib():
    if sys.platform == "linux":  # The allocator keeps what a large job has freed, which is no leak.
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
        pages = int(Path("/proc/self/statm").read_text("ascii").split()[1])
        return pages * mmap.PAGESIZE / 2**20
    if sys.platform == "win32":
        counters = (ctypes.c_size_t * 9)()  # PROCESS_MEMORY_COUNTERS, third: working set.
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.psapi.GetProcessMemoryInfo(this_process, counters, ctypes.sizeof(counters))
        return counters[2] / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # macOS tells only the peak.


def read_whole(path):
    """Every record passes its checks, and every fight can be replayed."""
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
    with closing(Workspace(path, read_only=True)) as workspace:
        for head in workspace.campaigns():
            store = CampaignStore(workspace, head.id)
            read_campaign(json.loads(to_json(load_campaign(store))), head.name)
            for fight in fight_heads(store):
                assert resume_fight(store, fight.id).fight


class Walk:
    def __init__(self, folder, seed, faults):
        self.chance, self.counts, self.trail = Random(seed), Counter(), deque(maxlen=12)
        self.faults = faults
        self.done, self.laps, self.told = 0, [], set()
        self.library, self.untouched = folder / "walk.broquel", folder / "untouched.broquel"
        for path in (self.untouched, self.library):
            with closing(Workspace(path, create=True)) as workspace:
                self.samples = install_samples(workspace)
        (files := folder / "Sessão 1").mkdir()
        texts.lay_out_files(files)
        self.moves = Moves(self.chance, files, self.note)
        self.window = self.front_window = first_window(self.library)

    def note(self, kind, *details, board=False):
        front_window, store = self.front_window, self.window.store
        place = type(front_window).__name__
        if isinstance(front_window, CombatDialog):
            store = front_window.live.store
        elif front_window is self.window and self.window.page:
            place = f"MainWindow, {self.window.page.place()[0]}"
        self.done += 1
        self.counts.update(
            [f"by {kind}", f"in {place}", f"game {store.game.key if store else '-'}"]
        )
        if board:
            self.counts[f"on a board in {type(front_window).__name__}"] += 1
        self.trail.append(f"{self.done} {place}: {kind} {details}")
        if sys.flags.dev_mode:  # A crash leaves no time to tell the trail.
            print(self.trail[-1], file=sys.stderr)

    def act(self, work, *details):
        sandbox.as_the_event_loop_would(work, *details)
        sandbox.as_the_event_loop_would(self._catch_up)
        self._tell_faults()

    def _tell_faults(self):
        while self.faults:
            if (fault := self.faults.pop(0))[-_LIKENESS:] not in self.told:
                self.told.add(fault[-_LIKENESS:])
                print("FAULT after:", *self.trail, fault, sep="\n", file=sys.stderr)

    def _catch_up(self):
        settle()
        if not self.window.isVisible():
            self._start_again()
        if self.chance.random() < 0.9:  # Now and then the GM does not wait.
            wait_until(lambda: not self._is_busy(), _HUNG_SECONDS)

    def _is_busy(self):
        return any(
            isinstance(window, JobDialog)
            or any(m.is_busy for m in window.findChildren(DocumentJob))
            for window in self._others()
        )

    def _start_again(self):
        self.counts["restarts"] += 1
        self.window.workspace.close()
        self.window.deleteLater()
        settle()
        self.window = first_window(self.library)

    def _others(self):
        shown = [w for w in QApplication.topLevelWidgets() if w.isVisible()]
        return [
            w for w in shown if w is not self.window and w.windowType() != Qt.WindowType.ToolTip
        ]

    def go_home(self):
        """Close all but the main window, from the front, as their own close buttons do."""
        for _ in range(30):
            wait_until(lambda: not self._is_busy(), _HUNG_SECONDS)
            if not (others := self._others()):
                return
            front_window = inputs.front_window()
            (others[0] if front_window is self.window else front_window).close()
            settle()
        raise AssertionError(f"these will not close: {self._others()}")

    def _show(self, game):
        if self.window.workspace.library.path != self.library:
            self.window.use_workspace(Workspace(self.library))
            self.go_home()
        if self.chance.random() < 0.3 or len(self.window.workspace.campaigns()) < _GAMES:
            install_samples(self.window.workspace)
        heads = [h for h in self.window.workspace.campaigns() if h.system == game]
        if heads:
            self.window.show_campaign(self.chance.choice(heads).id)

    def _show_an_encounter(self):
        """Mostly one with a board, and with someone in it."""
        if records := self.window.store.everything("encounters"):
            records.sort(key=lambda record: record["name"])
            odds = [1 + 9 * ("combatants" in r) + 20 * ("board" in r) for r in records]
            self.window.show_record("encounters", self.chance.choices(records, odds)[0]["id"])

    def _opening_keys(self, errand):
        def section(name):
            return f"Ctrl+{SECTIONS.index(name) + 1}", *["Down"] * self.chance.randrange(3)

        if errand == "importing":
            QApplication.clipboard().setText(texts.pasted(self.chance))
            return "Ctrl+1", self.chance.choice(("Ctrl+V", "Ctrl+V", "Ctrl+V", "Ctrl+I"))
        if errand == "printing":
            return *section(self.chance.choice(("characters", "encounters"))), "Ctrl+P"
        if errand in ("fight", "encounters"):
            self._show_an_encounter()
            start = self.chance.choice(("Ctrl+Return",) * 4 + ("Ctrl+Shift+Return",))
            return ("Ctrl+3", start) if errand == "fight" else ("Ctrl+3",)
        if errand == "menus":
            return section(self.chance.choice(SECTIONS))
        return section("fight" if errand == "fights" else errand)

    def run_errand(self, errand, game, until):
        faulthandler.dump_traceback_later(_HUNG_SECONDS, exit=True)
        self.act(self.go_home)
        self.act(self._show, game)
        self.front_window = inputs.front_window()
        self.act(self.moves.press, *self._opening_keys(errand))
        while self.done < until:
            front_window = self.front_window = inputs.front_window()
            is_home = front_window is self.window
            if is_home and errand in ("fight", "importing", "printing") and not self._others():
                break
            if self._wants_another_window(front_window):
                self.act(self._switch_window, front_window)
                continue
            if isinstance(front_window, CombatDialog) and self._is_time_to_end(front_window, until):
                self.act(self.moves.press, "Esc", "Ctrl+E")
                continue
            is_for_menus = is_home and errand == "menus"
            self.act(self.moves.open_menu if is_for_menus else self.moves.any, front_window)

    def _is_time_to_end(self, dialog, until):
        is_late = until - self.done < _LAST_OF_A_FIGHT
        return is_late and not dialog.live.fight.ended and self.chance.random() < 0.1

    def _wants_another_window(self, front_window):
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            return False
        odds = (
            0.01
            if isinstance(front_window, CombatDialog)
            else 0.2
            if front_window is self.window
            else 0.5
        )
        return self._others() and self.chance.random() < odds

    def _switch_window(self, front_window):
        self.note("changes of window")
        behind = [w for w in (self.window, *self._others()) if w is not front_window]
        behind.sort(key=lambda window: (type(window).__name__, window.windowTitle()))
        fights = [window for window in behind if isinstance(window, CombatDialog)]
        self.chance.choice(fights or behind).activateWindow()

    def end_lap(self):
        self.act(self.go_home)
        self.window.use_workspace(Workspace(self.untouched))
        read_whole(self.library)
        self.act(self.go_home)
        wait_until(
            lambda: all(t.daemon or t is threading.main_thread() for t in threading.enumerate()), 60
        )
        gc.collect()
        settle()
        widgets = QApplication.allWidgets()
        strays = [w for w in widgets if w is not self.window and not w.parent()]
        self.faults += [
            f"no parent will ever delete {type(w)} {w.accessibleName()!r}" for w in strays
        ]
        self._tell_faults()
        objects = len(self.window.findChildren(QObject))
        self.laps.append((round(_resident_mib()), len(widgets), objects))
        figures = "{} MiB, {} widgets, {} Qt objects".format(*self.laps[-1])
        print(f"after {self.done}: {figures}, {sys.getallocatedblocks()} Python blocks", flush=True)

    def run(self, actions):
        games = [head.system for head in self.window.workspace.campaigns()]
        # A short walk takes shorter errands, so as to run each one in each game.
        scale = min(1, actions / (_GAMES * sum(_ERRANDS.values())))
        rounds = ((game, errand) for _ in count() for game, errand in product(games, _ERRANDS))
        for lap_end in (*range(LAP, actions, LAP), actions):
            while self.done < lap_end:
                game, errand = next(rounds)
                self.run_errand(errand, game, self.done + _ERRANDS[errand] * scale)
            self.end_lap()


def check_level(laps):
    """The later half of the laps after the warm-up, against the earlier half."""
    warm = laps[WARM_UP_LAPS - 1 :]
    if len(warm) < 4:
        return
    half = len(warm) // 2
    early, late = ([*map(median, zip(*part, strict=True))] for part in (warm[:half], warm[-half:]))
    assert late[0] <= early[0] * MEMORY_SLACK, f"memory grew from {early[0]} to {late[0]} MiB"
    for name, before, after in zip(("widgets", "Qt objects"), early[1:], late[1:], strict=True):
        assert after <= before + OBJECT_SLACK, f"{name} grew from {before} to {after}"


def soak(folder, actions, seed=1):
    """Counts of what was done. Raises if there was a fault, or if memory grew."""
    faulthandler.enable()
    sandbox.confine_to(folder)
    sandbox.seed_randomness(seed)
    sandbox.start_qt(1366, 768)
    with sandbox.listen_for_faults() as faults:
        walk = Walk(folder, seed, faults)
        walk.run(actions)
        walk.window.close()
    faulthandler.cancel_dump_traceback_later()
    walk.window.workspace.close()
    assert not walk.told, f"seed {seed} met {len(walk.told)} kinds of fault"
    check_level(walk.laps)
    return {"actions": walk.done, **dict(sorted(walk.counts.items()))}
