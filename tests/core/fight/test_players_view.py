"""What the players' view keeps back."""

import pytest

from broquel.core.fight import actions as do
from broquel.core.fight.players_view import PlayersView
from broquel.core.fight.state import Timer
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


IMP = {"name": "Imp", "hp": 9}


def with_imps(*secrets):
    imps = [{"character": "Imp", "secret": secret} for secret in secrets]
    return Table("d20", HERO, IMP, combatants=[{"character": "Hero"}, *imps])


def seen(table):
    return list(PlayersView(table.game, table.history).fight.combatants.values())


def names(table):
    return [fighter.name for fighter in seen(table)][1:]


@pytest.mark.parametrize(
    ("secrets", "expected"),
    [
        ((False, True, False), ["Imp 1", "Imp 2"]),
        ((True, True, False), ["Imp"]),
        ((False, True), ["Imp"]),
    ],
)
def test_copies_are_numbered_without_the_secret_ones(secrets, expected):
    assert names(with_imps(*secrets)) == expected


def test_secrecy_decided_before_the_start_leaves_no_gap_and_after_it_renames_nobody():
    table = with_imps(False, False, False)
    table.act(do.Adjust("c2", secret=True))
    table.act(do.Start())
    assert names(table) == ["Imp 1", "Imp 2"]
    table.act(do.Adjust("c3", secret=True))
    assert names(table) == ["Imp 2"]
    table.act(do.Adjust("c2", secret=False))
    assert names(table) == ["Imp 3", "Imp 2"]
    table.history.undo()
    assert names(table) == ["Imp 2"]


def test_a_number_that_the_gm_typed_stays():
    entries = [{"character": "Imp", "name": "Imp 7"}, {"character": "Imp", "secret": True}]
    assert names(Table("d20", HERO, IMP, combatants=[{"character": "Hero"}, *entries])) == ["Imp 7"]


def test_a_secret_leader_of_a_group_is_not_mentioned():
    table = with_imps(True, False)
    table.act(do.Start(grouped=True))
    assert is_kept_back(table, "acts with")
    assert "someone" not in table.log(for_players=True)


def test_a_delay_gives_away_neither_a_secret_foe_nor_its_initiative():
    table = with_imps(True)
    table.act(do.Start(), **{"initiative.c1": 20, "initiative.c2": 13})
    table.act(do.Delay())
    assert (table["Hero"].initiative, seen(table)[0].initiative) == (13, None)
    assert table.log(for_players=True).endswith("The turn of Hero\nHero delays its turn.")
    table.act(do.SetInitiative("c1", 5))
    assert seen(table)[0].initiative == 5


def test_a_condition_timed_by_a_secret_foe_is_told_without_its_end():
    table = with_imps(True)
    table.act(do.AddCondition("c1", "Marked", Timer("end", "c2")))
    assert table.log(for_players=True).endswith("Hero has Marked.")


def test_a_secret_attacker_is_someone():
    imp = IMP | {"weapons": [DART | {"to_hit": 0}]}
    entries = [{"character": "Hero"}, {"character": "Imp", "secret": True}]
    table = Table("d20", HERO, imp, combatants=entries).attack("Imp", "Hero", "Dart", attack=19)
    assert "someone attacks Hero with Dart." in table.log(for_players=True)
