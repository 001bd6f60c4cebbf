import json
import subprocess
import sys

import pytest

from broquel.cli import forecast, main
from broquel.core.odds import percent
from tests.forecast.people import brawler, hero, px
from tests.table import CASES


def run(capsys, *arguments):
    status = main(["forecast", *map(str, arguments)])
    return status, *capsys.readouterr()


def written(tmp_path, *characters):
    path = tmp_path / "fight.json"
    path.write_text(json.dumps({"broquel": 1, "system": "d20", "characters": characters}))
    return path


@pytest.mark.parametrize("case", ["2d6-duel", "d20-board", "eido"])
def test_it_plays_exactly_so_many_fights_alike_for_a_seed(capsys, case):
    arguments = (CASES / f"{case}.json", "--json", "--fights", 13, "--seed", 4)
    (status, out, _), again = run(capsys, *arguments), run(capsys, *arguments)
    found = json.loads(out)
    assert (status, out) == again[:2] == (0, out)
    assert (found["fights"], found["method"]) == (13, "engine")
    for share in (found["players_win"], *(c["falls"] for c in found["combatants"])):
        assert share * 13 == pytest.approx(round(share * 13))
    assert 0 < found["margin"] < 0.5 < found["rounds"]


def test_a_plain_fight_uses_the_tables_and_says_so(capsys, tmp_path):
    _, out, _ = run(capsys, written(tmp_path, hero(hp=900), brawler("Thug")))
    assert "Chance that the party wins: 100% ± 0.1% (Easy)" in out
    assert "10000 fights, from exact damage tables." in out


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_run_shows_progress_only_on_a_terminal(capsys, tmp_path, monkeypatch, is_terminal):
    monkeypatch.setattr(forecast, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    _, out, err = run(capsys, written(tmp_path, hero(), brawler("Thug")), "--json")
    assert json.loads(out)["fights"] == 10_000
    assert err.endswith("#] 10000 of 10000\r\n") if is_terminal else err == ""


def test_a_real_pipe_gets_the_result_and_no_progress(tmp_path):
    script = "from broquel.cli import forecast, main; forecast._QUIET_SECONDS = 0; main()"
    path = written(tmp_path, hero(), brawler("Thug"))
    command = [sys.executable, "-c", script, "forecast", str(path), "--json", "--fights", "20"]
    done = subprocess.run(command, capture_output=True, timeout=90)
    assert (json.loads(done.stdout)["fights"], done.stderr) == (20, b"")


def test_experience_and_the_books_rating_stand_beside_the_forecast(capsys, tmp_path):
    """Two of challenge 1 are 400 XP, and count 800 for a party of two: 750 is hard at level 4."""
    heroes = [hero(name, **{"class": "fighter", "class_level": 4}) for name in "AB"]
    path = written(tmp_path, *heroes, *(brawler(name, challenge=1) for name in "CD"))
    assert "400 XP. By the book: Hard" in run(capsys, path, "--fights", 5)[1]


def test_a_real_chance_of_a_mortal_wound_is_not_called_easy(capsys, tmp_path):
    path = tmp_path / "eido.json"
    people = [px("Antía"), px("Breixo"), px("Bear", vl=4, na=4, side="enemy")]
    path.write_text(json.dumps({"broquel": 1, "system": "eido", "characters": people}))
    found = json.loads(run(capsys, path, "--json", "--fights", 300)[1])
    assert found["players_win"] == 1
    assert found["lasting_harm"] > 0.05
    assert found["difficulty"] != "easy"


def test_bad_input_gets_its_cause_and_no_figure(capsys, tmp_path):
    status, out, err = run(capsys, written(tmp_path, hero()))
    assert (status, out) == (1, "")
    assert "fight.json" in err
    assert "Only one team" in err
    status, out, err = run(capsys, CASES / "eido.json", "--fights", 1_000_001)
    assert (status, out) == (1, "")
    assert "--fights: a forecast plays from 1 to 1000000 fights" in err
    assert run(capsys, CASES / "eido.json", "--fights", "many")[0] == 2


@pytest.mark.parametrize("ogres", "1234")
def test_the_guides_table_is_what_its_command_prints(capsys, ogres):
    docs = CASES.parents[1] / "docs"
    example = docs / "examples" / "veterans-and-ogres.json"
    found = json.loads(run(capsys, example, "--encounter", ogres, "--json")[1])
    win, lost, falls = (percent(found[k]) for k in ("players_win", "health_lost", "someone_falls"))
    word = found["difficulty"].title()
    row = f"| {ogres} | {win} | {found['rounds']:.1f} | {lost} | {falls} | {word} |"
    assert row in (docs / "guide" / "forecast.md").read_text(encoding="utf-8")
