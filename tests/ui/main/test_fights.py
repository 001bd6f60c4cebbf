import gc
import weakref

import pytest
from PySide6.QtWidgets import QTableView

from broquel.app.table.fights import begin_fight, fight_heads
from broquel.core.fight.actions import Damage, End, Start
from broquel.core.rolling import RandomDice
from broquel.ui.combat.dialog import CombatDialog
from tests.ui.driving import (
    click,
    click_row,
    click_tab,
    find,
    press,
    settle,
    texts,
    type_text,
)
from tests.ui.main.reading import listed, stored, table


def dialogs(window):
    settle()
    return [dialog for dialog in window.findChildren(CombatDialog) if dialog.isVisible()]


def fights(window):
    return find(window, "Fights", QTableView)


@pytest.fixture
def live(window):
    live = begin_fight(window.store, stored(window, "marsh", "encounters"))
    live.do([Start()], RandomDice(1))
    return live


def test_with_no_fights_the_page_leads_to_the_encounters(window):
    press("Ctrl+4")
    click(window, "Go to Encounters")
    assert window.page.place() == ("encounters", "marsh")


def test_an_encounter_is_made_and_its_fight_opens(window):
    click_tab(window, "Encounters")
    press("Ctrl+D")
    click(window, "Start the fight")
    assert len(dialogs(window)) == 1
    assert [head.name for head in fight_heads(window.store)] == ["The marsh (copy)"]
    click(window, "New encounter")
    type_text("Ambush\t")
    assert "Ambush" in listed(table(window, "Encounters"))


def test_a_paused_fight_resumes_in_one_window_only(window, live):
    press("Ctrl+4")
    assert listed(fights(window), 1) == ["Round 1"]
    click(window, "Resume")
    click_row(fights(window), "The marsh", double=True)
    assert len(dialogs(window)) == 1


def test_a_fight_left_open_reopens_and_one_that_was_closed_does_not(program, window, live):
    window.open_fight(live)
    (dialog,) = dialogs(program.start())
    dialog.close()
    assert dialogs(program.start()) == []


def test_deleting_a_fight_closes_its_window_and_can_be_undone(window, live):
    press("Ctrl+4")
    click(window, "Resume")
    click(window.page, "Delete")
    assert dialogs(window) == fight_heads(window.store) == []
    press("Ctrl+Z")
    assert listed(fights(window)) == ["The marsh"]


def test_a_finished_fight_shows_its_log_and_its_wounds_last_until_the_rest(window, live):
    iria = next(fighter for fighter in live.fight.present if fighter.name == "Iria")
    live.do([Damage(iria.id, 5), End()], RandomDice(1))
    press("Ctrl+4")
    assert listed(fights(window), 1) == ["Finished"]
    assert "Iria takes 5 damage." in find(window, "The log").toPlainText()
    assert stored(window, "iria")["present"]["health"]["hp"] == 9
    click(window, "Rest the party")
    assert "present" not in stored(window, "iria")
    click(window, "Rest the party")
    assert "Nobody needs a rest." in texts(window)


def test_a_closed_fight_is_let_go(window):
    live = begin_fight(window.store, window.store.get("encounters", "marsh"))
    dialog = window.open_fight(live)
    live.do([Start()], RandomDice(1))
    dialog.close()
    kept = weakref.ref(live)
    del live, dialog
    settle()
    gc.collect()
    assert kept() is None
