"""The compendium as a whole, and the spells that are only cast, paid for and timed."""

import json
import re
from pathlib import Path

import pytest

from broquel.core import not_played
from broquel.core.fight import triggers
from broquel.core.languages import in_language
from broquel.core.messages import render
from broquel.core.rolling import RandomDice
from broquel.exchange.dnd5e.formats import read_json
from broquel.forecast.autoplay import play_out
from broquel.systems.d20 import spells
from tests.systems.spells.scene import Scene
from tests.table import Table

MINUTE, HOUR, DAY = 10, 600, 14400
# By how many rounds each lasts, and whether it needs concentration.
ONLY_CAST = {
    (None, False): (
        *("Druidcraft", "Mending", "Create or Destroy Water", "Identify", "Purify Food and Drink"),
        *("Arcane Lock", "Augury", "Continual Flame", "Find Traps", "Knock", "Magic Mouth"),
        *("Locate Animals or Plants", "Create Food and Water", "Divination", "Fabricate", "Awaken"),
        *("Secret Chest", "Commune with Nature", "Creation", "Legend Lore", "Instant Summons"),
        *("Programmed Illusion", "Clone", "Astral Projection"),
    ),
    (1, False): ("Message", "Sending", "Teleportation Circle", "Transport via Plants"),
    (MINUTE, False): (
        "Mage Hand",
        "Minor Illusion",
        "Thaumaturgy",
        "Feather Fall",
        "Jump",
        "Commune",
    ),
    (MINUTE, True): ("Dancing Lights", "Detect Thoughts", "Tree Stride", "Gate"),
    (10 * MINUTE, False): ("Speak with Animals", "Speak with Dead", "Speak with Plants"),
    (10 * MINUTE, True): (
        *("Detect Evil and Good", "Detect Magic", "Detect Poison and Disease", "Silent Image"),
        *("Locate Object", "Clairvoyance", "Major Image", "Control Water", "Scrying"),
    ),
    (HOUR, False): (
        *("Light", "Prestidigitation", "Comprehend Languages", "Disguise Self", "Floating Disk"),
        *("Unseen Servant", "Rope Trick", "Daylight", "Tongues", "Water Walk", "Telepathic Bond"),
        *("Demiplane", "Glibness"),
    ),
    (HOUR, True): ("Spider Climb", "Arcane Eye", "Locate Creature"),
    (2 * HOUR, True): ("Move Earth",),
    (8 * HOUR, False): ("Alarm", "Darkvision", "Nondetection", "Dream", "Seeming"),
    (8 * HOUR, True): ("Control Weather",),
    (DAY, False): (
        *("Animal Messenger", "Arcanist's Magic Aura", "Water Breathing", "Hallucinatory Terrain"),
        *("Private Sanctum", "Magnificent Mansion"),
    ),
    (DAY, True): ("Find the Path", "Project Image"),
    (10 * DAY, False): ("Illusory Script", "Gentle Repose", "Contingency", "Mirage Arcane"),
}
LEFT_TO_THE_GM = {(None, False): ("Magic Jar", "Wish"), (DAY, False): ("Guards and Wards",)}
PARTLY_PLAYED = {"Compulsion"}


@pytest.mark.parametrize(
    ("name", "rounds", "concentrates"),
    [(name, *key) for table in (ONLY_CAST, LEFT_TO_THE_GM) for key in table for name in table[key]],
)
def test_it_is_cast_paid_for_timed_and_logged(name, rounds, concentrates):
    scene, level = Scene(name), spells.find(name.partition(" (")[0]).level
    scene.do("effect", who="Caster", using=name)
    assert f"Caster uses {name}." in scene.log()
    assert scene.spent == ({level: 1} if level else {})
    assert [c.timer.turns for c in scene["Caster"].conditions] == ([rounds] if rounds else [])
    assert bool(scene.concentrating) == concentrates


def test_those_whose_point_is_left_to_the_gm_are_marked_and_say_why():
    marked = {s.name: not_played.of_item(s.category, s.item()) for s in spells.all_spells()}
    expected = PARTLY_PLAYED.union(*LEFT_TO_THE_GM.values())
    assert {name for name, marks in marked.items() if marks} == expected
    assert all(marked[name][0].text for name in expected)


def test_every_entry_has_a_case():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert [s.name for s in spells.all_spells() if f'"{s.name}"' not in tests] == []
    assert len(spells.all_spells()) == 319


def test_a_spell_is_found_by_any_of_its_names():
    assert spells.find("FIRE-BALL") is spells.find("bola de fogo") is spells.find("Fireball")
    assert spells.find("Bigby’s hand").name == "Arcane Hand"
    assert spells.find("Fireballs and Brimstone") is None
    clashes = [name for s in spells.all_spells() for name in s.names if spells.find(name) is not s]
    assert clashes == []


@pytest.mark.parametrize("language", ["pt", "gl"])
def test_every_entry_is_translated_and_can_be_described(language):
    scene = Scene("Light")
    for spell in spells.all_spells():
        english = spell.item()
        with in_language(language):
            item = spell.item()
            assert item["name"] == spell.title
            assert item["name"] != spell.name or spell.name in ("Clone",)
            for key in ("summary", "notes"):
                assert key not in english or item[key] != english[key], spell.name
            caster = scene["Caster"].updated({"sheet": {spell.category: [item]}})
            for use in caster.profiles:
                describe = (
                    triggers.described if use.kind == "triggers" else type(scene.game).describe
                )
                assert render(describe(scene.game, caster, use))


def test_a_translated_spell_still_knows_its_own_parts():
    with in_language("pt"):
        scene = Scene("Chill Touch", "Magic Missile", creature="undead")
    scene.cast(spell="Toque Arrepiante")
    assert scene.attack_odds("Target", "Caster", "Club").attack_rule.advantage == -1
    assert scene.cast(spell="Magic Missile").lost() == 16 + 15


@pytest.fixture
def srd_spells(shared_data):
    return json.loads((shared_data / "5e-database" / "5e-SRD-Spells.json").read_bytes())


def test_levels_and_concentration_are_the_srds(srd_spells):
    for listed in srd_spells:
        spell = spells.find(listed["name"])
        concentrates = any(use.get("concentration") for use in spells.uses_of(spell.item()))
        assert (spell.level, concentrates) == (listed["level"], listed["concentration"])


def test_no_note_has_six_words_in_a_row_from_the_srd(srd_spells):
    def runs(text):
        words = re.findall(r"\w+", text.lower())
        return {tuple(words[n : n + 6]) for n in range(len(words) - 5)}

    def own_words(spell):
        return f"{spell.written.get('summary', '')} | {spell.written.get('notes', '')}"

    theirs = runs(" ".join(line for listed in srd_spells for line in listed["desc"]))
    assert [s.name for s in spells.all_spells() if runs(own_words(s)) & theirs] == []


def test_the_imported_mage_beats_four_guards(shared_data):
    listed = json.loads((shared_data / "5e-database" / "5e-SRD-Monsters.json").read_bytes())
    pair = [monster for monster in listed if monster["name"] in ("Guard", "Mage")]
    cast = [{"character": "Mage", "team": "Tower"}, *[{"character": "Guard"}] * 4]
    characters, wins = read_json(pair, "SRD").campaign.characters, 0
    for seed in range(10):
        table = Table("d20", *characters, combatants=cast)
        play_out(table.game, table.history, RandomDice(seed), seed)
        wins += table["Mage"].standing
    assert wins >= 9
