"""A new GM's first minutes: presets, heroes, rests and the bestiary."""

import pytest
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QLineEdit, QProgressBar

from broquel.app.prep import srd_files
from tests.app.srd_server import made_up_files, serving
from tests.ui.driving import (
    answer_file_dialog,
    choose,
    choose_menu,
    click,
    click_row,
    fill,
    find,
    find_all,
    press,
    texts,
    top,
    type_text,
    wait_for_jobs,
    wait_until,
)

D20 = "d20 game with cover"


def new_campaign(program, game, preset=None, filled=True):
    window = program.prepare().start()
    press("Ctrl+Shift+N")
    type_text("Tonight")
    choose(None, "Game", game)
    if preset:
        choose(None, "Preset", preset)
    if not filled:
        click(None, "Start with Broquel's own gear and stock NPCs")
    click(None, "Create")
    return window


def named(window, name):
    return next(c for c in window.store.everything("characters") if c["name"] == name)


def do(*inputs):
    """Each is one input: a click, a choice, a key, or the text of one field. Returns how many."""
    for act, *arguments in inputs:
        act(*arguments)
    return len(inputs)


def said(root=None):
    return "\n".join(texts(root))


def preview():
    return find(None, "Preview").toPlainText()


def test_the_unit_and_the_word_follow_the_preset(program):
    window = new_campaign(program, D20, "Jutsu")
    window.show_record("characters", named(window, "Poacher")["id"])
    assert (find(window, "Speed").text(), "range 24 m" in said(window)) == ("9 m", True)
    assert "Jutsu and effects" in said(window)
    press("Ctrl+5")
    choose(window, "Preset", "Fifth edition")
    rulings = window.store.head.rulings
    assert (rulings["three_quarters_cover"], rulings["death_saves"]) == (5, True)
    window.show_record("characters", named(window, "Poacher")["id"])
    assert (find(window, "Speed").text(), "range 80 ft" in said(window)) == ("30 ft", True)
    assert ("Jutsu" in said(window), "Spells and effects" in said(window)) == (False, True)
    press("Ctrl+Z")
    assert window.store.head.rulings["unit"] == "m"


@pytest.mark.parametrize(("typed", "cells"), [("40", 8), ("7,5 m", 5), ("3 cells", 3), ("far", 6)])
def test_a_length_is_typed_in_any_unit(program, typed, cells):
    window = new_campaign(program, D20, "Fifth edition", filled=False)
    press("Ctrl+N")
    fill(window, "Speed", typed)
    assert named(window, "New character").get("speed", 6) == cells
    assert find(window, "Speed").text() == (typed if typed == "far" else f"{cells * 5} ft")
    assert ("give a length" in said(window)) == (typed == "far")


def test_a_fifth_level_hero_takes_five_inputs_and_one_undo(program):
    window = new_campaign(program, D20, "Fifth edition", filled=False)
    inputs = do(
        (press, "Ctrl+Shift+H"),
        (type_text, "Brais"),
        (choose, None, "Class", "Paladin"),
        (lambda: fill(None, "Level", "5", then=None),),
        (press, "Return"),
    )
    hero = named(window, "Brais")
    assert (inputs, hero["side"], hero["hp"], hero["slots"]) == (5, "player", 44, {"1": 4, "2": 2})
    assert find(window, "AC").accessibleDescription() == "18"
    assert "Spell save DC 13" in said(window)
    assert {"Divine Smite", "Extra Attack"} <= {trait["name"] for trait in hero["traits"]}
    press("Ctrl+Z")
    assert window.store.everything("characters") == window.store.everything("gear") == []


def test_a_new_heros_preview_names_its_spells(program):
    window = new_campaign(program, D20, filled=False)
    click(window, "Hero…")
    choose(None, "Class", "Wizard")
    assert "Magic Missile, Shield, Mage Armor, Sleep" in preview()
    assert "Fire Bolt, Ray of Frost" in preview()


def test_a_class_on_a_sheet_follows_its_level_and_keeps_edits(program):
    window = new_campaign(program, D20, filled=False)
    press("Ctrl+N")
    choose(window, "Class", "Wizard")
    assert named(window, "New character")["hp"] == 6
    fill(window, "Level", "12")
    fill(find(window, "Hit points", QAbstractSpinBox), "55")  # The class gives 50.
    fill(find(window, "CON", QAbstractSpinBox), "12")
    assert named(window, "New character")["hp"] == 67
    assert "Your changes, which a new level keeps: Hit points" in texts(window)
    click(window, "Use the class's")
    assert (named(window, "New character")["hp"], find(window, "6").text()) == (62, "1")


def test_a_quick_hero_needs_only_a_name_ac_and_hit_points(program):
    window = new_campaign(program, D20, filled=False)
    press("Ctrl+N")
    type_text("Ana")
    fill(window, "Typed AC", "17")
    fill(find(window, "Hit points", QAbstractSpinBox), "30")
    assert {k: v for k, v in named(window, "Ana").items() if k != "id"} == {
        "name": "Ana",
        "ac": 17,
        "hp": 30,
    }
    assert not find_all(window, "Spell slots")


