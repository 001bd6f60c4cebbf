"""Keeping work, as a GM meets it in the window."""

import pytest
from PySide6.QtWidgets import QTreeWidget

from broquel.app.library.desk import Desk
from broquel.app.library.workspace import Workspace
from broquel.storage import backups
from broquel.storage.problems import StorageError
from broquel.ui.main.window import MainWindow
from broquel.ui.main.window_commands import take_in
from broquel.ui.safety.opening import offer_way_forward
from tests.app.keeping import EDIT, character, duel_desk, full_disk, large_and_damaged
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
def desk(tmp_path):
    return duel_desk(tmp_path / "Sessão 1.broquel")


def window_on(desk):
    window = MainWindow(desk.workspace)
    show(window)
    return window


def said(root):
    return " ".join(texts(root))


def test_a_failed_write_stays_on_screen_until_it_is_saved_elsewhere(desk, tmp_path):
    window = window_on(desk)
    with full_disk(desk.workspace):
        desk.put("characters", {"name": "Newcomer", "notes": "word " * 5000}, EDIT)
        settle()
        click(window, "Retry")
        assert "the disk is full" in said(window)
        click(window, "Save elsewhere…")
        answer_file_dialog(tmp_path / "safe.broquel")
    assert "not saved yet" not in said(window)
    assert character(
        Desk(Workspace(tmp_path / "safe.broquel", read_only=True), desk.id), "Newcomer"
    )


def test_the_bin_brings_a_character_back(desk):
    window = window_on(desk)
    desk.delete("characters", [character(desk, "Iria")["id"]], EDIT)
    choose_menu(window, "File", "Bin…")
    click(top_dialog(), "Bring back")
    assert character(desk, "Iria")


def test_the_backups_dialog_shows_contents_and_restores(desk):
    path = desk.workspace.library.path
    backups.back_up(path, "import")
    desk.put("characters", {"name": "Newcomer"}, EDIT)
    window = window_on(desk)
    choose_menu(window, "File", "Backups…")
    contents = find(top_dialog(), "Backups", QTreeWidget).topLevelItem(0).text(2)
    assert contents == "Ponte Velha: 3 characters, 1 encounter, 0 fights"
    click(top_dialog(), "Restore")
    settle()
    assert character(window.desk, "Newcomer") is None


def way_forward(path):
    chosen = []
    with pytest.raises(StorageError) as caught:
        Workspace(path)
    return offer_way_forward(None, caught.value, chosen.append), chosen


def test_a_library_cut_in_half_is_named_left_alone_and_its_newest_good_backup_offered(desk):
    path = desk.workspace.library.path
    backups.back_up(path, "start")
    desk.put("characters", {"name": "Newcomer"}, EDIT)
    backups.back_up(path, "daily")
    backups.back_up(path, "daily").path.write_bytes(b"spoilt since")
    desk.workspace.close()
    half = path.read_bytes()[: path.stat().st_size // 2]
    path.write_bytes(half)
    dialog, chosen = way_forward(path)
    assert "Sessão 1.broquel: this library is damaged" in said(dialog)
    click(dialog, "Restore the backup")
    assert path.read_bytes() == half
    assert character(Desk(Workspace(chosen[0]), desk.id), "Newcomer")


def test_a_second_window_can_work_on_a_copy(desk):
    dialog, chosen = way_forward(desk.workspace.library.path)
    assert "in use by another window" in said(dialog)
    click(dialog, "Work on a copy")
    assert Desk(Workspace(chosen[0]), desk.id).load() == desk.load()


def test_opening_a_large_damaged_library_keeps_the_present_one_and_offers_a_backup(desk, tmp_path):
    content = large_and_damaged(tmp_path / "large.broquel", "records")
    window = window_on(desk)
    take_in(window, [tmp_path / "large.broquel"], "")
    settle()
    assert "Its newest good backup" in said(top_dialog())
    assert character(window.desk, "Iria")
    assert (tmp_path / "large.broquel").read_bytes() == content
