import pytest

from broquel.core.fight.actions import SetInitiative
from tests.table import Table


@pytest.mark.parametrize(
    ("grouped", "order", "groups"),
    [(True, ["Orc 1", "Orc 2", "Hero"], 1), (False, ["Orc 2", "Hero", "Orc 1"], 2)],
)
def test_a_new_initiative_moves_a_whole_group_or_takes_one_out_of_it(grouped, order, groups):
    people = {"name": "Hero", "side": "player", "hp": 5}, {"name": "Orc", "hp": 5}
    table = Table(
        "d20", *people, combatants=[{"character": n} for n in ("Hero", "Orc", "Orc", "Orc")]
    )
    table.do("start", grouped=True, dice={"Hero": 10, "Orc 1": 5}).do("leave", who="Orc 3")
    table.act(SetInitiative(table["Orc 2"].id, 15, grouped))
    assert (table.order, table.turn) == (order, ("Hero", 1))
    assert len({table[name].group for name in ("Orc 1", "Orc 2")}) == groups
