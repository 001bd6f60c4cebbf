import json
from contextlib import closing

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.core.messages import msg
from broquel.exchange.native import read_campaign, to_json
from broquel.systems import game_named


def test_a_campaign_can_be_read_back_after_a_character_has_outgrown_its_place(tmp_path):
    with closing(Workspace(tmp_path / "a.broquel", create=True)) as workspace:
        store, edit = new_campaign(workspace, "Test", game_named("d20")), msg("Add")
        ogre = store.put("characters", {"name": "Ogre"}, edit)
        rat = store.put("characters", {"name": "Rat"}, edit)
        placed = [{"character": ogre["id"], "at": [0, 0]}, {"character": rat["id"], "at": [3, 1]}]
        board = {"rows": [".#..", "...."]}
        store.put("encounters", {"name": "Cell", "board": board, "combatants": placed}, edit)
        store.put("characters", {**ogre, "size": 2}, edit)
        (encounter,) = read_campaign(json.loads(to_json(load_campaign(store))), "Test").encounters
    assert [entry.get("at") for entry in encounter["combatants"]] == [None, [3, 1]]
