import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from broquel.app.library import auto_backup, recovery
from broquel.app.library.auto_backup import AutoBackup
from broquel.app.library.workspace import Workspace
from broquel.storage import backups
from broquel.storage.backups import Backup
from broquel.storage.errors import Damaged
from tests.app.libraries import (
    EDIT,
    character,
    duel_store,
    failing_writes,
    full_disk,
    names_in,
    overwrite,
    reopened,
)
from tests.formats.keep import FOLDER


@pytest.fixture
def store(tmp_path):
    return duel_store(tmp_path / "stick" / "Sessão 1.broquel")


@pytest.fixture
def path(store):
    return store.workspace.library.path


def reasons(path):
    return [backup.reason for backup in backups.backups_of(path)]


def polled(auto):
    auto.poll()
    auto.wait()
    return auto


def test_there_is_a_backup_at_start_and_then_daily(store, path, monkeypatch):
    auto, now = AutoBackup(store.workspace.gate), auto_backup.time.time()
    for hours in (0, 1, 25):
        monkeypatch.setattr(auto_backup.time, "time", lambda hours=hours: now + hours * 3600)
        polled(auto)
    assert reasons(path) == ["daily", "start"]
    assert backups.contents(backups.newest_good(path)) == [backups.Contents("Ponte Velha", 3, 1, 0)]


def test_there_is_a_backup_at_quit_only_after_a_change(store, path):
    auto = polled(AutoBackup(store.workspace.gate))
    auto.finish()
    assert reasons(path) == ["start"]
    store.put("characters", {"name": "Newcomer"}, EDIT)
    auto.finish()
    assert reasons(path) == ["quit", "start"]
    assert "Newcomer" in names_in(backups.newest_good(path).path)


def test_a_backup_made_while_writes_fail_holds_the_pending_ones(store, path):
    with failing_writes(store.workspace):
        store.put("characters", {"name": "Newcomer"}, EDIT)
        assert "Newcomer" in names_in(auto_backup.back_up(store.workspace.gate, "work").path)


def test_rotation_keeps_the_latest_and_one_for_each_day():
    noon = datetime(2030, 1, 31, 12, tzinfo=UTC)
    times = [noon - timedelta(minutes=n) for n in range(20)]
    times += [noon - timedelta(days=n) for n in range(1, 30)]
    made = [Backup(Path(str(n)), time, "start") for n, time in enumerate(times)]
    assert backups.kept(made) == {*made[:10], made[19], *made[20:33]}


def test_a_backup_made_with_the_clock_ahead_does_not_stay_the_newest(store, path, monkeypatch):
    class NextYear(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=365)

    with monkeypatch.context() as patch:
        patch.setattr(backups, "datetime", NextYear)
        backups.back_up(path, "start")
    store.put("characters", {"name": "Newcomer"}, EDIT)
    backups.back_up(path, "quit")
    assert reasons(path) == ["quit", "start"]
    assert "Newcomer" in names_in(backups.newest_good(path).path)


def test_the_backups_of_format_1_are_listed_as_the_oldest_and_can_be_restored(store, path):
    backups.back_up(path, "start")
    old = backups.folder_for(path) / "20990101T120000000000-daily.broquel"
    shutil.copy(FOLDER / "1" / "library.broquel", old)
    assert reasons(path) == ["start", "daily"]
    recovery.restore(store.workspace, backups.backups_of(path)[-1])
    store.workspace.remember("paper", "A4")
    store.workspace.close()
    with closing(Workspace(path)) as workspace:
        assert (len(workspace.campaigns()), workspace.setting("paper")) == (3, "A4")


def test_a_moved_library_keeps_its_backups(store, path, tmp_path):
    backups.back_up(path, "start")
    store.workspace.close()
    moved = path.rename(tmp_path / "Outra.broquel")
    assert reasons(moved) == ["start"]
    backups.back_up(moved, "quit")
    moved.write_bytes(b"")
    assert reasons(moved) == ["quit", "start"]


def test_a_copy_neither_shows_nor_pushes_out_the_backups_of_its_original(store, path, tmp_path):
    original = backups.back_up(path, "import")
    copy = Path(shutil.copy(path, tmp_path / "copy.broquel"))
    for _ in range(backups.KEEP_LATEST + 2):
        backups.back_up(copy, "start")
    assert (backups.backups_of(path), set(reasons(copy))) == ([original], {"start"})


