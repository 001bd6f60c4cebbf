"""Starter gear and stock NPCs in every game, and NPCs generated from them."""

import json
from contextlib import closing

import pytest

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.prep import bestiary
from broquel.app.prep.bulk import BulkField, set_field
from broquel.app.prep.generator import generate
from broquel.app.prep.starting import add_starter_gear, start_campaign
from broquel.cli import main
from broquel.core.fields import Numbers
from broquel.core.fight.state import alone
from broquel.core.languages import in_language
from broquel.core.messages import msg
from broquel.core.near_names import near_misses
from broquel.systems import KEYS, TEXT_KEYS, game_named, starters
from broquel.systems.d20.sheet import CLASS_LEVEL, FIFTH_EDITION


@pytest.fixture
def start(tmp_path):
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        yield lambda key, filled=True: CampaignStore(
            workspace, start_campaign(workspace, key, game_named(key), None, filled)
        )


def named(store, name):
    return next(c for c in store.everything("characters") if c["name"] == name)


@pytest.mark.parametrize("language", ["en", "pt", "gl"])
@pytest.mark.parametrize("key", KEYS)
def test_every_game_starts_with_all_of_its_file_and_every_npc_is_armed(start, key, language):
    written = starters._file(key)
    with in_language(language):
        store, tag = start(key), str(starters.TAG)
    npcs, gear = store.everything("characters"), store.everything("gear")
    assert len(npcs) == len(written["npcs"]) == (12 if key in TEXT_KEYS else 4)
    assert len({e["name"] for e in gear}) == sum(
        len(written.get(k, ())) for k in store.game.schema.lists
    )
    assert all(tag in record["tags"] for record in (*npcs, *gear))
    origins = [
        i["origin"]
        for c in npcs
        for k in store.game.schema.lists
        for i in c.get(k, ())
        if "origin" in i
    ]
    assert len(origins) == sum(len(npc.get("carries", ())) for npc in written["npcs"])
    assert set(origins) <= {entry["id"] for entry in gear}
    for npc in npcs:
        assert npc["weapons"]
        assert all(w["skill"] in npc["skills"] for w in npc["weapons"] if "skill" in w)
        if isinstance(skills := store.game.schema.character.by_key.get("skills"), Numbers):
            assert list(near_misses(skills, npc)) == []


@pytest.mark.parametrize("language", ["en", "pt", "gl"])
def test_a_stock_watchmans_defence_counts_his_shield_skill(language):
    with in_language(language):
        watchman = starters.npcs(game_named("2d6"))[4].equipped()
    assert game_named("2d6").defence(alone(watchman)).value == 7 + (3 + 2) // 2


def test_a_new_campaign_is_one_undo_and_can_be_empty(start):
    store = start("2d6")
    store.workspace.undo()
    assert store.workspace.campaigns() == []
    empty = start("d20", filled=False)
    assert (empty.everything("gear"), add_starter_gear(empty), add_starter_gear(empty)) == (
        [],
        36,
        0,
    )


def test_a_creature_brings_its_gear_once_and_is_not_added_twice(start):
    store = start("2d6", filled=False)
    poacher, cutpurse = (
        c for n in ("Poacher", "Cutpurse") for c in bestiary.creatures(store.game) if c.name == n
    )
    first = bestiary.add_creatures(store, [poacher])
    assert bestiary.add_creatures(store, [poacher, cutpurse])[:1] == first
    assert sorted(entry["name"] for entry in store.everything("gear")) == ["Dagger", "Short bow"]
    assert len(store.everything("characters")) == 2


def test_generated_npcs_vary_in_gear_and_keep_their_skill_with_it(start):
    store = start("2d6")
    base, gear = named(store, "Roadside thug"), store.everything("gear")
    plain, varied = (generate(store.game, base, None, 30, 7, g) for g in ((), gear))
    assert [(c["name"], c["hp"]) for c in plain] == [(c["name"], c["hp"]) for c in varied]
    names = {c["weapons"][0]["name"] for c in varied}
    assert len(names) >= 4
    assert names.isdisjoint({"Greatsword", "Maul", "Sling", "Frost needle"})
    assert all(c["skills"][c["weapons"][0]["skill"]] >= c["skills"]["Axe"] for c in varied)
    assert {c["armour"][0]["name"] for c in varied} == {"Quilted coat", "Leather jerkin"}


