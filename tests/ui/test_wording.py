"""Lines that a GM would not say stay out of new logs and labels."""

import pytest
from PySide6.QtWidgets import QLabel, QWidget

from broquel.app.prep.generator import generate
from broquel.app.table.placing import new_board
from broquel.core.arithmetic import equation, remarks
from broquel.core.board.cover import Cover
from broquel.core.explained import Source, Term, set_aside, total
from broquel.core.fight.narration import Line
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.languages import in_language
from broquel.core.messages import msg
from broquel.core.phrases import joined
from broquel.systems import game_named
from broquel.ui.kit.files import ask_to_open
from broquel.ui.main.appearance import set_language


def test_no_dot_stands_beside_a_number():
    assert joined("Needs 8+", None, "42%") == "Needs 8+ | 42%"
    assert joined("Iria", "", "The Salt Road") == "Iria · The Salt Road"


def test_cover_that_adds_nothing_is_not_in_the_working():
    half = CoverResult(Cover.HALF)
    assert half.terms(lambda degree: (0, Source.RULING)) == []
    assert [term.value for term in half.terms(lambda degree: (2, Source.RULING))] == [2]


def test_a_number_is_not_said_to_equal_itself():
    dc = total("DC", Term("", 10), set_aside(Term("", 8), "another value is chosen"))
    assert (equation(dc), remarks(dc)) == ("DC 10", [])


def test_a_new_eido_board_has_eidos():
    with in_language("pt"):
        assert list(new_board(game_named("eido")).names) == ["Eido 1", "Eido 2"]


@pytest.mark.parametrize("code", ["pt", "gl"])
def test_a_file_picker_has_no_english_label(qapp, code):
    def labels():
        parent = QWidget()
        picker = ask_to_open(parent, "", [], print)
        found = {label.text() for label in picker.findChildren(QLabel)}
        picker.reject()
        return found

    english = labels()
    try:
        set_language(code)
        assert len(english) == 3
        assert english.isdisjoint(labels())
    finally:
        set_language("en")


def test_a_log_parts_a_sum_from_what_did_not_count_and_spells_out_no_long_formula():
    def unused(name, formula):
        return set_aside(Term(name, 0), msg("only when {formula}", formula=formula))

    long = "weapon_attack and (advantage or ally_beside_target)"
    damage = total("Damage", Term("STR", 3), unused("Rage", "melee"), unused("Sneak", long))
    assert Line("", "damage", "harm", (damage,)).arithmetic == [
        "Damage 3 = STR 3 | Rage: only when melee | Sneak: only when its rule allows it"
    ]


@pytest.mark.parametrize("game", ["2d6", "eido"])
def test_generated_names_are_portuguese_in_portuguese(game):
    def names(language):
        with in_language(language):
            made = generate(game_named(game), {"name": "Base"}, None, 30, 1)
        return {word for npc in made for word in npc["name"].split()}

    galician = {"Xoana", "Brañas", "Xurxo", "Marusía"}
    assert galician & names("gl")
    assert not galician & names("pt")
