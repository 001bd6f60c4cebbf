import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from broquel.app.prep.party import standing_party
from broquel.ui.kit.notices import Toast
from broquel.ui.kit.stat import StatButton
from broquel.ui.main.edit_progress_bar import EditProgressBar
from tests.ui.driving import (
    choose,
    choose_menu,
    click,
    click_row,
    click_tab,
    fill,
    find,
    find_all,
    press,
    texts,
    top,
    type_text,
)
from tests.ui.main.reading import hit_points, listed, select, selected, shown_name, stored, table


def sort_by(view, column):
    header = view.horizontalHeader()
    click(header.viewport(), at=QPoint(header.sectionViewportPosition(column) + 15, 8))


@pytest.mark.parametrize("typed", ["lanca", "LANÇA", "lanc\u0327a", " nça  la "])
def test_search_is_blind_to_case_and_accents(window, typed):
    press("Ctrl+F")
    type_text(typed)
    assert listed(table(window)) == ["Lança"]
    press("Return")
    assert shown_name(window) == "Lança"


def test_a_search_that_finds_nothing_says_so_and_esc_clears_it(window):
    fill(window, "Search", "%", then=None)
    assert "Nothing matches. Try fewer letters or filters." in texts(window)
    press("Esc")
    assert len(listed(table(window))) == 4
    assert selected(table(window)) == ["Águia"]


def test_columns_sort_both_ways_and_keep_the_selection(window):
    view = table(window)
    assert listed(view) == ["Águia", "Bruxa", "Iria", "Lança"]
    click_row(view, "Bruxa")
    sort_by(view, 0)
    assert listed(view) == ["Lança", "Iria", "Bruxa", "Águia"]
    sort_by(view, 1)
    assert listed(view, 1) == ["NPC", "NPC", "NPC", "PC"]
    assert selected(view) == ["Bruxa"]


def test_filters_narrow_by_side_and_tag_until_they_are_put_away(window):
    click(window, "Filters")
    assert not find_all(window, "CR from")
    choose(window, "Side", "The party")
    assert listed(table(window)) == ["Iria"]
    choose(window, "Side", "NPCs")
    choose(window, "Tag", "beast")
    assert listed(table(window)) == ["Águia"]
    click(window, "Filters")
    assert len(listed(table(window))) == 4


def test_a_game_with_challenge_ratings_filters_and_sorts_by_them(program):
    ratings = {"Ogre": 2, "Goblin": "1/4", "Lich": 21, "Wolf": "1/2", "Aiko": None}
    characters = [{"name": name, "challenge": rating} for name, rating in ratings.items()]
    window = program.prepare("d20", characters=characters).start()
    sort_by(table(window), 2)
    assert listed(table(window), 2) == ["", "1/4", "1/2", "2", "21"]
    click(window, "Filters")
    choose(window, "CR from", "1/2")
    choose(window, "CR up to", "2")
    assert listed(table(window)) == ["Wolf", "Ogre"]


def test_a_renamed_record_moves_in_the_list_and_typing_goes_on(window):
    fill(window, "Name", "Zorro", then=None)
    type_text(" velho\t")
    assert listed(table(window))[-1] == "Zorro velho"
    assert selected(table(window)) == ["Zorro velho"]


def test_a_new_record_is_shown_though_a_search_would_hide_it(window):
    fill(window, "Search", "iria")
    press("Ctrl+N")
    type_text("Xan\t")
    assert selected(table(window)) == ["Xan"]


def test_a_long_list_reopens_at_its_end_and_selects_all(program):
    characters = [{"name": f"Rat {number:03}"} for number in range(300)]
    window = program.prepare(characters=characters).start()
    table(window).setFocus()
    press("End")
    window = program.start()
    assert selected(table(window)) == [shown_name(window)] == ["Rat 299"]
    table(window).setFocus()
    press("Ctrl+A", "Del")
    assert "No characters yet" in texts(window)


def test_delete_selects_the_next_and_its_toast_undoes_it(window):
    click_row(table(window), "Bruxa")
    press("Del")
    assert shown_name(window) == "Iria"
    click(find(window, "Deleted: Bruxa", Toast), "Undo")
    assert shown_name(window) == "Bruxa"
    assert len(stored(window, "marsh", "encounters")["combatants"]) == 2


def test_the_delete_key_outside_the_list_deletes_no_record(window):
    find(window, "Defence", StatButton).setFocus()
    press("Del")
    assert len(listed(table(window))) == 4


