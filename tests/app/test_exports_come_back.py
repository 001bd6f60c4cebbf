"""Whatever Broquel exports, it imports, after any edits that the window allows."""

import os
import random
from contextlib import closing, suppress

import pytest
from msgspec.structs import replace

from broquel.app.library.bin import deleted_items, undelete
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.prep import bulk
from broquel.app.prep.encounters import EncounterSetup, openable
from broquel.app.table.fights import begin_fight, delete_fight, fight_heads
from broquel.app.transfer.exporting import selection
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.cli import main
from broquel.core import fields, sheet
from broquel.core.campaign import KINDS
from broquel.core.errors import BadInput, BroquelError
from broquel.core.fight import actions as do
from broquel.core.fight.pools import pools
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.exchange import native, reading, strict_json
from broquel.exchange.reading import read_file
from broquel.exchange.spreadsheets import table
from tests.exchange.files import CASE_FILES, png, saved, written
from tests.random_actions import random_action
from tests.table import CASES

SEEDS = int(os.environ.get("BROQUEL_EXPORT_SEEDS", 2))
EDIT = msg("Edit")
ODD_NAMES = ["x" * fields.MAX_NAME, "@home", "0123456789ab", "{n}", '"]}\\', "=1+1", "Ñu 2", "İ"]


def any_record(store, chance, kind=None):
    kind = kind or chance.choice([kind for kind in KINDS if store.everything(kind)] or KINDS)
    return kind, chance.choice(store.everything(kind))


def delete(store, chance):
    kind, record = any_record(store, chance)
    store.delete(kind, [record["id"]], EDIT)


def rename(store, chance):
    (kind, record), (_, other) = any_record(store, chance), any_record(store, chance)
    taken = [other["name"], other["name"].upper(), f"{other['name']} 1", other["id"]]
    store.put(kind, {**record, "name": chance.choice([*taken, *ODD_NAMES])}, EDIT)


def write_notes(store, chance):
    _, record = any_record(store, chance, "characters")
    notes = chance.choice(["a\x01b\x00", "\r\n\u2028", "=A1", "_x0041_", '";,\t'])
    store.put(
        "characters", {**record, "notes": notes, "pools": [{"name": "ß" * 200, "max": 3}]}, EDIT
    )


def remove_item(store, chance):
    _, record = any_record(store, chance, "characters")
    key = chance.choice([key for key in sheet.LISTS if record.get(key)])
    store.put("characters", fields.changed(record, (key, 0), None), EDIT)


def go_to_a_limit(store, chance):
    _, record = any_record(store, chance, "characters")
    slots = bulk.shared_fields(store, "characters", [record["id"]])
    slot = chance.choice([slot for slot in slots if hasattr(slot.field, "highest")])
    value = chance.choice([slot.field.lowest, slot.field.highest])
    bulk.set_field(store, "characters", [record["id"]], slot, value)


def give_portrait(store, chance):
    _, record = any_record(store, chance, "characters")
    picture = store.workspace.keep_picture(png(chance.choice(["red", "blue"])))
    store.put("characters", {**record, "portrait": picture, "size": chance.randint(1, 4)}, EDIT)


def duplicate(store, chance):
    kind, record = any_record(store, chance)
    bulk.duplicate(store, kind, [record["id"]])


def change_encounter(store, chance):
    setup = EncounterSetup(store, any_record(store, chance, "encounters")[1])
    if chance.random() < 0.5:
        setup.add(any_record(store, chance, "characters")[1]["id"], chance.randint(1, 3))
    else:
        setup.remove([chance.choice(setup.members).id])


def use_the_bin(store, chance):
    undelete(store.workspace, [chance.choice(deleted_items(store.workspace))])


def undo(store, chance):
    if store.workspace.undo_label().key != "Import into {name}":
        store.workspace.undo()


