"""The library's file fails while the window is open."""

from contextlib import closing

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from broquel.app.library import recovery
from broquel.app.library.auto_backup import AutoBackup
from broquel.app.library.campaign_store import CampaignStore, new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import load_preferences
from broquel.core.messages import msg
from broquel.storage import backups, copying
from broquel.storage.errors import StorageError
from broquel.systems import game_named
from broquel.ui.kit.text_table import TextTable
from broquel.ui.main.window import MainWindow
from tests.app.libraries import (
    EDIT,
    character,
    duel_store,
    failing_writes,
    large_and_damaged,
    lose_handles,
    on_disk,
    other_version,
    overwrite,
)
from tests.ui import driving as gm


@pytest.fixture
def path(tmp_path):
    duel_store(tmp_path / "Sessão 1.broquel").workspace.close()
    return tmp_path / "Sessão 1.broquel"


def start(path):
    window = gm.show(MainWindow(Workspace(path)))
    window.show_record("characters", character(window.store, "Iria")["id"])
    return window


def said(root):
    return " ".join(gm.texts(root))


def iria(path):
    return next(c for c in on_disk(path).characters if c["name"] == "Iria")


def type_notes(window, text):
    window.show_section("encounters")
    gm.click_tab(window, "Notes")
    gm.click(gm.find(window, "Notes", QPlainTextEdit))
    gm.press("Ctrl+End")
    gm.type_text(text)


def test_the_work_of_a_short_visit_is_in_a_backup(path):
    gm.fill(start(path), "AGI", 9)
    gm.press("Ctrl+Q")
    newest = backups.newest_good(path)
    assert (newest.reason, iria(newest.path)["attributes"]["AGI"]) == ("quit", 9)


def test_the_end_of_a_fight_is_backed_up(path):
    window = start(path)
    window.show_section("encounters")
    gm.click(window, "Start the fight")
    gm.press("Ctrl+E")
    gm.wait_until(lambda: any(b.reason == "fight" for b in backups.backups_of(path)))
    assert len(on_disk(backups.newest_good(path).path).fights) == 1


def test_a_sync_client_replaces_the_file_and_both_versions_are_kept(path, tmp_path):
    window = start(path)
    theirs, ours = other_version(window.store, tmp_path), tmp_path / "Sessão 1 (rescued).broquel"
    gm.fill(window, "AGI", 9)
    overwrite(path, theirs)
    gm.fill(window, "FR", 7)
    assert f"Both are kept: that one is where it was, and your work is in {ours}" in said(window)
    gm.fill(window, "PER", 1)
    assert ours.name in window.windowTitle()
    assert [iria(ours)["attributes"][key] for key in ("AGI", "FR", "PER")] == [9, 7, 1]
    assert (path.read_bytes(), load_preferences().library) == (theirs, str(ours))
    gm.click(window, "Dismiss")
    assert ("Both are kept" in said(window), load_preferences().rescue) == (False, None)


def test_a_replacement_is_noticed_with_no_edit(path, tmp_path):
    window = start(path)
    overwrite(path, other_version(window.store, tmp_path))
    gm.wait_until(lambda: "Both are kept" in said(window))


@pytest.mark.parametrize("fate", ["replaced", "deleted"])
def test_quitting_checks_the_file_and_saves_the_work(path, tmp_path, fate):
    window = start(path)
    theirs, ours = other_version(window.store, tmp_path), tmp_path / "Sessão 1 (rescued).broquel"
    gm.fill(window, "AGI", 9)
    if fate == "replaced":
        overwrite(path, theirs)
    else:
        lose_handles(window.workspace)
        path.unlink()
    window.close()
    assert f"your work is in {ours}" in said(gm.top_dialog())
    gm.click(None, "Quit")
    assert (window.isVisible(), iria(ours)["attributes"]["AGI"]) == (False, 9)
    assert iria(backups.newest_good(path).path)["attributes"]["AGI"] == 9
    assert path.read_bytes() == theirs if fate == "replaced" else not path.exists()


