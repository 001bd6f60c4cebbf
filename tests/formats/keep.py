"""Keep a library and exchange files of the present format, with what they must always show."""

import json
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.loading import load_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.samples import install_samples
from broquel.app.table.fights import begin_fight
from broquel.core.fight import actions as do
from broquel.core.fight.history import History
from broquel.core.fight.state import Timer
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.exchange.native import to_json
from broquel.forecast.tactics import NEAREST, turn_actions
from broquel.storage.migrations import present_format

FOLDER = Path(__file__).parent


def _play(store, encounter, turns):
    live, dice, chance = begin_fight(store, encounter), RandomDice(1), Random(1)
    live.do([do.Start()], dice)
    live.do([do.AddCondition("c1", "Marked", Timer("end", "c2", 9)), do.Note("Rain")], dice)
    live.do([do.Adjust("c2", secret=True), do.Override("c1", "defence", 12)], dice)
    for _ in range(turns):
        live.do(turn_actions(live.game, live.fight, live.fight.turn, NEAREST, chance), dice)
        live.do([do.Next()], dice)
    return live


def facts(campaign):
    """What is stored, in a form that does not depend on the format."""

    def fight(saved):
        state = History(saved.steps, saved.cursor).fight
        everyone = state.combatants.values()
        return {
            "at": [
                state.name,
                len(saved.steps),
                saved.cursor,
                state.round,
                state.turn,
                state.ended,
            ],
            "board": type(state.board).__name__,
            "combatants": [[c.name, c.health, c.at, c.secret, len(c.conditions)] for c in everyone],
        }

    found = {
        "characters": [
            [c["name"], c["attributes"], len(c["weapons"])] for c in campaign.characters
        ],
        "gear": len(campaign.gear),
        "encounters": [
            [e["name"], len(e["combatants"]), "board" in e] for e in campaign.encounters
        ],
        "pictures": sorted(map(len, campaign.pictures.values())),
        "fights": list(map(fight, campaign.fights)),
    }
    return json.loads(json.dumps(found))


def keep():
    folder = FOLDER / str(present_format())
    folder.mkdir()
    workspace, picture, expected = Workspace(folder / "library.broquel", create=True), BytesIO(), {}
    Image.new("RGB", (8, 8), "teal").save(picture, "PNG")
    for id in install_samples(workspace):
        store = CampaignStore(workspace, id)
        portrait = {"portrait": workspace.keep_picture(picture.getvalue())}
        store.put("characters", store.everything("characters")[0] | portrait, msg("Edit"))
        with_board, without = store.everything("encounters")
        _play(store, without, 3).do([do.End()], RandomDice())
        _play(store, with_board, 2).undo()
        (folder / f"{store.game.key}.json").write_bytes(to_json(load_campaign(store)))
        expected[store.game.key] = facts(load_campaign(store))
    workspace.close()
    (folder / "facts.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    keep()
