import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from broquel.app.library import auto_backup
from broquel.app.library.bin import deleted_items, undelete
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.loading import load_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight, fight_heads, rest_party, resume_fight
from broquel.core.fight.actions import Damage, End, Next, Note, Start
from broquel.core.rolling import RandomDice
from broquel.storage import backups
from broquel.storage.backups import Backup
from broquel.storage.errors import Damaged, InUse, StorageError
from tests.app.libraries import EDIT, character, duel_store, full_disk, reopened
from tests.table import CASES

LONG = "word " * 5000


@pytest.fixture
def store(tmp_path):
    return duel_store(tmp_path / "stick" / "Sessão 1.broquel")


def started(store, trial=False):
    live = begin_fight(store, store.everything("encounters")[0], trial)
    live.do([Start()], RandomDice(1))
    return live


KILLED = """
import os, sys
from pathlib import Path
from tests.app.test_keeping_work import *
live = started(duel_store(Path(sys.argv[1])))
for action in [Next()] * 7 + [Damage("c1", 6)]:
    live.do([action], RandomDice(1))
print(live.store.id, live.id, live.fight.turn, flush=True)
os._exit(9)
"""


def test_a_program_killed_in_round_three_reopens_there(tmp_path):
    path = tmp_path / "a.broquel"
    run = subprocess.run(
        [sys.executable, "-c", KILLED, path], capture_output=True, text=True, cwd=CASES.parents[1]
    )
    campaign, id, turn = run.stdout.split()
    live = resume_fight(CampaignStore(Workspace(path), campaign), id)
    assert (live.fight.round, live.fight.turn, len(live.history.done)) == (3, turn, 10)
    assert live.fight.combatants["c1"].health["hp"] == 14


def test_undo_and_redo_survive_a_restart_in_fights_and_in_edits(store):
    live = started(store)
    live.do([Damage("c1", 6)], RandomDice())
    live.undo()
    store.put("characters", {**character(store, "Iria"), "hp": 33}, EDIT)
    store = reopened(store)
    live = resume_fight(store, live.id)
    live.redo()
    store.workspace.undo()
    assert (live.fight.combatants["c1"].health["hp"], character(store, "Iria")["hp"]) == (14, 20)


def test_a_new_fight_leaves_a_paused_one_untouched(store):
    paused = started(store)
    started(store).do([Damage("c1", 6)], RandomDice())
    assert len(fight_heads(store)) == 2
    assert resume_fight(store, paused.id).fight == paused.fight


@pytest.mark.parametrize(("trial", "left"), [(False, 14), (True, 20)])
def test_wounds_carry_from_a_real_fight_until_the_party_rests(store, trial, left):
    started(store, trial).do([Damage("c1", 6), Damage("c2", 6), End()], RandomDice())
    assert [c.health["hp"] for c in started(store).fight.combatants.values()] == [left, 16, 12]
    rest_party(store)
    assert started(store).fight.combatants["c1"].health["hp"] == 20


def test_undoing_the_end_takes_the_wounds_back_and_undoing_an_edit_does_not(store):
    store.put("characters", {**character(store, "Iria"), "notes": "Tall"}, EDIT)
    live = started(store)
    live.do([Damage("c1", 6), End()], RandomDice())
    store.workspace.undo()
    assert character(store, "Iria")["present"]["health"]["hp"] == 14
    live.undo()
    assert "present" not in character(store, "Iria")


def test_a_step_that_cannot_be_written_stays_pending_and_off_the_screen_until_retry(store):
    live, gate = started(store), store.workspace.gate
    with full_disk(store.workspace):
        live.do([Note(LONG)], RandomDice())
        assert ("the disk is full" in str(gate.trouble), live.history.cursor) == (True, 2)
        with pytest.raises(StorageError):
            live.do([Next()], RandomDice())
    assert (gate.retry(), gate.trouble, live.history.cursor) == (True, None, 3)


def test_with_the_disk_full_the_work_is_saved_elsewhere(store, tmp_path):
    live = started(store)
    with full_disk(store.workspace):
        live.do([Note(LONG)], RandomDice())
        assert store.workspace.gate.save_elsewhere(tmp_path / "safe.broquel")
    assert resume_fight(reopened(store), live.id).history.steps[-1].label == LONG.strip()


def test_with_the_stick_pulled_the_work_is_rebuilt_from_the_backup(store, tmp_path):
    gate = store.workspace.gate
    auto_backup.back_up(gate, "start")
    live = started(store)
    live.do([Damage("c1", 6)], RandomDice())
    with gate.library.path.open("r+b") as file:  # What is still open can no longer be read.
        file.write(bytes(gate.library.path.stat().st_size))
    shutil.rmtree(gate.library.path.parent)
    live.do([Damage("c1", 1)], RandomDice())
    assert gate.trouble
    assert gate.save_elsewhere(tmp_path / "safe.broquel")
    assert resume_fight(reopened(store), live.id).fight.combatants["c1"].health["hp"] == 13


def test_a_deleted_character_comes_back_after_twenty_edits_and_a_restart(store):
    iria = character(store, "Iria")
    store.delete("characters", [iria["id"]], EDIT)
    for hp in range(1, 21):
        store.put("characters", {**character(store, "Salteador"), "hp": hp}, EDIT)
    store = reopened(store)
    undelete(store.workspace, deleted_items(store.workspace))
    assert (character(store, "Iria"), character(store, "Salteador")["hp"]) == (iria, 20)
    assert deleted_items(store.workspace) == []


