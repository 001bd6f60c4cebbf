"""How the window shares its room, and what it remembers of that."""

import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenuBar

from broquel.core.fight.actions import AddCondition
from broquel.exchange.dnd5e.formats import read_json
from broquel.ui.combat.player_window import PlayerWindow
from tests.ui.combat.fights import AIKO, GOBLIN, SENTINELA, OpenFight
from tests.ui.driving import click, drag, find, find_all, press, settle, wait_until


@pytest.fixture
def table(tmp_path):
    cast = (AIKO, {"at": [0, 2]}), (SENTINELA, {"at": [1, 2]}), (GOBLIN, {"at": [6, 2]})
    return OpenFight(tmp_path, "d20", *cast, board={"rows": ["." * 12] * 5})


def board_share(table):
    table.dialog.resize(1366, 768)
    settle()
    return table.board.view.width() * table.board.view.height() / (1366 * 768)


def test_the_board_without_its_tools_has_55_percent_of_the_window(table):
    assert board_share(table) >= 0.55


def test_panels_fold_and_stay_as_they_were_left(table):
    usual = board_share(table)
    press("F3", "F7")
    unfolded = board_share(table)
    assert unfolded < usual
    table.reopen()
    assert board_share(table) == pytest.approx(unfolded, abs=0.02)
    press("F3", "F7", "F12")
    assert board_share(table) > 0.7
    press("d")
    assert find(table.dialog, "Choices").isVisible()


def test_the_folded_log_tells_a_step_in_one_line_and_the_whole_log_gives_its_working(table):
    table.rolls(12, 4)
    press("a", "Return")
    assert "It hits Sentinela. (18 against 15) Sentinela takes 7" in table.log.splitlines()[-1]
    assert "1d20" not in table.log
    click(table.dialog, "The whole log")
    assert "Attack roll 18 = 1d20" in table.log


def test_the_strip_is_reordered_by_dragging(table):
    strip = find(table.dialog, "Order of turns")
    start = strip.visualRect(strip.model().index(2)).center()
    drag(strip.viewport(), start, start - QPoint(40, 0), QPoint(5, 20))
    assert table.order == ["Goblin", "Aiko", "Sentinela"]


def test_an_action_on_anothers_sheet_is_used_out_of_turn(table):
    table.pick("Sentinela")
    click(table.dialog, table["Sentinela"].held("weapons")[0].name)
    press("Return")
    assert "Sentinela acts out of turn." in table.log
    click(table.dialog, "Back to the actor's sheet")
    assert find(table.dialog, "Health").accessibleDescription() == "27/27"


def test_the_player_window_comes_back_if_it_was_left_open(table):
    for is_open in (True, False):
        press("F8")
        table.reopen()
        assert len(find_all(table.dialog, "Order of turns")) == 1 + is_open


def test_the_player_window_is_raised_once_the_fight_has_the_keys_again(table, monkeypatch):
    calls = []
    monkeypatch.setattr(PlayerWindow, "raise_", lambda _: calls.append("raised"))
    monkeypatch.setattr(table.dialog, "activateWindow", lambda: calls.append("activated"))
    press("F8")
    wait_until(lambda: len(calls) == 2)
    assert calls == ["activated", "raised"]


def test_the_attack_folds_to_its_chance_and_leaves_its_room_to_the_stat_block(table):
    height = find(table.dialog, "Stat block").height()
    click(table.dialog, "The attack's details")
    assert find(table.dialog, "Stat block").height() > height + 100
    assert find(table.dialog, "36%").isVisible()  # A 9 or more, twice: she shoots in a melee.


def scrolls(table):
    table.dialog.resize(1366, 768)
    settle()
    return find(table.dialog, "Stat block").verticalScrollBar().maximum() > 0


def test_the_attack_folds_for_the_turn_of_one_whose_stat_block_needs_the_room(tmp_path):
    blades = [{"name": f"Blade {n}", "to_hit": 30, "damage": "5"} for n in range(22)]
    table = OpenFight(tmp_path, "d20", {**GOBLIN, "name": "Marilith", "weapons": blades}, AIKO)
    assert not scrolls(table)
    assert not find_all(table.dialog, "Weapon")
    table.rolls(10)
    click(find(table.dialog, "The attack"), "Attack")
    assert table.hp("Aiko") == [22]
    click(table.dialog, "The attack's details")
    assert table.menu("Weapon") == "Blade 0"
    press("n")
    assert not scrolls(table)
    assert find_all(table.dialog, "Weapon")
    press("n")
    assert not find_all(table.dialog, "Weapon")


def test_texts_that_would_not_fit_wait_behind_their_links(tmp_path):
    text = "It does something that only the GM can judge. " * 4
    traits = [
        {"name": f"Lore {n}", "notes": text, "not_played": [{"text": text}]} for n in range(15)
    ]
    table = OpenFight(tmp_path, "d20", {**GOBLIN, "traits": traits}, AIKO)
    assert not scrolls(table)
    assert not table.shows("only the GM can judge")
    click(table.dialog, "Lore 7")
    assert table.shows("only the GM can judge")


def test_an_attack_in_the_stat_block_says_what_a_hit_brings(tmp_path):
    touch = {"save": "CON", "dc": 10, "condition": "Paralysed"}
    claws = {"name": "Claws", "to_hit": 4, "damage": "2d4", "type": "slashing", "on_hit": [touch]}
    table = OpenFight(tmp_path, "d20", {**GOBLIN, "weapons": [claws]}, AIKO)
    assert table.shows("Claws +4, 2d4 slashing, on a hit: CON save DC 10, gives Paralysed")


def test_a_window_that_is_made_narrow_keeps_all_its_menus(table):
    board_share(table)
    table.dialog.resize(900, 500)
    settle()
    bar = table.dialog.findChild(QMenuBar)
    assert bar.actionGeometry(bar.actions()[-1]).right() < bar.cornerWidget().x()


def test_long_conditions_give_way_so_that_the_strip_shows_everyone(tmp_path):
    cast = [({**GOBLIN, "name": name}, {"at": [n, 0]}) for n, name in enumerate("ABCDEF")]
    table = OpenFight(tmp_path, "d20", (AIKO, {"at": [7, 0]}), *cast, board={"rows": ["." * 8]})
    table.dialog.resize(1366, 768)
    for id in table.fight.order:
        table.live.do([AddCondition(id, "Covered in burning oil from head to foot")], table.dice)
    strip = find(table.dialog, "Order of turns")
    assert strip.horizontalScrollBar().maximum() == 0


def test_the_lich_fits_with_the_end_of_its_stat_block_behind_a_link(tmp_path, shared_data):
    monsters = json.loads((shared_data / "5e-database/5e-SRD-Monsters.json").read_bytes())
    reading = read_json([each for each in monsters if each["name"] == "Lich"], "Lich")
    cast = (reading.campaign.characters[0], {"at": [1, 0]}), (AIKO, {"at": [2, 0]})
    table = OpenFight(tmp_path, "d20", *cast, board={"rows": ["." * 12] * 5})
    assert not scrolls(table)
    assert table.shows("Power Word Kill")
    assert not table.shows("Challenge rating 21")
    click(table.dialog, "Other actions and details")
    assert table.shows("Challenge rating 21")
    click(table.dialog, "Dodge")
    assert table["Lich"].conditions
