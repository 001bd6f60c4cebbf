"""A library of 1,500 fights moves within 300 MB, and a sheet costs at most 1.3 times as much.

The library is the kept one of format 1, with one long fight of its d20 campaign copied by SQL; its
export has about 300 MB. Each figure is a fresh process: its peak memory, or for the sheet the
median of its processor time, against the same library with no fights. It needs 2 GB of disk.
"""

import json
import shutil
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec

from broquel.core.campaign import SavedFight
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.exchange.reading import read_file
from broquel.forecast.autoplay import play_out
from broquel.systems import game_named
from tests.benchmarks.measuring import Ratio, run_python

FIGHTS = 1_500
MEGABYTES = 300
FIGHT_BYTES = 196_000
"""Of one fight in an export, so that 520 make 102 MB."""
KEPT = Path(__file__).parents[1] / "formats" / "1"

REPORT = """
import time
peak = int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) * 1024 / 10**6
print(peak, time.process_time() * 1000)
"""
COMMAND = """
import sys
from broquel.cli import main
assert main(sys.argv[1:]) == 0
"""
WINDOW = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from broquel.app.library.workspace import Workspace
from broquel.ui.kit.jobs import JobDialog
from broquel.ui.main.window import MainWindow
from broquel.ui.transfer import commands
from tests.ui import driving as ui

def wait():
    ui.wait_until(lambda: not any(j.isVisible() for j in window.findChildren(JobDialog)), 1000)

application, (verb, library, file) = QApplication([]), sys.argv[1:]
window = ui.show(MainWindow(Workspace(Path(library), create=True)))
if verb == "export":
    window.show_campaign(next(h.id for h in window.workspace.campaigns() if h.system == "d20"))
    ui.choose_menu(window, "File", "Export the campaign…")
    ui.click(None, "Export…")
    ui.answer_file_dialog(file)
    wait()
else:
    commands.import_files(window, window.workspace, None, [Path(file)], window.show_campaign)
    wait()
    ui.click(ui.top_dialog(), "Import")
window.close()
window.workspace.close()
"""


def long_fight(campaign):
    """The first of ever larger seeded fights whose log is long enough."""
    game, record = game_named(campaign.system), campaign.encounters[0]
    listed = [{"character": entry["character"]} for entry in record["combatants"]]
    for seed in range(200):
        crowd = {"name": record["name"], "combatants": listed * (1 + seed // 20)}
        history = new_fight(campaign, game, crowd, RandomDice(seed))
        play_out(game, history, RandomDice(seed), seed)
        size = len(msgspec.json.format(msgspec.json.encode([[history.steps]]), indent=1))
        if FIGHT_BYTES <= size <= 1.1 * FIGHT_BYTES:
            return SavedFight("", tuple(history.steps), history.cursor)
    raise AssertionError("no fight has the size")


def build_library(path, fights):
    """Returns the name of the campaign that has the fights."""
    shutil.copyfile(KEPT / "library.broquel", path)
    fight = long_fight(read_file(KEPT / "d20.json").campaign)
    listed = fight.name, fight.cursor, fight.state().round
    bodies = [msgspec.json.encode(step).decode() for step in fight.steps]
    with closing(sqlite3.connect(path)) as db, db:
        id, name = db.execute("SELECT id, name FROM campaigns WHERE system = 'd20'").fetchone()
        db.execute("DELETE FROM steps")
        db.execute("DELETE FROM fights")
        for number in range(fights):
            head = (f"f{number}", id, *listed)
            db.execute(
                "INSERT INTO fights (id, campaign, name, cursor, round, started, trial, ended)"
                " VALUES (?, ?, ?, ?, ?, '2030-01-02T20:00:00+00:00', 0, 0)",
                head,
            )
            rows = ((head[0], n, body) for n, body in enumerate(bodies, 1))
            db.executemany("INSERT INTO steps VALUES (?, ?, ?)", rows)
    return name


def rewrite(source, target):
    """As another tool might: keys sorted, so that the game comes last, and wider indents."""
    parts = msgspec.json.decode(source.read_bytes(), type=dict[str, msgspec.Raw])
    fights = msgspec.json.decode(parts.pop("fights"), type=list[msgspec.Raw])
    with target.open("wb") as file:
        for number, fight in enumerate(fights):
            text = msgspec.json.encode(msgspec.json.decode(fight), order="sorted")
            file.write((b",\n" if number else b'{"fights": [') + msgspec.json.format(text))
        rest = {key: json.loads(bytes(value)) for key, value in parts.items()}
        file.write(b"]," + json.dumps(rest, indent=2, sort_keys=True).encode()[1:])


def fights_in(library):
    with closing(sqlite3.connect(library)) as db:
        return db.execute("SELECT count(*) FROM fights").fetchone()[0]


def measure():
    with tempfile.TemporaryDirectory() as name:
        return _measure(Path(name))


def _measure(folder):
    private = {f"XDG_{name}_HOME": str(folder / "home") for name in ("DATA", "CONFIG", "STATE")}
    full, bare, copy = (folder / f"{name}.broquel" for name in ("full", "bare", "copy"))
    export, other = folder / "export.json", folder / "other.json"
    campaign = ("--campaign", build_library(full, FIGHTS))
    build_library(bare, 0)

    def run(script, *arguments):
        output = run_python("-c", script + REPORT, *arguments, **private)[1]
        return tuple(map(float, output.splitlines()[-1].split()))

    def memory(what, script, *arguments):
        peak, spent = run(script, *arguments)
        return Ratio(f"{what} ({spent / 1000:.0f} s): peak memory", peak, MEGABYTES, 1, "MB")

    def imported(what, script, *arguments, again=False):
        if not again:
            copy.unlink(missing_ok=True)
        ratio = memory(what, script, *arguments)
        assert fights_in(copy) == FIGHTS
        return ratio

    hero = read_file(KEPT / "d20.json").campaign.characters[0]["name"]
    sheet = (*campaign, "--character", hero, "-o", folder / "sheet.pdf")
    laps = [[run(COMMAND, "sheet", each, *sheet)[1] for each in (full, bare)] for _ in range(6)]
    times = map(statistics.median, zip(*laps[1:], strict=True))
    ratios = [Ratio(f"One sheet from a library of {FIGHTS:,} fights, against none", *times, 1.3)]

    ratios.append(memory("Export of them", COMMAND, "export", full, *campaign, "-o", export))
    what, into = f"Import of that file, {export.stat().st_size // 10**6} MB", ("--library", copy)
    ratios.append(imported(what, COMMAND, "import", export, *into))
    rewrite(export, other)
    what = "The same again, re-indented and re-ordered"
    ratios.append(imported(what, COMMAND, "import", other, *into, again=True))
    other.unlink()
    ratios.append(imported("Import of the library, of format 1", COMMAND, "import", full, *into))
    ratios.append(memory("Export in the window", WINDOW, "export", full, other))
    assert other.stat().st_size == export.stat().st_size
    ratios.append(imported("Import in the window", WINDOW, "import", copy, other))
    return ratios
