"""Every value in the kept files comes back from today's code.

Expected values are read from the files with `sqlite3` and `json` alone, or were written down by the
release that made them. Today's code may add keys; it may not drop or change one.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import msgspec
import pytest

from broquel.app.library.bin import deleted_items, undelete
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import fight_heads, resume_fight
from broquel.core.fight.actions import Next
from broquel.core.fight.history import History
from broquel.core.rolling import RandomDice
from broquel.exchange.native import to_json
from broquel.exchange.reading import read_file
from broquel.storage import fights
from tests.formats.keep import FOLDER, LIBRARIES, VERSIONS, logs

TABLES = {"campaigns", "records", "pictures", "settings", "fights", "steps", "edits"}


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def losses(stored, found, place=""):
    """Each place where `found` lacks or changes what is in `stored`."""
    if isinstance(stored, dict) and isinstance(found, dict):
        for key, value in stored.items():
            yield from losses(value, found.get(key, "(missing)"), f"{place}.{key}")
    elif isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        for position, pair in enumerate(zip(stored, found, strict=True)):
            yield from losses(*pair, f"{place}[{position}]")
    elif type(stored) is not type(found) or stored != found:
        yield f"{place}: {stored!r:.200} became {found!r:.200}"


def assert_whole(stored, found):
    assert list(losses(stored, as_json(found))) == []


def test_a_loss_is_noticed_at_any_depth_and_an_addition_is_not():
    stored = {"a": [{"b": 1, "c": True}], "d": [1]}
    assert list(losses(stored, {"a": [{"b": 1, "c": True, "new": 2}], "d": [1]})) == []
    found = list(losses(stored, {"a": [{"c": 1}], "d": [1, 1]}))
    assert [loss.partition(":")[0] for loss in found] == [".a[0].b", ".a[0].c", ".d"]


class Kept:
    """A copy of a kept library: its rows as they were stored, and then opened by Broquel."""

    def __init__(self, path):
        with closing(sqlite3.connect(path)) as db:
            db.row_factory = sqlite3.Row
            names = [
                row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            ]
            self.rows = {
                n: [dict(row) for row in db.execute(f"SELECT * FROM {n} ORDER BY rowid")]
                for n in names
            }
        self.workspace = Workspace(path)

    def store(self, row):
        return CampaignStore(self.workspace, row["campaign"])

    def saved(self, row):
        with self.workspace.library.reading() as db:
            return fights.load(db, row["id"])

    def steps(self, row):
        own = [step for step in self.rows["steps"] if step["fight"] == row["id"]]
        return [json.loads(step["body"]) for step in sorted(own, key=lambda step: step["number"])]


@pytest.fixture(params=VERSIONS)
def folder(request):
    return FOLDER / str(request.param)


@pytest.fixture(params=LIBRARIES)
def kept(request, folder, tmp_path):
    shutil.copy(folder / request.param, tmp_path)
    library = Kept(tmp_path / request.param)
    yield library
    library.workspace.close()


def test_every_table_with_rows_is_compared_here(kept):
    assert {name for name, rows in kept.rows.items() if rows} <= TABLES


def test_campaigns_pictures_and_settings(kept):
    heads = {head.id: head for head in kept.workspace.campaigns()}
    for row in kept.rows["campaigns"]:
        stored = {"name": row["name"], "system": row["system"]}
        assert_whole(stored | {"rulings": json.loads(row["rulings"])}, heads[row["id"]])
    for row in kept.rows["pictures"]:
        assert kept.workspace.picture(row["id"]) == row["content"]
    for row in kept.rows["settings"]:
        assert_whole(json.loads(row["body"]), kept.workspace.setting(row["key"]))


def test_the_bin_and_every_record_in_it_or_not(kept):
    binned = [row for row in kept.rows["records"] + kept.rows["fights"] if row["deleted"]]
    items = deleted_items(kept.workspace)
    assert {(i.campaign, i.id, i.name, i.deleted) for i in items} == {
        (row["campaign"], row["id"], row["name"], row["deleted"]) for row in binned
    }
    undelete(kept.workspace, items)
    for row in kept.rows["records"]:
        store = kept.store(row)
        assert_whole(json.loads(row["body"]), store.get(row["kind"], row["id"]))
        assert row["id"] in [found.id for found in store.find(row["kind"], row["name"])]


def test_every_fight_and_every_step(kept):
    for row in kept.rows["fights"]:
        stored = {"cursor": row["cursor"], "started": row["started"], "trial": bool(row["trial"])}
        assert_whole(stored | {"steps": kept.steps(row)}, kept.saved(row))
        heads = [h for h in fight_heads(kept.store(row)) if h.id == row["id"]]
        listed = [] if row["deleted"] else [(row["name"], row["round"], row["ended"])]
        assert [(h.name, h.round, h.ended) for h in heads] == listed


def replay(state, step):
    """Apply a stored step to plain dictionaries. A painted board is left to the steps' test."""
    for event in step["events"]:
        change = dict(event.get("change", {"type": ""}))
        match change.pop("type"):
            case "amend":
                state |= change
            case "enter":
                state["combatants"][change["combatant"]["id"]] = dict(change["combatant"])
            case "update":
                state["combatants"][change.pop("who")] |= change
            case "painted":
                state.pop("board", None)


