"""A fight that goes on in two libraries, and the exports that pass between them."""

import json
from contextlib import closing, contextmanager
from hashlib import sha256

import pytest

from broquel.app.library.bin import deleted_items, undelete
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.table.fights import begin_fight, delete_fight, fight_heads, resume_fight
from broquel.cli import main
from broquel.core.fight.actions import Damage, End, Start
from broquel.core.rolling import RandomDice

CAMPAIGN = {
    "system": "2d6",
    "name": "Mesa",
    "characters": [{"name": "Iria", "side": "player", "hp": 20}, {"name": "Lobo", "hp": 9}],
    "encounters": [{"name": "Ford", "combatants": [{"character": "Iria"}, {"character": "Lobo"}]}],
}


class Computer:
    """Each library gives the characters ids of its own. A log is told by Iria's wounds in it."""

    def __init__(self, folder, name, capsys):
        self.path, self._capsys = folder / f"{name}.broquel", capsys
        (source := folder / "campaign.json").write_text(json.dumps(CAMPAIGN), encoding="utf-8")
        self.take(source)

    @contextmanager
    def store(self):
        with closing(Workspace(self.path)) as workspace:
            yield CampaignStore(workspace, workspace.campaigns()[0].id)

    def take(self, file, *options):
        self._capsys.readouterr()
        assert main(["import", str(file), "--library", str(self.path), *options]) == 0
        return self._capsys.readouterr().out

    def export(self):
        assert main(["export", str(self.path), "-o", str(self.path.with_suffix(".json"))]) == 0
        return self.path.with_suffix(".json")

    def begin(self):
        with self.store() as store:
            begin_fight(store, store.everything("encounters")[0]).do([Start()], RandomDice(1))

    def play(self, *moves):
        """On the newest fight: an amount of damage to Iria, "undo" or "end"."""
        with self.store() as store:
            live = resume_fight(store, fight_heads(store)[0].id)
            for move in moves:
                if move == "undo":
                    live.undo()
                else:
                    live.do([End() if move == "end" else Damage("c1", move)], RandomDice(1))

    def logs(self):
        with self.store() as store:
            fights = load_campaign(store).fights
        return [[e.harm for s in f.steps[: f.cursor] for e in s.events if e.harm] for f in fights]

    def names(self):
        with self.store() as store:
            return [head.name for head in reversed(fight_heads(store))]

    def carried(self):
        with self.store() as store:
            return store.everything("characters")[0].get("present", {}).get("health", {}).get("hp")

    def undo(self, redo=False):
        with self.store() as store:
            store.workspace.redo() if redo else store.workspace.undo()


@pytest.fixture
def both(tmp_path, capsys):
    """A fight paused here after 1 damage, and taken there."""
    here, there = Computer(tmp_path, "here", capsys), Computer(tmp_path, "there", capsys)
    here.begin()
    here.play(1)
    there.take(here.export())
    return here, there


@pytest.mark.parametrize(
    ("ours", "theirs", "existing", "logs", "said"),
    [
        ([], [], "update", [[1]], "1 fight was already there"),
        ([], [2, 3], "update", [[1, 2, 3]], "goes further, and is taken"),
        ([], [2], "skip", [[1]], "kept, as you chose"),
        ([], [2], "keep", [[1], [1, 2]], "goes further. Both are kept"),
        ([2], [], "update", [[1, 2]], "library's log goes further"),
        ([], ["undo"], "update", [[1]], "library's log goes further"),
        ([2], [3, 4], "update", [[1, 2], [1, 3, 4]], "played differently"),
        ([2], [3], "skip", [[1, 2], [1, 3]], "played differently"),
        ([], ["undo", 5, 6], "update", [[1], [5, 6]], "played differently"),
        ([2, 3, "undo", "undo"], [4], "update", [[1, 4]], "is taken"),
        ([2, "undo"], [3, "undo"], "update", [[1]], "only in undone steps"),
        ([], [3, "undo"], "update", [[1]], "is taken"),
    ],
)
def test_each_case_is_told_undone_and_adds_nothing_twice(both, ours, theirs, existing, logs, said):
    here, there = both
    here.play(*ours)
    there.play(*theirs)
    with here.store() as store:
        before, edit = load_campaign(store).fights, store.workspace.undo_label()
    assert said in here.take(there.export(), "--existing", existing)
    assert here.logs() == logs
    if "taken" in said or "Both" in said or "differently" in said:
        here.undo()
    with here.store() as store:
        assert (load_campaign(store).fights, store.workspace.undo_label()) == (before, edit)
        store.workspace.redo()
    here.take(there.export(), "--existing", existing)
    assert here.logs() == logs


