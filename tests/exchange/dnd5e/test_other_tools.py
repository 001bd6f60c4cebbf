"""Fantasy Statblocks, Fight Club 5e and Open5e, on files written for these tests."""

import json

import pytest

from broquel.core.errors import BadInput
from broquel.core.fight.state import alone
from broquel.core.items import carried, profiles
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.reading import read_file, read_text
from broquel.systems import game_named
from tests.exchange.dnd5e import tool_files as files
from tests.exchange.dnd5e.blocks import named, only
from tests.exchange.dnd5e.tool_files import ITEM, MONSTER, NOTE, SPELL, YAML, compendium
from tests.exchange.files import saved, without_ids, written
from tests.table import Table

TEXTS = {
    "YAML": YAML,
    "a note": NOTE,
    "a callout": "> [!info]\n"
    + "".join(f"> {n}\n" for n in f"~~~statblock\n{YAML}~~~".split("\n")),
    "front matter": f"---\nstatblock: true\n{YAML}---\n```statblock\nmonster: Marsh Warden\n```\n",
    "a YAML list": "monsters:\n- " + YAML.replace("\n", "\n  "),
    "XML": compendium(MONSTER),
    "one element": MONSTER,
    "Open5e 1": json.dumps({"count": 1, "results": [files.OPEN5E_1]}),
    "Open5e 2": json.dumps(files.OPEN5E_2),
}


def read(text):
    return read_text(text, "file")


def some(record, *keys):
    return [record.get(key) for key in keys]


@pytest.mark.parametrize("kind", TEXTS)
def test_every_format_gives_the_same_creature(kind):
    reading = read(TEXTS[kind])
    warden = only(reading)
    assert some(warden, "name", "ac", "hp", "speed", "size", "challenge", "proficiency") == [
        *("Marsh Warden", 15, 45, 8, 2, 3, 2)
    ]
    assert list(warden["attributes"].values()) == [18, 12, 14, 8, 13, 10]
    assert some(warden, "saves", "skills") == [["STR"], {"Animal Handling": 3}]
    assert warden["resistant"] == [{"type": "cold"}]
    (bite,), (breath,) = warden["weapons"], warden["effects"]
    assert some(bite, "to_hit", "reach", "damage", "type") == [6, 2, "1d6 + 4", "piercing"]
    assert some(breath, "dc", "cone", "damage", "half", "recharge") == [12, 4, "4d6", True, 5]
    assert named(warden["traits"], "Reed Hide")["notes"] == "It looks like a thicket."
    assert reading.doubts == []