def test_every_step_replays_to_the_state_that_it_stored(kept):
    for row in kept.rows["fights"]:
        history, state = History(kept.saved(row).steps), {"combatants": {}}
        for number, step in enumerate(kept.steps(row), 1):
            replay(state, step)
            fight = history.state(number)
            everyone = {id: msgspec.structs.asdict(c) for id, c in fight.combatants.items()}
            assert_whole(state, msgspec.structs.asdict(fight) | {"combatants": everyone})


def kept_logs(folder):
    """The first formats' logs put a dot, and not a bar, before what did not count in a sum."""
    return json.loads((folder / "logs.json").read_text("utf-8").replace(" · ", " | "))


def test_every_log_reads_as_it_did_in_each_language(kept, folder):
    expected = kept_logs(folder)
    for row in kept.rows["fights"]:
        if not row["deleted"]:
            assert logs(kept.saved(row)) == expected[row["id"]]


def test_every_paused_fight_plays_on(kept):
    for row in kept.rows["fights"]:
        if row["round"] and not row["ended"]:
            live = resume_fight(kept.store(row), row["id"])
            live.redo()
            while live.fight.round < row["round"] + 2:
                live.do([Next()], RandomDice(1))
            assert len(kept.saved(row).steps) == live.history.cursor > row["cursor"] + 1


def test_every_edit_is_redone_and_undone_as_it_was_stored(kept):
    workspace, edits, told = kept.workspace, kept.rows["edits"], []
    workspace.watchers.add(told.append)
    for row in edits:
        if row["undone"]:
            assert_whole(json.loads(row["label"]), workspace.redo_label())
            workspace.redo()
            assert_whole(json.loads(row["body"]), told.pop())
    for row in reversed(edits):
        assert_whole(json.loads(row["label"]), workspace.undo_label())
        workspace.undo()
        changes = json.loads(row["body"])[::-1]
        assert_whole(
            [c | {"before": c["after"], "after": c["before"]} for c in changes], told.pop()
        )
    assert workspace.campaigns() == []


@pytest.mark.parametrize("game", ["2d6", "d20", "eido"])
def test_an_exchange_file_is_written_back_whole_and_its_logs_read_the_same(folder, game):
    path = folder / f"{game}.json"
    stored, campaign = json.loads(path.read_bytes()), read_file(path).campaign
    del stored["broquel"]
    assert_whole(stored, json.loads(to_json(campaign)))
    expected = kept_logs(folder)
    assert [logs(saved) for saved in campaign.fights] == [
        expected[f["id"]] for f in stored["fights"]
    ]
