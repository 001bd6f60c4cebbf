"""The forecast's shorter ways through a step, against the engine that the window uses."""

import json
from pathlib import Path
from random import Random

import pytest
from broquel.forecast.dice_tree import TotalDice

from broquel.app.samples import sample_campaigns
from broquel.core.dice import parse
from broquel.core.fight import engine
from broquel.core.messages import Who
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice, RollRequest
from broquel.exchange.native import read_campaign
from broquel.exchange.reading import read_file
from broquel.forecast.autoplay import SimulatedFight
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import Tactician, Tactics
from broquel.systems import game_of
from tests.benchmarks.forecast_fights import skirmish, walled
from tests.forecast.people import chance_near

MONSTERS = Path(__file__).parents[3] / "shared/data/5e-database/5e-SRD-Monsters.json"
STARTERS = sorted(Path(__file__).parents[2].glob("resources/*/samples/starters/*.json"))


class Logged:
    def __init__(self, roller):
        self.roller, self.rolls = roller, []

    def roll(self, ask):
        self.rolls.append((ask, self.roller.roll(ask)))
        return self.rolls[-1][1]


class Replayed:
    def __init__(self, rolls):
        self.left = rolls[::-1]

    def roll(self, ask):
        asked, result = self.left.pop()
        assert (asked.dice, asked.advantage) == (ask.dice, ask.advantage)
        return result


def check_every_step(campaign, fights, tactic="sound"):
    """Returns how many steps were compared."""
    game, count = game_of(campaign), 0
    for encounter in campaign.encounters:
        start = new_fight(campaign, game, encounter, RandomDice(0)).fight
        tactician = Tactician(OptionScorer(game, start), start)

        def checked(actions, roller, force, choose, quick=tactician.steps.play, t=tactician):
            nonlocal count
            before, dice = t.lineup.fight, Logged(roller)
            step = quick(actions, dice, force, choose)
            again = Replayed(dice.rolls)
            assert (step, t.lineup.fight) == engine.advance(
                game, before, actions, again, force, choose
            )
            assert not again.left
            assert t.lineup.decided == t.lineup.fight.decided
            count += 1
            return step

        tactician.steps.play = checked
        for seed in range(fights):
            random = Random(seed)
            fight = SimulatedFight(
                tactician, start, Tactics(usual=tactic), TotalDice(random), random
            )
            for _ in zip(fight.turns(), range(100), strict=False):
                pass
    return count


@pytest.mark.parametrize("tactic", ["sound", "ruthless", "nearest"])
@pytest.mark.parametrize("campaign", sample_campaigns(), ids=lambda campaign: campaign.system)
def test_the_samples_give_the_same_events_from_the_same_dice(campaign, tactic):
    assert check_every_step(campaign, 6, tactic) > 50


@pytest.mark.parametrize("path", STARTERS, ids=lambda path: path.stem)
def test_so_do_the_starters(path):
    assert check_every_step(read_file(path).campaign, 6) > 20


@pytest.mark.parametrize("system", ["d20", "2d6"])
def test_so_does_a_fight_among_walls(system):
    assert check_every_step(read_campaign(skirmish(system), "Skirmish"), 4) > 200


@pytest.fixture(scope="module")
def srd():
    if not MONSTERS.exists():
        pytest.skip("The SRD's monsters are outside data, and are not here.")
    return read_file(MONSTERS).campaign


def random_fight(srd, seed):
    """Pairs of monsters of about one strength, on a board two times in three."""
    random = Random(seed)
    by_strength = sorted(srd.characters, key=lambda monster: monster["hp"])
    first = random.randrange(len(by_strength) - 60)
    kinds = random.sample(by_strength[first : first + 60], 4)
    kinds[:2] = [{**kind, "side": "player"} for kind in kinds[:2]]
    combatants = [{"character": kind["id"]} for kind in kinds for _ in range(2)]
    encounter = {"name": "Random", "combatants": combatants}
    if seed % 3:
        for number, entry in enumerate(combatants):
            entry["at"] = [0 if number < 4 else 16, number % 4 * 5]
        encounter["board"] = walled(20)
    data = {"system": "d20", "rulings": srd.rulings, "characters": kinds, "encounters": [encounter]}
    return read_campaign(json.loads(json.dumps(data)), "Random")


@pytest.mark.parametrize("seed", range(12))
def test_so_do_random_monsters_of_the_srd(srd, seed):
    assert check_every_step(random_fight(srd, seed), 2) > 10


@pytest.mark.parametrize("seed", range(12, 16))
def test_a_fight_goes_the_same_whichever_were_played_before_it(srd, seed):
    campaign = random_fight(srd, seed)
    game = game_of(campaign)
    request = ForecastRequest(
        new_fight(campaign, game, campaign.encounters[0], RandomDice(0)).fight
    )
    forwards, backwards = (ForecastJob(game, request).simulator for _ in range(2))
    assert forwards.play(range(5)) == backwards.play(range(4, -1, -1))


@pytest.mark.parametrize(
    ("text", "advantage", "total", "chance"),
    [
        ("2d6", 0, 7, 6 / 36),
        ("1d20", 1, 20, 39 / 400),
        ("1d20", -1, 20, 1 / 400),
        ("1d4", 0, 1, 0.25),
    ],
)
def test_totals_come_up_as_often_as_the_dice_give_them(text, advantage, total, chance):
    ask = RollRequest("", Who("", ""), "", parse(text), advantage=advantage)
    dice = TotalDice(Random(1))
    totals = [dice.roll(ask).total for _ in range(20_000)]
    assert chance_near(totals.count(total) / len(totals), chance, len(totals))
