"""What must hold in every game, on its sample campaign."""

from collections import Counter
from fractions import Fraction

import msgspec
import pytest

from broquel.app.samples import sample_campaigns
from broquel.core.explained import rows
from broquel.core.fight import engine
from broquel.core.fight.attack_odds import all_attack_odds
from broquel.core.fight.events import Step, after
from broquel.core.fight.history import History
from broquel.core.odds import branches
from broquel.core.opening import new_fight
from broquel.core.rolling import RandomDice
from broquel.forecast.autoplay import play_out
from broquel.systems import KEYS, game_of

SAMPLES = sample_campaigns(KEYS)
FIGHTS = [pytest.param(c, e, id=e["name"]) for c in SAMPLES for e in c.encounters]


def fought(campaign, encounter):
    game, dice = game_of(campaign), RandomDice(3)
    history = new_fight(campaign, game, encounter, dice)
    play_out(game, history, dice, 3)
    return history


def test_each_game_has_a_sample():
    assert [campaign.system for campaign in SAMPLES] == list(KEYS)


SMALL_DICE = [campaign for campaign in SAMPLES if campaign.system != "percentile"]
"""A d100 against a d100 falls in too many ways to resolve a step for each."""


@pytest.mark.parametrize("campaign", SMALL_DICE, ids=lambda campaign: campaign.system)
def test_staged_odds_equal_resolving_the_whole_step_for_every_fall_of_the_dice(campaign):
    game = game_of(campaign)
    fight = new_fight(campaign, game, campaign.encounters[1], RandomDice(0)).fight
    allowed = [attack_odds for attack_odds in all_attack_odds(game, fight) if attack_odds.allowed]
    assert allowed
    for attack_odds in allowed[::7]:
        hit, drop = Fraction(), Fraction()
        for way in branches(
            lambda dice, p=attack_odds: engine.resolve(game, fight, [p.action], dice)
        ):
            chance = Fraction(way.ways, way.out_of)
            hit += chance * any(event.kind == "hit" for event in way.result.events)
            drop += chance * after(fight, way.result).combatants[attack_odds.action.target].out
        assert (attack_odds.hit, attack_odds.drop, sum(attack_odds.outcomes.values())) == (
            hit,
            drop,
            1,
        )


@pytest.mark.parametrize(("campaign", "encounter"), FIGHTS)
def test_a_log_survives_storage_and_replays_without_rules(campaign, encounter):
    history = fought(campaign, encounter)
    stored = msgspec.json.decode(msgspec.json.encode(history.steps), type=list[Step])
    assert stored == history.steps
    assert History(stored).fight == history.fight
    assert history.fight.decided


@pytest.mark.parametrize(("campaign", "encounter"), FIGHTS)
def test_undo_restores_each_earlier_state_and_redo_the_same_dice(campaign, encounter):
    history = fought(campaign, encounter)
    end = history.fight
    while history.can_undo:
        history.undo()
    assert history.fight == History(history.steps[:1]).fight
    while history.can_redo:
        history.redo()
    assert history.fight == end


@pytest.mark.parametrize(("campaign", "encounter"), FIGHTS)
def test_every_number_in_a_log_is_the_arithmetic_of_its_parts(campaign, encounter):
    events = (event for step in fought(campaign, encounter).steps for event in step.events)
    checked = Counter()
    for term in (row.term for event in events for top in event.working for row in rows(top)):
        if term.parts:
            added = sum(part.value for part in term.parts if part.unused is None) * term.times
            checked[term.value == added // (2 if term.halved else term.divisor)] += 1
    assert list(checked) == [True]
