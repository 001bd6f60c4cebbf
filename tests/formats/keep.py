"""Keep libraries and exchange files of the present format, with what they must always show.

`library.broquel` and the exchange files hold the samples. `busy.broquel` holds them after long
fights in which anything may happen, with things in the bin, settings and an undone edit; from
format 4, also a fight of spells.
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
from broquel.app.transfer.importing import carry_out, plan_import
from broquel.core.errors import BroquelError
from broquel.core.fight import actions as do
from broquel.core.fight.history import History
from broquel.core.fight.narration import Narrator
from broquel.core.fight.state import Timer
from broquel.core.languages import LANGUAGES, in_language
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.exchange.native import read_campaign, to_json
from broquel.forecast.tactics import NEAREST, WEAKEST, Tactics, turn_actions
from broquel.storage.migrations import present_format
from broquel.systems import game_named
from broquel.systems.d20 import spells
from broquel.systems.d20.heroes import new_hero
from tests.forecast.people import brawler, placed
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


def _play_spells(workspace):
    """A paused fight with a house rule, thin walls, a raised wall, a summons and another form."""
    druid = new_hero(game_named("d20"), "Druid", "druid", 11).equipped()
    druid["effects"] += [spells.find(name).item() for name in ("Conjure Animals", "Wall of Stone")]
    bear = brawler("Bear", creature="Large beast", challenge=1)
    walls = [{"from": [6, 0], "to": [6, 3]}, {"from": [6, 3], "to": [6, 4], "door": "closed"}]
    encounter = {"name": "Glade", "board": {"rows": ["." * 14] * 9, "walls": walls}}
    encounter["combatants"] = placed(Druid=[1, 6], Twin=[1, 7], Thug=[12, 1])
    campaign = {
        "system": "d20",
        "rulings": {"through_allies": True},
        "formulas": {"initiative": "1 + half(WIS)"},
        "characters": [druid, druid | {"name": "Twin"}, bear, brawler("Thug")],
        "encounters": [encounter],
    }
    plan = plan_import(workspace, read_campaign(json.loads(json.dumps(campaign)), "Spells"))
    carry_out(workspace, plan)
    store, dice = CampaignStore(workspace, plan.head.id), RandomDice(4)
    live = begin_fight(store, store.everything("encounters")[0])
    bear = next(each for each in store.everything("characters") if each["name"] == "Bear")
    live.do([do.Start()], dice)
    for who, name, details in (
        ("c1", "Conjure Animals", {"creature": bear, "origin": (4, 7)}),
        ("c2", "Wall of Stone", {"origin": (9, 6)}),
        ("c2", "Wild Shape", {"creature": bear}),
    ):
        using = next(p.id for p in live.fight.combatants[who].held("effects") if p.name == name)
        live.do([do.Cast(who, using, **details)], dice)
    live.do([do.Next()], dice)
    live.undo()
    assert live.fight.obstacles
    assert live.fight.combatants["c2"].true_form
    assert any(each.summoner for each in live.fight.combatants.values())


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
    _play_spells(workspace)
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