def test_another_library_at_the_same_place_pushes_out_none_of_the_first_ones(store, path):
    first = [backups.back_up(path, "quit") for _ in range(2)]
    store.workspace.close()
    path.unlink()
    Workspace(path, create=True).close()
    for _ in range(backups.KEEP_LATEST + 2):
        backups.back_up(path, "start")
    assert backups.backups_of(path)[-2:] == first[::-1]


def test_a_damaged_library_never_pushes_out_a_good_backup(store, path):
    good = backups.back_up(path, "start")
    store.workspace.close()
    content = path.read_bytes()
    for spoilt in (content[:8192] + b"\xff" * (len(content) - 8192), b""):
        path.write_bytes(spoilt)
        for _ in range(backups.KEEP_LATEST + 1):
            with pytest.raises(Damaged):
                backups.back_up(path, "start")
    assert backups.backups_of(path) == [good]


def test_a_backup_whose_index_disagrees_with_its_table_is_not_good(path):
    older, newer = backups.back_up(path, "start"), backups.back_up(path, "quit")
    with closing(sqlite3.connect(newer.path)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'records_by_name'")
    content, start = bytearray(newer.path.read_bytes()), (page[0] - 1) * 4096
    content[content.index(b"iria", start, start + 4096) + 3] = ord("b")
    newer.path.write_bytes(content)
    with closing(sqlite3.connect(newer.path)) as db:
        assert db.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    assert backups.newest_good(path) == older


def test_restoring_first_backs_up_what_it_replaces(store, path):
    earlier = backups.back_up(path, "start")
    store.put("characters", {"name": "Newcomer"}, EDIT)
    assert recovery.restore(store.workspace, earlier) == recovery.Restored(path)
    assert character(store, "Newcomer") is None
    assert "Newcomer" not in names_in(path)
    recovery.restore(store.workspace, backups.backups_of(path)[0])
    store.put("characters", {"name": "Later"}, EDIT)
    assert {"Newcomer", "Later"} <= names_in(path)


def test_a_pending_write_is_in_the_backup_made_before_a_restore(store, path):
    earlier = backups.back_up(path, "start")
    with full_disk(store.workspace):
        store.put("characters", {"name": "Newcomer", "notes": "word " * 5000}, EDIT)
    recovery.restore(store.workspace, earlier)
    recovery.restore(store.workspace, backups.backups_of(path)[0])
    assert character(reopened(store), "Newcomer")


def test_a_restore_brings_back_the_settings_of_its_backup(store, path):
    store.workspace.remember("paper", "A4")
    earlier = backups.back_up(path, "start")
    store.workspace.remember("paper", "Letter")
    recovery.restore(store.workspace, earlier)
    assert store.workspace.setting("paper") == "A4"


def test_a_library_saved_elsewhere_keeps_its_backups_and_gets_its_own(store, tmp_path):
    auto, safe = polled(AutoBackup(store.workspace.gate)), tmp_path / "safe.broquel"
    store.workspace.gate.save_elsewhere(safe)
    polled(auto)
    folders = [backup.path.parent for backup in backups.backups_of(safe)]
    assert [folder == backups.folder_for(safe) for folder in folders] == [True, False]


def test_backups_of_pending_writes_replace_each_other(store, path):
    auto = polled(AutoBackup(store.workspace.gate))
    with failing_writes(store.workspace):
        for name in "ABC":
            store.put("characters", {"name": name}, EDIT)
            polled(auto)
    assert reasons(path) == ["unsaved", "start"]
    assert {*"ABC"} <= names_in(backups.newest_good(path).path)


def test_an_upgrade_is_backed_up_beside_the_library_when_the_users_folder_fails(tmp_path):
    path = Path(shutil.copy(FOLDER / "1" / "library.broquel", tmp_path))
    backups.folder_for(path).parent.mkdir(parents=True)
    backups.folder_for(path).touch()  # No folder can be made in its place.
    Workspace(path).close()
    [beside] = set(tmp_path.glob("*.broquel")) - {path}
    with closing(sqlite3.connect(beside)) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(1,)]


def test_a_file_that_fails_with_nothing_pending_leaves_no_unsaved_work(store, path):
    auto = polled(AutoBackup(store.workspace.gate))
    store.put("characters", {"name": "Saved"}, EDIT)
    overwrite(path, b"")
    assert not store.workspace.gate.retry()
    polled(auto)
    assert reasons(path) == ["work", "start"]
