"""Other people's files. The expected figures were read off the files themselves."""

import json
from collections import Counter

import pytest

from broquel.core import not_played
from broquel.core.dice import parse
from broquel.exchange.reading import read_file
from broquel.forecast.autoplay import play_out
from broquel.systems.d20.sheet import SCHEMA
from tests.exchange.dnd5e.blocks import named, routines, rules
from tests.exchange.dnd5e.duels import RULINGS, person
from tests.table import Table

MONSTERS = "5e-database/5e-SRD-Monsters.json"
EQUIPMENT = "5e-database/5e-SRD-Equipment.json"
CREATURES = "improved-initiative/ogl_creatures.json"
PLAYERS = "improved-initiative/sample_players.json"
MARKDOWN = "stat-blocks/markdown-2014/[!L]*.md", "stat-blocks/markdown-2014/Lich.md"
PASTED = "stat-blocks/pasted/g*.txt"
FIGHT_CLUB = "fight-club/all-srd.xml"
REVISED = "stat-blocks/markdown-2024/monsters-A-Z.md"


@pytest.fixture(scope="module")
def load(shared_data):
    readings = {}

    def records(*patterns):
        found = []
        for path in (path for pattern in patterns for path in shared_data.glob(pattern)):
            if path not in readings:
                readings[path] = read_file(path)
            assert readings[path].unread == []
            found += readings[path].campaign.characters + readings[path].campaign.gear
        return found

    records.readings = readings
    return records


@pytest.mark.parametrize(
    ("patterns", "count"),
    [
        ([MONSTERS], 334),
        ([CREATURES], 317),
        ([PLAYERS], 4),
        (MARKDOWN, 13),
        ([PASTED], 2),
        ([REVISED], 235),
    ],
)
def test_every_creature_imports_with_its_figures(load, patterns, count):
    characters = load(*patterns)
    assert len({character["name"] for character in characters}) == count
    for character in characters:
        assert SCHEMA.character.read(character) == character
        assert min(character["ac"], character["hp"]) > 0
        assert len(character["attributes"]) == 6


def test_every_attack_and_save_of_the_database_rolls(load, shared_data):
    source = json.loads((shared_data / MONSTERS).read_text(encoding="utf-8"))
    for monster, character in zip(source, load(MONSTERS), strict=True):
        actions = monster.get("actions", ())
        bonuses = [action["attack_bonus"] for action in actions if "attack_bonus" in action]
        weapons = (weapon for weapon in character.get("weapons", ()) if "level" not in weapon)
        assert [weapon["to_hit"] for weapon in weapons] == bonuses
        for action in actions:
            if "dc" in action and "attack_bonus" not in action:
                assert named(character["effects"], action["name"])["dc"] == action["dc"]["dc_value"]
    assert sum(bool(routines(character)) for character in load(MONSTERS)) == 148 - 2


def test_a_dragon_has_mixed_damage_a_routine_and_breaths_that_share_a_pool(load):
    red = named(load(MONSTERS), "Adult Red Dragon")
    assert (red["ac"], red["hp"], red["hp_dice"], red["size"]) == (19, 256, "19d12+133", 3)
    assert red["weapons"][0]["extra_damage"] == [{"damage": "2d6", "type": "fire"}]
    assert routines(red) == [{"Frightful Presence": 1, "Bite": 1, "Claw": 2}]
    breath = named(red["effects"], "Fire Breath")
    assert [breath[key] for key in ("dc", "damage", "cone", "recharge")] == [21, "18d6", 12, 5]
    assert named(red["traits"], "Tail Attack")["tags"] == ["legendary"]
    brass = named(load(MONSTERS), "Adult Brass Dragon")
    assert rules(brass["pools"]) == [{"name": "Breath Weapons", "max": 1, "recharge": 5}]
    assert [effect.get("pool") for effect in brass["effects"]] == [None, *["Breath Weapons"] * 2]


def test_the_database_s_awkward_monsters(load):
    def monster(name):
        return named(load(MONSTERS), name)

    assert (monster("Azer")["ac"], monster("Mage")["ac"]) == (17, 12)
    assert named(monster("Mage")["traits"], "Spellcasting")["tags"] == ["spellcasting"]
    silver = {"type": "slashing", "except": ["magical", "silvered"]}
    assert silver in monster("Werewolf, Hybrid Form")["immune"]
    assert monster("Badger")["weapons"][0]["damage"] == "1"
    assert monster("Balor")["weapons"][0]["properties"] == ["magical"]
    assert rules(monster("Assassin")["weapons"][0]["on_hit"]) == [
        {"save": "CON", "dc": 15, "damage": "7d6", "type": "poison", "half": True, "magical": False}
    ]
    assert routines(monster("Bandit Captain")) == [
        {"Scimitar": 2, "Dagger": 1},
        {"Dagger (thrown)": 2},
    ]
    assert routines(monster("Dragon Turtle"))[0] == {"Bite": 1, "Claw": 2}
    assert named(monster("Hydra")["traits"], "Multiattack")["tags"] == ["action"]
    staff = monster("Druid")["weapons"][0]["as_weapon"]
    assert [(use["to_hit"], use["damage"]) for use in staff] == [(2, "1d8"), (4, "1d8 + 2")]
    assert "stoneskin" in monster("Archmage")["notes"]
    assert "resistant" not in monster("Archmage")


