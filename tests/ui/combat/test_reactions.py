"""Reactions, actions between turns and saves that come unasked, each within three inputs."""

import pytest

from broquel.systems.d20 import spells
from tests.core.fight.test_triggers import SHIELD
from tests.forecast.people import brawler, hero
from tests.ui.board.tables import Pointer
from tests.ui.combat.fights import Name, OpenFight, inputs
from tests.ui.driving import click, find, find_all, press, type_text

TAIL = {"name": "Tail", "to_hit": 9, "damage": "5", "takes": "legendary_action"}
WING = {"name": "Wing", "save": "DEX", "dc": 15, "damage": "3", "takes": "legendary_action"}
TREMOR = {"name": "Tremor", "affects": "enemies", "damage": "2", "takes": "lair_action"}
LEGEND = {
    "name": "Legend",
    "modifiers": [
        {"to": "budget.legendary_action", "add": 3},
        {"to": "budget.lair_action", "add": 1},
    ],
    "triggers": [{"name": "Resistance", "on": "fails_save", "stops": True, "uses": 3}],
}
FLY = {"name": "Fly", "level": 3, "affects": "self", "concentration": True, "lasts": 10}


def fight(tmp_path):
    return OpenFight(tmp_path, "d20", brawler("Thug"), hero("Mage", traits=[SHIELD]))


def dragon(**more):
    return brawler("Dragon", hp=100, traits=[LEGEND], **more)


def test_a_reaction_says_what_it_would_change_and_one_key_takes_it(tmp_path):
    table = fight(tmp_path)
    assert table.shows("35% to hit if it reacts")
    table.rolls(10, 20)
    assert inputs("a", "Return") == 2
    assert table.shows("Does Mage use Shield?")
    assert table.shows("Attack roll 13, AC 12")
    assert table.shows("It misses Mage.")
    assert table.shows("Without it: It hits Mage.")
    assert inputs("Return") == 1
    assert "It misses Mage." in table.log
    assert (table.hp("Mage"), table.steps) == ([10], 3)


def test_one_key_passes_and_stepping_back_rolls_nothing_again(tmp_path):
    table = fight(tmp_path)
    table.rolls(10, 4)
    press("a", "Return", "Escape", "Escape")
    assert table.steps == 2
    press("a", "Return", "Space")
    assert (table.hp("Mage"), table["Mage"].used) == ([6], {})


@pytest.mark.parametrize(("key", "word", "hp"), [("Return", "always", 10), ("Space", "never", 8)])
def test_always_and_never_are_remembered_and_taken_back_on_the_sheet(tmp_path, key, word, hp):
    table = fight(tmp_path)
    table.rolls(10)
    press("a", "Return", f"Shift+{key}", "n", "n")
    table.reopen()
    table.rolls(10)
    press("a", "Return")
    assert (table.hp("Mage"), table.steps) == ([hp], 6)
    press("n")
    assert table.stat("Shield: ask, always or never") == word
    press("Shift+Q", "1", "1", "n")
    table.rolls(10)
    press("a", "Return")
    assert table.shows("Does Mage use Shield?")


def test_an_opportunity_attack_is_one_input_after_the_move(tmp_path):
    cast = (hero("Ana"), {"at": [1, 0]}), (brawler("Thug"), {"at": [0, 0]})
    table = OpenFight(tmp_path, "d20", *cast, board={"rows": ["....."] * 2})
    table.rolls(15, 4)
    Pointer(table.board).drag("Ana", (4, 0))
    assert table.shows("With it: Thug attacks Ana with Club.")
    assert inputs("Return") == 1
    assert (table.hp("Ana"), table["Ana"].at) == ([6], (4, 0))


def test_a_failed_save_is_turned_by_one_input(tmp_path):
    hold = {"name": "Hold", "save": "WIS", "dc": 15, "condition": "Paralysed"}
    table = OpenFight(tmp_path, "d20", hero(effects=[hold]), dragon())
    press("s", "Return")
    assert table.shows("With it: Dragon saves.")
    assert table.shows("Without it: Dragon fails to save. Dragon is Paralysed")
    assert inputs("Return") == 1
    assert not table["Dragon"].conditions


def test_a_digit_picks_the_slot_of_a_choice_that_spends_one(tmp_path):
    smite = {"on": "hits", "optional": True, "affects": "other", "level": 1, "damage": "slot_level"}
    paladin = hero(traits=[{"name": "Smite", "triggers": [smite]}], slots={"1": 2, "3": 1})
    table = OpenFight(tmp_path, "d20", paladin, brawler("Thug"))
    table.rolls(15, 2)
    press("a", "Return", "3", "Return")
    assert (table.hp("Thug"), table["Hero"].spent) == ([5], {"slots 3": 1})


