import pytest

from broquel.core.arithmetic import equation
from broquel.core.errors import BadInput
from broquel.core.explained import rows
from tests.table import Table


def with_modifiers(system, *modifiers, **sheet):
    return Table(system, {"name": "A", "traits": [{"name": "T", "modifiers": modifiers}], **sheet})


@pytest.mark.parametrize(
    ("system", "to"),
    [
        ("2d6", "ip.X"),
        ("2d6", "defence.melee"),
        ("2d6", "attribute"),
        ("d20", "save.DXE"),
        ("d20", "save_advantage.near"),
        ("eido", "attribute.VX"),
    ],
)
def test_a_modifier_that_would_change_nothing_is_bad_input(system, to):
    with pytest.raises(BadInput, match=f"to: nothing called “{to}”"):
        with_modifiers(system, {"to": to, "add": 1})


@pytest.mark.parametrize("key", ["defense", "cannot_act"])
def test_an_override_must_name_a_number(key):
    with pytest.raises(BadInput, match=f"overrides: nothing called “{key}”"):
        with_modifiers("2d6", overrides={key: 0})


def test_one_weapon_can_be_named_in_a_modifier_and_in_an_override():
    weapons = [{"name": name} for name in ("Lança", "Axe", "Bow")]
    modifier = {"to": "attack.lanca", "add": 2}
    table = with_modifiers("2d6", modifier, weapons=weapons, overrides={"attack.Axe": 5})
    assert [table.stat("A", w["name"]).term.value for w in weapons] == [2, 5, 0]
    table.do("override", who="A", number="attack.Bow", value=9)
    assert table.stat("A", "Bow").term.value == 9


def test_the_last_to_set_a_number_wins_and_the_working_stays_shallow():
    setting = [{"to": "defence", "set": n} for n in range(400)]
    table = with_modifiers(
        "2d6", {"to": "defence", "add": 5}, *setting, {"to": "defence", "add": 2}
    )
    term = table.stat("A", "Defence").term
    assert equation(term) == "Defence 401 = T 399 + T 2"
    assert max(row.depth for row in rows(term)) == 3  # replaced Defence, half, AGI
