"""What comes up at a table: traps, second swings, the dying, reminders and edited sheets."""

import pytest

from broquel.core.fight.actions import Equip
from broquel.systems.d20 import spells
from broquel.ui.combat import command_table
from tests.forecast.people import brawler, hero
from tests.ui.combat.fights import (
    ANTIA,
    BREIXO,
    EDIT,
    GOBLIN,
    IRIA,
    SALTEADOR,
    Name,
    OpenFight,
    inputs,
)
from tests.ui.driving import choose, click, fill, find, find_all, press, texts, type_text

TWICE = {"multiattacks": [{"name": "Extra Attack", "attacks": [{"with": "Club", "count": 2}]}]}


@pytest.fixture
def party(tmp_path):
    ana = hero("Ana", dex=14, skills={"Perception": 5})
    return OpenFight(tmp_path, "d20", ana, hero("Bo"), brawler("Thug"))


def test_the_party_is_called_to_save_in_four_inputs(party):
    party.rolls(13, 14)
    assert inputs("Shift+A", "1", "5", Name("dex"), "Return") == 4
    assert "Ana saves." in party.log
    assert "Bo fails to save." in party.log
    assert party.steps == 3


def test_a_trap_deals_its_damage_and_condition_to_those_who_fail(party):
    party.rolls(13, 14, 7)
    press("Shift+A")
    type_text("15 dex")
    choose(party.dialog, "Condition", "Prone")
    fill(party.dialog, "Damage", "2d", then="Return")
    assert find(party.dialog, "Damage").accessibleDescription()
    fill(party.dialog, "Damage", "2d6", then="Return")
    assert party.hp("Ana", "Bo", "Thug") == [7, 3, 10]
    assert [party[name].has_condition("Prone") for name in ("Ana", "Bo")] == [False, True]


def test_those_who_are_ticked_each_make_a_skill_check(party):
    party.rolls(10, 10)
    press("Shift+A")
    type_text("percep\n")
    assert party.shows("Type the DC first")
    fill(party.dialog, "Find", "15 percep", then="")
    choose(party.dialog, "Who rolls", "Those that I tick…")
    click(party.dialog, "Call for it")
    type_text("ana,thug\n")
    assert "Ana succeeds." in party.log
    assert "Thug fails." in party.log


@pytest.mark.parametrize(
    ("system", "cast", "test"),
    [("2d6", (IRIA, SALTEADOR), "agi"), ("eido", (ANTIA, BREIXO), "ve")],
)
def test_the_other_games_call_for_a_test_too(tmp_path, system, cast, test):
    table = OpenFight(tmp_path, system, *cast)
    assert inputs("Shift+A", "2", "0", Name(test), "Return") == 4
    assert f"{cast[0]['name']} fails" in table.log


@pytest.mark.parametrize(("keys", "left"), [("\n", [0, 3]), ("nobody\n", [0, 7])])
def test_a_second_swing_is_offered_another_target_when_the_first_kills(tmp_path, keys, left):
    table = OpenFight(tmp_path, "d20", hero(damage="2d6", **TWICE), GOBLIN, GOBLIN)
    table.rolls(15, 8, 15, 4)
    press("m", "Return")
    assert table.shows("Goblin 1 is down. Whom does Hero attack next?")
    type_text(keys)
    assert (table.hp("Goblin 1", "Goblin 2"), table.steps) == (left, 3)
    assert "not made" not in table.log


def states(table):
    return {e.title: e.lead.health for e in find(table.dialog, "Order of turns").entries}


def test_the_dying_are_asked_for_their_save_and_told_from_the_stable_and_the_dead(tmp_path):
    table = OpenFight(tmp_path, "d20", brawler("Thug"), hero("Ana"), hero("Bo"), by_hand=True)
    type_text("d10 ana\nd20 bo\n")
    assert states(table) == {"Thug": "10/10", "Ana": "dying, 0/10", "Bo": "dead"}
    for _ in range(3):
        press("n")
        assert table.shows("Ana makes a death save against 10.")
        type_text("12\n")
        assert not find_all(table.dialog, "Death save")
        press("n")
    assert states(table)["Ana"] == "stable"