def test_legendary_actions_are_offered_in_others_turns_and_hold_nothing_up(tmp_path):
    boss = dragon(weapons=[TAIL], effects=[{**WING, "takes_count": 2}])
    table = OpenFight(tmp_path, "d20", hero("Ana"), hero("Bo"), boss)
    offer = "Dragon may act as this turn ends, with {} left: Tail, Wing (2)"
    press("a", "Return")
    assert table.shows(offer.format(3))
    table.rolls(10)
    assert inputs("q", "1", "Return") == 3
    assert (table.hp("Ana"), table.turn) == ([5], ("Ana", 1))
    assert "out of turn" not in table.log
    assert not table.shows("may act")
    press("n")
    assert table.shows(offer.format(2))
    click(find(table.dialog, "Reminders").parent(), "Wing")
    type_text("bo\n")
    assert table.hp("Bo") == [7]
    press("n")
    assert not find_all(table.dialog, "Reminders")
    press("n")
    assert table.shows(offer.format(3))


def test_a_lair_action_is_offered_once_as_the_round_passes_initiative_20(tmp_path):
    table = OpenFight(tmp_path, "d20", hero("Ana"), hero("Bo"), dragon(effects=[TREMOR]))
    assert not table.shows("may act")  # Ana has 20, and wins the tie.
    press("n")
    assert table.shows("Dragon may act on initiative 20: Tremor")
    assert inputs("q") == 1
    assert (table.hp("Ana", "Bo"), table.shows("may act")) == ([8, 8], False)


@pytest.mark.parametrize(("by_hand", "keys"), [(False, ()), (True, ("9", "Return"))])
def test_damage_asks_one_who_concentrates_for_the_save(tmp_path, by_hand, keys):
    table = OpenFight(tmp_path, "d20", hero(hp=40, effects=[FLY]), brawler("Thug"), by_hand=by_hand)
    press("s")
    assert table.shows("Concentration on Fly")
    type_text("d24 hero\n")
    assert table.shows("Against DC 12") == by_hand
    assert inputs(*keys) <= 3
    assert not table["Hero"].conditions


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
    assert table.shows("Mean damage 3.5 | 8% to put it out")  # Half of 7, and half of 6 in 36.


def test_the_offer_of_a_counterspell_names_the_spell_and_its_level(tmp_path):
    witch = brawler("Witch", effects=[spells.find("Blur").item()])
    table = OpenFight(
        tmp_path, "d20", witch, hero("Mage", effects=[spells.find("Counterspell").item()])
    )
    press("s")
    assert table.shows("An enemy casts a spell (Witch: Blur at level 2)")
    assert inputs("Return") == 1
    assert table["Witch"].conditions == ()


def test_a_legendary_action_that_buys_a_spell_makes_its_user_the_one_who_acts(tmp_path):
    free = {"name": "Cast", "takes": "legendary_action", "affects": "self", "turns": 1}
    free["gives"] = [{"to": "budget.action", "add": 1}]
    table = OpenFight(tmp_path, "d20", hero("Ana"), dragon(effects=[free]))
    press("q")
    assert (table.turn, table.dialog.combat.actor.name) == (("Ana", 1), "Dragon")


@pytest.mark.parametrize(("spell", "hp"), [("sacred", 6), ("fire bolt", 4)])
def test_a_legendary_spell_is_three_inputs_and_one_step(tmp_path, spell, hp):
    free = {"name": "Cast", "takes": "legendary_action", "takes_count": 3, "affects": "self"}
    free |= {"turns": 0, "ends_on": ["attacks", "casts"]}
    free["gives"] = [{"to": "budget.action", "add": 1}]
    flame, bolt = (spells.find(name).item() for name in ("Sacred Flame", "Fire Bolt"))
    table = OpenFight(tmp_path, "d20", hero("Ana"), dragon(effects=[free, flame], weapons=[bolt]))
    table.rolls(*((1, 4) if spell == "sacred" else (19, 6)))
    assert inputs("q", Name(spell), "Return", "Return") == 3
    assert (table.hp("Ana"), table.steps, table["Dragon"].conditions) == ([hp], 3, ())
    assert table["Dragon"].used["legendary_action"] == 3
    assert "out of turn" not in table.log
