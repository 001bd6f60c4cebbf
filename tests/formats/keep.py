"""Keep libraries and exchange files of the present format, with what they must always show.

`library.broquel` and the exchange files hold the samples. `busy.broquel` holds them after long
fights in which anything may happen, with things in the bin, settings and an undone edit.
`logs.json` is the GM's log of every fight in both, in each language.
"""

import json
import shutil
import tempfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from random import Random

from PIL import Image

from broquel.app.forecast.tactics import keep_tactics
from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.app.samples import install_samples
from broquel.app.table.fights import begin_fight, delete_fight
from broquel.core.errors import BroquelError
from broquel.core.fight import actions as do
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator
from broquel.core.fight.state import Timer
from broquel.core.languages import LANGUAGES, in_language
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.exchange.native import to_json
from broquel.forecast.tactics import NEAREST, WEAKEST, Tactics, turn_actions
from broquel.storage.migrations import present_format
from tests.random_actions import random_action

FOLDER = Path(__file__).parent
VERSIONS = range(1, present_format() + 1)
LIBRARIES = ("library.broquel", "busy.broquel")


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
    """A summary of a campaign, in a form that does not depend on the format."""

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


def logs(saved):
    """A fight's log in each language, undone steps included: a tone and a text for each line."""
    history, found = History(saved.steps), {}
    for language in LANGUAGES:
        with in_language(language):
            narrator = Narrator(history.fight)
            found[language] = [
                " | ".join((line.tone, line.text, *line.arithmetic))
                for step in history.done
                for line in narrator.lines(step)
            ]
    return found


def keep_samples(folder):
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


def keep_busy_library(folder):
    workspace = Workspace(folder / "busy.broquel", create=True)
    for id in install_samples(workspace):
        store, dice, chance = CampaignStore(workspace, id), RandomDice(2), Random(2)
        with_board, without = store.everything("encounters")
        for encounter in (with_board, without):
            live = begin_fight(store, encounter, trial=encounter is without)
            live.do([do.Start(grouped=True)], dice)
            if encounter is with_board:
                keep_tactics(store, live.fight, Tactics({"enemy": WEAKEST}, {}))
            for _ in range(80):
                with suppress(BroquelError):
                    live.do([random_action(live.game, live.fight, chance)], dice, force=True)
            live.undo()
        delete_fight(store, begin_fight(store, without).id)
        store.delete("gear", [store.everything("gear")[0]["id"]], msg("Delete"))
    store.rename("Renamed")
    workspace.undo()
    workspace.close()


def keep_logs(folder):
    found = {}
    for name in LIBRARIES:
        with tempfile.TemporaryDirectory() as copies:
            workspace = Workspace(Path(shutil.copy(folder / name, copies)))
            for head in workspace.campaigns():
                fights = load_campaign(CampaignStore(workspace, head.id)).fights
                found |= {saved.id: logs(saved) for saved in fights}
            workspace.close()
    text = json.dumps(found, ensure_ascii=False, indent=0)
    (folder / "logs.json").write_text(text + "\n", "utf-8")


def keep():
    folder = FOLDER / str(present_format())
    folder.mkdir()
    keep_samples(folder)
    keep_busy_library(folder)
    keep_logs(folder)


if __name__ == "__main__":
    keep()
