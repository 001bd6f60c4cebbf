import pytest

from broquel.exchange.dnd5e.defences import read_defences

PHYSICAL = ("bludgeoning", "piercing", "slashing")


def entries(line):
    return {entry["type"]: entry.get("except") for entry in read_defences(line).value}


@pytest.mark.parametrize(
    "line",
    [
        "cold; bludgeoning, piercing, and slashing from non-magic attacks",
        "Cold, Bludgeoning, Piercing and Slashing damage from non magical weapons.",
        "cold and bludgeoning, piercing, slashing (nonmagical)",
        "nonmagical bludgeoning, piercing, and slashing; cold",
        "cold, non-magical B/P/S",
        "cold, BPS from mundane weapons",
        "cold; physical damage from attacks that aren't magical",
        "cold; nonmagical weapons",
        "cold; bludgeoning, piercing, slashing, except from magic weapons",
        "cold; bludgeoning; piercing; slashing from nonmagical attacks",
        "cold; bludgeoning, piercing, and slashing; from nonmagical attacks",
        "cold/bludgeoning/piercing/slashing unless magical",
        "frio; concussão, cortante e perfurante de ataques que não sejam mágicos",
        "frío; contundente, cortante y perforante de armas no mágicas",
    ],
)
def test_every_wording_of_nonmagical_weapons_is_one_rule(line):
    assert entries(line) == {"cold": None, **{type: ["magical"] for type in PHYSICAL}}
    assert read_defences(line).left == ""


@pytest.mark.parametrize(
    ("line", "expected", "left"),
    [
        ("Fire and cold", {"fire": None, "cold": None}, ""),
        (
            "slashing from nonmagical attacks that aren’t silvered",
            {"slashing": ["magical", "silvered"]},
            "",
        ),
        ("slashing from non-silvered weapons", {"slashing": ["silvered"]}, ""),
        ("slashing not made with adamantine", {"slashing": ["adamantine"]}, ""),
        (
            "bludgeoning; piercing from nonmagical attacks",
            {"bludgeoning": None, "piercing": ["magical"]},
            "",
        ),
        ("fire; piercing from magic weapons", {"fire": None}, "piercing from magic weapons"),
        ("fire, cold (while wet)", {"fire": None}, "cold (while wet)"),
        ("piercing, slashing while in shadow", {}, "piercing, slashing while in shadow"),
        ("acid, lighting", {"acid": None}, "lighting"),
    ],
)
def test_a_resistance_that_no_rule_covers_is_left_over_and_in_doubt(line, expected, left):
    read = read_defences(line)
    assert (entries(line), read.left, bool(read.doubts)) == (expected, left, bool(left))


def test_conditions_are_left_over_in_no_doubt():
    read = read_defences("Acid; Poisoned, Exhaustion")
    assert (read.value, read.left, read.doubts) == ([{"type": "acid"}], "Poisoned, Exhaustion", ())


def test_all_but_one_type_are_the_twelve_others():
    found = entries("all damage except psychic")
    assert (len(found), "psychic" in found) == (12, False)
