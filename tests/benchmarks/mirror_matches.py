"""The scorer's tactics against the first release's, with the same creatures on each side.

    python -m tests.benchmarks.mirror_matches [FIGHTS]

Each match is played FIGHTS times from each side of its board.
"""

import json
import sys

from msgspec.structs import replace

from broquel.core.campaign import Campaign
from broquel.exchange.native import read_campaign
from broquel.exchange.reading import read_file
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import about_encounter
from broquel.forecast.tactics import NEAREST, SOUND, Tactics
from broquel.systems import game_of
from tests.benchmarks.forecast_fights import MONSTERS, walled
from tests.pdf.making import sample

SRD_SIDES = (
    ["Mage", "Priest", "Knight", "Knight"],
    [*["Goblin"] * 6, "Bugbear"],
    [*["Veteran"] * 3, *["Scout"] * 3],
)
SIDE = 20


def mirrored(campaign: Campaign, names):
    ids = {character["name"]: character["id"] for character in campaign.characters}
    top = (SIDE - len(names)) // 2
    combatants = [
        {"character": ids[name], "team": team, "at": [x, top + n], "facing": facing}
        for team, x, facing in (("west", 2, "E"), ("east", SIDE - 2, "W"))
        for n, name in enumerate(names)
    ]
    listed = [c for c in campaign.characters if c["name"] in names]
    encounter = {"name": "Mirror", "combatants": combatants, "board": walled(SIDE)}
    data = {"system": campaign.system, "rulings": campaign.rulings, "characters": listed}
    return read_campaign(json.loads(json.dumps({**data, "encounters": [encounter]})), "Mirror")


def share_won(campaign, fights, tactic=SOUND):
    """A stalemate counts as no win."""
    game, won = game_of(campaign), 0
    request = about_encounter(
        game, campaign.encounters[0], campaign.characters_by_id, campaign.rulings, ()
    )
    for seed, team in enumerate(("west", "east")):
        tactics = Tactics({team: tactic}, usual=NEAREST)
        job = ForecastJob(game, replace(request, tactics=tactics, seed=seed))
        won += job.simulator.play(range(fights)).wins[team]
    return won / (2 * fights)


def matches():
    if MONSTERS.exists():
        srd = read_file(MONSTERS).campaign
        for names in SRD_SIDES:
            yield ", ".join(dict.fromkeys(names)), mirrored(srd, names)
    for system in ("2d6", "d20"):
        campaign = sample(system)
        sheets = [
            campaign.characters_by_id[c["character"]] for c in campaign.encounters[0]["combatants"]
        ]
        names = [sheet["name"] for sheet in sheets if sheet.get("side") != "player"]
        yield f"The enemies of the {system} sample", mirrored(campaign, names)


if __name__ == "__main__":
    count, shares = int(sys.argv[1]) if sys.argv[1:] else 200, []
    for name, campaign in matches():
        shares.append(share_won(campaign, count))
        print(f"{shares[-1]:4.0%}  {name}", flush=True)
    print(f"{sum(shares) / len(shares):4.0%}  Over all, of {2 * count} fights each")
