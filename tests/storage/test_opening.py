import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.table.fights import begin_fight
from broquel.storage import backups, migrations
from broquel.storage.errors import Damaged, Foreign, Newer, ReadOnly, StorageError
from tests.app.libraries import duel_store


@pytest.fixture
def stored(tmp_path):
    store = duel_store(tmp_path / "Sessão 1.broquel")
    begin_fight(store, store.everything("encounters")[0])
    campaign = load_campaign(store)
    store.workspace.close()
    return store.workspace.library.path, store.id, campaign


def run(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def other_database(path):
    path.unlink()
    run(path, "PRAGMA journal_mode = WAL")
    run(path, "CREATE TABLE recipes (name)")


def spoil_the_middle(path):
    content = path.read_bytes()
    path.write_bytes(content[:8192] + b"\xff" * 8192 + content[16384:])


SPOILERS = {
    "cut in half": (
        lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
        Damaged,
    ),
    "spoilt in the middle": (spoil_the_middle, Damaged),
    "emptied": (lambda path: path.write_bytes(b""), Damaged),
    "text": (lambda path: path.write_text("Dear diary"), Foreign),
    "another program's": (other_database, Foreign),
    "newer": (lambda path: run(path, "PRAGMA user_version = 99"), Newer),
    "read-only": (lambda path: path.chmod(0o444), ReadOnly),
}


@pytest.mark.parametrize(("spoil", "problem"), SPOILERS.values(), ids=SPOILERS)
def test_a_library_that_cannot_open_is_named_and_left_untouched(stored, spoil, problem):
    path = stored[0]
    spoil(path)
    content = path.read_bytes()
    with pytest.raises(problem, match="Sessão 1"):
        Workspace(path, create=True)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (content, [path])


def test_a_read_only_library_can_still_be_read(stored):
    path, id, campaign = stored
    path.chmod(0o444)
    assert load_campaign(CampaignStore(Workspace(path, read_only=True), id)) == campaign


def test_a_missing_library_is_not_made_unasked(tmp_path):
    with pytest.raises(StorageError, match="no such file"):
        Workspace(tmp_path / "absent.broquel")
    assert list(tmp_path.iterdir()) == []


def rebuild_fights(operations):
    with operations.batch_alter_table("fights", recreate="always") as table:
        table.add_column(sa.Column("weather", sa.Text))


def test_a_migration_that_rebuilds_a_table_keeps_its_children_after_a_backup(stored, monkeypatch):
    path, id, campaign = stored
    before = migrations.present_format()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, rebuild_fights))
    assert load_campaign(CampaignStore(Workspace(path), id)) == campaign
    assert run(path, "PRAGMA user_version") == [(before + 1,)]
    backup = backups.backups_of(path)[0]
    assert (backup.reason, run(backup.path, "PRAGMA user_version")) == ("migration", [(before,)])


@pytest.mark.parametrize("fault", ["DROP TABLE absent", "DELETE FROM fights"])
def test_a_migration_that_fails_or_orphans_rows_changes_nothing(stored, monkeypatch, fault):
    path = stored[0]
    content = path.read_bytes()
    steps = (rebuild_fights, lambda operations: operations.execute(fault))
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, *steps))
    with pytest.raises(StorageError):
        Workspace(path)
    assert path.read_bytes() == content


def test_reading_an_older_library_leaves_it_as_it_is(stored, monkeypatch):
    path, id, campaign = stored
    content = path.read_bytes()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, rebuild_fights))
    assert load_campaign(CampaignStore(Workspace(path, read_only=True), id)) == campaign
    assert path.read_bytes() == content


def test_a_folder_that_is_only_marked_read_only_is_tried(stored):
    """Windows marks Documents so. Elsewhere the mark stops everyone but an administrator."""
    path = stored[0]
    path.parent.chmod(0o555)
    try:
        try:
            (path.parent / "probe").touch()
        except PermissionError:
            with pytest.raises(ReadOnly):
                Workspace(path)
        else:
            with closing(Workspace(path)) as workspace:
                workspace.remember("paper", "A4")
                assert workspace.gate.trouble is None
    finally:
        path.parent.chmod(0o755)


def test_a_name_may_hold_what_an_address_gives_a_meaning_to(tmp_path):
    path = tmp_path / "100% #1 & más" / "a=b%20.broquel"
    Workspace(path, create=True).close()
    assert list(path.parent.iterdir()) == [path]
    assert run(path, "PRAGMA user_version") == [(migrations.present_format(),)]


def test_a_path_that_starts_with_two_separators_opens_as_a_network_path_must(stored):
    path, id, campaign = stored
    doubled = Path(f"\\\\?\\{path}" if os.name == "nt" else f"/{path}")
    with closing(Workspace(doubled)) as workspace:
        assert load_campaign(CampaignStore(workspace, id)) == campaign
        workspace.remember("paper", "a4")
        assert workspace.gate.trouble is None
    assert list(path.parent.iterdir()) == [path]
