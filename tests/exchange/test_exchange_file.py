"""The exchange file: whole when it is sound, and bad input when it is not."""

import base64
import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from msgspec.structs import replace

from broquel.app.samples import sample_campaigns
from broquel.core.campaign import SavedFight
from broquel.core.errors import BadInput
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.exchange import reading
from broquel.exchange.json_schema import schema_text
from broquel.exchange.native import read_campaign, to_json
from broquel.exchange.reading import read_file
from broquel.forecast.autoplay import play_out
from broquel.systems import game_named
from broquel_resources import FOLDER
from tests.exchange.files import CASE_FILES, png, saved, with_fight
from tests.games.playing import FILES
from tests.table import CASES

PUBLISHED = Path(__file__).parents[2] / "docs/broquel.schema.json"
GOMEZ = '{"system": "2d6",\r\n "characters": [{"name": "Gómez"}]}'


@pytest.mark.parametrize("case", CASE_FILES, ids=lambda path: path.stem)
def test_it_comes_back_whole_with_its_paused_fight_and_pictures(case, tmp_path):
    campaign = with_fight(case)
    assert read_file(saved(tmp_path, to_json(campaign))).campaign == campaign


@pytest.mark.parametrize("campaign", sample_campaigns(), ids=lambda campaign: campaign.system)
def test_no_fight_that_the_engine_plays_is_taken_for_damaged(campaign, tmp_path):
    game, fights = game_named(campaign.system), []
    for number, record in enumerate(campaign.encounters):
        history = new_fight(campaign, game, record, RandomDice(number))
        play_out(game, history, RandomDice(number), number)
        fights.append(SavedFight(f"f{number}", tuple(history.steps), history.cursor))
    content = to_json(replace(campaign, fights=tuple(fights)))
    assert list(read_file(saved(tmp_path, content)).campaign.fights) == fights


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_it_is_known_by_its_content_in_any_usual_encoding(encoding, tmp_path):
    path = saved(tmp_path, GOMEZ.encode(encoding), "notes.txt")
    assert read_file(path).campaign.characters[0]["name"] == "Gómez"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1,\n "b" 2}', "line 2, column 6: “2}” is out of place"),
        ('{"a": 1\n "b": 2}', "line 2, column 2: a comma or a closing bracket is missing"),
        ('{"a": [1,]}', "line 1, column .*comma before a closing bracket"),
        ('// mine\n{"a": 1}', "line 1, column 1: JSON cannot have comments"),
        ('{"a": "cut', "cut short"),
        ('{"a": {"hp": 1,\n"hp": 2}}', "line 2, column 1: “hp” is given twice"),
        ('{"a": "NaN", "b": NaN}', "line 1, column 19: NaN is not a number"),
        ('{"a": "\\ud800"}', "line 1, column 7: .*lone surrogate"),
        ('{"a": ' + "9" * 5000 + "}", "line 1, column 7: a number has at most 18 digits"),
        ('{"a": 1e999}', "at most 18 digits"),
        ("[" * 100_000, "column 151: it is nested more than 150 deep"),
        ('{"broquel": 2}', "newer Broquel"),
        ('{"colour": "red"}', "it is JSON, but not an exchange file"),
        ("", "it is empty"),
        ("Dear diary.\nToday, at last, we won.", "not an exchange file, a spreadsheet"),
        (b"%PDF-1.7", "copy the stat blocks"),
        (png(), "it is not text"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_wrong_file_is_named_with_the_place_and_the_cause(content, message, tmp_path):
    with pytest.raises(BadInput, match=rf"bad\.json.*{message}"):
        read_file(saved(tmp_path, content, "bad.json"))


def test_a_missing_or_huge_file_is_refused(tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="no such file"):
        read_file(tmp_path / "gone.json")
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(BadInput, match="larger than"):
        read_file(saved(tmp_path, GOMEZ))


def first(data, tag):
    events = (event for step in data["fights"][0]["steps"] for event in step["events"])
    return next(e["change"] for e in events if e.get("change", {}).get("type") == tag)


def told(data, key):
    data["fights"][0]["steps"][0]["events"][0]["text"] = {"type": "message", "key": key}


DAMAGE = {
    "no steps": lambda d: d["fights"][0].update(steps=[]),
    "a cursor past the end": lambda d: d["fights"][0].update(cursor=999),
    "a stranger's turn": lambda d: first(d, "amend").update(turn="nobody"),
    "a change to a stranger": lambda d: first(d, "update").update(who="nobody"),
    "no health": lambda d: first(d, "enter")["combatant"].update(health={}),
    "an unchecked sheet": lambda d: first(d, "enter")["combatant"]["sheet"].update(traits=["x"]),
    "a bad ruling": lambda d: first(d, "amend").update(rulings={"half_cover": "a"}),
    "an unknown cell": lambda d: first(d, "amend")["board"].update(rows=["z"]),
    "a message with no argument": lambda d: told(d, "{who}"),
    "a message with a format": lambda d: told(d, "{0:9999999999}"),
    "half of nothing": lambda d: d["fights"][0]["steps"][0]["events"][0].update(
        working=[{"label": "AGI", "value": 2, "halved": True}]
    ),
    "the same fight twice": lambda d: d["fights"].append(d["fights"][0]),
    "no base64": lambda d: d["pictures"].update(face="?"),
    "half a picture": lambda d: d["pictures"].update(face=base64.b64encode(png()[:45]).decode()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_fight_or_picture_is_bad_input(damage):
    data = json.loads(to_json(with_fight(CASES / "2d6-facing.json")))
    DAMAGE[damage](data)
    with pytest.raises(BadInput, match=r"^(fights, no\. \d|pictures, face)"):
        read_campaign(data, "")


def test_the_published_schema_is_current():
    remedy = "run: python -m broquel.exchange.json_schema docs/broquel.schema.json"
    is_current = PUBLISHED.read_text(encoding="utf-8") == schema_text()
    assert is_current, remedy


def test_cases_samples_and_exports_fit_the_schema_and_a_wrong_field_does_not():
    validator = Draft202012Validator(json.loads(schema_text()))
    files = [path.read_bytes() for path in (*CASE_FILES, *(FOLDER / "samples").rglob("*.json"))]
    for content in (*files, to_json(with_fight(CASES / "2d6-facing.json"))):
        assert [error.json_path for error in validator.iter_errors(json.loads(content))] == []
    assert not validator.is_valid({"system": "eido", "characters": [{"name": "Xan", "hp": 3}]})
    assert not validator.is_valid({"system": "pool", "characters": [{"name": "Xan", "ac": 3}]})


def test_game_files_fit_the_schema_and_a_wrong_key_does_not():
    validator = Draft202012Validator(json.loads(schema_text()))
    for path in (*(FOLDER / "games").glob("*.toml"), *FILES.glob("*.toml")):
        game = tomllib.loads(path.read_text(encoding="utf-8"))
        assert [error.json_path for error in validator.iter_errors({"game": game})] == []
    assert not validator.is_valid({"game": {**game, "attack": {"rol": "2d6"}}})
