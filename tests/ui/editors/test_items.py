import pytest
from PySide6.QtWidgets import QPushButton, QScrollArea

from broquel.ui.kit.inputs import NumberBox
from tests.ui.combat.fights import OpenFight
from tests.ui.driving import (
    choose,
    choose_menu,
    click,
    fill,
    find,
    find_all,
    focused,
    press,
    settle,
    texts,
    type_text,
)
from tests.ui.editors.sheets import (
    SMALLEST,
    add_item,
    computed,
    named,
    opened,
    put,
    says,
    unfolded,
)


def test_a_weapon_offers_the_skills_of_its_sheet(store):
    editor = opened(store, "Iria")
    fill(unfolded(editor, "Espada curta"), "Skill", "ar", then=None)
    press("Down", "Return")
    assert named(store, "Iria")["weapons"][0]["skill"] == "Arco"
    assert computed(editor, "Espada curta") == "+3"  # (5 + 1) / 2


def test_a_field_shows_only_for_the_kind_that_has_it(store):
    row = unfolded(opened(store, "Iria"), "Espada curta")
    assert not {"Range", "Intensity", "Uses per rest"} & set(texts(row))
    click(row, "Magic")
    fill(row, "Intensity", 3)
    assert "Range" in texts(row)
    assert find(row, "Edit Espada curta").summary == "3d6 C"
    click(row, "More options: Cost")
    assert "Uses per rest" in texts(row)


def test_tab_follows_the_page_even_for_fields_that_appear_later(store):
    row = unfolded(opened(store, "Iria"), "Espada curta")
    click(row, "Ranged")
    find(row, "Type").setFocus()
    press("Tab")
    assert focused().accessibleName() == "Range"


def test_a_tonfa_is_a_weapon_and_also_a_shield(store):
    editor = opened(store, "Salteador")
    row = unfolded(editor, "Facão")
    click(row, "More options: Modifiers and uses")
    click(row, "Add: Also a shield")
    fill(row, "IP-E", 2)
    assert computed(editor, "IP-E") == "2"
    assert computed(editor, "Defence") == "10"  # With a shield it is Escudo, which he lacks.


def test_a_modifier_can_be_given_to_one_skill(store):
    editor = opened(store, "Iria")
    add_item(editor, "Trait", "Mestra")
    row = unfolded(editor, "Mestra")
    click(row, "Add: Modifier")
    choose(row, "Changes", "Skills: Espada")
    fill(row, "Adds", 3)
    assert computed(editor, "Espada curta") == "+6"  # (5 + 4 + 3) / 2
    fill(row, "Changes", "luck")
    assert says(row, "nothing called “luck” can be modified")
    assert named(store, "Iria")["traits"][0]["modifiers"] == [{"to": "skill.Espada", "add": 3}]


def test_a_d20_monster_is_made_on_its_sheet(store_for):
    store = store_for("d20")
    put(store, name="Drake")
    editor = opened(store, "Drake")
    fill(find(editor, "STR", NumberBox), 18)
    fill(editor, "Proficiency", 3)
    click(editor, "Proficient saves: STR")
    add_item(editor, "Weapon", "Bite")
    row = unfolded(editor, "Bite")
    fill(row, "Damage", "2d6")
    choose(row, "Type", "piercing")
    click(row, "More options: Effects")
    click(row, "Add: Further damage")
    type_text("1d4\tfire\t")
    assert (computed(editor, "Bite"), computed(editor, "STR save")) == ("+7", "+7")
    assert find(row, "Edit Bite").summary == "2d6 + 4 piercing, 1d4 fire"
    click(row, "Add: On a hit")
    fill(row, "Gives the condition", "pron", then=None)
    press("Down", "Return")
    assert named(store, "Drake")["weapons"][0]["on_hit"][0]["condition"].lower() == "prone"


def test_resistances_are_chips_with_their_exceptions(store_for):
    store = store_for("d20")
    put(store, name="Wight")
    editor = opened(store, "Wight")
    for type in ("cold", "slashing"):
        click(editor, "Add: Resistant to")
        choose_menu(None, type)
    click(editor, "slashing")
    click(editor, "Except from weapons that are: silvered")
    assert "* Except from weapons that are: silvered" in texts(editor)
    click(editor, "cold")
    click(editor, "Remove cold")
    assert named(store, "Wight")["resistant"] == [{"type": "slashing", "except": ["silvered"]}]


