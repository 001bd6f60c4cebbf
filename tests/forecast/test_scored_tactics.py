"""What sound play does, in fights small enough for the best choice to be plain."""

from contextlib import suppress
from random import Random

import pytest

from broquel.core.fight.actions import Attack, Cast, Move, SetDoor, Special
from broquel.core.rolling import RandomDice
from broquel.forecast.autoplay import ExplainedSteps, SimulatedFight, play_out
from broquel.forecast.forecast_request import ForecastRequest
from broquel.forecast.omissions import omissions
from broquel.forecast.scoring import OptionScorer
from broquel.forecast.tactics import Tactician, Tactics, turn_actions
from broquel.systems.d20 import spells
from tests.forecast.people import brawler, hero, placed
from tests.table import Table

BOW = {"name": "Bow", "kind": "ranged", "to_hit": 3, "damage": "1d8", "range": 30}
BLAST = {"name": "Blast", "damage": "8d6", "save": "DEX", "dc": 14, "burst": 2, "range": 20}
HOLD = {"name": "Hold", "save": "WIS", "dc": 19, "condition": "Paralysed", "concentration": True}


def fight(*people, rows=None, rulings=None, walls=(), **places):
    """They act in the order given."""
    board = {"rows": rows, "walls": list(walls)} if rows else None
    listed = placed(**places) if places else None
    table = Table("d20", *people, combatants=listed, board=board, rulings=rulings or {})
    return table.do("start", dice={p["name"]: 19 - 3 * n for n, p in enumerate(people)})


def play(table, who, tactic="sound"):
    actions = turn_actions(table.game, table.fight, table[who].id, tactic, Random(1))
    table.act(*actions)
    return actions


def told(table, actions):
    """Each ability that was used, with the names of its targets."""
    everyone = table.fight.combatants
    return [
        (
            everyone[a.who].profile(a.using).name,
            *(everyone[id].name for id in ((a.target,) if isinstance(a, Attack) else a.targets)),
        )
        for a in actions
        if isinstance(a, Attack | Cast)
    ]


def played(table, steps, tactic="sound", seed=1):
    """The text of the first steps of a simulation."""
    tactician = Tactician(OptionScorer(table.game, table.fight), table.fight, Tactics(usual=tactic))
    explained = ExplainedSteps(tactician, table.fight, RandomDice(seed))
    with suppress(StopIteration):
        SimulatedFight(tactician, explained, Random(1)).play(iter(range(steps)).__next__)
    for step in explained.steps[:steps]:
        table.history.push(step)
    return table.log()


def test_it_goes_for_the_enemy_that_does_most_harm_for_its_health():
    table = fight(hero(), brawler("Wall", hp=10, damage="1"), brawler("Blade", hp=12, damage="3d6"))
    assert told(table, play(table, "Hero")) == [("Club", "Blade")]


def test_an_area_is_laid_on_enemies_and_clear_of_allies():
    people = hero(effects=[BLAST]), hero("Ana"), brawler("A", hp=99), brawler("B", hp=99)
    table = fight(*people, rows=["." * 14] * 7, Hero=[0, 3], Ana=[7, 3], A=[8, 3], B=[9, 3])
    play(table, "Hero")
    assert (table.hp("Ana"), table.hp("Hero")) == (10, 10)
    assert "A fails to save." in table.log() or "A saves." in table.log()
    assert "B fails to save." in table.log() or "B saves." in table.log()


def test_it_holds_a_strong_enemy_and_then_keeps_its_concentration():
    foes = [brawler(name, hp=200, damage="6d6") for name in "AB"]
    table = fight(hero(effects=[HOLD]), *foes)
    actions = turn_actions(table.game, table.fight, "c1", "sound", Random(1))
    assert told(table, actions) == [("Hold", "A")]
    table.act(*actions, **{"save.c2": 1})
    table.next(3)
    assert told(table, play(table, "Hero"))[0][0] == "Club"


def test_it_raises_the_fallen_with_its_bonus_action_and_still_attacks():
    word = {"name": "Word", "heal": "1d4 + 3", "takes": "bonus_action"}
    table = fight(
        hero(effects=[word]), hero("Ana"), brawler("Orc", hp=50), rulings={"death_saves": True}
    )
    table.do("damage", target="Ana", amount=10)
    assert told(table, play(table, "Hero")) == [("Club", "Orc"), ("Word", "Ana")]