def test_a_duplicate_is_selected_and_is_its_own_record(window):
    press("Ctrl+D")
    assert shown_name(window) == "Águia (copy)"
    fill(hit_points(window), 7)
    assert stored(window, "aguia")["hp"] == 4


def test_many_are_tagged_in_one_edit(window):
    select(table(window), "Águia", "Lança")
    click(window, "Tags…")
    type_text("act 2, Wild")
    click(None, "beast")
    click(None, "Apply")
    assert stored(window, "aguia")["tags"] == ["pantano", "act 2", "Wild"]
    assert stored(window, "lanca")["tags"] == ["act 2", "Wild"]
    assert selected(table(window)) == ["Águia", "Lança"]
    press("Ctrl+Z")
    assert stored(window, "aguia")["tags"] == ["beast", "pantano"]
    assert "tags" not in stored(window, "lanca")


def test_an_edit_to_thousands_shows_its_progress_and_so_does_its_undo(program):
    crowd = [{"id": f"c{number}", "name": f"Guard {number}"} for number in range(1200)]
    window = program.prepare(characters=crowd).start()
    seen = []

    def look(_):
        window.workspace.campaigns()  # A paint may read the library in mid-edit.
        labels = window.findChild(EditProgressBar).findChildren(QLabel)
        seen.append([label.text() for label in labels if label.isVisible()])

    window.workspace.edit_progress.add(look)
    select(table(window), "Guard 0")
    press("Ctrl+A", "Ctrl+T")
    type_text("watch")
    click(None, "Apply")
    assert ["Checking…", "600 of 1200"] in seen
    assert ["Saving…", "500 of 1200"] in seen
    assert not window.findChild(EditProgressBar).isVisible()
    assert all(record["tags"] == ["watch"] for record in window.store.everything("characters"))
    seen.clear()
    press("Ctrl+Z")
    assert ["Saving…", "1000 of 1200"] in seen
    assert not any("tags" in record for record in window.store.everything("characters"))


def test_a_change_to_many_is_all_or_nothing(window):
    select(table(window), "Águia", "Lança")
    click(window, "Change a field…")
    choose(None, "Field", "Hit points")
    choose(None, "Change", "Add")
    fill(None, "Value", -5, then="Return")
    assert any(text.startswith("Águia, hp: expected a number from 0") for text in texts(None))
    assert stored(window, "lanca")["hp"] == 12
    fill(None, "Value", -3, then="Return")
    assert [stored(window, id)["hp"] for id in ("aguia", "lanca")] == [1, 9]


def test_a_template_shows_in_the_working(window):
    click_row(table(window), "Iria")
    choose_menu(window, "Edit", "Apply a template…")
    choose(None, "Template", "Captain")
    click(None, "Apply")
    defence = find(window, "Defence", StatButton)
    assert defence.term.value == 7 + 5 // 2 + 1
    assert "Captain" in [str(part.label) for part in defence.term.parts]


def test_the_gm_makes_a_template_from_one_of_the_games(window):
    press("Ctrl+5")
    click_tab(window, "Templates")
    click(window, "New template")
    choose_menu(None, "Veteran")
    type_text("Old hand\t")
    press("Ctrl+1")
    click(window, "More actions")
    choose_menu(None, "Apply a template…")
    choose(None, "Template", "Old hand")
    click(None, "Apply")
    assert find(window, "Hit points", StatButton).term.value == 4 + 4


def test_the_generator_adds_those_it_previewed_in_one_edit(window):
    press("Ctrl+G")
    fill(None, "How many", 201, then="Return")
    assert any("from 1 to 200" in text for text in texts(None))
    fill(None, "How many", 3)
    choose(None, "Template", "Archer")
    fill(None, "Seed", 7)
    previewed = listed(find(top(), "Preview"))
    click(None, "Other people")
    fill(None, "Seed", 7)
    assert listed(find(top(), "Preview")) == previewed
    assert len(window.store.find("characters")) == 4
    click(None, "Add them")
    assert sorted(selected(table(window))) == sorted(previewed)
    assert len(previewed) == 3
    press("Ctrl+Z")
    assert len(listed(table(window))) == 4


def test_an_npc_joins_the_party_and_the_players_stay_in_it(window):
    choose_menu(window, "Edit", "Add to the party")
    assert [member["name"] for member in standing_party(window.store)] == ["Águia", "Iria"]
    assert "The party has 2 members." in texts(window)


@pytest.mark.parametrize("keys", ["Ctrl+P", "Ctrl+E"])
def test_a_selection_goes_to_print_and_to_export(window, keys):
    select(table(window), "Águia", "Lança")
    press(keys)
    assert top() is not window
