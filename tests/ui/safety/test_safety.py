"""Keeping work, as a GM meets it in the window."""

import pytest
from PySide6.QtWidgets import QTableView

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.storage import backups
from broquel.storage.errors import StorageError
from broquel.ui.main.window import MainWindow
from broquel.ui.main.window_commands import import_dropped
from broquel.ui.safety.opening import offer_recovery
from tests.app.libraries import EDIT, character, duel_store, full_disk, large_and_damaged
from tests.ui.driving import (
    answer_file_dialog,
    choose_menu,
    click,
    find,
    settle,
    show,
    texts,
    top_dialog,
)


@pytest.fixture
def store(tmp_path):
    return duel_store(tmp_path / "Sessão 1.broquel")


def window_on(store):
    window = MainWindow(store.workspace)
    show(window)
    return window


def said(root):
    return " ".join(texts(root))


def test_a_failed_write_stays_on_screen_until_it_is_saved_elsewhere(store, tmp_path):
    window = window_on(store)
    with full_disk(store.workspace):
        store.put("characters", {"name": "Newcomer", "notes": "word " * 5000}, EDIT)
        settle()
        click(window, "Retry")
        assert "the disk is full" in said(window)
        click(window, "Save elsewhere…")
        answer_file_dialog(tmp_path / "safe.broquel")
    assert "not saved yet" not in said(window)
    assert character(
        CampaignStore(Workspace(tmp_path / "safe.broquel", read_only=True), store.id), "Newcomer"
    )


def test_the_bin_brings_a_character_back(store):
    window = window_on(store)
    store.delete("characters", [character(store, "Iria")["id"]], EDIT)
    choose_menu(window, "File", "Bin…")
    click(top_dialog(), "Bring back")
    assert character(store, "Iria")


def test_the_backups_dialog_shows_contents_and_restores(store):
    path = store.workspace.library.path
    backups.back_up(path, "import")
    store.put("characters", {"name": "Newcomer"}, EDIT)
    window = window_on(store)
    choose_menu(window, "File", "Backups…")
    contents = find(top_dialog(), "Backups", QTableView).model().index(0, 2).data()
    assert contents == "Ponte Velha: 3 characters, 1 encounter, 0 fights"
    click(top_dialog(), "Restore")
    settle()
    assert character(window.store, "Newcomer") is None


def way_forward(path):
    chosen = []
    with pytest.raises(StorageError) as caught:
        Workspace(path)
    return offer_recovery(None, caught.value, chosen.append), chosen


def test_a_library_cut_in_half_is_named_left_alone_and_its_newest_good_backup_offered(store):
    path = store.workspace.library.path
    backups.back_up(path, "start")
    store.put("characters", {"name": "Newcomer"}, EDIT)
    backups.back_up(path, "daily")
    backups.back_up(path, "daily").path.write_bytes(b"spoilt since")
    store.workspace.close()
    half = path.read_bytes()[: path.stat().st_size // 2]
    path.write_bytes(half)
    dialog, chosen = way_forward(path)
    assert "Sessão 1.broquel: this library is damaged" in said(dialog)
    click(dialog, "Restore the backup")
    assert path.read_bytes() == half
    assert character(CampaignStore(Workspace(chosen[0]), store.id), "Newcomer")


def test_a_second_window_can_work_on_a_copy(store):
    dialog, chosen = way_forward(store.workspace.library.path)
    assert "in use by another window" in said(dialog)
    click(dialog, "Work on a copy")
    assert load_campaign(CampaignStore(Workspace(chosen[0]), store.id)) == load_campaign(store)


def test_opening_a_large_damaged_library_keeps_the_present_one_and_offers_a_backup(store, tmp_path):
    content = large_and_damaged(tmp_path / "large.broquel", "records")
    window = window_on(store)
    import_dropped(window, [tmp_path / "large.broquel"], "")
    settle()
    assert "Its newest good backup" in said(top_dialog())
    assert character(window.store, "Iria")
    assert (tmp_path / "large.broquel").read_bytes() == content
