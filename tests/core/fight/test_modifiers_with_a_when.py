from fractions import Fraction

import icepool
import pytest

from broquel.core.errors import BadInput
from broquel.core.fight.actions import Cast
from broquel.core.fight.attack_odds import save_odds
from broquel.core.formulas.vocabulary import Reads
from tests.forecast.people import brawler, by_engine, chance_near, hero, job, placed, px
from tests.table import Table


def trait(name, **modifier):
    return [{"name": name, "modifiers": [modifier]}]


PACK = trait("Pack", to="advantage", when="ally_beside_target")
PLAIN, BETTER = Fraction(3, 5), 1 - Fraction(2, 5) ** 2  # +3 against AC 12 needs a 9.


def pack(**setting):
    return Table("d20", brawler("Wolf", traits=PACK), brawler("Cub"), hero(), **setting)


def test_advantage_needs_an_ally_beside_the_target_that_can_act():
    listed = placed(Wolf=[0, 0], Hero=[1, 0], Cub=[3, 1])
    table = pack(combatants=listed, board={"rows": ["....", "...."]})
    assert table.attack_odds("Wolf", "Hero", "Club").hit == PLAIN
    table.do("move", who="Cub", to=[2, 1])
    assert table.attack_odds("Wolf", "Hero", "Club").hit == BETTER
    assert "Pack: gives advantage" in table.attack("Wolf", "Hero", "Club", attack=2).log()
    table.do("condition", target="Cub", name="Stunned")
    assert table.attack_odds("Wolf", "Hero", "Club").hit == PLAIN


def test_with_no_board_any_standing_ally_is_beside_the_target():
    table = pack()
    assert table.attack_odds("Wolf", "Hero", "Club").hit == BETTER
    assert table.attack_odds("Wolf", "Cub", "Club").hit == PLAIN
    table.do("damage", target="Cub", amount=10)
    assert table.attack_odds("Wolf", "Hero", "Club").hit == PLAIN


def test_a_sheet_shows_the_modifier_that_waits_and_an_attack_counts_it():
    wary = trait("Wary", to="defence", set=18, when="ranged or hp <= half(max_hp)")
    table = Table("d20", hero(traits=wary), brawler("Thug"))
    assert table.defence("Hero") == 12
    table.attack("Thug", "Hero", "Club", attack=9, damage=5)
    assert "Wary 18: only when ranged or hp <= half(max_hp)" in table.log()
    assert table.attack("Thug", "Hero", "Club", attack=14, damage=5).hp("Hero") == 5


def test_added_dice_count_in_attacks_damage_and_criticals():
    traits = trait("Bless", to="attack", dice="1d4") + trait("Sly", to="damage", dice="2d6")
    table = Table("d20", hero(traits=traits), brawler("Thug", hp=99))

    def damage(die, added):
        hits = die > 1 and die + added + 3 >= 12
        return 6 @ icepool.d6 if die == 20 else 3 @ icepool.d6 if hits else 0

    expected = icepool.map(damage, icepool.d20, icepool.d4)
    outcomes = table.attack_odds("Hero", "Thug", "Club").outcomes
    assert outcomes == {n: expected.probability(n) for n in expected.outcomes()}
    assert table.attack("Hero", "Thug", "Club", attack=6, added=2, damage=18).hp("Thug") == 99
    assert table.attack("Hero", "Thug", "Club", attack=6, added=3, damage=18).hp("Thug") == 81


def test_a_save_takes_a_when_and_dice():
    traits = trait("Ward", to="save_advantage", when="magic") + trait(
        "Bane", to="save", dice="-1d4"
    )
    fire = {"id": "fire", "name": "Fire", "save": "DEX", "dc": 11, "damage": "4"}
    table = Table("d20", hero(effects=[fire]), brawler("Imp", traits=traits))
    (odds,) = save_odds(table.game, table.fight, Cast("c1", "fire", ("c2",)))[1]
    assert odds.escapes == (icepool.d20.highest(2) - icepool.d4 >= 11).probability(True)
    dice = {"saves": {"Imp": 12}, "added_to_saves": {"Imp": 2}}
    assert table.do("effect", who="Hero", using="Fire", targets=["Imp"], dice=dice).hp("Imp") == 6


def test_the_other_games_take_them_too():
    bold = trait("Bold", to="attack", dice="1d2", when="target.VL >= VL")
    table = Table("eido", px("Ana", traits=bold), px("Bea"))
    # A die beats another 15 times in 36; with +1, 21 times; with +2, 26.
    assert table.attack_odds("Ana", "Bea", "Knife").hit == Fraction(21 + 26, 72)
    keen = trait("Keen", to="attack", add=2, when="round = 0")
    table = Table(
        "2d6", {"name": "A", "hp": 5, "weapons": [{"name": "W"}], "traits": keen}, {"name": "B"}
    )
    assert table.attack_odds("A", "B", "W").hit == Fraction(30, 36)  # 5 or more on 2d6.
    assert table.do("start").attack_odds("A", "B", "W").hit == Fraction(21, 36)


@pytest.mark.parametrize(
    ("modifier", "error"),
    [
        ({"to": "speed", "add": 1, "when": "hp < 3"}, "when: “speed” is not part of an attack"),
        ({"to": "defence", "dice": "1d4"}, "dice: no dice can be added to “defence”"),
        ({"to": "attack", "when": "ally_besides"}, "“Odd”, modifiers, no. 1, when: “ally_besides”"),
    ],
)
def test_a_modifier_that_could_not_count_is_bad_input(modifier, error):
    with pytest.raises(BadInput, match=error):
        Table("d20", hero(traits=trait("Odd", **modifier)))


def test_the_forecast_plays_a_rule_that_reads_health():
    # The hero acts first. Only once it is hurt can it harm the thug, and then it kills on all
    # but a 1. It has two such tries unless the thug misses, which only gives it more.
    fury = trait("Fury", to="damage", add=50, when="hp < max_hp")
    ours = hero(hp=3, dex=99, to_hit=30, damage="1", traits=fury)
    table = Table("d20", ours, brawler("Thug", hp=50, to_hit=30, damage="1"))
    assert job(table).exact_tables is None
    assert by_engine(table, 200).players_win > 0.97


def test_the_forecast_gives_advantage_beside_an_ally():
    # The wolf has one attack before the hero, whose blast then fells both.
    wolf = brawler("Wolf", hp=1, dex=99, damage="10", traits=PACK)
    cub = brawler("Cub", hp=1, weapons=[])
    blast = {"name": "Blast", "damage": "9", "burst": 9}
    table = Table("d20", wolf, cub, hero(weapons=[], effects=[blast]))
    assert job(table).exact_tables is None
    assert chance_near(by_engine(table, 400).players_win, float(1 - BETTER), 400)


def test_the_tables_serve_a_when_that_reads_only_sheets_and_no_game_that_may_read_more(monkeypatch):
    slayer = trait("Slayer", to="damage", add=2, when="melee and target.size > size")
    table = Table("d20", hero(traits=slayer), brawler("Ogre", size=2))
    assert max(job(table).exact_tables.harms[0]) == 14  # A critical: 2d6 + 2.
    monkeypatch.setattr(table.game, "reads", Reads.EVERYTHING)
    assert job(table).exact_tables is None
