"""A GM's own formulas read what no book's do, and a forecast must not remember too much of them."""

import pytest

from broquel.core.fight import attacks
from broquel.core.fight.actions import Attack
from broquel.core.game import Resolution
from broquel.forecast.tactics import Tactics
from broquel.systems.game_file import attack_rule
from tests.forecast.people import brawler, hero, job
from tests.forecast.test_quick_steps import changes, check_every_step
from tests.games.playing import table_of
from tests.table import Table

ROWS = [".........", "...h.....", ".........", ".....h...", "........."]
MARK = {"name": "Mark", "condition": "Marked", "turns": 2}


def two_ranks(count, when="", damage="1d6", **campaign):
    """So many on each side, each with a club that marks its target, and a bow."""
    sides = hero(hp=14, damage=damage), brawler("Orc", hp=12, ac=13, damage=damage)
    for sheet in sides:
        club = sheet["weapons"][0]
        bow = {**club, "name": "Bow", "kind": "ranged", "range": 6, "damage": "1d4+1"}
        sheet["weapons"] = [{**club, "then": [MARK]}, bow]
        if when:
            bonus = {"to": "damage", "add": 3, "when": when}
            sheet["traits"] = [{"name": "Knack", "modifiers": [bonus]}]
    combatants = [
        {"character": name, "at": [x + step * (n // 5), n % 5]}
        for name, x, step in (("Hero", 0, 1), ("Orc", 8, -1))
        for n in range(count)
    ]
    return Table("d20", *sides, combatants=combatants, board={"rows": ROWS}, **campaign)


def check_either_order(table, fights=6):
    def logs(numbers):
        simulator = job(table, tactics=Tactics()).simulator
        return {n: (simulator.play([n]), changes(simulator.events)) for n in numbers}

    assert logs(range(fights)) == logs(reversed(range(fights)))


@pytest.mark.parametrize(
    "when", ["own_turn", "target.waiting", "ally_distance < 2", 'holding("Marked")', "in_cover"]
)
def test_in_a_crowd_a_modifier_reads_the_turn_and_the_others(when):
    assert check_every_step(two_ranks(9, when).campaign, 2) > 100


@pytest.mark.parametrize("when", ["ally_distance < 2", 'gave("Marked")'])
def test_no_plan_depends_on_earlier_fights_through_a_modifier(when):
    check_either_order(two_ranks(2, when))


@pytest.mark.parametrize("when", ['gave("Marked")', 'holding("Marked")', "moved > 1"])
def test_nor_through_a_house_rule(when):
    result = {"key": "heavy", "when": when, "damage": "damage + 4"}
    check_either_order(two_ranks(2, house_rules={"results": [result]}))


def test_nor_through_damage_that_adds_a_distance():
    check_either_order(two_ranks(3, damage="ally_distance"))


def test_a_rule_that_is_played_often_never_has_too_many_ways(monkeypatch):
    monkeypatch.setattr(attack_rule, "MAX_WAYS", 5)
    sword = {"id": "sword", "name": "Sword", "damage": "1"}
    sheets = ({"name": n, "hp": 9, "attributes": {"Might": 9}, "weapons": [sword]} for n in "AB")
    table = table_of("fencing", *sheets)
    rule = attacks.rule_for(table.game, table.fight, Attack("c1", "c2", "sword"))
    for _ in range(20):
        resolution = Resolution(table.game, table.fight, table.dice)
        assert rule.apply(resolution, rule.test(table.dice), table.dice).damage == 1
