import pytest

from broquel.exchange.dnd5e.attack_lists import read_attacks

OPENING = "Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: "


def figures(text):
    return [(w["name"], w.get("to_hit"), w.get("damage")) for w in read_attacks(text).value.weapons]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 claws +9 (2d6+6)", ("Claws", 9, "2d6+6")),
        ("+1 longsword +6 (1d8+3/19-20)", ("+1 longsword", 6, "1d8+3")),
        ("longsword +1 +6 melee (1d8+3/×3)", ("Longsword +1", 6, "1d8+3")),
        ("Melee mwk dagger +4 (1d4–1/19–20 plus poison)", ("Mwk dagger", 4, "1d4-1")),
        ("Ranged +2 flaming bow +11/+6 (1d8+2 x3)", ("+2 flaming bow", 11, "1d8+2")),
        ("bite –1 melee (1 plus poison)", ("Bite", -1, "1")),
        ("Claw x2: +5 to hit, reach 5 ft., 1d6+3 slashing", ("Claw", 5, "1d6+3")),
        ("Spear +7 vs. AC; 1d8+4 damage", ("Spear", 7, "1d8+4")),
        ("Melee jaws +9 (agile), Damage 1d8+3 piercing", ("Jaws", 9, "1d8+3")),
        ("2 garras +9 corpo a corpo (2d6+6)", ("Garras", 9, "2d6+6")),
        ("Mordisco +4 al ataque, 7 (2d4+2) perforante", ("Mordisco", 4, "2d4+2")),
        ("two slams (2d8)", ("Slams", None, "2d8")),
        ("Rod+1 melee (1d6)", ("Rod", 1, "1d6")),
    ],
)
def test_a_listed_attack_has_a_name_a_bonus_and_damage(text, expected):
    assert figures(text) == [expected]


@pytest.mark.parametrize(
    ("text", "routines"),
    [
        ("Bite +4 (1d6), claw +2 (1d4)", []),
        ("Bite +4 (1d6) or claw +2 (1d4)", []),
        ("Bite +4 (1d6) and claw +2 (1d4)", [{"Bite": 1, "Claw": 1}]),
        ("bite +4 (1d6), 2 claws +2 (1d4)", [{"Bite": 1, "Claws": 2}]),
        ("2 claws +2 (1d4); or 3 spines +3 ranged (1d3)", [{"Claws": 2}, {"Spines": 3}]),
        ("Axe +11/+6 melee (1d8)", [{"Axe": 1, "Axe (+6)": 1}]),
    ],
)
def test_counts_and_ands_make_a_multiattack(text, routines):
    assert list(map(dict, read_attacks(text).value.routines)) == routines


def test_what_a_listed_attack_says_besides_is_kept():
    read = read_attacks("hook +7 melee touch (1d6+3/19–20 plus rust); or a stare")
    hook = {"name": "Hook", "kind": "melee", "to_hit": 7, "damage": "1d6+3"}
    assert read.value.weapons == [{**hook, "notes": "touch; 19–20 plus rust"}]
    assert read.left == "or a stare"


def test_a_listed_attack_may_have_a_range():
    (bow,) = read_attacks("Bow +4, range 80/320 ft., 1d6+2 piercing").value.weapons
    assert (bow["kind"], bow["range"], bow["type"]) == ("ranged", 16, "piercing")


def test_a_cell_may_hold_several_actions_in_prose():
    read = read_attacks(
        f"It hisses. Multiattack. It makes two hook attacks. Hook. {OPENING}1 cold damage. "
        f"Rod: {OPENING}2d4 fire. Dire Stare. One foe must make a DC 9 Wisdom save or be stunned."
    )
    assert [(w["name"], w["damage"]) for w in read.value.weapons] == [("Hook", "1"), ("Rod", "2d4")]
    assert "on_hit" not in read.value.weapons[1]
    assert read.value.routines == [(("Hook", 2),)]
    assert read.left.startswith("It hisses. Dire Stare.")


@pytest.mark.parametrize(
    ("text", "claw", "bite"),
    [
        ("claw/claw/bite 1-3/1-3/2-8", ("Claw", None), None),
        ("Claw / Claw / Bite: 1d3 / 1d3 / 2d4", ("Claw", None), None),
        ("claw/claw/bite +4 (1d3/1d3/2d4)", ("Claw", 4), 4),
        ("claw/claw/bite +4/+4/+2 (1d3/1d3/2d4)", ("Claw", 4), 2),
        ("2 claws/bite 1-3/2-8", ("Claws", None), None),
        ("2 claws/1 bite (1d3/1d3/2d4)", ("Claws", None), None),
    ],
)
def test_names_and_damages_between_slashes_are_paired_into_a_routine(text, claw, bite):
    read = read_attacks(text)
    assert figures(text) == [(*claw, "1d3"), ("Bite", bite, "2d4")]
    assert (read.value.routines, read.left) == ([((claw[0], 2), ("Bite", 1))], "")


def test_a_slashed_routine_stands_among_other_attacks_and_says_each_guess_once():
    read = read_attacks("spit 1d4 or claw/claw/bite 1-3/1-3/2-8; tail 1d6")
    assert [each["name"] for each in read.value.weapons] == ["Spit", "Claw", "Bite", "Tail"]
    assert read.value.routines == [(("Claw", 2), ("Bite", 1))]
    assert list(map(str, read.doubts)) == ["“1-3” is taken to be 1d3", "“2-8” is taken to be 2d4"]


@pytest.mark.parametrize("text", ["hook/blade +4 (1d8/19-20)", "claw/claw/bite 1d8/2d4"])
def test_slashes_that_do_not_pair_make_no_routine(text):
    assert [damage for *_, damage in figures(text)] == ["1d8"]
    assert not read_attacks(text).value.routines