def fight(store, chance):
    live = begin_fight(store, openable(store, any_record(store, chance, "encounters")[1]))

    def at_a_limit():
        who, most = chance.choice(live.fight.present).id, fields.MAX_NUMBER
        return chance.choice(
            [
                do.Damage(who, most),
                do.Heal(who, most, temporary=True),
                do.Override(who, chance.choice(["hp", "defence"]), chance.choice([most, -most, 0])),
                do.SetInitiative(who, most),
                *(do.Spend(who, pool.key, most) for pool in pools(live.fight.combatants[who])),
            ]
        )

    for number in range(12):
        action = random_action(store.game, live.fight, chance) if number else do.Start()
        with suppress(BroquelError):
            dice = RandomDice(chance.random())
            live.do([at_a_limit() if chance.random() < 0.2 else action], dice, force=True)
    chance.choice([live.undo, lambda: live.do([do.End()], RandomDice(1))])()


def bin_a_fight(store, chance):
    delete_fight(store, chance.choice(fight_heads(store)).id)


EDITS = [delete, rename, remove_item, go_to_a_limit, give_portrait, duplicate, change_encounter]
EDITS += [write_notes, rename, use_the_bin, undo, fight, fight, bin_a_fight]


def imported(workspace, campaign):
    carry_out(workspace, plan := plan_import(workspace, campaign))
    return CampaignStore(workspace, plan.head.id)


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("case", CASE_FILES, ids=lambda path: path.stem)
def test_after_random_edits_an_export_imports_whole(case, seed, tmp_path, monkeypatch):
    chance = random.Random(f"{case.stem} {seed}")
    monkeypatch.setattr(reading, "STREAMED_FROM", 0 if seed % 2 else 10**9)
    with closing(Workspace(tmp_path / "here.broquel", create=True)) as workspace:
        store = imported(workspace, read_file(case).campaign)
        for _ in range(20):
            with suppress(BroquelError, IndexError):  # Refused, or nothing left to choose from.
                chance.choice(EDITS)(store, chance)
        campaign = load_campaign(store)
        for kind in ("gear", "conditions", "templates", "characters"):
            assert list(campaign.records(kind)) == store.everything(kind)
        assert len(campaign.encounters) == len(store.everything("encounters"))
        assert len(campaign.fights) == len(fight_heads(store))
        content = native.to_json(campaign)
        again = read_file(saved(tmp_path, content)).campaign
        plan = plan_import(workspace, again)
        assert not plan.logs
        assert {change.subject for change in plan.changes} <= {"encounters"}
    with closing(Workspace(tmp_path / "there.broquel", create=True)) as workspace:
        there = load_campaign(imported(workspace, again))
    assert native.to_json(there).splitlines() == content.splitlines()
    for record in campaign.encounters:
        part = selection(campaign, "encounters", [record["id"]])
        assert len(read_file(saved(tmp_path, native.to_json(part))).campaign.encounters) == 1
    if campaign.characters:
        format = "xlsx" if seed % 2 else "csv"
        path = saved(tmp_path, written(campaign, format))
        names = [character["name"] for character in campaign.characters]
        assert [c["name"] for c in read_file(path).campaign.characters] == names


@pytest.mark.parametrize("case", CASE_FILES, ids=lambda path: path.stem)
def test_a_script_still_plays_whoever_is_deleted_and_undo_mends_it(case, tmp_path, capsys):
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        store = imported(workspace, read_file(case).campaign)
        whole = load_campaign(store)
        for character in whole.characters:
            store.delete("characters", [character["id"]], EDIT)
            content = native.to_json(campaign := load_campaign(store))
            assert character["id"].encode() not in content
            scripts = [c.encounters[0].get("script", ()) for c in (campaign, whole)]
            assert len(scripts[0]) == len(scripts[1])
            status = main(["play", str(saved(tmp_path, content)), "--seed", "1"])
            assert status == 0, capsys.readouterr().err
            workspace.undo()
            assert load_campaign(store) == whole