def test_a_multiattack_goes_on_to_another_when_its_target_falls():
    routine = [{"name": "Twice", "attacks": [{"with": "Club", "count": 2}]}]
    killer = hero(to_hit=30, damage="20", multiattacks=routine)
    assert "B is out." in played(fight(killer, brawler("A"), brawler("B")), 2, seed=3)


def test_legendary_actions_are_spent_as_other_turns_end():
    tail = {"name": "Tail", "to_hit": 5, "damage": "1", "takes": "legendary_action"}
    legend = {"name": "Legend", "modifiers": [{"to": "budget.legendary_action", "add": 1}]}
    dragon = brawler("Dragon", hp=500, damage="1", traits=[legend])
    dragon["weapons"].append(tail)
    log = played(fight(hero(hp=99), hero("Ana", hp=99), dragon), 7)
    assert log.count("with Tail") == log.count("Dragon attacks") - 1 == 1


def test_it_opens_a_door_that_is_in_its_way():
    wall = [{"from": [4, 0], "to": [4, 1]}, {"from": [4, 2], "to": [4, 3]}]
    door = {"from": [4, 1], "to": [4, 2], "door": "closed"}
    table = fight(
        hero(), brawler("Orc"), rows=["." * 9] * 3, walls=[*wall, door], Hero=[0, 0], Orc=[8, 0]
    )
    assert [type(action) for action in play(table, "Hero")] == [Move, SetDoor]
    assert [wall.door for wall in table.fight.grid.walls if wall.door] == ["open"]


def test_a_shooter_takes_cover_from_a_shooter():
    rows = ["............", ".h..........", ".h..........", ".h..........", "............"]
    archers = hero(weapons=[BOW]), brawler("Orc", weapons=[BOW])
    table = fight(*archers, rows=rows, Hero=[2, 2], Orc=[11, 2])
    play(table, "Hero")
    assert table.attack_odds("Orc", "Hero", "Bow").context.cover_result.degree


def test_it_waits_out_of_reach_to_strike_first_and_not_for_ever():
    table = fight(hero(), brawler("Orc"), rows=["." * 12], Hero=[0, 0], Orc=[11, 0])
    play(table, "Hero")
    assert table["Hero"].at == (3, 0)  # The Orc moves 6 and reaches 1, so it threatens from 4.
    play_out(table.game, table.history, RandomDice(1), 1)
    assert table.fight.decided


def past_a_guard(rows):
    """The Mage is worth ten times the Guard, who stands beside the straight way to it."""
    people = hero(), brawler("Guard", hp=99, damage="1"), brawler("Mage", hp=3, damage="6d6")
    return fight(*people, rows=rows, Hero=[0, 1], Guard=[2, 0], Mage=[6, 1])


def test_it_walks_round_an_enemys_reach():
    table = past_a_guard(["." * 7] * 3)
    move, attack = play(table, "Hero")
    assert told(table, [attack]) == [("Club", "Mage")]
    assert [y for x, y in move.route if 1 <= x <= 3] == [2, 2, 2]


def test_it_runs_through_an_enemys_reach_where_that_is_worth_it_and_there_is_no_other_way():
    table = past_a_guard(["." * 7] * 2)
    assert told(table, play(table, "Hero")) == [("Club", "Mage")]


def test_it_walks_round_an_area_that_harms():
    thorns = {"name": "Thorns", "damage": "2d4", "cube": 1, "range": 9, "stays": ["enters"]}
    people = brawler("Druid", effects=[{**thorns, "lasts": 10}]), hero()
    table = fight(*people, rows=["." * 7] * 3, Hero=[0, 1], Druid=[6, 1])
    druid = table["Druid"]
    table.act(Cast(druid.id, druid.held("effects")[0].id, origin=(3, 1)))
    table.next()
    assert told(table, play(table, "Hero")) == [("Club", "Druid")]
    assert table.hp("Hero") == 10