def test_equipment_goes_to_the_gear_list(load):
    gear = load(EQUIPMENT)
    kinds = [entry["category"] for entry in gear]
    assert [kinds.count(k) for k in ("weapons", "armour", "shields", "traits")] == [37, 12, 1, 187]
    two_handed, thrown = named(gear, "Spear")["as_weapon"]
    assert (two_handed["damage"], thrown["range"], thrown["ability"]) == ("1d8", 4, "STR")
    assert (named(gear, "Glaive")["reach"], named(gear, "Longbow")["range"]) == (2, 30)
    assert (named(gear, "Hide Armor")["max_dex"], named(gear, "Chain Mail")["max_dex"]) == (2, 0)
    assert named(gear, "Shield")["bonus"] == 2


def test_the_revised_aboleth(load):
    aboleth = named(load(REVISED), "Aboleth")
    assert (aboleth["ac"], aboleth["hp"], aboleth["proficiency"]) == (17, 150, 4)
    assert aboleth["saves"] == ["DEX", "CON", "INT", "WIS"]
    assert aboleth["overrides"] == {"initiative": 7}
    assert named(aboleth["effects"], "Dominate Mind")["uses"] == 2
    assert routines(aboleth) == [
        {"Tentacle": 2, "Consume Memories": 1},
        {"Tentacle": 2, "Dominate Mind": 1},
    ]


@pytest.mark.parametrize("file", [MONSTERS, CREATURES, REVISED])
def test_the_srd_raises_few_doubts(shared_data, file):
    reading = read_file(shared_data / file)
    assert len(reading.doubts) < len(reading.campaign.characters) / 15


def test_a_multiattack_in_prose_makes_as_many_attacks_as_the_database_lists(load):
    def most(characters):
        counted = ((c["name"], [sum(each.values()) for each in routines(c)]) for c in characters)
        return {name: max(counts, default=0) for name, counts in counted}

    listed, read = most(load(MONSTERS)), most(load(CREATURES))
    differing = {name for name in read if listed.get(name) and listed[name] != read[name]}
    # The database counts two shortswords where the text has one. The other file spells the
    # tarrasque's tail "tai l", which is reported.
    assert differing == {"Veteran", "Tarrasque"}


def figures(character):
    found = {key: character.get(key) for key in ("ac", "hp", "speed")}
    for weapon in character.get("weapons", ()):
        if "level" not in weapon and "damage" in weapon:
            parts = (weapon, *weapon.get("extra_damage", ()))
            name = weapon["name"].partition(" (")[0].title()
            found[name] = weapon["to_hit"]
            found[f"{name} damage"] = ", ".join(
                f"{parse(part['damage'])} {part.get('type')}".replace(" + ", "+") for part in parts
            )
    return found


