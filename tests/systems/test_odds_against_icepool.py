"""The exact odds against an independent library, with each rule written again from the texts."""

import icepool
from hypothesis import given
from hypothesis import strategies as st

from tests.core.test_dice import exact
from tests.table import Table

d = icepool.d
small = st.integers(-2, 8)
counts, sides = st.integers(1, 3), st.sampled_from([4, 6, 8, 10])


@given(small, small, small, small, counts, sides, st.sampled_from(["melee", "ranged", "magic"]))
def test_2d6(strength, dexterity, agility, ip, count, faces, kind):
    weapon = {
        "name": "W",
        "kind": kind,
        "damage": f"{count}d{faces}+1",
        "type": "C",
        "intensity": 2,
    }
    attacker = {
        "name": "A",
        "hp": 1,
        "attributes": {"FR": strength, "DES": dexterity},
        "weapons": [weapon],
    }
    target = {"name": "B", "hp": 1, "attributes": {"AGI": agility}, "skin": {"C": ip}}
    once = count @ d(faces) + 1
    damage = {"melee": once + strength, "ranged": once, "magic": 2 @ once}[kind]
    hits = 2 @ d(6) + dexterity // 2 >= 7 + agility // 2
    expected = hits.if_else((damage - ip).map(lambda n: max(1, n)), 0)
    assert Table("2d6", attacker, target).attack_odds("A", "B", "W").outcomes == exact(expected)


@given(
    small,
    st.integers(5, 28),
    counts,
    sides,
    st.integers(-4, 8),
    st.sampled_from([-1, 0, 1]),
    st.booleans(),
)
def test_d20(to_hit, ac, count, faces, bonus, advantage, resists):
    weapon = {
        "name": "W",
        "to_hit": to_hit,
        "damage": f"{count}d{faces}{bonus:+}",
        "type": "piercing",
        "extra_damage": [{"damage": "2d6", "type": "fire"}],
    }
    target = {"name": "B", "hp": 1, "ac": ac, "resistant": ["fire"] * resists}

    def damage(natural):
        if natural == 1 or (natural < 20 and natural + to_hit < ac):
            return 0
        times = 2 if natural == 20 else 1
        piercing = ((count * times) @ d(faces) + bonus).map(lambda n: max(0, n))
        return piercing + ((2 * times) @ d(6)) // (2 if resists else 1)

    roll = {0: d(20), 1: icepool.highest(d(20), d(20)), -1: icepool.lowest(d(20), d(20))}[advantage]
    table = Table("d20", {"name": "A", "hp": 1, "weapons": [weapon]}, target)
    assert table.attack_odds("A", "B", "W", advantage=advantage).outcomes == exact(roll.map(damage))


@given(small, small, small, small, st.integers(0, 3))
def test_eido(fight, escape, might, resistance, distance):
    bow = {"name": "W", "kind": "ranged", "nA": 2, "bLA": 2, "range": 3}
    attacker = {
        "name": "A",
        "side": "player",
        "attributes": {"VL": fight, "nA": might},
        "weapons": [bow],
    }
    target = {"name": "B", "side": "player", "attributes": {"VE": escape, "nR": resistance}}
    wound = (d(6) + might + 2 - resistance).map(lambda n: sum(n >= low for low in (1, 3, 6, 9, 11)))
    expected = (d(6) + fight > d(6) + escape + distance).if_else(wound, 0)
    attack_odds = Table("eido", attacker, target).attack_odds("A", "B", "W", distance=distance)
    assert attack_odds.outcomes == exact(expected)