def test_the_far_stronger_side_attacks_rather_than_boost_itself():
    focus = {"name": "Focus", "affects": "self", "turns": 3, "gives": [{"to": "attack", "add": 9}]}
    table = fight(hero(effects=[focus], damage="9d6"), brawler("Rat", hp=20, damage="1"))
    assert told(table, play(table, "Hero")) == [("Club", "Rat")]


def test_one_who_is_prone_stands_up_first():
    table = fight(hero(), brawler("Orc")).do("condition", target="Hero", name="Prone")
    assert [type(action) for action in play(table, "Hero")] == [Special, Attack]


def whole_fight(table):
    play_out(table.game, table.history, RandomDice(1), 1)
    return [str(event.text) for step in table.history.steps for event in step.events if event.text]


def test_an_action_surge_gives_a_second_multiattack():
    fighter = hero(**{"class": "fighter", "class_level": 5})
    log = whole_fight(fight(fighter, brawler("Wall", hp=90, weapons=[])))
    first_turn = log[: log.index("The turn of Wall")]
    assert first_turn.count("Hero attacks Wall with Club.") == 4


def test_a_bonus_action_of_two_attacks_makes_both():
    flurry = {"name": "Flurry", "to_hit": 3, "damage": "1", "takes": "bonus_action"}
    monk = hero()
    monk["weapons"].append({**flurry, "target_count": 2})
    table = fight(monk, brawler("Orc", hp=99))
    assert told(table, play(table, "Hero")) == [("Club", "Orc"), *[("Flurry", "Orc")] * 2]


@pytest.mark.parametrize(("apart", "used"), [(1, [("Fury",), ("Club", "Orc")]), (20, [])])
def test_a_free_boost_comes_before_its_attacks_or_not_at_all(apart, used):
    fury = {"name": "Fury", "takes": "free", "affects": "self", "turns": 1, "until": "start"}
    fury["gives"] = [{"to": "advantage", "when": "own_turn"}]
    people = hero(effects=[fury]), brawler("Orc", hp=99)
    table = fight(*people, rows=["." * 21], Hero=[0, 0], Orc=[apart, 0])
    assert told(table, play(table, "Hero")) == used


def test_of_two_sure_kills_it_takes_the_stronger_weapon():
    knight = hero(damage="5")
    knight["weapons"].append({"name": "Maul", "to_hit": 3, "damage": "9"})
    table = fight(knight, brawler("Rat", hp=2))
    assert told(table, play(table, "Hero")) == [("Maul", "Rat")]


def test_it_does_not_spend_on_itself_what_spares_its_user():
    cheer = {"name": "Cheer", "takes": "bonus_action", "spares_user": True, "uses": 1}
    cheer["gives"] = [{"to": "defence", "add": 5}]
    table = fight(hero(effects=[cheer], damage="9d6"), hero("Ana"), brawler("A", hp=90))
    assert ("Cheer", "Ana") in told(table, play(table, "Hero"))


def test_it_banishes_one_of_two_and_lets_it_back_once_the_other_has_fallen():
    banish = {**spells.find("Banishment").item(), "dc": 40}
    mage = hero(hp=500, effects=[banish, {"name": "Bolt", "damage": "20"}])
    log = whole_fight(
        fight(mage, brawler("Giant", hp=90, damage="9d6"), brawler("Rat", weapons=[]))
    )
    assert log.count("Hero uses Banishment.") == 1
    assert log.index("Rat is out.") < log.index("Banished ends for Giant.") < log.index("Round 4")
    assert "Giant takes no damage." not in log


def test_it_steps_over_the_fallen_where_there_is_no_other_way():
    table = fight(
        hero(), brawler("A"), brawler("B", speed=0), rows=["." * 4], Hero=[0, 0], A=[1, 0], B=[3, 0]
    )
    table.do("damage", target="A", amount=10)
    play_out(table.game, table.history, RandomDice(1), 1)
    assert table.fight.decided


@pytest.mark.parametrize(("is_allowed", "at", "attacks"), [(True, (2, 0), 1), (False, (0, 0), 0)])
def test_it_walks_through_an_ally_where_the_ruling_allows(is_allowed, at, attacks):
    places = {"Hero": [0, 0], "Ana": [1, 0], "A": [3, 0]}
    people, rulings = (hero(), hero("Ana"), brawler("A")), {"through_allies": is_allowed}
    table = fight(*people, rows=["...."], rulings=rulings, **places)
    assert told(table, play(table, "Hero")) == [("Club", "A")] * attacks
    assert table["Hero"].at == at