def test_a_step_that_is_left_out_is_quoted_in_a_note(tmp_path):
    script = [
        {"do": "start", "dice": {"Iria": 9, "Chefe": 5}},
        {"do": "damage", "target": "Chefe", "amount": 3},
        {"do": "damage", "target": "Iria", "amount": 2},
    ]
    listed = [{"character": "Iria"}, {"character": "Lobo", "name": "Chefe"}]
    data = {
        "system": "2d6",
        "characters": [{"name": "Iria"}, {"id": "lobo", "name": "Lobo"}],
        "encounters": [{"name": "Ford", "combatants": listed, "script": script}],
    }
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        store = imported(workspace, native.read_campaign(data, "Mesa"))
        store.delete("characters", ["lobo"], EDIT)
        start, void, kept = load_campaign(store).encounters[0]["script"]
    assert (start["dice"], void["do"], kept) == ({"Iria": 9}, "note", script[2])
    assert void["note"].endswith('{"do": "damage", "target": "Lobo", "amount": 3}')


def test_the_limits_on_other_files_do_not_bind_an_export(tmp_path, monkeypatch):
    campaign = read_file(CASES / "2d6-duel.json").campaign
    many = tuple({**campaign.characters[0], "id": f"n{n}"} for n in range(30))
    campaign = replace(campaign, characters=campaign.characters + many)
    for module, limit, value in (
        (native, "MAX_RECORDS", 10),
        (native, "MAX_ITEMS", 10),
        (reading, "STREAMED_FROM", 1000),
        (reading, "MAX_BYTES", 2000),
        (strict_json, "MAX_VALUES", 500),
        (table, "MAX_FILLED", 100),
    ):
        monkeypatch.setattr(module, limit, value)
    assert len(read_file(saved(tmp_path, native.to_json(campaign))).campaign.characters) == 33
    with pytest.raises(BadInput, match="more than 100 cells"):
        written(campaign, "csv")


def test_a_script_follows_its_combatant_among_namesakes_and_new_copies(tmp_path):
    data = {
        "system": "2d6",
        "characters": [{"id": "one", "name": "Lobo"}, {"id": "two", "name": "LOBO"}],
        "encounters": [
            {
                "name": "Ford",
                "combatants": [{"character": "Lobo"}, {"character": "LOBO"}],
                "script": [{"do": "leave", "who": "Lobo"}],
            }
        ],
    }
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        store = imported(workspace, native.read_campaign(data, "Mesa"))
        store.put("characters", {"id": "one", "name": "Raposo"}, EDIT)
        assert load_campaign(store).encounters[0]["script"][0]["who"] == "Raposo"
        EncounterSetup(store, store.everything("encounters")[0]).add("one")
        assert load_campaign(store).encounters[0]["script"][0]["who"] == "Raposo 1"


@pytest.mark.parametrize("name", ["기력", "…" * 100])
def test_a_spent_pool_comes_back_whatever_it_is_called(name, tmp_path):
    hero = {"name": "Iria", "side": "player", "hp": 9, "pools": [{"name": name, "max": 3}]}
    ford = {"name": "Ford", "combatants": [{"character": "Iria"}]}
    data = {"system": "2d6", "characters": [hero], "encounters": [ford]}
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        store = imported(workspace, native.read_campaign(data, "Mesa"))
        for _ in range(2):
            live = begin_fight(store, store.everything("encounters")[0])
            (pool,) = pools(live.fight.combatants["c1"])
            live.do([do.Start(), do.Spend("c1", pool.key, 1), do.End()], RandomDice(1))
        campaign = load_campaign(store)
    again = read_file(saved(tmp_path, native.to_json(campaign))).campaign
    assert again == campaign
    assert again.characters[0]["present"]["spent"] == {pool.key: 2}


def test_a_rename_reaches_the_reactions_and_every_die_of_a_step(tmp_path):
    def step(name):
        dice = {"saves": {name: 1}, "added_to_saves": {name: 2}, "damage": [3, 4]}
        return {"do": "next", "react": {name: "Lobo"}, "dice": {**dice, "for": {"Lobo": dice}}}

    ford = {"name": "Ford", "combatants": [{"character": "Lobo"}], "script": [step("Lobo")]}
    data = {"system": "d20", "characters": [{"id": "one", "name": "Lobo"}], "encounters": [ford]}
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        store = imported(workspace, native.read_campaign(data, "Mesa"))
        store.put("characters", {"id": "one", "name": "Raposo"}, EDIT)
        assert load_campaign(store).encounters[0]["script"] == [step("Raposo")]
