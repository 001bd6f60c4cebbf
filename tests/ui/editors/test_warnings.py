"""No default is silently wrong: the editor says what a value will do."""

from broquel.ui.kit.inputs import NumberBox
from tests.ui.driving import choose, click, fill, find, type_text
from tests.ui.editors.sheets import add_item, computed, named, opened, put, says, unfolded


def mark(editor, name):
    return find(editor, f"Edit {name}").mark


def test_a_new_weapon_says_what_it_still_lacks(store):
    editor = opened(store, "Iria")
    add_item(editor, "Weapon", "Maza")
    row = unfolded(editor, "Maza")
    lacks = ("With no type, no armour counts", "It deals no damage", "With no skill")
    assert ([says(row, each) for each in lacks], mark(editor, "Maza")) == ([True] * 3, "check this")
    fill(row, "Damage", "1d6")
    choose(row, "Type", "crushing (E)")
    fill(row, "Skill", "Espada")
    assert ([says(row, each) for each in lacks], mark(editor, "Maza")) == ([False] * 3, "")


def test_a_save_with_no_dc_marks_the_item_that_it_is_in(store_for):
    store = store_for("d20")
    fang = {"name": "Fang", "damage": "1", "type": "fire", "on_hit": [{"name": "V", "save": "CON"}]}
    put(store, name="Asp", proficiency=2, weapons=[fang])
    editor = opened(store, "Asp")
    assert mark(editor, "Fang") == "check this"
    row = unfolded(unfolded(editor, "Fang"), "V")
    assert says(row, "With a DC of 0")
    fill(row, "DC", 12)
    assert (says(row, "With a DC of 0"), mark(editor, "Fang")) == (False, "")


def test_a_cost_in_a_missing_pool_offers_to_add_it(store_for):
    store = store_for("d20")
    put(store, name="Ren", effects=[{"name": "Mend", "heal": "5", "pool": "Chakra", "cost": 2}])
    editor = opened(store, "Ren")
    assert mark(editor, "Mend") == "no such pool"
    click(unfolded(editor, "Mend"), "Add the pool")
    assert named(store, "Ren")["pools"] == [{"name": "Chakra", "max": 2}]
    assert mark(editor, "Mend") == ""


def test_a_changed_ability_is_pointed_out_beside_typed_numbers(store_for):
    store = store_for("d20")
    club = {"name": "Club", "to_hit": 4, "damage": "1d6 + 2", "type": "bludgeoning"}
    put(store, name="Ogre", proficiency=2, ac=11, attributes={"STR": 14}, weapons=[club])
    editor = opened(store, "Ogre")
    assert mark(editor, "Club") == ""
    fill(find(editor, "STR", NumberBox), 18)
    assert (computed(editor, "Club"), mark(editor, "Club")) == (
        "+4",
        "typed; the abilities give +6",
    )
    assert says(unfolded(editor, "Club"), "does not follow the abilities, which give +6")
    fill(find(editor, "DEX", NumberBox), 16)
    click(editor, "Use that")
    assert computed(editor, "AC") == "13"


def test_other_defaults_that_would_mislead(store_for):
    store = store_for("d20")
    items = {
        "armour": [{"name": "Hide"}],
        "shields": [{"name": "Lid"}],
        "traits": [{"name": "Keen", "modifiers": [{"to": "attack"}]}],
        "effects": [{"name": "Storm", "level": 3, "heal": "1"}],
        "multiattacks": [{"name": "Flurry", "attacks": [{"with": "Claw"}]}],
    }
    put(store, name="Odd", slots={"1": 1}, saves=["STR"], **items)
    editor = opened(store, "Odd")
    assert [mark(editor, each["name"]) for (each,) in items.values()] == ["check this"] * 5
    assert says(editor, "At 0, it adds nothing to attacks and saves")


def test_tab_goes_from_a_typed_save_to_the_dc_that_it_brings(store):
    editor = opened(store, "Iria")
    add_item(editor, "Spell", "Embers")
    type_text("AGI\t9\t")
    assert named(store, "Iria")["effects"][-1]["dc"] == 9