def test_two_versions_stay_two_as_files_go_back_and_forth(both):
    here, there = both
    here.play(2)
    there.play(3)
    here.take(there.export())
    there.play(4)
    here.take(there.path)
    assert here.logs() == [[1, 2], [1, 3, 4]]
    assert here.names() == ["Ford", "Ford (other version)"]
    there.take(here.export())
    assert "2 fights were already there" in here.take(there.export())
    assert there.logs() == [[1, 3, 4], [1, 2]]


def test_an_older_and_a_newer_file_in_one_import_give_one_fight(both, tmp_path):
    here, there = both
    there.play(2)
    older = there.export().rename(tmp_path / "older.json")
    there.play(3)
    assert main(["import", str(older), str(there.export()), "--library", str(here.path)]) == 0
    assert here.logs() == [[1, 2, 3]]


def test_undoing_an_import_keeps_the_steps_played_since_in_the_bin(both):
    here, there = both
    there.play(2)
    here.take(there.export())
    here.play(3)
    here.undo()
    assert here.logs() == [[1]]
    with here.store() as store:
        undelete(store.workspace, deleted_items(store.workspace))
    assert here.logs() == [[1], [1, 2, 3]]


@pytest.mark.parametrize(("ours", "theirs"), [([], [2]), ([2], [])])
def test_a_fight_in_the_bin_comes_back_with_the_longer_log(both, ours, theirs):
    here, there = both
    here.play(*ours)
    there.play(*theirs)
    with here.store() as store:
        delete_fight(store, fight_heads(store)[0].id)
    assert "was in the bin" in here.take(there.export())
    assert here.logs() == [[1, 2]]
    here.undo()
    assert here.logs() == []


def test_a_copy_that_the_first_release_gave_another_id_is_known_again(both):
    here, there = both
    data = json.loads((file := there.export()).read_bytes())
    here.take(file, "--campaign", "A copy")
    with here.store() as store:
        delete_fight(store, fight_heads(store)[0].id)
        old_id = sha256(f"{store.id} {data['fights'][0]['id']}".encode()).hexdigest()[:12]
    data["fights"][0]["id"] = old_id
    file.write_text(json.dumps(data), encoding="utf-8")
    here.take(file, "--campaign", "A copy")
    there.play(2)
    assert "is taken" in here.take(there.export(), "--campaign", "A copy")
    assert here.logs() == [[1, 2]]


@pytest.mark.parametrize(
    ("choice", "hp", "said"),
    [("take", 14, "From 20/20 to 14/20"), ("keep", None, "It stays 20/20; the file has 14/20")],
)
def test_carried_health_is_told_and_can_be_kept(both, choice, hp, said):
    here, there = both
    there.play(5, "end")
    told = here.take(there.export(), "--health", choice)
    assert f"Carried health of Iria: {said}" in told.replace(" / ", "/")
    assert (here.carried(), here.logs()) == (hp, [[1, 5]])
    here.undo()
    assert here.carried() is None


def test_undoing_an_import_leaves_the_wounds_of_a_later_fight(both):
    here, there = both
    there.play(5, "end")
    here.take(there.export())
    here.begin()
    here.play(4, "end")
    here.undo()
    assert here.carried() == 10
    here.undo(redo=True)
    assert here.carried() == 10