def test_a_rescue_that_was_not_seen_is_told_at_the_next_start(path, tmp_path):
    with closing(Workspace(path)) as workspace, failing_writes(workspace):
        workspace.remember("paper", "A4")
        workspace.gate.save_elsewhere = workspace.gate.save_copy
        rescue = recovery.rescue(workspace.gate)
    window = start(path)
    assert f"could not be saved, so your work is in {rescue.new}" in said(window)
    gm.click(window, "Open it")
    assert window.workspace.setting("paper") == "A4"


def test_with_nowhere_to_save_quitting_asks_first(path, monkeypatch):
    def nowhere(target, fill):
        raise StorageError(target, msg("the disk is full"))

    window = start(path)
    with failing_writes(window.workspace), monkeypatch.context() as patch:
        patch.setattr(copying, "make", nowhere)
        gm.fill(window, "AGI", 9)
        assert "not saved yet" in said(window)
        gm.press("Ctrl+Q")
        gm.click(None, "Keep working")
    gm.wait_until(lambda: "not saved yet" not in said(window))
    assert (window.isVisible(), iria(path)["attributes"]["AGI"]) == (True, 9)


def test_two_notes_typed_while_writes_fail_both_land(path):
    window = start(path)
    with failing_writes(window.workspace):
        type_notes(window, "Rain.")
        window.show_section("characters")
        type_notes(window, " Fog.")
        window.show_section("characters")
    gm.wait_until(lambda: "not saved yet" not in said(window))
    assert on_disk(path).encounters[0]["notes"] == "Rain. Fog."


def test_edits_before_and_after_switching_campaign_while_writes_fail_both_land(path):
    window = start(path)
    first = window.store.id
    other = new_campaign(window.workspace, "Zeta", game_named("d20")).id
    with failing_writes(window.workspace):
        gm.fill(window, "AGI", 9)
        window.show_campaign(other)
        window.show_campaign(first)
        gm.fill(window, "FR", 7)
    gm.wait_until(lambda: "not saved yet" not in said(window))
    assert [iria(path)["attributes"][key] for key in ("AGI", "FR")] == [9, 7]


def test_a_large_damaged_library_stops_taking_writes_and_restore_sets_the_work_aside(tmp_path):
    path = tmp_path / "large.broquel"
    large_and_damaged(path, "pictures")
    window = start(path)
    gm.fill(window, "AGI", 9)
    gm.wait_until(lambda: "nothing more is written to it" in said(window))
    content = path.read_bytes()
    gm.fill(window, "FR", 7)
    gm.click(window, "Backups…")
    gm.find(gm.top_dialog(), "Backups", TextTable).select_row(len(backups.backups_of(path)) - 1)
    gm.click(None, "Restore")
    assert f"set aside in {tmp_path / 'large (newer work).broquel'}" in said(gm.top_dialog())
    assert character(window.store, "Iria")["attributes"]["AGI"] == 5
    gm.click(None, "Open the newer work")
    assert [character(window.store, "Iria")["attributes"][key] for key in ("AGI", "FR")] == [9, 7]
    assert path.read_bytes() == content


@pytest.mark.parametrize("landed", [False, True])
def test_writes_that_were_pending_at_a_crash_are_offered_at_the_next_start(path, landed):
    with closing(Workspace(path)) as workspace:
        store = CampaignStore(workspace, workspace.campaigns()[0].id)
        with failing_writes(workspace):
            store.put("characters", {"name": "Newcomer"}, EDIT)
            AutoBackup(workspace.gate).poll()
        if landed:
            workspace.gate.retry()
    window = start(path)
    gm.wait_until(lambda: backups.backups_of(path)[0].reason == "start")
    assert ("could not be saved" in said(window)) is not landed
    if not landed:
        gm.click(window, "Open it")
    assert character(window.store, "Newcomer")
