import pytest
from PySide6.QtWidgets import QAbstractSpinBox

from broquel.core.fight.state import alone
from broquel.core.languages import in_language
from broquel.core.messages import msg
from broquel.exchange.game_files import read_game_file
from broquel.systems import KEYS, game_named
from broquel.systems.game_file.shapes import game_shape
from broquel.ui.editors.formula_edit import FormulaEdit
from broquel.ui.rules.own_game import GameEditor
from tests.games.playing import FILES
from tests.ui.driving import (
    answer_file_dialog,
    choose,
    choose_menu,
    click,
    fill,
    find,
    find_all,
    press,
    texts,
    top_dialog,
    type_text,
    wait_until,
)
from tests.ui.rules.editing import (
    IRIA,
    SALTEADOR,
    add,
    apply,
    changes,
    entry_with,
    figure,
    formula,
    go,
    open_tab,
    state,
    stats,
    type_formula,
)


@pytest.fixture
def window(program):
    window = open_tab(program.prepare(characters=[IRIA, SALTEADOR]).start(), "Game")
    click(window, "Make it my own game")
    apply(window)
    return window


def attributes(window):
    return window.store.get("characters", "iria")["attributes"]


@pytest.mark.parametrize("key", KEYS)
def test_a_new_game_starts_from_any_of_the_seven(program, key):
    window = program.prepare().start()
    choose_menu(window, "File", "New game…")
    type_text("Mine")
    choose(None, "Start from", str(game_named(key).title))
    click(None, "Create")
    assert (window.store.game.key, window.store.head.name) == ("mine", "Mine")
    assert figure(window, "Hits").endswith("%")
    go(window, "The attack")
    type_formula(window, "It hits when", "0")
    apply(window)
    assert window.store.game.record["attack"]["hits"] == "0"


def test_every_part_of_a_game_is_on_a_page(window):
    shown = {part for topic in window.findChild(GameEditor).topics() for part in topic.parts}
    offered = {field.key for field in game_shape().fields if not field.hidden}
    assert offered | {"translations"} == shown


def test_a_text_is_translated_and_the_translation_removed(window):
    go(window, "Translations")
    choose(window, "Language", "Galego")
    assert find(window, "Defence").placeholderText() == "Defensa"
    fill(window, "Defence", "Garda")
    apply(window)
    assert window.store.game.record["translations"] == {"gl": {"Defence": "Garda"}}
    with in_language("gl"):
        assert str(window.store.game.defence(alone(IRIA)).label) == "Garda"
    fill(window, "Defence", "")
    apply(window)
    assert "translations" not in window.store.game.record


def test_a_text_with_a_count_has_a_singular_and_a_plural(program):
    window = open_tab(program.prepare("eido").start(), "Game")
    click(window, "Make it my own game")
    go(window, "Translations")
    fill(window, "{n} light (one)", "{n} risco")
    fill(window, "{n} light (several)", "{n} riscos")
    apply(window)
    assert window.store.game.record["translations"]["pt"]["{n} light"] == [
        "{n} risco",
        "{n} riscos",
    ]


def test_a_renamed_condition_follows_in_formulas(window):
    go(window, "The attack")
    type_formula(window, "It hits when", 'margin >= 0 or target.has("Held")')
    go(window, "Conditions and traits")
    click(window, "Edit Held")
    fill(entry_with(window, "Name", "Held"), "Name", "Pinned")
    apply(window)
    assert window.store.game.record["attack"]["hits"] == 'margin >= 0 or target.has("Pinned")'


def test_clearing_their_roll_removes_the_saves(window):
    go(window, "Harm")
    type_formula(window, "Roll", "")
    apply(window)
    assert "saves" not in window.store.game.record
    assert window.store.game.called_tests() == []


def test_a_renamed_attribute_follows_in_formulas_and_on_sheets(window):
    before = stats(window, "iria")
    go(window, "Attributes and skills")
    fill(entry_with(window, "Short name", "AGI"), "Short name", "Grace")
    go(window, "The attack")
    assert formula(window, "Defence").text() == "7 + half(Grace + shield_skill + dodge_skill)"
    assert changes(window) == ["No number on a sheet changes."]
    apply(window)
    assert attributes(window)["Grace"] == IRIA["attributes"]["AGI"]
    assert ("AGI" not in attributes(window), stats(window, "iria")) == (True, before)


def test_gear_follows_a_renamed_field_and_keeps_a_removed_one(program):
    window = program.prepare().start()
    choose_menu(window, "File", "New game…")
    type_text("Mine")
    choose(None, "Start from", "Dice pool starter")
    click(None, "Create")
    go(window, "Damage and gear")
    click(window, "Edit Points")
    fill(window, "Name in formulas", "plates")
    apply(window)
    ines = next(each for each in window.store.everything("characters") if each["name"] == "Inés")
    assert (ines["armour"][0]["plates"], stats(window, ines["id"])["armour"]) == (2, 2)
    click(window, "Remove Points")
    click(window, "Show the mistake")
    type_formula(window, "Formula", "0")
    click(window, "Apply")
    press("Escape")
    window.show_record("characters", ines["id"])
    assert wait_until(lambda: find_all(window, "Edit Mail shirt"))