def test_an_area_has_one_shape_and_keeps_its_size_when_that_changes(store_for):
    store = store_for("d20")
    put(store, name="Drake", effects=[{"name": "Breath", "cone": 6}])
    row = unfolded(opened(store, "Drake"), "Breath")
    assert "Burst radius" not in texts(row)
    choose(row, "Shape of its area", "Burst")
    (breath,) = named(store, "Drake")["effects"]
    assert (breath.get("cone"), breath["burst"], "Cone length" in texts(row)) == (None, 6, False)
    fill(row, "Burst radius", 2)
    assert named(store, "Drake")["effects"][0]["burst"] == 2
    choose(row, "Shape of its area", "none")
    assert "burst" not in named(store, "Drake")["effects"][0]


def test_a_spell_is_built_topic_by_topic_and_shows_only_what_it_has(store_for):
    store = store_for("d20")
    put(store, name="Witch", slots={"2": 2})
    editor = opened(store, "Witch")
    add_item(editor, "Jutsu or effect", "Snare")
    row = unfolded(editor, "Snare")
    choose(row, "Save", "STR")
    click(row, "Use the spell save DC")
    fill(row, "Gives the condition", "Restrained")
    click(row, "More options: Cost")
    fill(row, "Spell level", 2)
    click(row, "More options: Duration")
    click(row, "Needs concentration")
    assert ("Spell level" in texts(row), "Uses per rest" in texts(row)) == (True, False)
    (snare,) = named(store, "Witch")["effects"]
    wanted = {"save": "STR", "dc": "spell_dc", "level": 2, "concentration": True}
    assert {key: snare[key] for key in wanted} == wanted


def test_a_multiattack_follows_a_renamed_weapon(store):
    editor = opened(store, "Iria")
    click(editor, "Add: Multiattack")
    type_text("Flurry")
    click(editor, "Add: Attack")
    fill(editor, "Times", 2)
    assert find(editor, "Edit Flurry").summary == "2 × Arco curto"
    fill(unfolded(editor, "Arco curto"), "Name", "Espada curta de prata")
    assert find(editor, "Edit Flurry").summary == "2 × Espada curta de prata"


def test_an_eido_weapon_adds_to_the_rolls(store_for):
    store = store_for("eido")
    put(store, name="Nova")
    editor = opened(store, "Nova")
    fill(editor, "VL", 3)
    add_item(editor, "Weapon", "Lança")
    fill(editor, "bLA", 2)
    fill(editor, "bLD", 1)
    assert (computed(editor, "Lança"), computed(editor, "Defence roll")) == ("+5", "+4")
    assert not find_all(editor, "Hit points")


@pytest.mark.parametrize("system", ["2d6", "d20", "eido"])
def test_every_item_unfolds_within_a_small_screen_and_changes_nothing(store_for, system):
    store = store_for(system)
    lists = {key: [{"name": f"{key} {'w' * 80}"}] for key in store.game.schema.lists}
    before = put(store, name="Full", **lists)
    editor = opened(store, "Full")
    for (item,) in lists.values():
        row = unfolded(editor, item["name"])
        for more in row.findChildren(QPushButton):
            if more.isVisible() and (more.accessibleName() or more.text()).startswith("More opt"):
                click(more)
                assert not any(
                    a.horizontalScrollBar().maximum() for a in editor.findChildren(QScrollArea)
                )
    for _ in range(40):
        press("Tab")
    settle()
    assert editor.width() == SMALLEST[0]
    assert not any(a.horizontalScrollBar().maximum() for a in editor.findChildren(QScrollArea))
    assert named(store, "Full") == before


def test_a_2d6_spell_with_a_save_is_given_damage_and_deals_it(store, tmp_path):
    """11 damage less IP-M 2 is 9; after a save, half of 11 is 5, less 2 is 3."""
    put(store, name="Meiga", hp=10)
    editor = opened(store, "Meiga")
    add_item(editor, "Spell", "Lume")
    row = unfolded(editor, "Lume")
    choose(row, "Save", "AGI")
    fill(row, "DC", 8)
    fill(row, "Damage", "2d6")
    choose(row, "Type", "magical (M)")
    click(row, "Half damage on a save")
    troll = {"name": "Troll", "side": "player", "hp": 30, "skin": {"M": 2}}
    (tmp_path / "fight").mkdir()
    table = OpenFight(tmp_path / "fight", "2d6", named(store, "Meiga"), troll)
    for save, left in ((7, 21), (8, 18)):
        table.rolls(save, 11)
        click(table.dialog, "Lume")
        type_text("troll\n")
        assert table.hp("Troll") == [left], texts(table.dialog)
        press("n", "n")