def test_with_rolled_dice_the_attack_key_makes_the_death_save(party):
    type_text("d10 bo\nn")
    assert party.shows("Bo is dying.")
    assert inputs("a") == 1
    assert "saved 0, failed 2" in party.log


def test_every_common_action_is_on_the_sheet_and_an_escape_is_offered(party):
    party.rolls(20, 1, 15)
    click(party.dialog, "Grapple")
    type_text("bo\nn")
    assert "Escape from Grappled" in find(party.dialog, "Reminders").toPlainText()
    assert inputs("k", "1") == 2
    assert not party["Bo"].conditions


def test_what_is_not_played_comes_up_at_its_moment(tmp_path):
    def marked(name, on):
        return {"name": name, "not_played": [{"text": f"About {name}.", "on": on}]}

    traits = [marked("Acid", "damaged"), marked("Burst", "falls"), marked("Gaze", "turn_start")]
    table = OpenFight(tmp_path, "d20", hero("Ana"), brawler("Ooze", traits=traits), hero("Bo"))
    seen = []
    for keys in ("", "d3 ooze\n", "n", "n", "d7 ooze\n"):
        type_text(keys)
        seen.append([page.toPlainText() for page in find_all(table.dialog, "Reminders")])
    assert seen == [
        [],
        ["Ooze: Acid. About Acid."],
        ["Ooze: Gaze. About Gaze."],
        [],
        ["Ooze: Acid. About Acid.\nOoze: Burst. About Burst."],
    ]


def test_an_edited_sheet_is_offered_and_keeps_the_harm_and_gear_of_the_fight(party):
    type_text("d4 ana\n")
    club = party["Ana"].held("weapons")[0]
    party.live.do([Equip("c1", club.id, False)], party.dice)
    assert not party.shows("has been edited")
    party.store.put(
        "characters", {**party.store.get("characters", "Ana"), "hp": 20, "ac": 17}, EDIT
    )
    assert party.stat("AC") == "12"
    party.reopen()
    assert party.shows("The sheet of Ana has been edited")
    click(party.dialog, "Update")
    assert (party.stat("AC"), party.hp("Ana"), party["Ana"].held("weapons")) == ("17", [16], [])
    assert not party.shows("has been edited")
    press("Ctrl+Z")
    click(party.dialog, "Not now")
    assert (party.stat("AC"), party.shows("has been edited")) == ("12", False)


@pytest.mark.parametrize(("key", "said"), [("s", "no spell or effect"), ("p", "no pool")])
def test_a_key_with_nothing_to_act_on_says_so_and_swallows_the_name_typed_next(party, key, said):
    type_text(f"{key}burning hands")
    assert party.shows(f"Ana has {said}")
    type_text("\nn")
    assert (party.turn, party.steps) == (("Bo", 1), 3)


def test_no_key_fails_in_silence(party):
    dead_keys = [
        c.keys[0] for c in command_table.EVERY if c.keys and not c.can_run(party.dialog.combat)
    ]
    assert len(dead_keys) > 10
    for key in ("R", *dead_keys):
        before = set(texts(party.dialog))
        press(key)
        said = set(texts(party.dialog)) - before
        assert said, key
        assert "Nobody has the turn." not in said, key
        press("Escape")


def test_the_attack_says_when_the_rules_give_it_advantage(party):
    type_text("cprone\nthug\n\n")
    assert party.menu("Advantage") == "Has advantage"
    assert party.shows("+3 against AC 12 | with advantage")


def test_a_folded_group_shows_its_members_conditions(tmp_path):
    table = OpenFight(tmp_path, "d20", hero(), GOBLIN, GOBLIN, grouped=True)
    type_text("cprone\ngoblin 2\n\n")
    assert find(table.dialog, "Order of turns").entries[1].note == "2: Prone"


def test_a_traps_damage_and_its_type_can_follow_the_test_on_one_line(tmp_path):
    table = OpenFight(
        tmp_path, "d20", hero("Ana", resistant=[{"type": "fire"}]), hero("Bo"), GOBLIN
    )
    table.rolls(2, 2, 8)
    press("Shift+A")
    type_text("15 dex 2d6 fyre\n")
    assert table.shows("No type of damage is called “fyre”.")
    fill(table.dialog, "Find", "15 dex 2d6 fire", then="Return")
    assert table.hp("Ana", "Bo") == [6, 2]


