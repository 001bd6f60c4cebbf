"""The board inside the combat dialog, whose own shortcuts and prompts surround it."""

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from broquel.core.fight.actions import Next
from broquel.core.rolling import RandomDice
from broquel.ui.board.panel import BoardPanel
from broquel.ui.combat.dialog import CombatDialog
from tests.ui.board.tables import (
    ANTIA,
    ARCHER,
    BREIXO,
    GUARD,
    IRIA,
    OPEN,
    THUG,
    Pointer,
    Table,
)
from tests.ui.driving import choose, click, find, press, show, texts, type_text


def in_dialog(table, first):
    table.panel.hide()
    if table.live.fight.actor.name != first:
        table.live.do([Next()], RandomDice())
    dialog = show(CombatDialog(table.live, None))
    return dialog, Pointer(dialog.findChild(BoardPanel))


@pytest.fixture
def duel(tmp_path):
    table = Table(tmp_path, "2d6", OPEN, (IRIA, [4, 3], {"facing": "E"}), (THUG, [6, 3]))
    return in_dialog(table, "Iria")


def test_a_move_is_logged_and_undone_like_any_step(duel):
    dialog, hand = duel
    hand.drag("Iria", (5, 3))
    assert "Iria moves to [5, 3]." in find(dialog, "Log", QPlainTextEdit).toPlainText()
    press("Ctrl+Z")
    assert hand.who("Iria").at == (4, 3)


def test_a_target_behind_offers_turn_and_attack(duel):
    dialog, hand = duel
    hand.drag("Iria", (5, 3))
    press("r", "r")
    assert hand.who("Iria").facing == "W"
    assert "Turn and attack" in texts(dialog)


def test_a_click_on_the_board_casts_an_area(tmp_path):
    table = Table(tmp_path, "d20", OPEN, (ARCHER, [0, 3]), (GUARD, [8, 3]))
    dialog, hand = in_dialog(table, "Aiko")
    press("s")
    type_text("fire\n")
    hand.point((7, 3))
    assert hand.status == "It catches 1: Guard (saves 35%)."
    hand.click((7, 3))
    click(dialog, "Roll for me")
    assert "Aiko uses Fire." in find(dialog, "Log", QPlainTextEdit).toPlainText()


def test_the_board_counts_the_gms_advantage_as_the_attack_does(tmp_path):
    table = Table(tmp_path, "d20", OPEN, (ARCHER, [0, 3]), (GUARD, [8, 3]))
    dialog, hand = in_dialog(table, "Aiko")
    choose(dialog, "Advantage", "Advantage")
    hand.point("Guard")
    # +5 against AC 15 misses on 9 faces: 1 − 0.45².
    assert hand.status.endswith("80% to hit.")
    assert "Needs 10+ | 80%" in texts(dialog)


def test_a_defence_that_is_rolled_has_its_sign_on_the_board_and_in_the_attack(tmp_path):
    table = Table(tmp_path, "eido", {"zones": ["Cape"]}, (ANTIA, "Cape"), (BREIXO, "Cape"))
    dialog, hand = in_dialog(table, "Antía")
    choose(dialog, "Weapon", "Knife")
    assert "Defence roll +3" in hand.status
    assert any("against Defence roll +3" in text for text in texts(dialog))


def test_an_area_aimed_by_name_is_shown_there_while_the_pointer_rests_elsewhere(tmp_path):
    table = Table(tmp_path, "d20", OPEN, (ARCHER, [0, 3]), (GUARD, [8, 3]))
    _, hand = in_dialog(table, "Aiko")
    hand.point((0, 3))
    type_text("sfire\nguard")
    assert hand.status == "It catches 1: Guard (saves 35%)."
