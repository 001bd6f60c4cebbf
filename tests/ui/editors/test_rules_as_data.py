from tests.ui.driving import choose, click, fill, find, press
from tests.ui.editors.sheets import add_item, named, opened, put, says, unfolded


def new_trait(store_for, name):
    store = store_for("d20")
    put(store, name="Beast")
    editor = opened(store, "Beast")
    add_item(editor, "Trait", name)
    return store, unfolded(editor, name)


def test_advantage_beside_an_ally_is_made_on_the_sheet(store_for):
    store, row = new_trait(store_for, "Pack")
    click(row, "Add: Modifier")
    choose(row, "Changes", "Attacks with advantage")
    fill(row, "Only when", "ally_besides")
    assert says(row, "did you mean “ally_beside_target”?")
    fill(row, "Only when", "ally", then=None)
    press("Down", "Return")
    (modifier,) = named(store, "Beast")["traits"][0]["modifiers"]
    assert modifier == {"to": "advantage", "when": "ally_beside_target"}
    assert find(row, "Edit Pack").summary == "Attacks with advantage when ally_beside_target"