def test_an_encounter_from_the_bin_brings_its_characters(store):
    store.delete("encounters", [store.everything("encounters")[0]["id"]], EDIT)
    store.delete("characters", [character(store, "Iria")["id"]], EDIT)
    undelete(
        store.workspace,
        [item for item in deleted_items(store.workspace) if item.subject == "encounters"],
    )
    assert len(started(store).fight.present) == 3


def test_a_copy_of_the_open_file_is_a_whole_library(store, tmp_path):
    live = started(store)
    shutil.copy(store.workspace.library.path, tmp_path / "copy.broquel")
    copy = CampaignStore(Workspace(tmp_path / "copy.broquel"), store.id)
    assert (load_campaign(copy), resume_fight(copy, live.id).fight) == (
        load_campaign(store),
        live.fight,
    )


def test_a_second_writer_is_turned_away_and_a_reader_is_not(store):
    path = store.workspace.library.path
    with pytest.raises(InUse, match="Sessão 1"):
        Workspace(path)
    assert load_campaign(CampaignStore(Workspace(path, read_only=True), store.id)) == load_campaign(
        store
    )
    assert character(reopened(store), "Iria")


def test_a_closed_library_leaves_only_itself(store):
    store.workspace.close()
    assert [path.name for path in store.workspace.library.path.parent.iterdir()] == [
        "Sessão 1.broquel"
    ]


def test_the_keeper_backs_up_at_start_and_then_daily(store, monkeypatch):
    backups_thread, path = (
        auto_backup.AutoBackup(store.workspace.gate),
        store.workspace.library.path,
    )
    now = auto_backup.time.time()
    for hours in (0, 1, 25):
        monkeypatch.setattr(auto_backup.time, "time", lambda hours=hours: now + hours * 3600)
        backups_thread.poll()
        backups_thread._thread.join()
    assert [backup.reason for backup in backups.backups_of(path)] == ["daily", "start"]
    assert backups.contents(backups.newest_good(path)) == [backups.Contents("Ponte Velha", 3, 1, 0)]


def test_rotation_keeps_the_latest_and_one_for_each_day():
    noon = datetime(2030, 1, 31, 12, tzinfo=UTC)
    times = [noon - timedelta(minutes=n) for n in range(20)] + [
        noon - timedelta(days=n) for n in range(1, 30)
    ]
    made = [Backup(Path(str(n)), time, "start") for n, time in enumerate(times)]
    assert backups.kept(made) == {*made[:10], made[19], *made[20:33]}


def test_a_damaged_library_never_pushes_out_a_good_backup(store):
    path = store.workspace.library.path
    good = backups.back_up(path, "start")
    store.workspace.close()
    content = path.read_bytes()
    path.write_bytes(content[:8192] + b"\xff" * (len(content) - 8192))
    for _ in range(backups.KEEP_LATEST + 1):
        with pytest.raises(Damaged):
            backups.back_up(path, "start")
    assert backups.backups_of(path) == [good]


def test_restoring_first_backs_up_what_it_replaces(store):
    path = store.workspace.library.path
    earlier = backups.back_up(path, "start")
    store.put("characters", {"name": "Newcomer"}, EDIT)
    auto_backup.restore(store.workspace, earlier)
    assert character(store, "Newcomer") is None
    auto_backup.restore(store.workspace, backups.backups_of(path)[0])
    assert character(reopened(store), "Newcomer")


def test_a_pending_write_is_in_the_backup_made_before_a_restore(store):
    path = store.workspace.library.path
    earlier = backups.back_up(path, "start")
    with full_disk(store.workspace):
        store.put("characters", {"name": "Newcomer", "notes": LONG}, EDIT)
    auto_backup.restore(store.workspace, earlier)
    auto_backup.restore(store.workspace, backups.backups_of(path)[0])
    assert character(store, "Newcomer")


def test_with_the_stick_pulled_a_restore_does_not_drop_what_can_be_saved_elsewhere(store):
    path = store.workspace.library.path
    earlier = backups.back_up(path, "start")
    shutil.rmtree(path.parent)
    store.put("characters", {"name": "Newcomer"}, EDIT)
    with pytest.raises(StorageError):
        auto_backup.restore(store.workspace, earlier)


def test_a_restore_brings_back_the_settings_of_its_backup(store):
    store.workspace.remember("paper", "A4")
    earlier = backups.back_up(store.workspace.library.path, "start")
    store.workspace.remember("paper", "Letter")
    auto_backup.restore(store.workspace, earlier)
    assert store.workspace.setting("paper") == "A4"


def test_a_library_saved_elsewhere_gets_a_backup_of_its_own(store, tmp_path):
    backups_thread, safe = auto_backup.AutoBackup(store.workspace.gate), tmp_path / "safe.broquel"
    backups_thread.poll()
    backups_thread._thread.join()
    store.workspace.gate.save_elsewhere(safe)
    backups_thread.poll()
    backups_thread._thread.join()
    assert [backup.reason for backup in backups.backups_of(safe)] == ["start"]
