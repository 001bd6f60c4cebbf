"""The forecast of real fights, as whole commands, against the first release's on the same files.

Each version plays by its own default tactics, on every core. Times are medians of 3 runs, taken in
turns after one that fills the bytecode caches, and include start-up. The files are the skirmishes
of `forecast_fights.py`, and the release's own samples.

The other figures are processor time in this process, from cold caches. A fight's board grows with
its size. The Lich needs the outside data; it and the skirmish are on the same board.
"""

import json
import os
import statistics
import time

from broquel.forecast.forecast_job import ForecastJob
from tests.benchmarks.forecast_fights import MONSTERS, against_the_lich, first_encounter, skirmish
from tests.benchmarks.measuring import ROOT, Ratio, released, run_python

FIGHTS, RUNS = 2_000, 3


def command(checkout, file, encounter, fights):
    path = os.pathsep.join(str(checkout / folder) for folder in ("desktop", "resources"))
    call = ["-m", "broquel", "forecast", file, "--encounter", encounter, "--fights", fights]
    ms, output = run_python(*call, "--json", PYTHONPATH=path)
    assert json.loads(output)["fights"] == fights
    return ms


def against_release(release, name, file, encounter):
    laps = [
        [command(checkout, file, encounter, fights) for checkout in (ROOT, release)]
        for fights in (1, *[FIGHTS] * RUNS)
    ][1:]
    return Ratio(name, *map(statistics.median, zip(*laps, strict=True)), 5, at_least=True)


def encounters(release):
    for system in ("d20", "2d6"):
        file = release / f"{system}.json"
        file.write_text(json.dumps(skirmish(system)), "utf-8")
        yield f"4 against 8 on a walled board, {system}", file, "Skirmish"
    for system in ("2d6", "d20", "eido"):
        file = release / "resources" / "broquel_resources" / "samples" / f"{system}.json"
        for each in json.loads(file.read_bytes())["encounters"]:
            board = "" if "board" in each else ", no board"
            yield f"{each['name']} ({system}{board})", file, each["name"]


def cost(data, fights):
    """Milliseconds for a fight, and for a turn."""
    simulator, turns = ForecastJob(*first_encounter(data)).simulator, []
    start = time.process_time()
    simulator.play(range(fights), lambda: turns.append(None))
    spent = (time.process_time() - start) * 1000
    return spent / fights, spent / len(turns)


def measure():
    with released() as release:
        ratios = [against_release(release, *each) for each in encounters(release)]
    large, small = cost(skirmish("d20", 80, 120, 60), 20)[0], cost(skirmish("d20", 8, 12), 200)[0]
    ratios.append(Ratio("A fight of 200, against one of 20", large, small, 25))
    if MONSTERS.exists():
        turns = [cost(data, 1_000)[1] * 1000 for data in (against_the_lich(), skirmish("d20"))]
        ratios.append(Ratio("A turn against the Lich, against one with weapons", *turns, 3, "µs"))
    return ratios
