"""Uncached exact odds, against icepool's first call for the same distribution.

Each figure is the median of 9 fresh processes. In each, imports, the parsing of the game's formulas
and the sheets come first, and the clock covers one call, from the attack to its exact fractions.
The two results must be equal.
"""

import json
import statistics
import sys
import time
from fractions import Fraction
from importlib import import_module

from tests.benchmarks.measuring import Ratio, run_python

RUNS = 9
CLUB = {"name": "W", "to_hit": 6, "damage": "2d8+4", "type": "bludgeoning"}
BITE = {
    "name": "W",
    "to_hit": 14,
    "damage": "2d10+8",
    "type": "piercing",
    "extra_damage": [{"damage": "2d6", "type": "fire"}],
}
ATTACKS = {
    "sword": "Iria's sword",
    "club": "an Ogre's club",
    "bite": "an Adult Red Dragon's bite with advantage",
    "pool": "a pool of 20 dice against 20",
}


def load_rules(game):
    """What a game does once, when it first attacks. It stands for importing a game's Python."""
    import_module("broquel.systems.game_file.attack_rule")
    return game.reads, game.results


def ours(attack):
    from broquel.core import dice
    from tests.table import Table, case_character

    if attack == "sword":
        table = Table("2d6", *(case_character("2d6-duel", name) for name in ("Iria", "Salteador")))
        names, advantage = ("Iria", "Salteador", "Espada curta"), 0
    else:
        attacker = {"name": "A", "hp": 1, "weapons": [CLUB if attack == "club" else BITE]}
        table = Table("d20", attacker, {"name": "Knight", "hp": 52, "ac": 18})
        names, advantage = ("A", "Knight", "W"), int(attack == "bite")
    load_rules(table.game)
    dice.parse.cache_clear()
    dice.weights.cache_clear()
    return lambda: table.attack_odds(*names, advantage=advantage).outcomes


def theirs(attack):
    from icepool import d, highest

    def d20(roll, bonus, damage):
        hit, critical = damage(1), damage(2)
        return roll.map(lambda n: critical if n == 20 else hit if n > 1 and n + bonus >= 18 else 0)

    def die():
        if attack == "sword":
            return (2 @ d(6) + 4 >= 12).if_else((d(6) + 3 - 2).clip(1), 0)
        if attack == "club":
            return d20(d(20), 6, lambda times: (2 * times) @ d(8) + 4)
        return d20(
            highest(d(20), d(20)), 14, lambda times: (2 * times) @ d(10) + 8 + (2 * times) @ d(6)
        )

    def fractions():
        result = die()
        return {outcome: Fraction(n, result.denominator()) for outcome, n in result.items()}

    return fractions


def pools(side):
    """20 dice against 20, in the pool starter."""
    if side == "theirs":
        from icepool import d

        def fractions():
            successes = 20 @ (d(6) >= 5).if_else(1, 0)
            result = (successes - successes).map(lambda n: 3 + n - 1 if n > 0 else 0)
            return {outcome: Fraction(n, result.denominator()) for outcome, n in result.items()}

        return fractions
    from broquel.core import dice
    from tests.table import Table

    weapon = {"name": "W", "skill": "Blades", "damage": "3"}
    attacker = {"name": "A", "hp": 1, "attributes": {"BODY": 10}, "skills": {"Blades": 10}}
    target = {"name": "B", "hp": 9, "attributes": {"AGILITY": 20}}
    armour = {"name": "Vest", "points": 1}
    table = Table("pool", attacker | {"weapons": [weapon]}, target | {"armour": [armour]})
    load_rules(table.game)
    dice.weights.cache_clear()
    return lambda: table.attack_odds("A", "B", "W").outcomes


def measure():
    ratios = []
    for attack, name in ATTACKS.items():
        runs = [
            [json.loads(run_python("-m", __name__, side, attack)[1]) for side in ("ours", "theirs")]
            for _ in range(RUNS)
        ]
        assert all(mine["odds"] == other["odds"] for mine, other in runs)
        times = (statistics.median(run[side]["ms"] for run in runs) for side in (0, 1))
        ratios.append(Ratio(f"Exact odds: {name}", *times, limit=1 if attack == "pool" else 1.5))
    return ratios


if __name__ == "__main__":
    side, attack = sys.argv[1:]
    call = pools(side) if attack == "pool" else {"ours": ours, "theirs": theirs}[side](attack)
    start = time.perf_counter()
    odds = call()
    elapsed = (time.perf_counter() - start) * 1000
    print(json.dumps({"ms": elapsed, "odds": {n: str(chance) for n, chance in odds.items()}}))