@pytest.mark.parametrize("kind", ["YAML", "a note", "XML", "Open5e 2"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(tmp_path, kind, encoding, end):
    text = TEXTS[kind].replace("Warden", "Guardião")
    path = saved(tmp_path, text.replace("\n", end).encode(encoding), "file")
    assert without_ids(only(read_file(path))) == without_ids(only(read(text)))


@pytest.mark.parametrize("kind", ["a note", "XML", "Open5e 1"])
def test_a_file_cut_off_anywhere_is_never_taken_for_whole(tmp_path, kind):
    text = TEXTS[kind].rstrip()
    for end in range(1, len(text), 41):
        with pytest.raises(BadInput):
            read_file(saved(tmp_path, text[:end], "file"))


def test_yaml_that_is_cut_off_is_faulted_for_what_it_lacks():
    assert "Hit points: it is missing" not in map(str, read(YAML).unread)
    faults = read(YAML.partition("hp:")[0] + "hit_dice: 6d10").unread
    assert [str(fault.field) for fault in faults] == ["STR", "DEX", "CON", "INT", "WIS", "CHA"]
    (fault,) = read(YAML.partition("one target")[0]).unread
    assert "line 24: a quote is not closed" in str(fault)


def test_the_prose_counts_and_other_figures_are_a_doubt():
    for text in (YAML.replace("bonus: 6", "bonus: 9"), MONSTER.replace("|6|", "|9|")):
        reading = read(text)
        assert only(reading)["weapons"][0]["to_hit"] == 6
        assert "Bite: the file also gives 9, 1d6+4 for it" in str(*reading.doubts)
    (bite,) = only(read(MONSTER.replace(files.BITE, "It bites.")))["weapons"]
    assert some(bite, "to_hit", "damage") == [6, "1d6+4"]


def test_scalars_stay_as_typed_and_tags_build_nothing():
    text = YAML.replace("Marsh Warden", "no").replace("hp: 45", 'hp: !!int "045"')
    text += "languages: !!python/object/apply:builtins.len [Sylvan]\n"
    warden = only(read(text))
    assert some(warden, "name", "hp") == ["no", 45]
    assert "Languages: Sylvan" in warden["notes"]


def test_links_dice_markup_and_other_shapes_of_lists():
    text = YAML.partition("saves:")[0] + (
        "saves: {Dexterity: +5}\nskillsaves:\n- {name: '[Stealth](rules.md#Stealth)', desc: '+4'}\n"
        "languages: [[Sylvan]]\nmodifier: 3\n"
        "actions:\n- [Claw, 'Melee Weapon Attack: `dice:1d20+6|noform|text(+6)` to hit. "
        "Hit: `dice: 2d4 + 1|avg|noform` (`2d4 + 1`) slashing damage.']\n"
        "lair_actions:\n- {name: '', desc: The water rises.}\n"
        "spells:\n- Its innate spellcasting ability is Wisdom (spell save DC 11):\n"
        "- At will: light\n"
    )
    warden = only(read(text))
    assert warden["skills"] == {"Stealth": 4}
    assert warden["overrides"] == {"initiative": 3, "save.DEX": 5}
    assert some(named(warden["weapons"], "Claw"), "to_hit", "damage") == [6, "2d4 + 1"]
    assert named(warden["traits"], "Innate Spellcasting")["notes"].endswith("):\nAt will: light")
    assert named(warden["traits"], "Lair Actions")["notes"] == "The water rises."


def test_aliases_work_up_to_a_limit():
    text = (
        "- &warden\n  " + YAML.replace("\n", "\n  ") + "\n- <<: *warden\n  name: Twin\n  hp: 40\n"
    )
    assert [some(c, "hp", "ac") for c in read(text).campaign.characters] == [[45, 15], [40, 15]]
    levels = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(9))
    (fault,) = read(f"{YAML}k0: &k0 lol\n{levels}").unread
    assert "its aliases stand for more than 1000000 characters" in str(fault)
    assert "nested more than 150" in str(*read(f"{YAML}deep: {'[' * 500}").unread)


def test_a_bad_block_blocks_no_other_and_is_mended_as_yaml():
    text = NOTE.replace('"', "") + NOTE.replace("Marsh", "Fen").partition("#")[2]
    reading = read_text(text, "file", ImportOptions(keeps_sources=True))
    assert [each["name"] for each in reading.campaign.characters] == ["Fen Warden"]
    assert "line 31: text with a colon goes between quotes" in str(*reading.unread)
    mends = {reading.sources[0].key: {"whole": YAML}}
    mended = read_text(text, "file", ImportOptions(mends=mends))
    assert (len(mended.campaign.characters), mended.unread) == (2, [])


def test_a_key_given_twice_is_a_fault_unless_it_says_the_same():
    assert "“hp” is given twice" in str(*read(f"{YAML}hp: 9\n").unread)
    assert only(read(f"{YAML}hp: 45\n"))["hp"] == 45


def test_a_block_that_is_commented_out_or_for_another_game_is_not_read():
    hidden = f"%%\n```statblock\n{YAML.replace('Marsh', 'Old')}```\n%%\n"
    assert only(read(NOTE + hidden))["name"] == "Marsh Warden"
    other = "```statblock\nlayout: Fate Core\nname: Imp\nac: 30\n```"
    assert "its layout, “Fate Core”, is not the fifth edition's" in str(*read(other).unread)


ELDER = """```statblock
monster: Marsh Warden
name: Elder
hp: 50
actions-: [{name: Bite}]
actions+:
  - name: Slam
    desc: "Melee Weapon Attack: +7 to hit. Hit: 9 bludgeoning damage."
```
"""


def test_a_folder_is_read_at_any_depth_and_its_creatures_build_on_each_other(tmp_path):
    vault = tmp_path / "Vault 1.2"
    for folder in ("Bestiary", ".trash"):
        (vault / folder).mkdir(parents=True)
    saved(vault, ELDER, "Elder.md")
    saved(vault, "We met it.\n```statblock\nmonster: Goblin\n```", "Session.md")
    saved(vault, "Buy dice.", "Shopping.md")
    saved(vault / "Bestiary", NOTE, "Warden.md")
    saved(vault / ".trash", NOTE.replace("Marsh", "Old"), "Old.md")
    reading = read_file(vault)
    elder, warden = reading.campaign.characters
    assert (reading.campaign.name, warden["name"]) == ("Vault 1.2", "Marsh Warden")
    assert "It keeps the ford." in warden["notes"]
    assert some(elder, "name", "hp", "ac") == ["Elder", 50, 15]
    assert [weapon["name"] for weapon in elder["weapons"]] == ["Slam"]
    assert "1 file is not a note with a stat block" in str(*reading.notices)
    saved(vault, b"\x00\x01\x02 junk", "Junk.md")
    with pytest.raises(BadInput, match=r"Junk\.md: it is not text"):
        read_file(vault)
    assert len(read_file(vault, lenient=True).campaign.characters) == 2
    assert "it builds on “Marsh Warden”" in str(*read(ELDER).unread)


def test_creatures_that_build_on_each_other_in_a_circle_are_faults():
    text = "name: A\nextends: B\nhp: 1\n---\nname: B\nextends: A\nhp: 1\n"
    assert ["or on itself" in str(fault) for fault in read(text).unread] == [True, True]


@pytest.mark.parametrize(
    "definition",
    ['<!ENTITY a "aaaa">', '<!ENTITY a SYSTEM "other.xml">', '<!ENTITY % a "">'],
)
def test_xml_entities_are_refused(definition):
    with pytest.raises(BadInput, match="line 1: XML with entities"):
        read(f"<!DOCTYPE compendium [{definition}]><compendium>{MONSTER}</compendium>")


def test_other_xml_is_named_for_what_it_is():
    with pytest.raises(BadInput, match="it is XML, but not a compendium"):
        read('<?xml version="1.0"?><collection><doc href="a.xml"/></collection>')


def test_a_bad_element_spoils_no_other_and_is_mended_as_xml():
    text = compendium(SPELL, MONSTER.replace("reed mail", "reed & mud"), ITEM, "<race/>")
    reading = read_text(text, "file", ImportOptions(keeps_sources=True))
    assert [each["name"] for each in reading.campaign.gear] == ["Bog Burst", "Eel Spear"]
    assert "line 9, “Marsh Warden”, line 11: it is not valid XML: in text, &" in str(
        *reading.unread
    )
    assert reading.sources[2].parts[0].text == ITEM.strip()
    assert str(*reading.notices) == "these stay in the file: <race> (1)"
    mends = {reading.sources[1].key: {"whole": MONSTER}}
    assert only(read_text(text, "file", ImportOptions(mends=mends)))["ac"] == 15


def test_spells_and_slots_beside_a_monster_join_its_trait():
    casting = "<trait><name>Spellcasting</name><text>It has these prepared:</text></trait>"
    casting += "<spells>Bog Burst, Fire Bolt, Wisp Call</spells><slots>3,2</slots></monster>"
    warden = only(read(compendium(MONSTER.replace("</monster>", casting), SPELL)))
    assert named(warden["traits"], "Spellcasting")["notes"].splitlines()[1:] == [
        "Cantrips (at will): Fire Bolt",
        "1st level (3 slots):",
        "2nd level (2 slots): Bog Burst",
        "Spells: Wisp Call",
    ]


@pytest.mark.parametrize("name", ["Legendary Actions", "Legendary Actions (2/Turn)"])
@pytest.mark.parametrize("text", ["", "It can take 2 legendary actions."])
def test_a_heading_gives_the_number_of_legendary_actions(name, text):
    more = f"<legendary><name>{name}</name><recharge>2/TURN</recharge><text>{text}</text>"
    more += "</legendary><legendary><name>Snap</name><text>It makes one bite attack.</text>"
    warden = only(read(compendium(MONSTER.replace("</monster>", f"{more}</legendary></monster>"))))
    _, heading, snap = warden["traits"]
    assert (heading["name"], snap["name"]) == ("Legendary Actions", "Snap")
    assert heading["modifiers"] == [{"to": "budget.legendary_action", "add": 2}]


@pytest.mark.parametrize(
    ("limit", "uses", "short_rest"),
    [
        ("</name> <recharge>2/SHORT</recharge>", 2, True),
        ("</name> <recharge>SHORT</recharge>", 1, True),
        ("</name> <recharge>LONG</recharge>", 1, False),
        (" (2/Long Rest)</name>", 2, False),
        (" (2/Short or Long Rest)</name>", 2, True),
    ],
)
def test_uses_for_each_rest_are_a_limit(limit, uses, short_rest):
    warden = only(read(compendium(MONSTER.replace("</name> <recharge>D5</recharge>", limit))))
    breath = named(warden["effects"], "Mire Breath")
    assert (breath["uses"], breath.get("short_rest", False)) == (uses, short_rest)


def test_items_become_gear_with_their_bonuses():
    mail = "<item><name>Mail</name><type>MA</type><ac>14</ac><magic>YES</magic>"
    mail += "<text>You gain a +1 bonus to AC while you wear this armor.</text></item>"
    ring = '<item><name>Ring</name><type>RG</type><modifier category="bonus">ac +2</modifier>'
    ring += '<modifier category="skill">stealth +1</modifier></item>'
    spear, armour, trait = read(compendium(ITEM, mail, ring)).campaign.gear
    two_handed, thrown = spear["as_weapon"]
    assert (two_handed["damage"], some(thrown, "range", "long_range")) == ("1d8", [4, 12])
    assert (spear["properties"], spear["not_played"]) == (["magical"], [{}])
    assert "not_played" not in armour
    assert "stealth +1" in trait["notes"]
    held = {"weapons": [carried(spear)], "armour": [carried(armour)], "traits": [carried(trait)]}
    game, fighter = game_named("d20"), alone({"attributes": {"STR": 14, "DEX": 18}, **held})
    assert game.defence(fighter).value == 14 + 2 + 1 + 2
    assert {game.attack_bonus(fighter, use).value for use in fighter.held("weapons")} == {2 + 1}


def test_open5e_equipment_in_both_versions():
    first = {"document__slug": "bog", "name": "Gaff", "category": "Simple Melee Weapons"}
    first |= {"damage_dice": "1d6", "damage_type": "piercing", "cost": "1 gp"}
    first["properties"] = ["thrown (range 20/60)", "versatile (1d8)"]
    second = {"key": "b", "document": "bog", "name": "Sling", "weapon": {"damage_dice": "1d4"}}
    second["weapon"] |= {"range": 30.0, "long_range": 120.0, "damage_type": "http://x/cold/"}
    hide = {"key": "c", "document": "bog", "name": "Hide", "ac_base": 12, "ac_add_dexmod": True}
    gaff, sling, armour = read(
        json.dumps([first, second, {**hide, "ac_cap_dexmod": 2}])
    ).campaign.gear
    assert [some(use, "damage", "range") for use in gaff["as_weapon"]] == [
        ["1d8", None],
        ["1d6", 4],
    ]
    assert some(sling, "kind", "range", "long_range", "type") == ["ranged", 6, 24, "cold"]
    assert some(armour, "base", "max_dex") == [12, 2]


def test_a_page_says_that_there_are_more():
    page = json.dumps({"count": 40, "next": "page 2", "results": [files.OPEN5E_2]})
    assert str(*read(page).notices) == "it is one page, with 1 of 40 records"


def test_a_size_that_is_not_known_is_a_doubt():
    for text in (YAML.replace("Large", "Big"), MONSTER.replace(">L<", ">Big<")):
        assert "“Big” is not a known size" in str(*read(text).doubts)


def read_xml(folder, inside):
    path = folder / "own.xml"
    path.write_text(f'<compendium version="5">{inside}</compendium>', "utf-8")
    return read_file(path)


PLAIN_GRUE = "<name>Grue</name><ac>12</ac><hp>9 (2d8)</hp><speed>30 ft.</speed>"
PLAIN_GRUE += "".join(f"<{key}>10</{key}>" for key in ("str", "dex", "con", "int", "wis", "cha"))
PLAIN_CLAW = (
    "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) slashing damage."
)


def test_a_variant_action_stays_as_text(tmp_path):
    actions = (
        f"<action><name>{n}</name><text>{PLAIN_CLAW}</text></action>"
        for n in ("Claw", "Variant: Sword")
    )
    (grue,) = read_xml(
        tmp_path, f"<monster>{PLAIN_GRUE}{''.join(actions)}</monster>"
    ).campaign.characters
    assert [weapon["name"] for weapon in grue["weapons"]] == ["Claw"]
    assert [trait["name"] for trait in grue["traits"]] == ["Variant: Sword"]


def test_a_plain_weapon_whose_text_adds_dice_is_marked(tmp_path):
    sword = "<name>Brand</name><type>M</type><dmg1>1d8</dmg1><dmgType>S</dmgType>"
    text = "<text>It deals an extra 2d6 fire damage.</text>"
    (brand,) = read_xml(tmp_path, f"<item>{sword}{text}</item>").campaign.gear
    assert brand["not_played"]


GRUE = """name: Grue
ac: 12
hp: 9
speed: 30 ft.
languages: -
stats: [10, 10, 10, 10, 10, 10]
actions:
  - name: Claw
    desc: "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 3 slashing damage."
mythic_description: Once it has shed its skin, it can use these as legendary actions.
mythic_actions:
  - name: Rend
    desc: The grue makes one claw attack.
"""


def test_mythic_actions_wait_for_the_gm_to_start_the_mythic_phase():
    table = Table("d20", only(read(GRUE)), {"name": "Ann", "side": "player", "hp": 20})
    table.do("start", dice={"Grue": 1, "Ann": 20})
    rend = {"who": "Grue", "target": "Ann", "using": "Rend"}
    assert 'has("Mythic")' in table.tries("attack", **rend)
    table.do("condition", target="Grue", name="Mythic")
    assert table.do("attack", **rend, dice={"attack": 15}).hp("Ann") == 17


@pytest.mark.parametrize(
    ("format", "heading"), [("yaml", "mythic_actions:"), ("homebrewery", "### Mythic Actions")]
)
def test_mythic_actions_are_exported_in_a_section_of_their_own(format, heading):
    campaign = read(GRUE).campaign
    text = written(campaign, format).decode()
    assert text.index(heading) < text.index("Rend")
    assert without_ids(only(read(text))) == without_ids(campaign.characters[0])


SEER = """<monster><name>Ash Seer</name><ac>12</ac><hp>22</hp><speed>30 ft.</speed>
<str>10</str><dex>10</dex><con>10</con><int>16</int><wis>10</wis><cha>10</cha><cr>2</cr>
<trait><name>Spellcasting</name><text>The seer is a 3rd-level spellcaster. Its spellcasting ability
is Intelligence (spell save DC 15).</text><text>1st level (2 slots): ash wave</text></trait>
</monster>"""
ASH_WAVE = """<spell><name>Ash Wave</name><level>1</level><time>1 action</time>
<range>Self (15-foot cone)</range><text>Each creature in a 15-foot cone must make a Dexterity
saving throw. A creature takes 3d6 fire damage on a failed save, or half as much damage on a
successful one.</text></spell>"""


@pytest.mark.parametrize(("roll", "left"), [(14, 20 - 9), (15, 20 - 4)])
def test_a_monster_casts_a_homebrew_spell_of_its_own_file_at_its_own_dc(roll, left):
    text = compendium(SEER, ASH_WAVE).replace("\n", " ")
    seer = only(read(text))
    assert "not_played" not in named(seer["effects"], "Ash Wave")
    table = Table("d20", seer, {"name": "Ann", "side": "player", "hp": 20})
    table.do("start", dice={"Ash Seer": 20, "Ann": 1})
    dice = {"damage": 9, "saves": {"Ann": roll}}
    table.do("effect", who="Ash Seer", using="Ash Wave", targets=["Ann"], dice=dice)
    assert table.hp("Ann") == left


def test_a_spell_that_nobody_carries_shows_no_number_for_its_dc():
    (spell,) = read(compendium(ASH_WAVE).replace("\n", " ")).campaign.gear
    described = game_named("d20").describe(alone({}), next(profiles("effects", spell)))
    assert "DEX save DC (its user's)" in str(described)
