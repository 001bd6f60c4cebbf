"""Slots, rays, darts and areas, from the keyboard and from the stat block."""

import pytest

from broquel.systems.d20 import spells
from tests.forecast.people import brawler, hero
from tests.ui.combat.fights import Name, OpenFight, inputs
from tests.ui.driving import click, click_row, find, press, type_text

RAYS = {
    "name": "Rays",
    "kind": "magic",
    "to_hit": 20,
    "damage": "2",
    "level": 2,
    "target_count": "slot_level + 1",
}
DARTS = {
    "name": "Darts",
    "level": 1,
    "damage": "shares",
    "target_count": "slot_level + 2",
    "divided": True,
}
BLAST = {
    "name": "Blast",
    "level": 3,
    "save": "DEX",
    "dc": 12,
    "damage": "(slot_level)d6",
    "half": True,
    "burst": 2,
}
BOLT = {"name": "Bolt", "level": 1, "damage": "slot_level", "lasts": 10, "again": "bonus_action"}
WARD = {"name": "Ward", "level": 1, "affects": "self", "heal": "5 * slot_level", "temporary": True}
SLOTS = {"1": 2, "2": 1, "3": 2}


@pytest.fixture
def table(tmp_path):
    mage = hero("Mage", weapons=[RAYS], effects=[DARTS, BLAST, BOLT, WARD], slots=SLOTS)
    return OpenFight(tmp_path, "d20", mage, *(brawler(name, hp=30) for name in ("Orc", "Ghoul")))


def test_a_spell_takes_the_lowest_slot_unless_a_digit_chooses_another(table):
    assert inputs("s", Name("darts"), "Return", "Return") == 3
    assert (table.hp("Orc"), table["Mage"].spent) == ([27], {"slots 1": 1})
    assert table.shows("Level 1 ●○")
    type_text("sdarts\n3")
    assert table.shows("Slot of level 3: 2 of 2 left.")
    press("Return")
    assert (table.hp("Orc"), table["Mage"].spent) == ([22], {"slots 1": 1, "slots 3": 1})


def test_each_comma_deals_one_more_dart(table):
    type_text("sdarts\n2orc,ghoul,,\n")
    assert table.hp("Orc", "Ghoul") == [28, 28]  # The fourth goes round to the first.
    type_text("sdarts\nghoul,,orc\n")
    assert table.hp("Orc", "Ghoul") == [27, 26]


def test_rays_are_dealt_among_targets_and_paid_for_once(table):
    table.rolls(10, 10, 10, 10)
    click(table.dialog, "Rays")
    type_text("3orc,,,ghoul\n")
    assert (table.hp("Orc", "Ghoul"), table["Mage"].spent) == ([24, 28], {"slots 3": 1})


def test_an_area_starts_with_nobody_and_its_saves_come_before_its_damage(table):
    click(table.dialog, "Spells…")
    type_text("blast\n\n")
    assert table.shows("Tick at least one.")
    for name in ("Orc", "Ghoul"):
        click_row(find(table.dialog, "Cards"), name)
    press("Shift+Return")
    assert table.shows("Orc: DEX save")
    type_text("15\n3\n")
    assert table.shows("What 3d6 shows")
    type_text("10\n")
    assert table.hp("Mage", "Orc", "Ghoul") == [10, 25, 20]


def test_a_spell_that_lasts_is_used_again_for_no_slot(table):
    type_text("sbolt\n2\nnnn")
    assert table.shows("Bolt (again)")
    assert inputs("s", "1", "Return") == 3
    assert (table.hp("Orc"), table["Mage"].spent) == ([26], {"slots 2": 1})


def test_a_spell_with_nothing_to_aim_asks_only_for_its_slot(table):
    click(table.dialog, "Ward")
    press("3", "Return")
    assert table["Mage"].health["temporary"] == 15


def test_a_slot_is_spent_and_restored_by_its_pip(table):
    click(table.dialog, "Spend Level 2 slots")
    assert table["Mage"].spent == {"slots 2": 1}
    click(table.dialog, "Restore Level 2 slots")
    assert not table["Mage"].spent


