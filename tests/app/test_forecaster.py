import json
import multiprocessing
import subprocess
import sys
import time
from contextlib import closing
from importlib.resources import files

import pytest

from broquel.app.forecast import forecast_pool
from broquel.app.forecast.forecaster import Forecaster
from broquel.app.forecast.forecasting import forecast_encounter
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.tactics import Tactics
from tests.forecast.people import brawler, by_tables, hero
from tests.table import CASES, Table

DUEL = Table("d20", hero(), brawler("Thug"))
# The engine would take a minute over this one.
SLOG = Table("d20", hero(hp=90), brawler("Thug", hp=90), rulings={"death_saves": True})


def soon(find):
    until = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < until
        time.sleep(0.01)
    return found


@pytest.fixture
def forecaster():
    with closing(Forecaster()) as made:
        yield made


def test_a_new_question_cancels_the_old_run(forecaster):
    forecaster.ask(ForecastRequest(SLOG.fight))
    assert not soon(forecaster.answers)[0].is_last
    forecaster.ask(ForecastRequest(DUEL.fight))
    (answer,) = soon(forecaster.answers)
    assert (answer.result, answer.is_last) == (by_tables(DUEL, 10_000, tactics=Tactics()), True)


def test_a_process_that_dies_is_reported_and_replaced(forecaster):
    before = set(multiprocessing.active_children())
    forecaster.ask(ForecastRequest(SLOG.fight))
    soon(forecaster.answers)
    (process,) = set(multiprocessing.active_children()) - before
    process.kill()
    assert "stopped unexpectedly" in str(soon(forecaster.answers)[-1].reason)
    forecaster.ask(ForecastRequest(DUEL.fight))
    assert soon(forecaster.answers)[0].result.fights == 10_000


def test_the_process_does_not_outlive_a_program_that_is_killed():
    code = (
        "from tests.app.test_forecaster import *\n"
        "forecaster = Forecaster()\n"
        "forecaster.ask(ForecastRequest(SLOG.fight))\n"
        "print(len(soon(forecaster.answers)), flush=True)\n"
        "time.sleep(60)"
    )
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=CASES.parents[1]) as program:
        assert program.stdout.readline().strip() == b"1"
        program.kill()
        # Its children share its output, which ends only once they have all gone.
        assert program.communicate(timeout=20)[0] == b""


def test_sharing_a_simulation_among_processes_does_not_change_it(monkeypatch):
    monkeypatch.setattr(forecast_pool, "_start_method", lambda: "spawn")
    monkeypatch.setitem(forecast_pool._WORTH_SHARING, "spawn", 0)
    monkeypatch.setattr(forecast_pool, "_TRIAL_SECONDS", 0)
    table = Table("d20", hero(), brawler("Thug"), rulings={"death_saves": True})
    question = (table.game, table.campaign, table.campaign.encounters[0], 45)
    assert forecast_encounter(*question, processes=2) == forecast_encounter(*question)


def test_the_command_gives_the_same_figures_on_any_number_of_cores():
    """In a process of its own, which has one thread and so forks where the system can."""
    program = (
        "import os, sys; os.cpu_count = lambda: int(sys.argv[1])\n"
        "from broquel.app.forecast import forecast_pool as pool; from broquel.cli import main\n"
        "pool._TRIAL_SECONDS = 0; pool._WORTH_SHARING.update(fork=0, spawn=0)\n"
        "main(['forecast', sys.argv[2], '--json', '--fights', '60'])"
    )
    sample = files("broquel_resources") / "samples" / "d20.json"
    one, three = (
        subprocess.check_output([sys.executable, "-c", program, cores, str(sample)])
        for cores in "13"
    )
    assert json.loads(one)["fights"] == 60
    assert one == three


def test_a_forecast_for_paper_can_be_cancelled_before_its_first_fight_ends():
    heard = []

    def cancel(done, total):
        heard.append(done)
        raise InterruptedError

    job = ForecastJob(SLOG.game, ForecastRequest(SLOG.fight))
    with pytest.raises(InterruptedError):
        next(forecast_pool.simulate_in_processes(job, 100, 1, cancel))
    assert heard == [0]
