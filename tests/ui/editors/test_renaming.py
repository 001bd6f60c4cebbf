import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from broquel.ui.kit.inputs import NumberBox
from tests.ui.driving import LEFT, PLAIN, click, fill, find, find_all, press, texts, type_text
from tests.ui.editors.sheets import named, opened, put, says


@pytest.fixture
def editor(store):
    put(
        store,
        name="Noa",
        skills={"Espda": 3, "Arco": 1},
        weapons=[
            {"name": "Sabre", "skill": "espda", "pool": "Folgo"},
            {"name": "Bow", "skill": "Arco", "pool": "Arrows"},
        ],
        traits=[{"name": "Fencer", "modifiers": [{"to": "skill.Espda", "add": 1}]}],
        pools=[{"name": "Folgo", "max": 3}, {"name": "Arrows", "max": 9}],
        present={"spent": {"folgo": 2}},
    )
    return opened(store, "Noa")


def test_a_renamed_skill_takes_its_weapons_and_modifiers_along_in_one_edit(store, editor):
    before = named(store, "Noa")
    click(find(editor, "Espda", NumberBox))
    press("F2")
    type_text("Espada\n")
    noa = named(store, "Noa")
    assert noa["skills"] == {"Espada": 3, "Arco": 1}
    assert [weapon["skill"] for weapon in noa["weapons"]] == ["Espada", "Arco"]
    assert noa["traits"][0]["modifiers"] == [{"to": "skill.Espada", "add": 1}]
    assert find(editor, "Espada", NumberBox).hasFocus()
    store.workspace.undo()
    assert named(store, "Noa") == before


def test_a_double_click_on_a_name_edits_it_and_escape_leaves_it(store, editor):
    box = find(editor, "Arco", NumberBox)
    QTest.mouseDClick(box.parentWidget(), LEFT, PLAIN, box.pos() + QPoint(-12, 10))
    assert find(editor, "Rename Arco").hasFocus()
    type_text("Besta")
    press("Esc")
    assert "Rename Arco" not in texts(editor)
    assert named(store, "Noa")["skills"] == {"Espda": 3, "Arco": 1}


def test_a_skill_cannot_take_the_name_of_another(store, editor):
    click(find(editor, "Espda", NumberBox))
    press("F2")
    type_text("ARCO\n")
    assert says(editor, "“ARCO” is there already")
    assert named(store, "Noa")["skills"] == {"Espda": 3, "Arco": 1}


def test_a_pool_renamed_through_the_name_of_another_keeps_its_own_spenders(store, editor):
    (name,) = [line for line in find_all(editor, "Name", QLineEdit) if line.text() == "Folgo"]
    fill(name, "Arrows of fire")
    noa = named(store, "Noa")
    assert [weapon["pool"] for weapon in noa["weapons"]] == ["Arrows of fire", "Arrows"]
    assert noa["present"]["spent"] == {"arrows of fire": 2}
