"""Iria attacks with 2d6 + 4 against the Salteador's Defence of 12, so she needs 8: 15 in 36."""

import pytest
from PySide6.QtWidgets import QLabel, QLineEdit

from broquel.ui.kit.working import WorkingView
from broquel.ui.rules.side_panel import AttackTrial
from tests.forecast.people import px, wolf
from tests.table import Table
from tests.ui.combat.fights import LoadedDice
from tests.ui.driving import (
    choose,
    click,
    click_tab,
    fill,
    find,
    find_all,
    press,
    show,
    texts,
    top_popup,
    type_text,
    wait_until,
)
from tests.ui.rules.editing import (
    IRIA,
    SALTEADOR,
    add,
    apply,
    changes,
    figure,
    formula,
    go,
    open_tab,
    state,
    stats,
    type_formula,
)

BOOK = "7 + half(AGI + shield_skill + dodge_skill)"
FROM_EIGHT = "8" + BOOK[1:]


@pytest.fixture
def window(program):
    return open_tab(program.prepare(characters=[IRIA, SALTEADOR]).start(), "House rules")


def house_rules(window):
    return window.store.head.rules.get("house_rules", {})


def test_a_changed_formula_shows_its_effect_before_it_is_applied(window):
    assert (formula(window, "Defence").text(), figure(window, "Hits")) == (BOOK, "42%")
    type_formula(window, "Defence", FROM_EIGHT)
    assert figure(window, "Hits") == "42% → 28%"
    assert changes(window)[3:] == ["Salteador", "Defence", "12 → 13"]
    assert stats(window, "salteador")["defence"] == 12
    apply(window)
    assert (stats(window, "salteador")["defence"], figure(window, "Hits")) == (13, "28%")
    assert f"The book has {BOOK}" in texts(window)
    click(window, "Back to the book: Defence")
    assert formula(window, "Defence").text() == BOOK
    apply(window)
    assert window.store.head.rules == {}
    press("Ctrl+Z")
    assert formula(window, "Defence").text() == FROM_EIGHT


def test_a_mistake_is_marked_where_it_is_and_stops_the_applying(window):
    type_formula(window, "Defence", "8  +  half(AGY + DES)")
    assert formula(window, "Defence").marked == "AGY"
    assert "Defence: “AGY” is not a known name; did you mean “AGI”?" in texts(window)
    go(window, "Ties")
    click(window, "Apply")
    assert formula(window, "Defence").hasFocus()
    assert (formula(window, "Defence").marked, house_rules(window)) == ("AGY", {})
    type_formula(window, "Defence", "8 + AGI")
    assert (formula(window, "Defence").marked, state(window)[:15]) == ("", "Not applied yet")


def test_a_circle_of_formulas_is_named(window):
    type_formula(window, "Defence", "initiative")
    type_formula(window, "Initiative", "defence")
    assert "need each other" in state(window)


@pytest.mark.parametrize("key", ["Return", "Tab"])
def test_names_are_completed(window, key):
    fill(formula(window, "Rolled against"), "1 + target.de", then=None)
    names = top_popup().model()
    assert [names.index(0, 0).data(), names.index(0, 1).data()] == [
        "target.DES",
        "of the target: dexterity",
    ]
    press("Down", key)
    type_text(" + ma")
    press("Escape")
    assert formula(window, "Rolled against").text() == "1 + target.defence + ma"


def test_a_function_is_completed_with_the_cursor_inside_it(window):
    fill(formula(window, "Initiative"), "hal", then="Return")
    type_text("PER")
    assert formula(window, "Initiative").text() == "half(PER)"


def test_a_new_attribute_can_be_typed_on_a_sheet_and_named_in_damage(window):
    go(window, "Attributes and skills")
    add(window, "Attribute")
    type_text("HON\tHonour\t2\t")
    apply(window)
    window.show_record("characters", "iria")
    assert find(window, "HON").value() == 2
    click(window, "Edit Espada curta")
    damage = find(window, "Damage", QLineEdit)
    fill(damage, "1d6 + HOM + 1")
    assert damage.marked == "HOM"
    fill(damage, "1d6 + HO", then="Return")
    assert window.store.get("characters", "iria")["weapons"][0]["damage"] == "1d6 + HON"


def test_in_d20_a_new_attribute_starts_at_10_and_a_critical_at_19(program):
    axe = {"name": "Axe", "to_hit": 0, "damage": "1d6"}
    cast = [
        {"name": "Ana", "side": "player", "hp": 9, "weapons": [axe]},
        {"name": "Wall", "ac": 30, "hp": 9},
    ]
    window = open_tab(program.prepare("d20", characters=cast).start(), "House rules")
    go(window, "Attributes and skills")
    add(window, "Attribute")
    type_text("HON\t")
    assert changes(window)[:3] == ["Ana", "HON save", "— → +0"]
    go(window, "Criticals and tables")
    click(add(window, "Result", "Critical hit"), "More options")
    assert figure(window, "Hits") == "5% → 10%"
    assert not find_all(window, "Harm taken")


