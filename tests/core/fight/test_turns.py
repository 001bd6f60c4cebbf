"""A, B and C act in that order."""

import pytest

from broquel.core.errors import BadInput, Refused
from broquel.core.fight.actions import Adjust, Join, Leave, Next, Reorder, Start
from tests.table import Table


def abc():
    people = [
        {"name": name, "hp": 10, "side": "player" if name == "A" else "enemy"} for name in "ABCD"
    ]
    table = Table("2d6", *people, combatants=[{"character": name} for name in "ABC"])
    return table.do("start", dice={"A": 11, "B": 8, "C": 5})


def turns(table, count):
    return "".join(table.next()[0] for _ in range(count))


def test_removing_the_last_on_its_turn_starts_the_next_round():
    table = abc()
    table.next(2)
    assert table.do("leave", who="C").turn == ("A", 2)


@pytest.mark.parametrize(
    ("step", "following"),
    [
        ({"do": "leave", "who": "A"}, "CBC"),
        ({"do": "join", "character": "D", "dice": 12}, "CDABC"),
        ({"do": "join", "character": "D", "dice": 6}, "DCABD"),
        ({"do": "initiative", "who": "A", "total": 1}, "CBCA"),
        ({"do": "initiative", "who": "C", "total": 20}, "CCAB"),
        ({"do": "initiative", "who": "B", "total": 1}, "CACB"),
    ],
)
def test_changing_the_order_keeps_the_turn_and_gives_each_one_turn_a_round(step, following):
    table = abc()
    table.next()
    table.do("condition", target="C", name="Marked", until="start", of="B")
    assert table.do(**step).turn == ("B", 1)
    assert table.conditions("C") == ["Marked"]
    assert turns(table, len(following)) == following


def test_one_who_is_out_is_skipped():
    table = abc()
    table.next(2)
    assert table.do("damage", target="A", amount=10).next() == ("B", 2)


def test_one_who_falls_holds_the_turn():
    table = abc().do("damage", target="A", amount=10)
    assert table.turn == ("A", 1)


def test_with_everyone_out_or_gone_next_ends_it_and_healing_resumes_it():
    table = abc().do("leave", who="C")
    for name in "AB":
        table.do("damage", target=name, amount=99)
    assert table.next() == (None, 1)
    assert "the fight is over" in table.log()
    assert "Nobody is left" in table.tries("next")
    assert table.do("heal", target="B", amount=1).next() == ("B", 1)


def test_a_condition_is_timed_by_a_combatant_and_not_by_an_initiative_total():
    table = Table("2d6", *({"name": name, "hp": 1} for name in "ABC"))
    table.do("start", dice={"A": 11, "B": 8, "C": 8})
    table.do("condition", target="A", name="Marked", until="start", of="C")
    assert (table.next(), table.conditions("A")) == (("B", 1), ["Marked"])
    assert (table.next(), table.conditions("A")) == (("C", 1), [])
    assert table.do("undo").conditions("A") == ["Marked"]


def test_the_next_turn_is_the_next_to_begin_not_the_present_one():
    table = abc().do("condition", target="B", name="Marked", until="end", of="A")
    table.next(3)
    assert table.conditions("B") == ["Marked"]
    table.next()
    assert table.conditions("B") == []


def test_the_place_of_one_who_left_still_times_conditions_and_falling_removes_none():
    table = abc().do("condition", target="C", name="Marked", until="end", of="B", turns=2)
    table.do("leave", who="B").do("damage", target="C", amount=10)
    assert (table.next(), table.conditions("C")) == (("A", 2), ["Marked"])
    assert (table.next(), table.conditions("C")) == (("A", 3), [])


def test_undo_brings_back_the_hit_points_that_there_were():
    table = abc().do("damage", target="A", amount=7).do("damage", target="A", amount=9).do("undo")
    assert (table.hp("A"), table["A"].out) == (3, False)


def test_a_refused_step_leaves_the_undo_history_alone():
    table = abc().do("damage", target="A", amount=7).do("undo")
    assert table.tries("start")
    assert table.do("redo").hp("A") == 3
    assert table.tries("redo") == "There is nothing to redo."


def test_a_delayed_turn_comes_later_and_does_not_start_twice():
    table = abc().do("condition", target="B", name="Burning", damage="1")
    table.next()
    assert table.do("delay").turn == ("C", 1)
    assert (table.next(), table.hp("B")) == (("B", 1), 9)
    assert turns(table, 3) == "ACB"


def test_dragging_one_who_has_acted_to_the_end_gives_no_second_turn():
    table = abc()
    table.next()
    table.act(Reorder((table["A"].id,), None))
    assert turns(table, 4) == "CBCA"


def test_copies_are_numbered_and_a_number_is_never_reused():
    table = abc()
    goblin = {"id": "g", "name": "Goblin", "hp": 7}
    table.act(Join(goblin, count=3))
    table.act(Leave(table["Goblin 2"].id))
    table.act(Join(goblin))
    assert sorted(name for name in table.order if "Goblin" in name) == [
        "Goblin 1",
        "Goblin 3",
        "Goblin 4",
    ]


def test_like_creatures_can_share_one_initiative_and_stay_together():
    combatants = [{"character": name} for name in ("Rat", "Bat", "Rat")]
    table = Table("2d6", {"name": "Rat", "hp": 1}, {"name": "Bat", "hp": 1}, combatants=combatants)
    table.act(Start(grouped=True), **{"initiative.c1": 7, "initiative.c2": 7, "initiative.c3": 12})
    assert table.order == ["Rat 1", "Rat 2", "Bat"]


def test_two_in_a_fight_cannot_share_a_name():
    table = abc()
    with pytest.raises(BadInput, match="already called “A”"):
        table.act(Adjust(table["B"].id, name="A"))


def test_a_fight_is_decided_by_teams_and_not_by_sides():
    table = abc()
    table.act(*(Adjust(table[name].id, team="player") for name in "BC"))
    assert table.fight.decided
    table.do("end")
    with pytest.raises(Refused, match="has ended"):
        table.act(Next())
