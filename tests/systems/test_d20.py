from fractions import Fraction

import pytest

from broquel.core.board.cover import Cover
from broquel.core.fight.actions import Cast
from broquel.core.fight.attack_odds import save_odds
from tests.table import Table, case_character

CLAW = {"name": "Claw", "to_hit": 5, "damage": "1d6+3", "type": "slashing"}
HERO = {"name": "Hero", "side": "player", "hp": 10, "ac": 10}
BLAST = "Estouro de chamas"


def gate(rulings=None, aiko=None, **sentinel):
    people = (
        case_character("d20-cover", "Aiko", **aiko or {}),
        case_character("d20-cover", "Sentinela", **sentinel),
    )
    return Table("d20", *people, rulings=rulings)


def beast(weapon=CLAW, **victim):
    return Table(
        "d20", {"name": "Beast", "hp": 9, "weapons": [weapon]}, {"name": "V", "hp": 50, **victim}
    )


@pytest.mark.parametrize(
    ("dex", "gear", "ac"),
    [
        (9, {}, 9),
        (18, {"armour": [{"name": "Scale", "base": 14, "max_dex": 2}]}, 16),
        (6, {"armour": [{"name": "Scale", "base": 14, "max_dex": 2}]}, 12),
        (6, {"armour": [{"name": "Plate", "base": 18, "max_dex": 0}]}, 18),
        (10, {"shields": [{"name": "Small", "bonus": 1}, {"name": "Large", "bonus": 2}]}, 12),
        (18, {"ac": 13, "shields": [{"name": "Large", "bonus": 2}]}, 13),
    ],
)
def test_armour_class(dex, gear, ac):
    assert Table("d20", {"name": "A", "attributes": {"DEX": dex}, **gear}).defence("A") == ac


def test_a_lost_shield_changes_a_computed_ac_and_not_a_typed_one():
    shields = [{"name": "Shield", "bonus": 2}]
    assert (
        gate(aiko={"shields": shields}).do("lose", who="Aiko", item="Shield").defence("Aiko") == 14
    )
    assert (
        gate(shields=shields).do("lose", who="Sentinela", item="Shield").defence("Sentinela") == 15
    )


def test_cover_raises_ac_by_two_and_four_or_as_ruled():
    def ac(table, cover):
        return table.attack_odds(
            "Aiko", "Sentinela", "Kunai", cover=cover
        ).attack_rule.defence.value

    assert [ac(gate(), cover) for cover in list(Cover)[:3]] == [15, 17, 19]
    assert ac(gate({"three_quarters_cover": 5}), Cover.THREE_QUARTERS) == 20


def test_ignoring_a_degree_leaves_higher_ones_whole():
    table = gate(aiko={"weapons": [{"name": "Kunai", "kind": "ranged", "ignores_cover": "half"}]})
    prospects = (
        table.attack_odds("Aiko", "Sentinela", "Kunai", cover=cover) for cover in list(Cover)[1:3]
    )
    assert [attack_odds.attack_rule.defence.value for attack_odds in prospects] == [15, 19]


def test_only_the_best_source_of_cover_counts():
    table = gate(
        traits=[{"name": "Smoke", "modifiers": [{"to": "has_cover", "degree": "three_quarters"}]}]
    )
    assert (
        table.attack_odds("Aiko", "Sentinela", "Kunai", cover=Cover.HALF).attack_rule.defence.value
        == 19
    )


def test_one_always_misses_and_twenty_always_hits_with_the_dice_twice():
    assert beast(ac=1).attack("Beast", "V", "Claw", attack=1).hp("V") == 50
    assert beast(ac=40).attack("Beast", "V", "Claw", attack=20, damage=12).hp("V") == 35


def test_damage_is_never_below_zero():
    weak = {**CLAW, "damage": "1d4-3"}
    assert beast(weak).attack("Beast", "V", "Claw", attack=15, damage=1).hp("V") == 50


def test_advantage_and_disadvantage_cancel_however_many():
    table = beast(ac=16).do("condition", target="V", name="Restrained")
    assert table.attack_odds("Beast", "V", "Claw").hit == Fraction(3, 4)
    table.do("condition", target="V", name="Prone")
    assert table.attack_odds("Beast", "V", "Claw", advantage=-1).hit == Fraction(1, 2)


def test_each_type_of_a_mixed_attack_meets_resistance_on_its_own():
    extra = [{"damage": "1d6", "type": "fire"}, {"damage": "1d6", "type": "cold"}]
    table = beast(
        {**CLAW, "extra_damage": extra},
        resistant=["slashing"],
        vulnerable=["Fire"],
        immune=["cold"],
    )
    assert table.attack("Beast", "V", "Claw", attack=15, damage=[4, 5, 6]).hp("V") == 50 - 3 - 10


@pytest.mark.parametrize(("properties", "dealt"), [([], 3), (["adamantine"], 3), (["silvered"], 7)])
def test_a_resistance_can_except_kinds_of_weapon(properties, dealt):
    resistant = [{"type": "slashing", "except": ["magical", "silvered"]}]
    table = beast({**CLAW, "properties": properties}, resistant=resistant)
    assert table.attack("Beast", "V", "Claw", attack=15, damage=4).hp("V") == 50 - dealt


