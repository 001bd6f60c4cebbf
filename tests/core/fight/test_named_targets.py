"""An area whose targets are named, on a grid."""

import pytest

from tests.table import Table


def cast(row, **area):
    table = Table(
        "d20",
        {"name": "Mage", "hp": 9, "effects": [{"name": "Fire", "damage": 4, **area}]},
        {"name": "Orc", "hp": 9},
        combatants=[{"character": "Mage", "at": [0, 0]}, {"character": "Orc", "at": [4, 0]}],
        board={"rows": [row]},
    )
    return table.tries("effect", who="Mage", using="Fire", targets=["Orc"]), table.hp("Orc")


@pytest.mark.parametrize(("row", "left"), [(".....", 5), ("..#..", 9)])
def test_a_wall_still_stops_a_burst(row, left):
    assert cast(row, burst=1) == (None, left)


@pytest.mark.parametrize("area", [{"cone": 3}, {"line": 3}, {"burst": 1, "range": 2}])
def test_it_reaches_no_further_than_if_it_were_placed(area):
    assert cast(".....", **area) == ("Orc is 4 cells away, and Fire reaches 3 cells.", 9)
