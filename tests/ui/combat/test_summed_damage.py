"""A player gives the damage of several types as one number, unless the types count differently."""

import pytest

from tests.forecast.people import brawler, hero
from tests.ui.combat.fights import OpenFight
from tests.ui.driving import press, type_text

BRAND = {
    "name": "Brand",
    "to_hit": 5,
    "damage": "1d8 + 3",
    "type": "slashing",
    "extra_damage": [{"damage": "2d6", "type": "fire"}],
}
HAIL = {
    "name": "Hail",
    "save": "DEX",
    "dc": 10,
    "half": True,
    "damage": "2d8",
    "type": "bludgeoning",
    "extra_damage": [{"damage": "4d6", "type": "cold"}],
}


def against_ogre(folder, *resisted):
    ogre = brawler("Ogre", hp=60, resistant=[{"type": type} for type in resisted])
    return OpenFight(folder, "d20", hero(weapons=[BRAND], effects=[HAIL]), ogre, by_hand=True)


@pytest.mark.parametrize(
    ("keys", "dealt"),
    [("15\n3", 6), ("15\n11", 14), ("15\n20", 23), ("15\n=40", 40), ("15\n=2", 2), ("20\n37", 40)],
)
def test_one_number_serves_for_both_types(tmp_path, keys, dealt):
    table = against_ogre(tmp_path)
    type_text(f"{keys}\n")
    assert table.hp("Ogre") == [60 - dealt]
    assert "share of" in table.log


def test_resistance_to_one_type_asks_for_each_and_says_why(tmp_path):
    table = against_ogre(tmp_path, "fire")
    type_text("15\n")
    assert table.shows("count differently here")
    type_text("4\n8\n")
    assert table.hp("Ogre") == [60 - 7 - 4]


def test_resistance_to_both_halves_the_one_total(tmp_path):
    table = against_ogre(tmp_path, "fire", "slashing")
    type_text("15\n=18\n")
    assert table.hp("Ogre") == [51]


def test_a_spells_total_is_halved_on_a_save(tmp_path):
    table = against_ogre(tmp_path)
    table.rolls(20)
    type_text("s\n24\n")
    assert table.hp("Ogre") == [48]


def test_broquel_can_roll_both_types_instead(tmp_path):
    table = against_ogre(tmp_path)
    table.rolls(5, 7)
    type_text("15\n")
    press("r")
    assert "1d8 [5] + 3 + 2d6 [7]" in table.log