@pytest.mark.parametrize(("tactic", "target"), [("sound", "Ana"), ("ruthless", "Hero")])
def test_only_ruthless_play_attacks_the_dying(tactic, target):
    people = brawler("Orc"), hero(damage="9d6"), hero("Ana", hp=500, damage="1")
    table = fight(*people, rulings={"death_saves": True}).do("damage", target="Hero", amount=10)
    assert told(table, play(table, "Orc", tactic)) == [("Club", target)]


def test_a_shot_beside_an_enemy_is_weighed_in_a_fight_of_more_than_two():
    people = hero(weapons=[BOW]), hero("Ana"), brawler("A")
    rulings = {"shots_in_melee": True}
    table = fight(*people, rows=["...."], rulings=rulings, Hero=[0, 0], Ana=[3, 0], A=[1, 0])
    archer = table["Hero"]
    (bow,) = (use for use in archer.profiles if use.name == "Bow")
    odds = OptionScorer(table.game, table.fight).attack_odds(
        archer, bow, table["A"], is_beside=True
    )
    # +3 against AC 12 hits on 12 faces of 20, and with disadvantage both dice must.
    assert float(odds.hit) == pytest.approx(0.6 * 0.6)


@pytest.mark.parametrize(
    "does",
    [{"gives": [{"to": "budget.action", "set": 0}]}, {"condition": "Ruled", "joins_giver": True}],
)
def test_it_takes_a_strong_enemys_turns_away(does):
    spell = {"name": "Order", "save": "WIS", "dc": 19, "turns": 3, **does}
    table = fight(hero("Ana", effects=[spell]), brawler("Ogre", hp=200))
    assert told(table, play(table, "Ana")) == [("Order", "Ogre")]


def test_a_ward_that_it_cannot_weigh_is_named_as_left_out():
    ward = {"on": "targeted", "automatic": True, "die": "1d20", "dc": 11, "stops": True}
    spell = {"name": "Doubles", "affects": "self", "gives_triggers": [ward]}
    table = fight(hero("Ana", effects=[spell]), brawler("Ogre"))
    assert [each.names for each in omissions(ForecastRequest(table.fight))] == [("Doubles",)]


REGENERATION = {
    "name": "Regeneration",
    "triggers": [
        {"on": "turn_start", "when": 'not has("Burnt")', "heal": "10"},
        {"on": "damaged", "when": 'damage_type("fire")', "condition": "Burnt", "turns": 1},
    ],
}


def test_it_burns_one_who_regenerates_though_its_club_does_more():
    ana = hero("Ana", damage="1d6 + 2")
    ana["weapons"].append({"name": "Torch", "to_hit": 3, "damage": "1d4", "type": "fire"})
    table = fight(ana, brawler("Troll", hp=60, traits=[REGENERATION]))
    assert told(table, play(table, "Ana")) == [("Torch", "Troll")]
    table = fight(ana, brawler("Ogre", hp=60))
    assert told(table, play(table, "Ana")) == [("Club", "Ogre")]


def test_an_enemy_just_behind_a_wall_does_not_keep_it_from_the_door():
    wall = [{"from": [4, 0], "to": [4, 2]}, {"from": [4, 2], "to": [4, 3], "door": "closed"}]
    table = fight(hero(), brawler("Orc"), rows=["." * 9] * 3, walls=wall, Hero=[3, 0], Orc=[4, 0])
    assert [type(action) for action in play(table, "Hero")] == [Move, SetDoor]


def test_it_raises_the_fallen_before_a_spell_that_would_rule_that_out():
    word = {"name": "Word", "level": 1, "heal": "1d4 + 3", "takes": "bonus_action"}
    caster = hero(effects=[word, {**BLAST, "level": 1}], slots={"1": 4})
    table = fight(caster, hero("Ana"), brawler("Orc", hp=50), rulings={"death_saves": True})
    table.do("damage", target="Ana", amount=10)
    assert told(table, play(table, "Hero")) == [("Word", "Ana"), ("Club", "Orc")]
