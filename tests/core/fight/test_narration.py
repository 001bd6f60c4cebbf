"""What the players' log keeps back."""

import pytest

from tests.table import Table

HERO = {"name": "Hero", "side": "player", "hp": 50}
DART = {"name": "Dart", "kind": "ranged", "damage": "1d12+7"}


def is_kept_back(table, text):
    return text in table.log() and text not in table.log(for_players=True)


@pytest.mark.parametrize(("system", "typed"), [("2d6", {}), ("d20", {"to_hit": 0})])
def test_an_enemys_damage_dice(system, typed):
    table = Table(system, HERO, {"name": "Imp", "hp": 5, "weapons": [DART | typed]})
    table.attack("Imp", "Hero", "Dart", attack=12, damage=2)
    assert is_kept_back(table, "1d12")
    assert "Hero takes 9 damage" in table.log(for_players=True)


def test_the_dice_of_an_enemys_effect():
    imp = {"name": "Imp", "hp": 5, "effects": [{"name": "Hex", "damage": "1d12"}]}
    table = Table("d20", HERO, imp).do("effect", who="Imp", using="Hex", targets=["Hero"])
    assert is_kept_back(table, "1d12")


def test_an_enemys_resistance():
    table = Table("d20", HERO, {"name": "Imp", "hp": 9, "resistant": ["fire"]})
    assert is_kept_back(table.do("damage", target="Imp", amount=8, type="fire"), "resistance")


def test_an_enemys_temporary_hit_points_and_not_a_players():
    table = Table("d20", HERO, {"name": "Imp", "hp": 9})
    table.do("heal", target="Imp", amount=13, temporary=True)
    table.do("heal", target="Hero", amount=4, temporary=True)
    assert (is_kept_back(table, "13"), is_kept_back(table, "4 temporary")) == (True, False)


def test_a_secret_caster_and_not_the_wall_that_it_raises():
    wall = {"name": "Wall", "burst": 0, "creates": "total"}
    table = Table(
        "d20",
        {"name": "Imp", "hp": 9, "effects": [wall]},
        combatants=[{"character": "Imp", "at": [0, 0], "secret": True}],
        board={"rows": ["..."]},
    ).do("effect", who="Imp", using="Wall", origin=[2, 0])
    assert (is_kept_back(table, "Imp"), is_kept_back(table, "Wall raises")) == (True, False)