def test_the_party_takes_a_short_rest_and_a_long_one(program):
    hurt = {"health": {"hp": 4, "max": 34}, "spent": {"class-second-wind-as_effect-1-1": 1}}
    heroes = [
        {"name": name, "side": "player", "class": "fighter", "class_level": 5, "present": hurt}
        for name in ("Ana", "Brais")
    ]
    window = program.prepare("d20", characters=heroes).start()
    press("Ctrl+4")
    click(window, "Short rest…")
    fill(None, "Hit dice of Ana", "2")
    fill(None, "Roll of Ana", "21")
    click(None, "Rest")
    assert "Ana" in next(text for text in texts(None) if "21" in text)
    fill(None, "Roll of Ana", "13")
    click(None, "Rest")
    assert named(window, "Ana")["present"] == {
        "health": {"hp": 17, "max": 34},
        "spent": {"hit dice": 2},
    }
    assert named(window, "Brais")["present"]["spent"] == {"hit dice": 5}
    click(window, "Rest the party")
    assert [named(window, n).get("present") for n in ("Ana", "Brais")] == [
        None,
        {"spent": {"hit dice": 3}},
    ]
    press("Ctrl+Z", "Ctrl+Z")
    assert [named(window, n)["present"] for n in ("Ana", "Brais")] == [hurt, hurt]


def test_one_hero_rests_from_its_sheet_and_the_dead_only_when_the_gm_says(program):
    dead = {
        "name": "Ana",
        "side": "player",
        "hp": 9,
        "present": {"health": {"hp": 0, "max": 9, "failures": 3}},
    }
    window = program.prepare("d20", characters=[dead]).start()
    choose_menu(window, "Edit", "Long rest")
    assert "The dead do not rest: Ana" in said(window)
    click(window, "Bring back to life")
    assert "present" not in named(window, "Ana")


@pytest.mark.parametrize("game", ["2d6 grid game", D20, "Eido zone game"])
def test_a_first_npc_takes_three_inputs_even_in_an_empty_campaign(program, game):
    window = new_campaign(program, game, filled=False)
    inputs = do((press, "Ctrl+B"), (type_text, "poa"), (press, "Return"))
    assert (inputs, len(named(window, "Poacher")["weapons"])) == (3, 2)
    assert find(window, "Name", QLineEdit).text() == "Poacher"


def test_a_skill_that_looks_like_a_defence_skill_gets_a_hint(window):
    window.show_record("characters", "iria")
    fill(window, "Add to Skills", "Esquivar 3", then="Return")
    assert find(window, "Defence").accessibleDescription() == "9"
    click(window, "Rename it “Esquiva”")
    assert find(window, "Defence").accessibleDescription() == "11"
    assert "does not count" not in said(window)


def test_the_srd_is_downloaded_on_a_click_and_serves_an_encounter(
    program, shared_data, monkeypatch
):
    files = {path.name: path.read_bytes() for path in (shared_data / "5e-database").glob("*.json")}
    window = new_campaign(program, D20, "Fifth edition", filled=False)
    with serving(monkeypatch, files) as server:
        press("Ctrl+3", "Ctrl+N")
        fill(window, "Add a character", "4 gob", then="Return")
        assert (server.asked, preview()) == ([], "")
        click(None, "Download the SRD")
        wait_for_jobs()
    assert ("Nimble Escape" in preview(), "Download the SRD" in texts(None)) == (True, False)
    assert window.store.everything("characters") == []
    click(None, "Add")
    (encounter,) = window.store.everything("encounters")
    goblin = named(window, "Goblin")["id"]
    assert sum(c.get("count", 1) for c in encounter["combatants"] if c["character"] == goblin) == 4


def test_a_download_can_be_cancelled_and_a_failure_is_explained(program, monkeypatch):
    files = made_up_files(monkeypatch, monsters=b"[]" * 50_000)
    new_campaign(program, D20, filled=False)
    press("Ctrl+B")
    with serving(monkeypatch, files, monsters="slow") as server:
        click(None, "Download the SRD")
        wait_until(lambda: top().findChild(QProgressBar).value() == 500)
        click(None, "Cancel")
        server.go_on.set()
        wait_for_jobs()
    assert len(srd_files.missing()) == 1
    with serving(monkeypatch, files, monsters="cut"):
        click(None, "Download the SRD")
        wait_for_jobs()
    assert "the download was cut off" in said()


def test_files_from_disk_serve_every_campaign(program, shared_data):
    window = new_campaign(program, D20, filled=False)
    press("Ctrl+B")
    click(None, "Choose the files…")
    answer_file_dialog(shared_data / "5e-database" / "5e-SRD-Monsters.json")
    assert "346 creatures" in texts(None)
    press("Esc")
    program.quit()
    window = program.prepare("d20", "Another").start()
    window.show_campaign(next(h.id for h in window.workspace.campaigns() if h.name == "Another"))
    press("Ctrl+B")
    type_text("giant")
    choose(None, "Challenge rating", "CR 5")
    click_row(find(None, "Creatures", QAbstractItemView), "Troll", double=True)
    assert named(window, "Troll")["hp"] == 84