def test_a_save_halves_before_resistance_does():
    dice = {"damage": 15, "saves": {"Sentinela": 13}}
    table = gate(resistant=["fire"]).do(
        "effect", who="Aiko", using=BLAST, targets=["Sentinela"], dice=dice
    )
    assert table.hp("Sentinela") == 40 - 3


def test_one_damage_roll_serves_all_targets():
    dice = {"damage": 9, "saves": {"Sentinela": 2, "Aiko": 8}}
    table = gate().do("effect", who="Aiko", using=BLAST, targets=["Sentinela", "Aiko"], dice=dice)
    assert (table.hp("Sentinela"), table.hp("Aiko")) == (31, 23)


def test_cover_helps_dexterity_saves_alone():
    def escapes(save):
        table = gate(aiko={"effects": [{"id": "e", "name": "E", "save": save, "dc": 14}]})
        action = Cast("c1", "e", ("c2",), cover={"c2": Cover.HALF})
        (target_odds,) = save_odds(table.game, table.fight, action)[1]
        return target_odds.needs, target_odds.escapes

    assert (escapes("DEX"), escapes("CON")) == ((11, Fraction(1, 2)), (14, Fraction(7, 20)))


def test_total_cover_stops_an_area_unless_it_spreads():
    step = {"who": "Aiko", "targets": ["Sentinela"], "cover": "total"}
    dice = {"damage": 8, "saves": {"Sentinela": 9}}  # 9 + 1 + 4 saves against 14.
    assert gate().do("effect", using=BLAST, dice=dice, **step).hp("Sentinela") == 40
    assert gate().do("effect", using="Névoa ácida", dice=dice, **step).hp("Sentinela") == 36


def test_temporary_hit_points_go_first_and_do_not_stack():
    table = beast().do("heal", target="V", amount=5, temporary=True)
    table.do("heal", target="V", amount=3, temporary=True).do("damage", target="V", amount=7)
    assert table.hp("V") == 48


def dying(death_saves=True):
    table = Table(
        "d20",
        {"name": "Beast", "hp": 9, "weapons": [CLAW]},
        HERO,
        rulings={"death_saves": death_saves},
    )
    return table.do("start", dice={"Beast": 15, "Hero": 5}).do("damage", target="Hero", amount=10)


def save(table, *rolls):
    for roll in rolls:
        table.do("death_save", who="Hero", dice={"death_save": roll})
    return table


def test_a_dying_player_keeps_its_turn_only_with_the_ruling():
    assert (dying().next(), dying(False).next()) == (("Hero", 1), ("Beast", 2))


@pytest.mark.parametrize(("rolls", "state"), [((10, 9, 12, 19), "stable"), ((9, 1), "dead")])
def test_three_death_saves_of_a_kind_end_them(rolls, state):
    table = save(dying(), *rolls)
    assert str(table.game.health.gauge(table["Hero"]).label) == state
    assert table.next() == ("Beast", 2)


def test_a_natural_twenty_brings_the_dying_back_with_a_clean_count():
    assert save(dying(), 5, 20)["Hero"].health == {"hp": 1, "max": 10}


def test_a_hit_on_the_dying_is_a_failure_and_a_critical_two():
    table = dying().attack("Beast", "Hero", "Claw", attack=20, damage=2)
    assert table["Hero"].health["failures"] == 2


def test_hiding_needs_cover_and_a_test_and_ends_on_attacking():
    table = gate(skills={"Perception": 4})
    assert "no cover" in table.tries("hide", who="Aiko")
    table.do("cover", target="Aiko", cover="half")
    assert table.do("hide", who="Aiko", dice={"stealth": 10}).conditions("Aiko") == []
    assert table.do("hide", who="Aiko", dice={"stealth": 11}).conditions("Aiko") == ["Hidden"]
    assert table.attack_odds("Aiko", "Sentinela", "Kunai").hit == 1 - Fraction(2, 5) ** 2
    assert table.attack_odds("Sentinela", "Aiko", "Lança").hit == Fraction(9, 20) ** 2
    assert table.attack("Aiko", "Sentinela", "Kunai").conditions("Aiko") == []


def test_a_failed_save_gives_the_hits_condition_for_its_turns():
    rider = {"name": "Venom", "save": "CON", "dc": 12, "condition": "Poisoned", "turns": 1}
    table = beast({**CLAW, "on_hit": [rider]}).do("start", dice={"Beast": 15, "V": 5})
    table.attack("Beast", "V", "Claw", attack=15)
    assert any(event.follow_up for event in table.history.done[-1].events)
    table.do("effect", who="Beast", using="Venom", targets=["V"], dice={"saves": {"V": 11}})
    table.next()
    assert table.conditions("V") == ["Poisoned"]
    table.next()
    assert table.conditions("V") == []
