"""The file of an open library is replaced, removed or damaged by something else."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from broquel.app.library import recovery
from broquel.app.library.auto_backup import AutoBackup
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.preferences import default_library
from broquel.app.table.fights import begin_fight, resume_fight
from broquel.core.fight.actions import Damage, Note, Start
from broquel.core.rolling import RandomDice
from broquel.storage import backups
from broquel.storage.errors import Damaged, InUse, Missing, Replaced
from broquel.storage.library_file import CHECKED_AT_ONCE
from tests.app.libraries import (
    EDIT,
    character,
    duel_store,
    lose_handles,
    names_in,
    on_disk,
    other_version,
    overwrite,
    reopened,
    spoil_page,
)


@pytest.fixture
def store(tmp_path):
    return duel_store(tmp_path / "stick" / "Sessão 1.broquel")


@pytest.fixture
def path(store):
    return store.workspace.library.path


def add(store, name):
    store.put("characters", {"name": name}, EDIT)


def large(store):
    """Reopened, so that it has not been checked, and has no working copy yet."""
    store.workspace.keep_picture(bytes(CHECKED_AT_ONCE))
    backups.back_up(store.workspace.library.path, "quit")
    return reopened(store)


def by_rename(path, content):
    path.with_name("download").write_bytes(content)
    path.with_name("download").replace(path)


@pytest.mark.parametrize("put", [overwrite, by_rename])
def test_a_replaced_file_takes_no_write_and_both_versions_are_kept(store, path, tmp_path, put):
    theirs = other_version(store, tmp_path)
    add(store, "Before")
    if put is by_rename:
        lose_handles(store.workspace)
    put(path, theirs)
    add(store, "After")
    assert isinstance(store.workspace.gate.trouble, Replaced)
    assert character(store, "Theirs") is None
    rescue = recovery.rescue(store.workspace.gate)
    add(store, "Later")
    ours = path.with_name("Sessão 1 (rescued).broquel")
    assert (rescue.new, path.read_bytes()) == (str(ours), theirs)
    assert names_in(ours) & {"Before", "After", "Later", "Theirs"} == {"Before", "After", "Later"}


def test_a_version_with_the_same_size_and_time_is_noticed(store, path, tmp_path):
    theirs = other_version(store, tmp_path)
    add(store, "Before")
    add(store, "Also before")
    status = path.stat()
    overwrite(path, theirs)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    add(store, "After")
    assert isinstance(store.workspace.gate.trouble, Replaced)
    assert path.read_bytes() == theirs


def test_another_programs_database_in_its_place_is_left_alone(store, path, tmp_path):
    with closing(sqlite3.connect(tmp_path / "recipes")) as db:
        db.execute("CREATE TABLE recipes (name)")
    overwrite(path, content := (tmp_path / "recipes").read_bytes())
    add(store, "After")
    assert isinstance(store.workspace.gate.trouble, Replaced)
    assert path.read_bytes() == content


def test_a_large_library_replaced_before_the_first_edit_goes_on_from_its_backup(
    store, path, tmp_path
):
    store = large(store)
    overwrite(path, other_version(store, tmp_path))
    add(store, "After")
    store.workspace.gate.save_elsewhere(tmp_path / "safe.broquel")
    assert names_in(tmp_path / "safe.broquel") & {"Iria", "After", "Theirs"} == {"Iria", "After"}


@pytest.mark.parametrize("put", [overwrite, by_rename])
def test_a_file_that_is_put_back_unchanged_is_still_ours(store, path, put):
    if put is by_rename:
        lose_handles(store.workspace)
    put(path, path.read_bytes())
    add(store, "After")
    assert (store.workspace.gate.trouble, "After" in names_in(path)) == (None, True)


def test_a_sync_that_is_half_done_is_first_damage_and_then_a_replacement(store, path, tmp_path):
    theirs, gate = other_version(store, tmp_path), store.workspace.gate
    overwrite(path, theirs[:5000])
    add(store, "After")
    assert isinstance(gate.trouble, Damaged)
    overwrite(path, theirs)
    assert (gate.retry(), type(gate.trouble), path.read_bytes()) == (False, Replaced, theirs)


def test_a_stick_that_comes_back_takes_the_pending_edits_and_is_locked_again(store, path, tmp_path):
    shutil.copy(path, tmp_path / "stick.img")
    lose_handles(store.workspace)
    shutil.rmtree(path.parent)
    add(store, "While out")
    assert isinstance(store.workspace.gate.trouble, Missing)
    path.parent.mkdir()
    shutil.copy(tmp_path / "stick.img", path)
    assert store.workspace.gate.retry()
    assert "While out" in names_in(path)
    with pytest.raises(InUse):
        Workspace(path)


def test_with_the_stick_gone_for_good_the_work_is_rescued_to_the_users_folder(store, path):
    live = begin_fight(store, store.everything("encounters")[0])
    live.do([Start(), Damage("c1", 6)], RandomDice(1))
    overwrite(path, bytes(path.stat().st_size))
    lose_handles(store.workspace)
    shutil.rmtree(path.parent)
    live.do([Damage("c1", 1)], RandomDice())
    recovery.rescue(store.workspace.gate)
    assert store.workspace.library.path.parent == default_library().parent
    assert resume_fight(reopened(store), live.id).fight.combatants["c1"].health["hp"] == 13
    assert not path.parent.exists()


def test_damage_while_it_is_open_stops_all_writes_and_loses_nothing(store, path):
    store = large(store)
    add(store, "Before")
    content = spoil_page(path, "steps")
    add(store, "After")
    assert isinstance(store.workspace.gate.trouble, Damaged)
    restored = recovery.restore(store.workspace, backups.backups_of(path)[-1])
    assert path.read_bytes() == content
    assert not names_in(restored.library) & {"Before", "After"}
    assert {"Before", "After"} <= names_in(restored.newer_work)


@pytest.mark.parametrize("spoilt", ["edits", "records_by_name", "pictures", "steps"])
def test_work_newer_than_the_backup_is_read_out_of_a_damaged_library(store, path, spoilt):
    live = begin_fight(store, store.everything("encounters")[0])
    live.do([Start()], RandomDice(1))
    store = large(store)
    add(store, "Last week")
    resume_fight(store, live.id).do([Note("Rain")], RandomDice())
    store.workspace.close()
    spoil_page(path, spoilt)
    store = CampaignStore(Workspace(path), store.id)
    add(store, "Before it is known")
    auto = AutoBackup(store.workspace.gate)
    auto.poll()
    auto.wait()
    content = path.read_bytes()
    add(store, "After")
    assert isinstance(store.workspace.gate.trouble, Damaged)
    restored = recovery.restore(store.workspace, backups.backups_of(path)[-1])
    assert path.read_bytes() == content
    assert {"Iria", "Last week", "Before it is known", "After"} <= names_in(restored.newer_work)
    [fight] = on_disk(restored.newer_work).fights
    assert (len(fight.steps), fight.cursor) == ((2, 2) if spoilt == "steps" else (3, 3))


def test_a_damaged_library_with_no_backup_gives_what_can_be_read(store, path, tmp_path):
    store.workspace.keep_picture(bytes(CHECKED_AT_ONCE))
    store.workspace.close()
    spoil_page(path, "edits")
    store = CampaignStore(Workspace(path), store.id)
    add(store, "After")
    store.workspace.gate.save_elsewhere(tmp_path / "safe.broquel")
    assert {"Iria", "After"} <= names_in(tmp_path / "safe.broquel")


def test_a_spoilt_record_in_a_sound_database_is_damage_too(store, path, tmp_path):
    iria = store.put("characters", {**character(store, "Iria"), "notes": "tall " * 9}, EDIT)
    good = backups.back_up(path, "quit")
    add(store, "Newer")
    store.workspace.close()
    content = path.read_bytes().replace(b"tall tall", bytes(9))
    path.write_bytes(content)
    store = CampaignStore(Workspace(path), store.id)
    with pytest.raises(Damaged):
        store.get("characters", iria["id"])
    add(store, "After")
    assert (type(store.workspace.gate.trouble), path.read_bytes()) == (Damaged, content)
    with pytest.raises(Damaged):
        backups.back_up(path, "start")
    assert (store.get("characters", iria["id"]), backups.newest_good(path)) == (iria, good)
    store.workspace.gate.save_elsewhere(tmp_path / "safe.broquel")
    assert {"Iria", "Newer", "After"} <= names_in(tmp_path / "safe.broquel")


def test_a_large_library_is_safe_from_a_second_replacement_just_after_a_rescue(store, tmp_path):
    store = large(store)
    add(store, "Before")
    theirs = other_version(store, tmp_path)
    for _ in range(2):
        shutil.rmtree(backups.folder_for(store.workspace.library.path).parent, ignore_errors=True)
        overwrite(store.workspace.library.path, theirs)
        assert not store.workspace.gate.retry()
        recovery.rescue(store.workspace.gate)
    assert names_in(store.workspace.library.path) & {"Before", "Theirs"} == {"Before"}


def test_a_version_mixed_into_ours_during_a_commit_is_found_before_closing(store, path):
    add(store, "Ours")
    assert store.workspace.gate.is_safe_to_close()
    status = path.stat()
    overwrite(path, path.read_bytes().replace(b"Ours", b"Them"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert not store.workspace.gate.is_safe_to_close()
    recovery.rescue(store.workspace.gate)
    assert "Ours" in names_in(store.workspace.library.path)