def test_typing_a_roll_makes_the_attack_that_is_lined_up(party):
    """Broquel usually rolls for Ana here. 9 + 3 meets AC 12."""
    assert inputs("8", "Return") == 2
    assert "It misses Thug." in party.log
    type_text("9")
    assert party.shows("9 does nothing here.")  # She has had her action.
    type_text("n9\n4\n")
    assert party.hp("Thug") == [6]


def test_looking_at_a_friends_sheet_does_not_aim_at_it(party):
    party.pick("Bo")
    assert party.shows("Back to the actor's sheet")
    assert party.menu("Target") == "Thug"


def test_a_save_is_not_asked_for_under_the_result_of_anothers(tmp_path):
    table = OpenFight(tmp_path, "d20", hero("Ana"), hero("Bo"), GOBLIN, by_hand=True)
    press("Shift+A")
    type_text("15 dex\n18\n")
    assert not any("Ana saves." in text for text in texts(table.dialog.combat.prompt))
    assert table.shows("Bo: DEX save")


def test_a_fall_in_eido_wounds_the_players_characters_who_fail_whatever_their_teams(tmp_path):
    cast = (ANTIA, {"team": "North"}), (BREIXO, {"team": "South"})
    table = OpenFight(tmp_path, "eido", *cast)
    table.rolls(6, 1)
    press("Shift+A")
    type_text("7 ve")
    choose(table.dialog, "Wound", "Light wound")
    click(table.dialog, "Call for it")
    assert [table[name].health["light"] for name in ("Antía", "Breixo")] == [0, 1]


def test_one_who_is_banished_is_not_called_to_save(tmp_path):
    witch = brawler("Witch", effects=[spells.find("Banishment").item()])
    table = OpenFight(tmp_path, "d20", witch, hero("Ana"), hero("Bo"))
    type_text("sbo\n")
    press("Shift+A")
    type_text("15 dex\n")
    called = table.log.partition("The GM calls")[2]
    assert ("Ana" in called, "Bo" in called) == (True, False)


def test_what_is_not_played_of_a_spell_comes_up_on_its_targets_turn(tmp_path):
    bard = brawler("Bard", effects=[spells.find("Compulsion").item()])
    table = OpenFight(tmp_path, "d20", bard, hero("Ana"), hero("Bo"))
    type_text("sana\nn")
    assert table.shows("Ana: Compulsion. The saves are played. Move the targets by hand")
    press("n")
    assert not table.shows("Move the targets by hand")


def test_an_aura_is_no_condition_spares_the_immune_and_says_when_its_effect_ends(tmp_path):
    stench = {"on": "joins", "burst": 1, "stays": ["turn_start"], "waits": True, "save": "CON"}
    stench |= {"dc": 10, "condition": "Poisoned", "turns": 2, "until": "start", "spares_user": True}
    ghast = brawler("Ghast", traits=[{"name": "Stench", "triggers": [stench]}])
    golem = hero("Golem", immune_conditions=["Poisoned"])
    table = OpenFight(tmp_path, "d20", ghast, hero("Ana"), golem)
    press("n", "n")
    assert "Ana is Poisoned, until the next turn of Ana starts." in table.log
    assert "acts on Golem" not in table.log
    notes = [entry.note for entry in find(table.dialog, "Order of turns").entries]
    assert notes == ["", "Poisoned", ""]


def test_an_area_that_stays_asks_for_the_save_before_the_damage(tmp_path):
    cloud = {"name": "Cloud", "save": "CON", "dc": 12, "damage": "2d6", "burst": 1, "waits": True}
    druid = hero("Ana", effects=[{**cloud, "stays": ["turn_start"], "lasts": 10}])
    table = OpenFight(tmp_path, "d20", druid, hero("Bo"), GOBLIN, by_hand=True)
    type_text("sbo\nn3\n7\n")
    assert table.hp("Bo") == [3]


def test_a_list_of_abilities_spells_out_no_formula_of_one_that_has_its_text(tmp_path):
    drain = {"name": "Drain", "save": "CON", "dc": 12, "damage": "target.hp", "notes": "It drinks."}
    OpenFight(tmp_path, "d20", brawler("Hag", effects=[drain]), hero("Ana"))
    press("s")
    assert "CON save DC 12" in texts(None)
