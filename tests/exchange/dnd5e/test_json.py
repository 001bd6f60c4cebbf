import json

import pytest

from broquel.exchange.dnd5e.formats import read_json
from tests.exchange.dnd5e.blocks import DATABASE, INITIATIVE, only, routines, rules


@pytest.mark.parametrize("data", [DATABASE, [DATABASE], {"results": [DATABASE]}])
def test_a_database_monster_may_come_alone_or_in_a_list(data):
    imp = only(read_json(data, "file"))
    assert [imp[key] for key in ("ac", "hp", "size", "speed", "challenge")] == [14, 13, 3, 4, 0.5]
    assert imp["overrides"] == {"save.DEX": 7}
    assert imp["weapons"][0]["uses"] == 3
    assert routines(imp) == [{"Tong": 2}]
    assert "fly 40 ft., hover" in imp["notes"]


def test_figures_count_for_more_than_prose_and_the_clash_is_reported():
    reading = read_json(
        {**DATABASE, "actions": [{**DATABASE["actions"][1], "attack_bonus": 9}]}, ""
    )
    assert only(reading)["weapons"][0]["to_hit"] == 9
    assert any("disagree" in str(finding.detail) for finding in reading.report)


@pytest.mark.parametrize("bonus", [4.0, "4", "+4"])
def test_a_number_may_be_written_in_other_ways(bonus):
    written = {**DATABASE, "actions": [{**DATABASE["actions"][1], "attack_bonus": bonus}]}
    imp = only(read_json(written, "file"))
    assert imp["weapons"][0]["to_hit"] == 4
    assert "Tong" not in imp["notes"]


def test_a_bad_record_is_named_and_the_others_are_read():
    reading = read_json([{**DATABASE, "name": "Odd", "actions": "none"}, 7, DATABASE], "file")
    assert [c["name"] for c in reading.campaign.characters] == [DATABASE["name"]]
    assert [(f.record, f.field, str(f.place[0])) for f in reading.unread] == [
        ("Odd", "actions", "no. 1"),
        ("", "", "no. 2"),
    ]


def test_improved_initiative_s_cut_phrases_are_joined_again():
    ghost = only(read_json([INITIATIVE], "file"))
    assert ghost["resistant"] == [
        {"type": "fire"},
        {"type": "piercing", "except": ["magical"]},
        {"type": "slashing", "except": ["magical"]},
    ]
    assert ghost["traits"][0]["modifiers"] == [{"to": "initiative", "add": 3}]
    assert (ghost["speed"], ghost["challenge"]) == (0, 0.25)
    toll = {"name": "Toll", "kind": "magic", "to_hit": 4, "range": 12, "recharge": 6}
    assert rules(ghost["weapons"]) == [{**toll, "damage": "1d6", "type": "thunder"}]


@pytest.mark.parametrize(("prefix", "store"), [("", dict), ("ImprovedInitiative.", json.dumps)])
def test_a_backup_gives_its_creatures_and_players(prefix, store):
    player = {"Name": "Uxía", "StatBlock": {**INITIATIVE, "Challenge": "5"}}
    backup = {
        f"{prefix}Creatures": '["a"]',
        f"{prefix}Creatures.a": store(INITIATIVE),
        f"{prefix}PersistentCharacters.b": store(player),
        f"{prefix}Spells.c": store({"Name": "Spark"}),
    }
    reading = read_json(backup, "file")
    ghost, uxia = reading.campaign.characters
    assert (ghost["name"], ghost.get("side")) == ("Bell Ghost", None)
    assert (uxia["name"], uxia["side"], uxia["proficiency"]) == ("Uxía", "player", 3)
    assert "challenge" not in uxia
    assert str(reading.report[-1].detail) == "1 spell or saved encounter stays in the file"


def test_a_finesse_weapon_can_be_used_with_either_ability():
    awl = {
        "name": "Awl",
        "equipment_category": {"name": "Weapon"},
        "weapon_range": "Melee",
        "damage": {"damage_dice": "1d3", "damage_type": {"name": "Piercing"}},
        "properties": [{"name": "Finesse"}],
        "throw_range": {"normal": 10},
    }
    (gear,) = read_json([awl], "file").campaign.gear
    uses = [(use["kind"], use["ability"]) for use in gear["as_weapon"]]
    assert (gear["category"], gear["type"]) == ("weapons", "piercing")
    assert uses == [("ranged", "STR"), ("melee", "DEX"), ("ranged", "DEX")]


@pytest.mark.parametrize("data", [None, 3, [], {}, [{"name": "Spark", "level": 1}]])
def test_other_json_is_not_taken(data):
    assert read_json(data, "file") is None


@pytest.mark.parametrize(("player", "side"), [("", None), ("npc", None), ("player", "player")])
def test_a_persistent_character_may_be_the_gm_s(player, side):
    backup = {"PersistentCharacters.a": {"StatBlock": {**INITIATIVE, "Player": player}}}
    assert only(read_json(backup, "file")).get("side") == side


@pytest.mark.parametrize(
    ("level", "proficiency"),
    [("Fighter 3, Rogue 2", 3), ("Monk 4/Bard 5", 4), ("4 (Monk 3, Bard 1)", 2), ("13th", 5)],
)
def test_the_levels_of_several_classes_add_up(level, proficiency):
    hero = only(read_json([{**INITIATIVE, "Player": "player", "Challenge": level}], "file"))
    assert hero["proficiency"] == proficiency


def test_what_no_field_holds_is_kept_or_reported():
    creature = {**INITIATIVE, "InitiativeAdvantage": True, "Id": "x1"}
    reading = read_json([{"Name": "Uxía", "CurrentHP": 4, "StatBlock": creature}], "file")
    assert "Initiative: advantage" in only(reading)["notes"]
    left = {str(f.field): f.detail for f in reading.report if f.fate == "left"}
    assert left == {"CurrentHP": "4", "StatBlock.Name": "Bell Ghost", "Ids and links": "x1"}


@pytest.mark.parametrize(
    ("choose", "expected"),
    [
        (1, [{"Tong": 2, "Poker": 1}, {"Tong": 3}]),
        (2, [{"Tong": 2, "Poker": 2}, {"Tong": 3, "Poker": 1}, {"Tong": 4}]),
    ],
)
def test_a_multiattack_s_fixed_actions_go_with_each_choice(choose, expected):
    multiattack, tong = DATABASE["actions"]
    options = [{"action_name": name, "count": "1"} for name in ("Poker", "Tong")]
    choice = {"action_options": {"choose": choose, "from": {"options": options}}}
    actions = [multiattack | choice, tong, {**tong, "name": "Poker"}]
    assert routines(only(read_json({**DATABASE, "actions": actions}, "file"))) == expected
