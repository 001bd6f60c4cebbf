from tests.core.fight.test_triggers import SHIELD
from tests.forecast.people import brawler, hero
from tests.ui.combat.fights import OpenFight
from tests.ui.driving import click, press


def fight(tmp_path):
    return OpenFight(tmp_path, "d20", brawler("Thug"), hero("Mage", traits=[SHIELD]))


def test_one_key_takes_a_reaction_and_the_roll_stays_the_same(tmp_path):
    table = fight(tmp_path)
    assert table.shows("35% to hit if it reacts")
    table.rolls(10, 20)
    press("a", "Return")
    assert table.shows("Does Mage use Shield?")
    assert table.shows("Attack roll 13 · AC 12")
    press("Return")
    assert "It misses Mage." in table.log
    assert (table.hp("Mage"), table.steps) == ([10], 3)


def test_one_key_passes_and_escape_abandons_the_step(tmp_path):
    table = fight(tmp_path)
    table.rolls(10, 10, 4)
    press("a", "Return", "Escape")
    assert table.steps == 2
    press("a", "Return", "Space")
    assert (table.hp("Mage"), table["Mage"].used) == ([6], {})


def test_the_budget_warns_and_can_be_set_by_hand(tmp_path):
    table = fight(tmp_path)
    press("a", "Return")
    assert table.shows("Action: Thug has none left.")
    press("a", "Return")
    assert table.steps == 4
    click(table.dialog, "Action 0/1")
    assert not table.shows("has none left")
    click(table.dialog, "Reaction 1/1")
    assert table["Thug"].used == {"reaction": 1}


def test_a_spell_shows_its_mean_damage(tmp_path):
    ray = {"name": "Ray", "save": "DEX", "dc": 11, "damage": "2d6"}
    table = OpenFight(tmp_path, "d20", brawler("Imp", weapons=[], effects=[ray]), hero())
    assert table.shows("Mean damage 3.5 · 8% to put it out")  # Half of 7, and half of 6 in 36.
