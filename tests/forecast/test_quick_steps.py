"""The forecast's shorter ways through a step, against the engine that the window uses."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from broquel.app.samples import sample_campaigns
from broquel.core.dice import parse
from broquel.core.errors import Refused
from broquel.core.fight import engine
from broquel.core.messages import Who
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice, RollRequest
from broquel.exchange.native import read_campaign
from broquel.exchange.reading import read_file
from broquel.forecast import crowds, known_rules, lineup, quick_attacks, quick_moves
from broquel.forecast.autoplay import SimulatedFight
from broquel.forecast.forecast_job import ForecastJob
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.quick_steps import QuickSteps
from broquel.forecast.replay import memory, states
from broquel.forecast.replay.total_dice import TotalDice
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import Tactician, Tactics
from broquel.systems import game_of
from tests.benchmarks.forecast_fights import skirmish, walled
from tests.forecast.people import chance_near

MONSTERS = Path(__file__).parents[3] / "shared/data/5e-database/5e-SRD-Monsters.json"
STARTERS = sorted(Path(__file__).parents[2].glob("resources/*/samples/starters/*.json"))


def changes(events):
    """All that events hold but for their words and their working."""
    return [(e.kind, e.change, e.harm, e.by, e.route) for e in events if e.change]


class Checked:
    """Plays each step both ways."""

    def __init__(self, game, start, tactic):
        scorer = OptionScorer(game, start)
        self.tactician = Tactician(scorer, start, Tactics(usual=tactic))
        self.game, self.lineup, self.count = game, self.tactician.lineup, 0
        self.quick = QuickSteps(scorer, self.lineup)

    def begin(self, fight, seed):
        self.fight, self.dice = fight, TotalDice(Random(seed))
        self.lineup.enter(fight)
        self.lineup.memory.begin_fight(TotalDice(Random(seed)))

    def play(self, actions, force=False):
        logged = len(self.lineup.memory.events)
        try:
            step, self.fight = engine.advance(
                self.game, self.fight, actions, self.dice, force, self.tactician.takes
            )
        except Refused:
            with pytest.raises(Refused):
                self.quick.play(actions, force)
            assert self.lineup.fight == self.fight
            raise
        self.quick.play(actions, force)
        assert changes(self.lineup.memory.events[logged:]) == changes(step.events)
        assert self.lineup.fight == self.fight
        assert self.lineup.decided == self.fight.decided
        self.count += 1


def check_every_step(campaign, fights, tactic="sound"):
    """Returns how many steps were compared. Later fights replay what earlier ones have taught."""
    game, count = game_of(campaign), 0
    for encounter in campaign.encounters:
        start = new_fight(campaign, game, encounter, RandomDice(0)).fight
        steps = Checked(game, start, tactic)
        for seed in range(fights):
            steps.begin(start, seed)
            turns = iter(range(100))
            with suppress(StopIteration):
                SimulatedFight(steps.tactician, steps, Random(seed)).play(turns.__next__)
        count += steps.count
    return count


@pytest.mark.parametrize("tactic", ["sound", "ruthless", "nearest"])
@pytest.mark.parametrize("campaign", sample_campaigns(), ids=lambda campaign: campaign.system)
def test_the_samples_give_the_same_events_from_the_same_dice(campaign, tactic):
    assert check_every_step(campaign, 25, tactic) > 200


@pytest.mark.parametrize("path", STARTERS, ids=lambda path: path.stem)
def test_so_do_the_starters(path):
    assert check_every_step(read_file(path).campaign, 20) > 60


@pytest.mark.parametrize("system", ["d20", "2d6"])
def test_so_does_a_fight_among_walls(system):
    assert check_every_step(read_campaign(skirmish(system), "Skirmish"), 4) > 200


@pytest.mark.parametrize("system", ["d20", "2d6"])
def test_so_does_a_crowd_in_which_stand_ins_make_the_attacks(system):
    assert check_every_step(read_campaign(skirmish(system, 8, 12, 20), "Skirmish"), 3) > 300


@pytest.mark.parametrize("most", [0, 20])
@pytest.mark.parametrize("sides", [(2, 3), (8, 10)])
def test_what_is_forgotten_for_want_of_room_changes_no_fight(monkeypatch, sides, most):
    campaign = read_campaign(skirmish("d20", *sides, 12), "Skirmish")
    game = game_of(campaign)
    start = new_fight(campaign, game, campaign.encounters[0], RandomDice(0)).fight
    usual = ForecastJob(game, ForecastRequest(start)).simulator.play(range(3))
    for module in (crowds, lineup, quick_attacks, quick_moves, states):
        monkeypatch.setattr(module, "_MOST_KNOWN", most)
    monkeypatch.setattr(memory, "_MOST_NODES", most)
    monkeypatch.setattr(known_rules, "_MOST_RULES", most)
    monkeypatch.setattr(lineup, "_MOST_BASES", most)
    monkeypatch.setattr(lineup, "_MOST_LAYOUTS", most)
    assert check_every_step(campaign, 2) > 30
    assert ForecastJob(game, ForecastRequest(start)).simulator.play(range(3)) == usual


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
    assert check_every_step(random_fight(srd, seed), 6) > 30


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
