"""Games of other families, each only a file. Odds are checked against icepool."""

from fractions import Fraction

import icepool
from icepool import Die, d

from broquel.core.fight import pools
from broquel.core.languages import in_language
from tests.games.playing import fractions, table_of
from tests.table import Table


def bands():
    axe = [{"name": "Axe", "damage": "1d8"}, {"name": "Pick", "damage": "4", "pierce": 2}]
    armour = [{"name": "Hauberk", "plates": 2}]
    first = {"name": "A", "attributes": {"Grit": 1}, "weapons": axe}
    return table_of("bands", first, {"name": "B", "attributes": {"Grit": 6}, "armour": armour})


def test_bands_give_a_miss_half_damage_or_all():
    expected = (2 @ d(6) + 1).map(
        lambda roll: 0 if roll < 7 else ((d(8) if roll >= 10 else d(8) // 2) - 2).clip(0)
    )
    odds = bands().attack_odds("A", "B", "Axe")
    assert (odds.outcomes, str(odds.needs)) == (fractions(expected), "needs 6+")


def test_a_partial_success_costs_the_attacker_and_reads_in_the_files_translation():
    table = bands().attack("A", "B", "Axe", attack=6, damage=7)
    assert (table.hp("A"), table.hp("B")) == (9, 19)
    assert "Partial success: it hits B." in table.log()
    with in_language("pt"):
        assert "Sucesso parcial: " in table.log()


def test_armour_wears_with_each_blow_that_gets_through():
    table, seen = bands(), []
    for damage in (2, 5, 5, 5):
        table.attack("A", "B", "Axe", attack=12, damage=damage)
        seen.append((table.hp("B"), pools.pools(table["B"])[0].left))
    assert seen == [(20, 2), (17, 1), (13, 0), (8, 0)]
    assert bands().attack("A", "B", "Pick", attack=12).hp("B") == 16


def degrees():
    sword = [{"name": "Sword", "skill": "Blade", "damage": "1"}]
    first = {"name": "A", "hp": 9, "attributes": {"Might": 25}, "skills": {"Blade": 47}}
    second = {"name": "B", "hp": 30, "armour": [{"name": "Coat", "soak": "1d4"}]}
    return table_of("degrees", {**first, "weapons": sword}, second)


def test_degrees_an_attribute_that_adds_dice_and_rolled_armour():
    def harm(roll):
        dealt = 1 + 2 @ d(4) + 4 - roll // 10
        return 0 if roll > 47 else dealt if roll % 11 == 0 else (dealt - d(4)).clip(0)

    assert degrees().attack_odds("A", "B", "Sword").outcomes == fractions(d(100).map(harm))
    assert degrees().attack("A", "B", "Sword", attack=19, damage=5, protection=3).hp("B") == 24


def test_a_fumble_is_read_on_its_table():
    table = degrees().attack("A", "B", "Sword", attack=55, table=3)
    assert "Fumble: it misses B. A only stumbles." in table.log()
    assert table.attack("A", "B", "Sword", attack=99, table=6).conditions("A") == ["Sprawled"]
    assert table.attack_odds("A", "B", "Sword").hit == Fraction(27, 100)
    table.attack("A", "B", "Sword", attack=33, table=5)
    assert "has lost Sword" in table.tries("attack", who="A", target="B", using="Sword")


def steps():
    knife = [{"name": "Knife", "damage": "1d6"}]
    first = {"name": "A", "side": "player", "attributes": {"Fight": 8}, "weapons": knife}
    return table_of(
        "steps", first, {"name": "B", "attributes": {"Fight": 6, "Vigour": 6}, "weapons": knife}
    )


def test_step_dice_with_a_second_die_on_a_wound_track():
    def rank(damage):
        return (damage >= 3) + (damage >= 7)

    total = icepool.highest(d(8).explode(depth=9), d(6).explode(depth=9))
    expected = total.map(lambda n: 0 if n < 5 else ((2 if n >= 9 else 1) @ d(6)).map(rank))
    assert steps().attack_odds("A", "B", "Knife").outcomes == fractions(expected)


def test_wounds_spill_over_and_hinder_their_victim():
    table = steps()
    assert table.attack_odds("B", "A", "Knife").hit == Fraction(1, 6)
    for _ in range(3):
        table.attack("A", "B", "Knife", trait=2, luck=5, damage=3)
    assert (table["B"].health, table["B"].out) == ({"scratch": 2, "deep": 1}, False)
    assert table.attack_odds("B", "A", "Knife").hit == Fraction(1, 6)  # A 6 explodes to 7 or more.
    assert table.attack("B", "A", "Knife", trait=7, damage=2)["A"].health["scratch"] == 1
    assert "deep wound 1" in table.log()
    assert table.attack("A", "B", "Knife", trait=9, luck=1, damage=7)["B"].out


def test_opposed_pools_whose_margin_adds_dice_to_the_damage():
    first = {
        "name": "A",
        "hp": 9,
        "attributes": {"Melee": 3},
        "weapons": [{"name": "W", "edge": 1}],
    }
    table = table_of(
        "soak", first, {"name": "B", "hp": 9, "attributes": {"Melee": 2, "Stamina": 2}}
    )
    own, parry = Die([-1, 0, 0, 0, 0, 0, 0, 1, 1, 1]), Die([0] * 7 + [1] * 3)
    half = Die([0, 1])
    for edge, count in ((0, 4), (1, 5)):
        expected = (count @ own - 2 @ parry).map(
            lambda n: ((1 + n) @ half - 2 @ half).clip(0) if n > 0 else 0
        )
        assert table.attack_odds("A", "B", "W", advantage=edge).outcomes == fractions(expected)
    assert table.game.has_advantage


def test_a_number_that_is_ignored_counts_0_in_tests_and_differences():
    game = {
        "broquel_game": 1,
        "key": "own",
        "name": "Own",
        "attributes": [{"key": "Wit"}],
        "numbers": [
            {"key": "edge", "formula": "Wit", "ignored": [{"when": "1", "because": "asleep"}]},
            {"key": "defence", "name": "Guard", "formula": "10 - edge + if(edge > 0, 100, 0)"},
        ],
    }
    assert Table("own", {"name": "A", "attributes": {"Wit": 3}}, game=game).defence("A") == 10
