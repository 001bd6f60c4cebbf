"""The forecast of real fights, as whole commands, against the first release's on the same files.

Each version plays by its own default tactics, on every core. Times are means of 2 runs, taken in
turns after one that fills the bytecode caches, and include start-up. The files are the skirmishes
of `forecast_fights.py`, played 2,000 times, and the release's own samples, played 4,000 times.

The other figures are processor time, each in a fresh process. Fights of 20 and of 200 are
on a board of 60 cells a side, and the smaller is played again on one of 20. The Lich needs the
outside data; it and the skirmish are on the same board.

dnd5e-engine needs Python 3.12, and is measured if PEER_PYTHON names one that has it. Both play four
fighters against eight orcs on an open board. It has no tactics for heroes, so ours are scored and
its own only attack the nearest.
"""

import json
import os
import statistics
import subprocess
import time
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path

from broquel.forecast.forecast_job import ForecastJob
from tests.benchmarks.forecast_fights import (
    MELEE_SIDE,
    MONSTERS,
    against_the_lich,
    first_encounter,
    melee,
    skirmish,
)
from tests.benchmarks.measuring import ROOT, Ratio, released, run_python

SKIRMISHES, SAMPLES, RUNS = 2_000, 4_000, 2


def command(checkout, file, encounter, fights):
    path = os.pathsep.join(str(checkout / folder) for folder in ("desktop", "resources"))
    call = ["-m", "broquel", "forecast", file, "--encounter", encounter, "--fights", fights]
    ms, output = run_python(*call, "--json", PYTHONPATH=path)
    assert json.loads(output)["fights"] == fights
    return ms


def against_release(release, name, file, encounter, count):
    laps = [
        [command(checkout, file, encounter, fights) for checkout in (ROOT, release)]
        for fights in (1, *[count] * RUNS)
    ][1:]
    return Ratio(name, *map(statistics.fmean, zip(*laps, strict=True)), 5, at_least=True)


def encounters(release):
    for system in ("d20", "2d6"):
        file = release / f"{system}.json"
        file.write_text(json.dumps(skirmish(system)), "utf-8")
        yield f"4 against 8 on a walled board, {system}", file, "Skirmish", SKIRMISHES
    for system in ("2d6", "d20", "eido"):
        file = release / "resources" / "broquel_resources" / "samples" / f"{system}.json"
        for each in json.loads(file.read_bytes())["encounters"]:
            board = "" if "board" in each else ", no board"
            yield f"{each['name']} ({system}{board})", file, each["name"], SAMPLES


def cost(data, fights):
    """Milliseconds for a fight, and for a turn, in a process with no other run's caches or heap."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(_cost, (data, fights))


def _cost(data, fights):
    simulator, turns = ForecastJob(*first_encounter(data)).simulator, []
    start = time.process_time()
    simulator.play(range(fights), lambda: turns.append(None))
    spent = (time.process_time() - start) * 1000
    return spent / fights, spent / len(turns)


def against_peer(python, fights=300):
    data = melee()
    by_name = {each["name"]: each for each in data["characters"]}
    lines = [
        [sheet["hp"], sheet["ac"], *itemgetter("to_hit", "damage")(sheet["weapons"][0]), each["at"]]
        for each in data["encounters"][0]["combatants"]
        for sheet in [by_name[each["character"]]]
    ]
    asked = json.dumps([lines[:4], lines[4:], MELEE_SIDE, fights])
    script = Path(__file__).with_name("peer_fights.py")
    spent, turns = json.loads(subprocess.check_output([python, script, asked]))
    ours, theirs = cost(data, fights)[1] * 1000, spent / turns * 1000
    return Ratio("A turn, against dnd5e-engine's", ours, theirs, 1, "µs", at_least=True)


def measure():
    with released() as release:
        ratios = [against_release(release, *each) for each in encounters(release)]
    large = cost(skirmish("d20", 80, 120, 60), 20)[0]
    for side, board in ((60, "the same board"), (20, "a ninth of the board")):
        small = cost(skirmish("d20", 8, 12, side), 200)[0]
        ratios.append(Ratio(f"A fight of 200, against one of 20 on {board}", large, small, 25))
    if MONSTERS.exists():
        turns = [cost(data, 1_000)[1] * 1000 for data in (against_the_lich(), skirmish("d20"))]
        ratios.append(Ratio("A turn against the Lich, against one with weapons", *turns, 3, "µs"))
    if python := os.environ.get("PEER_PYTHON"):
        ratios.append(against_peer(python))
    return ratios