def test_a_removed_attribute_is_kept_and_reported(window):
    go(window, "Attributes and skills")
    click(window, "Remove FOV")
    click(window, "Show the mistake")
    assert formula(window, "Formula").marked == "FOV"
    type_formula(window, "Formula", "half(PER)")
    kept = "“FOV” is no longer in the game, and is kept by Iria, Salteador."
    assert changes(window)[0] == kept
    click(window, "Apply")
    assert any(kept in text for text in texts(top_dialog()))
    assert attributes(window)["FOV"] == IRIA["attributes"]["FOV"]


def test_wounds_can_take_the_place_of_hit_points(window):
    go(window, "Harm")
    add(window, "Wound")
    assert not find_all(window, "Hit points", FormulaEdit)
    apply(window)
    assert not window.store.game.health.counts_points


def test_the_printed_reference_loses_the_words_of_a_changed_formula(window):
    def told():
        chapters = window.store.game.record["reference"]
        return " ".join(rule["text"] for chapter in chapters for rule in chapter.get("rules", ()))

    assert "7 + half" in told()
    go(window, "The attack")
    type_formula(window, "Defence", "8 + AGI")
    apply(window)
    assert ("7 + half" in told(), "Roll 2d6" in told()) == (False, True)


def test_a_game_goes_out_as_a_file_and_starts_another_campaign(window, tmp_path):
    go(window, "The attack")
    type_formula(window, "Attack roll", "1d12! + attack")
    click(window, "Export the game…")
    answer_file_dialog(path := tmp_path / "mine.toml")
    assert read_game_file(path)["attack"]["roll"] == "1d12! + attack"
    choose_menu(window, "File", "New game…")
    dialog = top_dialog()
    click(dialog, "A file…")
    answer_file_dialog(path)
    fill(dialog, "Name", "Second table")
    click(dialog, "Create")
    go(window, "The attack")
    assert window.store.head.name == "Second table"
    assert formula(window, "Attack roll").text() == "1d12! + attack"


def test_a_bad_file_is_named_and_changes_nothing(window, tmp_path):
    path, before = tmp_path / "bad.toml", window.store.head
    text = 'broquel_game = 1\nkey = "a"\nname = "A"\n[attack]\nroll = "999999d999999"\n'
    path.write_text(text, "utf-8")
    click(window, "Import a game…")
    answer_file_dialog(path)
    assert any("attack, roll: 999999d999999 has more than 200" in t for t in texts(top_dialog()))
    press("Escape")
    assert (window.store.head, state(window)) == (before, "These rules are in force.")


def test_undo_goes_back_to_the_book_game(window):
    press("Ctrl+Z")
    assert window.store.head.system == "2d6"
    assert "This campaign plays “2d6 grid game”" in texts(window)


def from_file(program, key):
    window = program.prepare().start()
    choose_menu(window, "File", "New game…")
    click(None, "A file…")
    answer_file_dialog(FILES / f"{key}.toml")
    assert "With the sample's characters, to try it on" not in texts(None)
    click(None, "Create")
    return window


def test_a_rename_leaves_alone_what_is_only_spelt_like_it(program):
    window = from_file(program, "sixes")
    go(window, "Attributes and skills")
    fill(entry_with(window, "Name", "Melee"), "Name", "Fighting")
    fill(entry_with(window, "Short name", "Size"), "Short name", "Armour")
    fill(entry_with(window, "Short name", "Armour"), "Short name", "Bulk")
    apply(window)
    record = window.store.game.record
    parry = record["answers"][2]
    assert (parry["when"], parry["against"]) == ("melee", "(target.hp + target.Fighting)d6=6")
    assert record["numbers"][-1]["formula"] == '(pool("Armour"))d6=6'


def test_a_sheet_has_the_games_pools_and_no_box_for_computed_hit_points(program):
    window = from_file(program, "sixes")
    go(window, "The attack")
    assert find_all(window, "By how much")
    sheet = {"attributes": {"Strength": 4}, "armour": [{"name": "Mail", "points": 3}]}
    sheet |= {"name": "Hedda", "weapons": [{"name": "Axe", "damage": "2"}]}
    window.store.put("characters", window.store.game.schema.character.read(sheet), msg("Prepare"))
    wait_until(lambda: "Parry: must roll 1 or more above the defender" in texts(window), 5)
    press("Ctrl+1")
    wait_until(lambda: "The game's rules add: Armour 3" in texts(window), 5)
    assert "Hit dice" not in texts(window)
    assert not find_all(window, "Hit points", QAbstractSpinBox)
