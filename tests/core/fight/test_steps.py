"""Forcing, pools, multiattacks, the players' log and the summary."""

from broquel.core.fight.actions import Adjust, Join, Next, Note
from broquel.core.fight.summary import summary
from tests.table import Table

BOW = {"name": "Bow", "kind": "ranged", "to_hit": 30, "damage": "4", "pool": "Arrows"}
BREATH = {"name": "Breath", "damage": "3", "recharge": 5}


def skirmish():
    archer = {
        "name": "Archer",
        "side": "player",
        "hp": 20,
        "weapons": [BOW],
        "pools": [{"name": "arrows", "max": 3}],
        "multiattacks": [{"name": "Volley", "attacks": [{"with": "Bow", "count": 3}]}],
        "effects": [{"name": "Salve", "heal": "1d4+1", "uses": 1}],
    }
    drake = {"name": "Drake", "hp": 7, "ac": 17, "effects": [BREATH]}
    return Table("d20", archer, drake).do("start", dice={"Archer": 15, "Drake": 5})


def breathe(table):
    return table.tries("effect", who="Drake", using="Breath", targets=["Archer"])


def test_a_forbidden_action_says_why_and_can_be_forced_on_the_record():
    table = skirmish().do("spend", who="Archer", pool="Arrows", amount=3)
    step = {"who": "Archer", "target": "Drake", "using": "Bow", "dice": {"attack": 10}}
    assert table.tries("attack", **step) == "Archer needs 1 from arrows, and has 0."
    assert table.do("attack", **step, force=True).hp("Drake") == 3
    assert "Forced by the GM: Archer needs 1 from arrows" in table.log()


def test_one_who_is_out_cannot_act():
    assert (
        breathe(skirmish().do("damage", target="Drake", amount=7))
        == "Drake is out, and cannot act."
    )


def test_acting_out_of_turn_is_allowed_and_logged():
    table = skirmish()
    assert breathe(table) is None
    assert "Drake acts out of turn." in table.log()


def test_a_breath_is_spent_until_its_die_comes_up():
    table = skirmish()
    breathe(table)
    key = f"recharge.{table['Drake'].profiles[0].id}"
    table.act(Next(), **{key: 4})
    assert "needs 1 from Breath" in breathe(table)
    table.next()
    table.act(Next(), **{key: 5})
    assert breathe(table) is None


def test_a_multiattack_is_one_step_and_stops_when_the_target_falls():
    table = skirmish()
    attack = table.attack_odds("Archer", "Drake", "Bow").action
    table.act(attack, attack, attack, **{"attack": 9, "1/attack": 9})
    assert (table["Drake"].out, table["Archer"].spent) == (True, {"arrows": 2})
    assert table.do("undo").hp("Drake") == 7
    assert table.do("multiattack", who="Archer", target="Drake").log().count("Archer attacks") >= 2


def test_a_spell_can_heal_and_no_higher_than_the_maximum():
    table = skirmish().do("damage", target="Archer", amount=3)
    assert (
        table.do("effect", who="Archer", using="Salve", targets=["Archer"], dice={"heal": 4}).hp(
            "Archer"
        )
        == 20
    )


def test_a_copy_can_roll_its_hit_points():
    table = skirmish()
    table.act(Join({"name": "Rat", "hp": 4, "hp_dice": "2d6+1"}, roll_health=True), **{"hp.c3": 11})
    assert table["Rat"].health == {"hp": 12, "max": 12}


def test_the_players_log_has_no_enemy_numbers_or_private_notes():
    table = skirmish().attack("Archer", "Drake", "Bow", attack=10)
    table.act(Note("It is a trap"), Note("Rain falls", public=True))
    ours, theirs = table.log(), table.log(for_players=True)
    for private in ("AC 17", "3 of 7", "trap", "1d20 [5]"):
        assert private in ours
        assert private not in theirs
    assert all(
        shared in theirs for shared in ("Attack roll 40", "Drake takes 4 damage", "Rain falls")
    )


def test_a_secret_combatants_name_is_nowhere_in_the_players_log():
    table = skirmish()
    table.act(Adjust(table["Drake"].id, secret=True))
    table.next()
    breathe(table)
    table.attack("Archer", "Drake", "Bow", attack=10)
    assert "Drake" not in table.log(for_players=True)
    assert "Archer takes 3 damage" in table.log(for_players=True)


def test_the_summary_counts_harm_that_was_really_lost():
    table = skirmish()
    breathe(table)
    table.attack("Archer", "Drake", "Bow", attack=10).attack("Archer", "Drake", "Bow", attack=10)
    result = summary(table.history)
    assert (result.rounds, result.winner) == (1, "player")
    assert [(t.dealt, t.taken, t.fell_in) for t in result.tallies] == [(7, 3, None), (3, 7, 1)]