def test_a_multiattack_follows_the_new_weapon_and_teeth_stay(start):
    store = start("d20")
    gear = store.everything("gear")
    knights = generate(store.game, named(store, "Robber knight"), None, 12, 1, gear)
    assert len({c["weapons"][0]["name"] for c in knights}) > 1
    assert all(
        c["multiattacks"][0]["attacks"][0]["with"] == c["weapons"][0]["name"] for c in knights
    )
    hounds = generate(store.game, named(store, "War hound"), None, 5, 1, gear)
    assert {c["weapons"][0]["name"] for c in hounds} == {"Bite"}


@pytest.mark.parametrize(
    ("skills", "hints"),
    [
        ({"Esquivar": 3}, [("Esquivar", "Esquiva")]),
        ({"Dodging": 3, "Escudos": 1}, [("Escudos", "Escudo"), ("Dodging", "Dodge")]),
        ({"Sheild": 2}, [("Sheild", "Shield")]),
        ({"Uso de escudo": 2}, [("Uso de escudo", "Escudo")]),
        ({"Esquivar": 3, "esquiva": 1}, []),
        ({"Escalada": 3, "Escutar": 1, "Esgrima": 2, "Esqui": 1, "Escultura": 1, "Estudo": 1}, []),
    ],
)
def test_a_skill_that_looks_like_a_defence_skill(skills, hints):
    field = game_named("2d6").schema.character.by_key["skills"]
    assert list(near_misses(field, {"skills": skills})) == hints


BLOCK = (
    "Gnoll\nMedium humanoid\nArmor Class 15\nHit Points 22\n"
    "STR DEX CON INT WIS CHA\n14 12 11 6 10 7\n"
)


def test_an_srd_import_sets_the_preset_only_in_a_campaign_that_it_makes(tmp_path, capsys):
    library, block = tmp_path / "a.broquel", tmp_path / "Gnolls.txt"
    block.write_text(BLOCK, encoding="utf-8")
    with closing(Workspace(library, create=True)) as workspace:
        CampaignStore(
            workspace, start_campaign(workspace, "Old", game_named("d20"), None, False)
        ).set_rulings({})
    for into in ([], ["--campaign", "Old"]):
        assert main(["import", str(block), "--library", str(library), *into]) == 0
    with closing(Workspace(library)) as workspace:
        rulings = {head.name: head.rulings for head in workspace.campaigns()}
    assert rulings == {"Old": {}, "Gnolls": FIFTH_EDITION.rulings}
    assert main(["export", str(block), "-o", str(tmp_path / "out.json")]) == 0
    assert json.loads((tmp_path / "out.json").read_bytes())["rulings"] == {
        **dict.fromkeys(("death_saves", "automatic_on_hit", "shots_in_melee"), True),
        **dict.fromkeys(("strict_hiding", "automatic_conditions", "through_allies"), True),
        "three_quarters_cover": 5,
        "unit": "ft",
        "spell_word": "spells",
    }


def exported(source, target):
    assert main(["export", str(source), "--system", "d20", "-o", str(target)]) == 0
    return json.loads(target.read_bytes())["characters"] if target.suffix == ".json" else None


def test_a_gms_own_class_and_level_columns_stay_in_the_notes(tmp_path):
    (tmp_path / "a.csv").write_text("Name,Class,Level,HP\nAna,Artificer,25,38\n", encoding="utf-8")
    (ana,) = exported(tmp_path / "a.csv", tmp_path / "a.json")
    assert ana["notes"] == "Class: Artificer\nLevel: 25"


def test_a_hero_comes_back_whole_from_a_spreadsheet(tmp_path):
    hero = {"name": "Ana", "class": "paladin", "class_level": 5, "fighting_style": "defence"}
    source = tmp_path / "a.json"
    source.write_text(json.dumps({"system": "d20", "characters": [hero]}), encoding="utf-8")
    (first,) = exported(source, tmp_path / "b.json")
    exported(tmp_path / "b.json", tmp_path / "c.csv")
    (second,) = exported(tmp_path / "c.csv", tmp_path / "d.json")
    assert {**second, "id": ""} == {**first, "id": ""}
    assert first["hp"] == 34


def test_a_whole_party_gains_a_level_in_one_edit(start):
    store = start("d20", filled=False)
    heroes = [{"name": key, "class": key, "class_level": 4} for key in ("rogue", "wizard")]
    ids = [store.put("characters", hero, msg("Add"))["id"] for hero in heroes]
    set_field(store, "characters", ids, BulkField(CLASS_LEVEL), 1, adding=True)
    assert (named(store, "rogue")["hp"], named(store, "wizard")["slots"]["3"]) == (28, 2)
