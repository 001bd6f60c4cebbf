import pytest

from broquel.exchange.dnd5e.defences import read_defences
from broquel.exchange.dnd5e.multiattack import MultiattackReader
from broquel.exchange.dnd5e.prose import read_attack, read_attacks
from broquel.exchange.dnd5e.saves import read_effect

OPENING = "Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: "


def damages(hit):
    weapon = read_attack("Hook", OPENING + hit)
    return [
        [(part["damage"], part.get("type")) for part in (use, *use.get("extra_damage", ()))]
        for use in (weapon, *weapon.get("as_weapon", ()))
    ]


@pytest.mark.parametrize(
    ("hit", "expected"),
    [
        ("1 piercing damage.", [[("1", "piercing")]]),
        ("1 (1d4 − 1) cold damage", [[("1d4 - 1", "cold")]]),
        ("2d6+1 fire.", [[("2d6+1", "fire")]]),
        ("(1d8 + 2) magical slashing damage.", [[("1d8 + 2", "slashing")]]),
        ("3 (1d6) sonic damage.", [[("1d6", "sonic")]]),
        ("3 (1d6).", [[("1d6", None)]]),
        ("3 (1d6) pontos de dano Ígneo.", [[("1d6", "fire")]]),
        ("3 (1d6) fire or cold damage.", [[("1d6", "fire")], [("1d6", "cold")]]),
        (
            "3 (1d6) cold damage, or 4 (1d8) cold damage in two hands, plus 1 acid damage.",
            [[("1d6", "cold"), ("1", "acid")], [("1d8", "cold"), ("1", "acid")]],
        ),
        (
            "3 (1d6) cold damage plus 2 (1d4) acid damage if it is raining.",
            [[("1d6", "cold")], [("1d6", "cold"), ("1d4", "acid")]],
        ),
        (
            "3 (1d6) cold damage and 2 (1d4) acid damage at the start of its turns.",
            [[("1d6", "cold")]],
        ),
    ],
)
def test_damage_counts_only_where_the_text_deals_it(hit, expected):
    assert damages(hit) == expected


def test_the_notes_hold_the_text_after_the_damage():
    weapon = read_attack("Hook", OPENING + "1 cold damage, and the target is grappled (DC 9).")
    assert weapon["notes"] == "The target is grappled (DC 9)."
    assert weapon["on_hit"] == [{"condition": "Grappled"}]


def test_a_condition_that_needs_a_kill_is_no_effect_of_a_hit():
    hit = "1 cold damage. Anyone reduced to 0 hit points by it is paralyzed."
    assert "on_hit" not in read_attack("Hook", OPENING + hit)


def test_a_thrown_use_takes_its_own_damage():
    weapon = read_attack(
        "Pot",
        "Melee or Ranged Weapon Attack: −1 to hit, reach 5 ft. or range 20/60 ft. "
        "Hit: 7 (2d6) fire damage in melee or 3 (1d6) fire damage at range.",
    )
    (thrown,) = weapon["as_weapon"]
    assert (weapon["to_hit"], weapon["damage"]) == (-1, "2d6")
    assert (thrown["damage"], thrown["range"], thrown["kind"]) == ("1d6", 4, "ranged")


def test_a_caster_s_bonus_is_no_attack():
    assert read_attack("Magic", "It casts spells (+5 to hit with spell attacks).") is None


@pytest.mark.parametrize(
    ("targets", "area"),
    [
        ("all in a 30-foot-long, 5-foot-wide Line", {"line": 6}),
        ("all in a line that is 15 ft. long", {"line": 3}),
        ("all in a 10-foot-radius Sphere on a point within 60 feet", {"burst": 2, "range": 12}),
        ("all in a 20-foot Emanation", {"range": 4}),
        ("one foe within 30 feet", {"range": 6}),
        ("todos numa linha de 4,5 metros", {"line": 3}),
    ],
)
def test_areas_are_in_cells(targets, area):
    effect = read_effect(f"Wisdom Saving Throw: DC 10, {targets}. Failure: It sneezes.")
    assert effect == {"save": "WIS", "dc": 10, **area}


def test_a_cell_may_hold_several_attacks_in_prose():
    weapons, left = read_attacks(
        f"It hisses. Hook. {OPENING}1 cold damage. Rod: {OPENING}2d4 fire."
    )
    assert [(w["name"], w["damage"]) for w in weapons] == [("Hook", "1"), ("Rod", "2d4")]
    assert left == "It hisses."


def test_a_cell_may_list_attacks_as_the_third_edition_does():
    weapons, left = read_attacks(
        "2 hooks +7/+2 melee (1d6+3/19–20 plus rust) or sling –1 ranged (1d3–1); or a stare"
    )
    hooks = {"name": "Hooks", "kind": "melee", "to_hit": 7, "damage": "1d6+3"}
    assert weapons == [
        {**hooks, "notes": "× 2; +7/+2; 19–20 plus rust"},
        {"name": "Sling", "kind": "ranged", "to_hit": -1, "damage": "1d3-1"},
    ]
    assert left == "or a stare"


def test_a_listed_attack_s_name_holds_no_other_attack():
    weapons, left = read_attacks("Rod+1 melee (1d6) or net +2 ranged or sling +3ranged (1d3)")
    assert [(weapon["name"], weapon["to_hit"]) for weapon in weapons] == [("Rod", 1), ("Sling", 3)]
    assert left == "or net +2 ranged"


@pytest.mark.parametrize(
    ("line", "entries", "left"),
    [
        ("Fire and cold", {"fire": None, "cold": None}, ""),
        (
            "acid, piercing, and slashing from nonmagical attacks that aren’t silvered",
            {
                "acid": None,
                "piercing": ["magical", "silvered"],
                "slashing": ["magical", "silvered"],
            },
            "",
        ),
        ("cortante de ataques não mágicos", {"slashing": ["magical"]}, ""),
        ("fire; piercing from magic weapons", {"fire": None}, "piercing from magic weapons"),
        ("fire, cold (while wet)", {"fire": None}, "cold (while wet)"),
        ("piercing, slashing while in shadow", {}, "piercing, slashing while in shadow"),
    ],
)
def test_a_resistance_with_a_condition_that_no_rule_covers_stays_as_text(line, entries, left):
    found, rest = read_defences(line)
    assert ({entry["type"]: entry.get("except") for entry in found}, rest) == (entries, left)


ARSENAL = MultiattackReader(
    [
        {"name": "Hoof", "damage": "1"},
        {"name": "Rusty Hook", "damage": "1"},
        {"name": "Sling", "damage": "1", "kind": "ranged"},
    ],
    [{"name": "Howl"}],
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It makes three attacks: two with its hooves, one with its hook.", ["Hoof2 Rusty Hook1"]),
        ("It can use its Howl. It then makes two hoof attacks.", ["Howl1 Hoof2"]),
        ("It makes two hoof attacks or uses its Sling twice.", ["Hoof2", "Sling2"]),
        ("It makes two melee attacks.", ["Hoof2", "Rusty Hook2"]),
        ("It makes two Hoof attacks. It can replace one with Howl.", ["Hoof2", "Hoof1 Howl1"]),
        (
            "It makes two melee attacks, only one of which can be a hook.",
            ["Hoof2", "Hoof1 Rusty Hook1"],
        ),
        ("It makes 1d4 hoof attacks.", []),
        ("It makes three attacks: one with its hoof and two with its tail.", []),
    ],
)
def test_a_multiattack_is_read_whole_or_not_at_all(text, expected):
    found = [" ".join(f"{name}{n}" for name, n in routine) for routine in ARSENAL.read(text)]
    assert found == expected