@pytest.mark.parametrize("name", ["Power Word Kill", "Hunter's Mark", "Maze", "Irresistible Dance"])
def test_a_hostile_spell_with_no_save_is_first_offered_on_the_enemy(tmp_path, name):
    mage = hero("Mage", effects=[spells.find(name).item()])
    table = OpenFight(tmp_path, "d20", mage, brawler("Orc", hp=30))
    click(table.dialog, name)
    press("Return")
    assert table["Orc"].dead or table["Orc"].has_condition(name)
    assert table["Mage"].standing


def caster_on_a_grid(folder, *names, spare=()):
    known = [spells.find(name).item() for name in names]
    druid = hero("Druid", effects=known, slots={"2": 1, "3": 1, "4": 1, "5": 1})
    cast = (druid, {"at": [5, 2]}), (brawler("Orc", hp=30, challenge=1), {"at": [6, 2]})
    return OpenFight(folder, "d20", *cast, board={"rows": ["." * 14] * 5}, spare=spare)


def beast(name, challenge):
    return {"name": name, "creature": "Medium beast", "challenge": challenge, "hp": 9}


def test_summoning_asks_where_and_then_which_and_how_many(tmp_path):
    spare = beast("Stoat", 0.5), beast("Mammoth", 6)
    table = caster_on_a_grid(tmp_path, "Conjure Animals", spare=spare)
    type_text("s")
    assert table.choices[:2] == ["Beside Druid", "Beside Orc"]
    type_text("5\n")
    assert "Stoat" in table.choices
    assert "Mammoth" not in table.choices
    type_text("6 stoat\n")
    assert sum(c.team == "player" for c in table.fight.present) == 1 + 6
    assert table["Druid"].spent == {"slots 5": 1}
    table.reopen()
    assert table["Stoat 6"].summoner == table["Druid"].id


def test_a_form_is_chosen_after_its_target_and_any_can_be_forced(tmp_path):
    table = caster_on_a_grid(tmp_path, "Polymorph", spare=[beast("Mammoth", 6)])
    type_text("s\nmammoth\n")
    assert table.shows("Polymorph does not allow Mammoth.")
    press("F")
    assert table.hp("Orc") == [9]
    table.reopen()
    assert table["Orc"].as_itself.health["hp"] == 30


def test_a_teleport_offers_free_places(tmp_path):
    table = caster_on_a_grid(tmp_path, "Misty Step")
    type_text("s")
    assert table.choices[0] == "Away from its enemies"
    press("Return")
    assert table["Druid"].at[0] == 0


def test_enter_alone_blesses_the_nearest_allies(tmp_path):
    cleric = hero("Cleric", effects=[spells.find("Bless").item()], slots={"1": 1, "2": 1})
    table = OpenFight(tmp_path, "d20", cleric, *map(hero, ("Ana", "Bo", "Cai")), brawler("Orc"))
    type_text("s")
    assert table.shows("Enter chooses Ana, Bo, Cai.")
    type_text("2\n")
    assert {c.name for c in table.fight.present if c.has_condition("Bless")} == {
        "Ana",
        "Bo",
        "Cai",
        "Cleric",
    }


def test_a_thunderwave_slides_to_spare_an_ally_and_the_board_shows_it(tmp_path):
    druid = hero("Druid", effects=[spells.find("Thunderwave").item()])
    cast = (
        (druid, {"at": [3, 2]}),
        (hero("Ana"), {"at": [5, 1]}),
        (brawler("Orc", hp=30), {"at": [5, 2]}),
    )
    table = OpenFight(tmp_path, "d20", *cast, board={"rows": ["." * 9] * 6})
    type_text("s")
    assert table.board.view.board_odds.area == {(x, y) for x in (4, 5, 6) for y in (2, 3, 4)}
    press("Return")
    assert (table.hp("Ana", "Orc"), table["Orc"].at) == ([10, 28], (7, 2))