def test_a_sixth_type_of_damage_gets_its_protection(window):
    go(window, "Damage and gear")
    add(window, "Damage type")
    type_text("Fogo\t")
    assert changes(window)[:3] == ["Iria", "IP-Fogo", "— → 0"]
    apply(window)
    assert stats(window, "iria")["ip.Fogo"] == 0


def test_a_number_takes_its_name_in_formulas_from_its_name(window):
    go(window, "Numbers and pools")
    number = add(window, "Computed number")
    type_text("Max load\t")
    type_formula(number, "Formula", "FR * 10")
    assert find(number, "Name in formulas").text() == "max_load"
    pool = add(window, "Pool")
    type_text("Luck\t")
    type_formula(pool, "Maximum", "max_load / 10 + 1")
    assert changes(window)[:5] == ["Iria", "Max load", "— → 30", "Luck", "— → 4"]
    fill(number, "Name in formulas", "carry")
    assert formula(pool, "Maximum").text() == "carry / 10 + 1"


def test_a_critical_on_double_six_is_two_clicks_and_can_be_rolled(window):
    go(window, "Criticals and tables")
    critical = add(window, "Result", "Critical hit")
    assert formula(critical, "Only if").text() == "natural = 12"
    dice = window.findChild(AttackTrial).dice = LoadedDice()
    dice.queue += [12, 7]
    click(window, "Roll it")
    # Twice 1d6 + 3, of which IP stops 2.
    assert any("takes 11 damage" in text for text in texts(window))


def test_a_tie_can_go_to_the_defender_and_back(window):
    go(window, "Ties")
    click(window, "The defender")
    add(window, "Tie-breaker", "Players first")
    assert figure(window, "Hits") == "42% → 28%"
    apply(window)
    assert house_rules(window)["formulas"] == {"hits": "margin > 0"}
    assert house_rules(window)["ties"] == [{"first": "is_player"}]
    click(window, "The attacker")
    apply(window)
    assert "formulas" not in house_rules(window)
    click(window, "All back to the book")
    apply(window)
    assert window.store.head.rules == {}


def test_undo_takes_back_the_drafts_changes_first_each_on_its_page(window):
    type_formula(window, "Defence", FROM_EIGHT)
    go(window, "Attributes and skills")
    add(window, "Attribute")
    press("Ctrl+Z")
    assert not find_all(window, "Short name")
    press("Ctrl+Z")
    assert (formula(window, "Defence").text(), state(window)) == (BOOK, "These rules are in force.")
    press("Ctrl+Shift+Z")
    click(window, "Discard the changes")
    assert formula(window, "Defence").text() == BOOK
    press("Ctrl+Z")
    assert formula(window, "Defence").text() == FROM_EIGHT


def test_a_draft_outlives_quitting_and_is_not_in_force(program, window):
    fill(formula(window, "Defence"), "8 + half(", then=None)
    press("Ctrl+1")
    assert "Your changes to the rules are kept, but not applied yet." in texts(window)
    window = program.start()
    press("Ctrl+5")
    assert (formula(window, "Defence").text(), house_rules(window)) == ("8 + half(", {})
    assert "ends too soon" in state(window)


def test_the_odds_follow_typing_with_no_enter(window):
    fill(formula(window, "Attack roll"), "3d6kh2 + 4", then=None)
    # 8 or more on the best two of 3d6 is 147 in 216.
    wait_until(lambda: figure(window, "Hits") == "42% → 68%")
    click_tab(window, "Rulings")
    assert house_rules(window) == {}


def test_a_working_shows_a_house_rule_and_a_count_of_dice_as_in_force():
    person = {"hp": 5, "attributes": {"BODY": 2}, "weapons": [{"name": "W"}]}
    people = ({"name": name, **person} for name in "AB")
    table = Table("pool", *people, formulas={"attack": "BODY + 1"}).attack("A", "B", "W", attack=0)
    roll = next(event.working[0] for event in table.history.done[-1].events if event.working)
    view = show(WorkingView(roll))
    assert {"house rule", "BODY + 1", "Number of dice", "it gives 3d6≥5"} <= set(texts(view))
    assert not any(each.font().strikeOut() for each in view.findChildren(QLabel))


def test_the_attack_to_try_starts_on_a_pair_that_the_rules_allow(program):
    """In Eido only a PX can be attacked, so Antía cannot begin against the wolf."""
    window = open_tab(
        program.prepare("eido", characters=[px("Antía"), wolf()]).start(), "House rules"
    )
    assert figure(window, "Hits") == "58%"  # 21 in 36.
    assert [find(window, name).currentText() for name in ("Attacker", "Target")] == [
        "Wolf",
        "Antía",
    ]
    choose(window, "Attacker", "Antía")
    choose(window, "Target", "Wolf")
    assert "Antía can attack only a PX, and Wolf is a DX creature." in texts(window)