def compared(ours, theirs):
    """How many figures both have, and those that differ."""
    known = {character["name"]: figures(character) for character in ours}
    pairs = {
        (name, key): (known[name][key], value)
        for character in theirs
        if (name := character["name"].partition(" (")[0]) in known
        for key, value in figures(character).items()
        if key in known[name]
    }
    return len(pairs), {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


ELK = {("Giant Elk", "ac"): (14, 15)}
IN_FIGHT_CLUB = {
    **ELK,
    **{("Assassin", name): (6, 7) for name in ("Shortsword", "Light Crossbow")},
    **{("Dragon Turtle", name): (13, 12) for name in ("Bite", "Claw", "Tail")},
    **{("Kraken", name): (7, 18) for name in ("Bite", "Tentacle")},
    **{("Young Brass Dragon", name): (7, 9) for name in ("Bite", "Claw")},
    ("Elephant", "Gore damage"): ("3d8+6 piercing", "3d8+5 piercing"),
    ("Elephant", "Stomp damage"): ("3d10+6 bludgeoning", "3d10+5 bludgeoning"),
    ("Giant Rat", "Bite"): (4, 3),  # The diseased one.
    ("Giant Rat", "Bite damage"): ("1d4+2 piercing", "1d4+1 piercing"),
    ("Night Hag", "Claws"): (7, 6),
    ("Riding Horse", "Hooves"): (5, 2),
    ("Veteran", "Heavy Crossbow damage"): ("1d10+1 piercing", "1d10 piercing"),
    ("Warhorse", "Hooves"): (6, 4),
}


@pytest.mark.parametrize(
    ("patterns", "least", "in_the_sources"),
    [
        ([CREATURES], 1900, {**ELK, ("Kraken", "Bite"): (7, 17), ("Kraken", "Tentacle"): (7, 17)}),
        (MARKDOWN, 70, {("Mage", "Dagger damage"): ("1d4+2 piercing", "1d4+1 piercing")}),
        ([PASTED], 14, {}),
        ([FIGHT_CLUB], 1880, IN_FIGHT_CLUB),
        (["fantasy-statblocks/[a-z]*.yaml"], 35, {}),
        (["open5e/v1-*.json"], 80, {}),
        (["open5e/v2-*.json"], 20, {}),
    ],
)
def test_files_of_one_edition_differ_only_where_their_sources_do(
    load, patterns, least, in_the_sources
):
    """Each difference was looked up in both files."""
    count, differing = compared(load(MONSTERS), (r for r in load(*patterns) if "hp" in r))
    assert differing == in_the_sources
    assert count >= least


def test_every_other_file_loads_with_no_fault(load, shared_data):
    lists = load("5e-database/5e-SRD-[CL]*.json", "5e-database/pt-BR/*.json")
    assert len(lists) == 12 + 15 + 290 + 6 + 15 + 13 + 18
    assert len(load("fantasy-statblocks")) == 7
    assert len(load("stat-blocks/markdown-2014")) == 13
    kinds = Counter("monster" if "hp" in r else "level" in r for r in load(FIGHT_CLUB))
    assert kinds == {"monster": 317, True: 317, False: 432 + 1}


def test_fight_club_s_spells_are_the_compendium_s_and_its_gear_is_the_database_s(load, shared_data):
    load(FIGHT_CLUB)
    assert [f for f in load.readings[shared_data / FIGHT_CLUB].doubts if "SRD" in str(f)] == []
    keys = ("category", "kind", "damage", "type", "range", "reach", "base", "max_dex", "bonus")
    ours, theirs = (
        {r["name"].lower(): [r.get(key) for key in keys] for r in load(file) if "level" not in r}
        for file in (EQUIPMENT, FIGHT_CLUB)
    )
    both = {name for name in ours.keys() & theirs.keys() if ours[name][0] != "traits"}
    assert len(both) > 40
    assert {name for name in both if ours[name] != theirs[name]} == set()


def left_to_the_gm(character):
    """But for its spells, which have a compendium of their own."""
    marks = not_played.of_character(character)
    return [m for m in marks if "level" not in m.item and "spellcasting" not in m.name.lower()]


@pytest.mark.parametrize(("file", "least"), [(MONSTERS, 300), (CREATURES, 274), (REVISED, 130)])
def test_most_monsters_have_nothing_left_to_the_gm(load, file, least):
    assert sum(not left_to_the_gm(character) for character in load(file)) >= least


def test_300_monsters_have_nothing_left_to_the_gm_even_among_their_spells(load):
    assert sum(not not_played.names(character) for character in load(MONSTERS)) >= 300


def test_what_is_left_to_the_gm_is_named_with_its_moment(load):
    marks = left_to_the_gm(named(load(MONSTERS), "Black Pudding"))
    assert [(mark.name, mark.on) for mark in marks] == [
        ("Pseudopod", "hits"),
        ("Corrosive Form", "was_attacked"),
    ]


def test_a_jelly_that_splits_is_fought_to_the_end(load):
    axe = {"name": "Axe", "to_hit": 30, "damage": "5", "type": "slashing"}
    ana = person(
        "Ana", hp=900, weapons=[{**axe, "extra_damage": [{"damage": "3", "type": "fire"}]}]
    )
    table = Table("d20", named(load(MONSTERS), "Ochre Jelly"), ana, rulings=RULINGS)
    play_out(table.game, table.history, table.dice, 1)
    assert table.fight.teams_standing == ["player"]
    assert len(table.fight.combatants) > 2


def test_every_monster_fights_to_the_end(load):
    """Against one who fells any of them in a few rounds, and with no board."""
    for monster in load(MONSTERS):
        blow = {
            "name": "Blow",
            "to_hit": 30,
            "damage": str(monster["hp"] // 2 + 1),
            "type": "force",
        }
        champion = person(
            "Ana", hp=900, attributes=dict.fromkeys(("WIS", "CON"), 16), weapons=[blow]
        )
        table = Table("d20", monster, champion, rulings=RULINGS)
        play_out(table.game, table.history, table.dice, 1)
        assert table.fight.decided, monster["name"]


@pytest.mark.parametrize("file", [MONSTERS, CREATURES, "fight-club/all-srd.xml"])
def test_the_mage_has_its_slots_and_sixteen_spells_in_every_format(load, file):
    mage = named(load(file), "Mage")
    spells = [item for key in ("weapons", "effects") for item in mage[key] if "level" in item]
    assert (len(spells), mage["spell_dc"], mage["spell_attack"]) == (16, 14, 6)
    assert mage["slots"] == {"1": 4, "2": 3, "3": 3, "4": 3, "5": 1}
