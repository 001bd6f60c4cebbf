"""Importing a fight that went on elsewhere, while its window is open here."""

from contextlib import closing

import pytest
from PySide6.QtWidgets import QTableView

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.table.fights import begin_fight, fight_heads, resume_fight
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.fight.actions import Damage, End, Start
from broquel.core.rolling import RandomDice
from broquel.exchange.native import to_json
from broquel.ui.combat.dialog import CombatDialog
from broquel.ui.kit.notices import Toast
from broquel.ui.transfer.commands import import_files
from broquel.ui.transfer.preview import PreviewDialog
from tests.ui import driving as ui
from tests.ui.main.reading import stored


@pytest.fixture
def live(window, tmp_path):
    """Open here. There, Iria took 5 and the fight ended; that export is in the preview."""
    live = begin_fight(window.store, stored(window, "marsh", "encounters"))
    live.do([Start()], RandomDice(1))
    with closing(Workspace(tmp_path / "there.broquel", create=True)) as workspace:
        carry_out(workspace, plan := plan_import(workspace, load_campaign(window.store)))
        there = CampaignStore(workspace, plan.head.id)
        resume_fight(there, live.id).do([Damage("c1", 5), End()], RandomDice(1))
        (path := tmp_path / "there.json").write_bytes(to_json(load_campaign(there)))
    window.open_fight(live)
    import_files(window, window.workspace, window.store, [path], window.show_campaign)
    ui.wait_for_jobs()
    return live


def preview(window):
    return window.findChild(PreviewDialog)


def first_rows(window):
    model = ui.find(preview(window), "Records", QTableView).model()
    return [[model.index(row, column).data() for column in range(3)] for row in range(2)]


def open_fight(window):
    ui.settle()
    (dialog,) = (each for each in window.findChildren(CombatDialog) if each.isVisible())
    return dialog.live.fight


def test_the_open_window_follows_the_longer_log_and_its_undo(window, live):
    assert first_rows(window) == [
        ["Iria", "Carried health", "Updated"],
        ["The marsh", "Fight", "Updated"],
    ]
    ui.click(preview(window), "Import")
    assert open_fight(window).ended
    assert stored(window, "iria")["present"]["health"]["hp"] == 9
    ui.click(window.findChild(Toast), "Undo")
    assert open_fight(window) == live.fight
    assert "present" not in stored(window, "iria")


def test_the_librarys_health_can_be_kept(window, live):
    ui.click(preview(window), "This library's")
    assert first_rows(window)[0] == ["Iria", "Carried health", "Skipped"]
    ui.click(preview(window), "Import")
    assert open_fight(window).ended
    assert "present" not in stored(window, "iria")


def test_a_step_made_during_the_preview_is_shown_before_anything_is_imported(window, live):
    live.do([Damage("c1", 2)], RandomDice(1))
    ui.click(preview(window), "Import")
    assert first_rows(window)[1] == ["The marsh", "Fight", "Second copy"]
    assert len(fight_heads(window.store)) == 1
    ui.click(preview(window), "Import")
    assert [head.ended for head in fight_heads(window.store)] == [True, False]
    assert open_fight(window) == live.fight
