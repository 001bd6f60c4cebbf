"""Whatever a file holds, the readers give records that pass the schema, and a report."""

import json
import os
import random

import pytest

from broquel.exchange.dnd5e.attack_lists import read_attacks
from broquel.exchange.dnd5e.formats import read_json, read_text
from broquel.systems.d20.sheet import SCHEMA
from tests.exchange.dnd5e import blocks

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "200"))
TEXTS = (blocks.PAGE, blocks.PORTUGUESE, blocks.SPANISH, blocks.REVISED)
SCRAPS = (
    *"\n()*_|#.,:;+-–/0²٣İß\u0301\x00{",
    *("9" * 30, "d0", " or ", "1.000,5 m", "<br>", "&#0;", "Hit:", "\nActions\n", "\nHP 1\n", ""),
    "x" * 300,
)
VALUES = (None, True, -1, 0, 1.5, 10**30, "", "²", "x" * 300, [], [[]], [None], {}, {"name": {}})
GEAR = {
    "name": "Pan",
    "equipment_category": {"name": "Armor"},
    "armor_class": {"base": 11, "dex_bonus": True, "max_bonus": 1},
    "cost": {"quantity": 1, "unit": "cp"},
}
SLING = {**GEAR, "weapon_range": "Ranged", "range": {"normal": 30}, "damage": {"damage_dice": "1"}}


def check(reading):
    for character in reading.campaign.characters if reading else ():
        assert SCHEMA.character.read(character) == character
    for gear in reading.campaign.gear if reading else ():
        assert SCHEMA.read_gear(gear) == gear
    assert reading is None or reading.report


def garbled(text, dice):
    for _ in range(dice.randint(1, 8)):
        at, other = dice.randint(0, len(text)), dice.randint(0, len(text))
        scrap = dice.choice((dice.choice(SCRAPS), text[other : other + 40]))
        text = text[:at] + scrap + text[at + dice.choice((0, 0, 1, 5, 60)) :]
    return text


def mangled(value, dice):
    if dice.random() < 0.02:
        return dice.choice(VALUES)
    if isinstance(value, dict):
        return {key: mangled(each, dice) for key, each in value.items() if dice.random() > 0.02}
    if isinstance(value, list):
        return [mangled(each, dice) for each in value]
    return garbled(value, dice) if isinstance(value, str) and dice.random() < 0.1 else value


def test_garbled_text_is_read_or_reported():
    dice = random.Random(1)
    for _ in range(ROUNDS):
        text = garbled(dice.choice(TEXTS), dice)
        check(read_text(text, "file"))
        assert all(weapon["name"] for weapon in read_attacks(text).value.weapons)


def test_mangled_json_is_read_or_reported():
    dice = random.Random(2)
    backup = {"Creatures.a": json.dumps(blocks.INITIATIVE)}
    samples = ([blocks.DATABASE], [blocks.INITIATIVE], [GEAR], [SLING], backup)
    for _ in range(ROUNDS * 2):
        check(read_json(mangled(dice.choice(samples), dice), "file"))


@pytest.mark.parametrize(
    "scrap", ["(", "1", "_", "<b", "[[", "1d6 + ", "DC 1 ", "a, ", "Ab. ", " "]
)
@pytest.mark.parametrize("where", ["Sylvan", "cold;", "acid damage.", "Mud fills", "Stealth +3"])
def test_a_long_run_of_one_thing_is_read_or_reported(scrap, where):
    reading = read_text(blocks.PAGE.replace(where, where + scrap * 3_000), "file")
    check(reading)
    assert reading.campaign.characters[0]["hp"] == 45
