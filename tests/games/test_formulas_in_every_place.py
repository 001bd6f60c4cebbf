"""A formula has the same value wherever a game puts it. Python works out what is expected."""

from random import Random

import pytest

from broquel.core.fight import pools
from tests.table import Table

OWN = {"STR": 5, "DEX": -2, "NIL": 0, "guard": 3, "part": 7}
OTHERS = {"STR": 2, "DEX": 6, "NIL": 0, "guard": 8, "part": -4}
FUNCTIONS = {
    "half": lambda n: n // 2,
    "divided": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else 0,
    "chosen": lambda test, a, b: a if test else b,
}
FORMS = (
    *((form, form) for form in ("({} + {})", "({} - {})", "({} * {})", "(-{})", "({} > {})")),
    *((form, form) for form in ("half({})", "abs({})", "mod({}, {})")),
    *((form, form) for form in ("max({}, {})", "min({}, {})", "max({}, {}, {})") * 2),
    ("({} / (NIL + {}))", "divided({}, {})"),
    ("if({}, {}, {})", "chosen({}, {}, {})"),
)


def random_formula(random, depth):
    """As a game has it, where `@` stands before each name, and in Python."""
    if depth == 0 or random.random() < 0.1:
        name = random.choice([*OWN, "0", "1", "4"])
        return (name if name.isdigit() else f"@{name}"), name
    ours, pythons = random.choice(FORMS)
    parts = [random_formula(random, random.randrange(depth)) for _ in range(ours.count("{}"))]
    if ours.startswith("mod"):  # A divisor that is always 0 is refused.
        parts[1] = (f"NIL + {parts[1][0]}", parts[1][1])
    return ours.format(*(a for a, _ in parts)), pythons.format(*(b for _, b in parts))


def table_with(numbers=(), **parts):
    listed = [
        {"key": "guard", "name": "Guard", "formula": "STR + DEX"},
        {"key": "part", "formula": "STR - DEX"},
        *numbers,
    ]
    game = {"broquel_game": 1, "key": "any", "name": "Any", "numbers": listed, **parts}
    game["attributes"] = [{"key": key} for key in ("STR", "DEX", "NIL")]
    people = (
        {"name": name, "hp": 90_000, "weapons": [{"name": "W"}]}
        | {"attributes": {key: values[key] for key in ("STR", "DEX")}}
        for name, values in (("A", OWN), ("B", OTHERS))
    )
    return Table("any", *people, game=game)


def check(text, python):
    own, other = (int(eval(python, FUNCTIONS | values)) for values in (OWN, OTHERS))
    mine, its = text.replace("@", ""), text.replace("@", "target.")
    table = table_with(
        [
            {"key": "named", "name": "Named", "formula": mine},
            {"key": "bare", "formula": mine},
            {"key": "both", "name": "Both", "formula": "named - bare * 3 + half(bare)"},
            {"key": "attack", "formula": mine},
            {"key": "damage", "formula": mine},
        ],
        pools=[{"name": "Luck", "max": "bare + 1000"}],
        attack={"roll": mine, "against": its, "hits": "1", "protection": its},
        results=[{"key": "r", "damage": "damage + 1000", "when": "roll - against < 9000"}],
        consequences=[{"key": "c", "text": "Rolled {roll} and {against}; {bare}, {protection}."}],
    )
    assert table.stat("A", "Named").term.value == own
    assert table.stat("A", "Both").term.value == own - own * 3 + own // 2
    assert [pool.full for pool in pools.pools(table["A"])] == [own + 1000]
    odds = table.attack_odds("A", "B", "W")
    assert (odds.attack_rule.bonus.value, odds.mean) == (own, own + 1000 - other)
    assert f"Rolled {own} and {other}; {own}, {other}." in (
        table.attack("A", "B", "W").log().replace("−", "-")
    )
    assert 90_000 - table.hp("B") == own + 1000 - other
    taken = table_with(attack={"hits": "1", "taken": its}).attack("A", "B", "W")
    assert 90_000 - taken.hp("B") == max(0, other)
    rolled = [
        {"key": "extra", "formula": f"1d1 + {mine}"},
        {"key": "damage", "formula": "1000 + 3 * extra - extra + extra * STR"},
    ]
    table = table_with(rolled, attack={"hits": "1"}).attack("A", "B", "W")
    assert 90_000 - table.hp("B") == max(0, 1000 + 7 * (1 + own))


@pytest.mark.parametrize(
    "text", ["max(4, @STR)", "min(9, @STR)", "max(0, @DEX)", "-max(0, @DEX)", "min(@guard, 1)"]
)
def test_the_value_that_max_or_min_passes_over_does_not_count(text):
    check(text, text.replace("@", ""))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_formula(seed):
    check(*random_formula(Random(seed), 4))
