"""Wordings of GMs' own blocks and sheets. They are invented, with values from the rules."""

import pytest

from broquel.core.fight import movement
from broquel.core.fight.state import alone
from broquel.exchange.dnd5e.ratings import read_level
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.reading import read_file, read_text
from tests.exchange.dnd5e.blocks import named, only, routines, rules
from tests.exchange.files import saved

AIM = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit:"
HIT = f"{AIM} 7 (1d8 + 3) slashing damage"
WEAPONS = "\n".join(f"{name}. {HIT}." for name in ("Bite", "Claw", "Tail", "Garra", "Mordida"))
SCORES = "STR DEX CON INT WIS CHA\n10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0)"


def block(actions="", details="", name="Thing", hp="22", speed="Speed 30 ft."):
    head = f"{name}\nMedium fey, neutral\nArmor Class 13\nHit Points {hp}\n{speed}"
    return read_text(f"{head}\n{SCORES}\n{details}\nActions\n{actions}\n", "file")


def weapon(text):
    return rules(only(block(f"Blade. {text}"))["weapons"][0])


def doubts(reading):
    return " ".join(str(finding.detail) for finding in reading.doubts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Claw/Claw/Bite", [{"Claw": 2, "Bite": 1}]),
        ("It makes two (2) claw attacks and one (1) bite attack.", [{"Claw": 2, "Bite": 1}]),
        ("It attacks once with each of its four claws.", [{"Claw": 4}]),
        (
            "It makes a bite attack and a tail attack; it can't target one creature with both.",
            [{"Bite": 1, "Tail": 1}],
        ),
        (
            "It makes one bite attack and either two claw attacks or a tail attack.",
            [{"Bite": 1, "Claw": 2}, {"Bite": 1, "Tail": 1}],
        ),
        (
            "It makes three claw attacks, no more than two of which can be with its tail.",
            [{"Claw": 3}, {"Claw": 2, "Tail": 1}, {"Claw": 1, "Tail": 2}],
        ),
        (
            "It makes two claw attacks. It can use its bite in place of both.",
            [{"Claw": 2}, {"Bite": 1}],
        ),
        (
            "It makes two claw attacks, and can make one bite attack as a bonus action.",
            [{"Claw": 2}],
        ),
        ("It makes four claw attacks. For each attack it forgoes, it can move.", [{"Claw": 4}]),
        ("Realiza dos ataques de garra y, si ambos impactan, uno de mordida.", [{"Garra": 2}]),
        (
            "Hace dos ataques de garra. En lugar de eso, puede hacer tres de mordida.",
            [{"Garra": 2}, {"Mordida": 3}],
        ),
        (
            "Faz três ataques de garra, dos quais apenas um pode ser de mordida.",
            [{"Garra": 3}, {"Garra": 2, "Mordida": 1}],
        ),
    ],
)
def test_multiattacks(text, expected):
    reading = block(f"Multiattack. {text}\n{WEAPONS}")
    assert (routines(only(reading)), reading.doubts) == (expected, [])


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("It makes a claw attack against each creature within reach.", "only one attack"),
        ("It makes three claw attacks or two bite attacks, and one tail attack.", "“or” covers"),
    ],
)
def test_multiattacks_in_doubt(text, doubt):
    assert doubt in doubts(block(f"Multiattack. {text}\n{WEAPONS}"))


@pytest.mark.parametrize(
    ("hit", "parts"),
    [
        ("10 (2d6) + 3 slashing damage", [("2d6 + 3", "slashing")]),
        ("(2d6 + 3) 10 slashing damage", [("2d6 + 3", "slashing")]),
        ("14 (2d6 + 3 plus 1d8) slashing damage", [("2d6 + 3 + 1d8", "slashing")]),
        ("14 (2d6 + 3 slashing + 1d8 fire) damage", [("2d6 + 3", "slashing"), ("1d8", "fire")]),
        ("3 (1d6) acid damage as well as 2 (1d4) cold damage", [("1d6", "acid"), ("1d4", "cold")]),
        (
            "3 (1d6) acid, 2 (1d4) fire, and 4 (1d8) cold damage",
            [("1d6", "acid"), ("1d4", "fire"), ("1d8", "cold")],
        ),
    ],
)
def test_damage(hit, parts):
    blade = weapon(f"{AIM} {hit}.")
    assert [(p["damage"], p["type"]) for p in (blade, *blade.get("extra_damage", ()))] == parts
    assert blade.keys().isdisjoint(("as_weapon", "on_hit", "not_played"))


@pytest.mark.parametrize(
    ("hit", "damage"),
    [("10 (2d6 3)", "10"), ("12 (1d6 + 3)", "1d6 + 3"), ("1d8 + 3 + PB", "1d8 + 3")],
)
def test_damage_in_doubt_is_dealt_once(hit, damage):
    reading = block(f"Blade. {AIM} {hit} slashing damage.")
    (blade,) = only(reading)["weapons"]
    assert (blade["damage"], blade.get("on_hit"), len(reading.doubts)) == (damage, None, 1)
    assert hit in blade["notes"]


@pytest.mark.parametrize(
    ("text", "to_hit"),
    [
        ("Ranged Weapon Attack: +5 to hit, range 20-60 ft. Hit: 1d6 piercing.", 5),
        ("Ranged Weapon Attack: +5 to hit, range 20 to 60 feet. Hit: 1d6 piercing.", 5),
        ("Ranged Weapon Attack: 1d20+5 to hit, range 20 (60) ft. Hit: 1d6 piercing.", 5),
        (f"{HIT}. It can be thrown (range 20/60 ft.).", 5),
        (
            "Melee Weapon Attack: +5 to hit or +3 to hit ranged, reach 5 ft. or range 20/60 ft. "
            "Hit: 1d6 piercing.",
            3,
        ),
        ("+3 al impacto, alcance 6/18 m, 1d8+1 perforante.", 3),
        ("{@atk rw} {@hit 4} to hit, range 20/60 ft. {@h}3 ({@damage 1d6}) piercing damage.", 4),
    ],
)
def test_ranges(text, to_hit):
    blade = weapon(text)
    use = blade.get("as_weapon", [blade])[-1]
    assert (use["kind"], use["range"], use["long_range"], use["to_hit"]) == (
        "ranged",
        4,
        12,
        to_hit,
    )


NATURAL = {"magical": False}


@pytest.mark.parametrize(
    ("rest", "on_hit"),
    [
        (
            " and the target falls prone unless it succeeds on a DC 13 Strength saving throw.",
            [{"save": "STR", "dc": 13, "condition": "Prone", **NATURAL}],
        ),
        (
            " plus 7 (2d6) poison damage (DC 12 Con save for half).",
            [{"save": "CON", "dc": 12, "damage": "2d6", "type": "poison", "half": True, **NATURAL}],
        ),
        (
            ". O alvo deve passar em uma RES de Constituição (CD 17) ou fica envenenado.",
            [{"save": "CON", "dc": 17, "condition": "Poisoned", **NATURAL}],
        ),
        (
            " y el objetivo queda agarrado (CD 13 para escapar) y apresado.",
            [
                {"condition": "Grappled", "escape": 13},
                {"condition": "Restrained", "ends_with": "Grappled"},
            ],
        ),
        (" y el objetivo cae tumbado.", [{"condition": "Prone"}]),
    ],
)
def test_what_a_hit_brings(rest, on_hit):
    blade = weapon(HIT + rest)
    assert (blade["on_hit"], blade.get("extra_damage")) == (on_hit, None)


@pytest.mark.parametrize(
    "rest",
    [
        "On a critical hit, the target is blinded.",
        "If the target is already poisoned, it is also paralyzed.",
        "If the thing moved 20 feet before the hit, the target is knocked prone.",
        "The target must pass a DC 13 Sanity roll or be frightened.",
    ],
)
def test_a_condition_that_only_some_hits_bring_is_left_to_the_gm(rest):
    blade = weapon(f"{HIT}. {rest}")
    assert (blade.get("on_hit"), blade["not_played"][0]["text"]) == (None, rest)


@pytest.mark.parametrize(
    "text",
    [
        "30-ft cone, DC 13 Dex save, 4d6 fire (half on success).",
        "Each creature in a 30-foot cone takes 14 (4d6) fire damage (DC 13 Dex save for half).",
        "Cone de 9 m. Faça um teste de Destreza CD 13, sofrendo 4d6 de dano de fogo, ou metade.",
    ],
)
def test_short_wordings_of_a_breath(text):
    (breath,) = only(block(f"Breath. {text}"))["effects"]
    wanted = {"save": "DEX", "dc": 13, "damage": "4d6", "type": "fire", "half": True, "cone": 6}
    assert {key: breath.get(key) for key in wanted} == wanted


def test_an_action_named_with_a_colon_is_no_part_of_the_attack_before_it():
    thing = only(
        block(
            "Lengua: +9 al impacto, alcance 3 m. Impacto: 12 (2d6+5) contundente.\n"
            "Croar: Una criatura a 9 m hace salvación de Sab CD 14 o queda asustada.\n"
            "Coz — +5, 1d4+3 contundente\n"
            "Acciones legendarias\nPuede realizar 2 acciones legendarias por ronda."
        )
    )
    assert [(w["name"], w.get("on_hit")) for w in thing["weapons"]] == [
        ("Lengua", None),
        ("Coz", None),
    ]
    assert named(thing["effects"], "Croar")["dc"] == 14
    assert named(thing["traits"], "Legendary Actions")["modifiers"][0]["add"] == 2


def test_a_wrapped_copy_with_a_letter_spaced_heading():
    thing = only(
        block(
            details=f"B O N U S A C T I O N S\nKick. {AIM} 3 (1d6) slash-\n"
            f"ing damage. Foul Spit (Recharge 5-6). {HIT}."
        )
    )
    assert [(w["name"], w["takes"]) for w in thing["weapons"]] == [
        ("Kick", "bonus_action"),
        ("Foul Spit", "bonus_action"),
    ]


def test_an_attack_that_is_called_a_variant_stays_as_text():
    reading = block(f"Axe (Variant). {HIT}.\nAlternate Claw. {HIT}.")
    assert [each["name"] for each in only(reading)["weapons"]] == ["Alternate Claw"]
    assert "variant" in doubts(reading)


@pytest.mark.parametrize(
    ("title", "challenge"),
    [
        ("## CR 5: Ogre of Ash", 5),
        ("## Ogre of Ash | CR 3 Brute", 3),
        ("## Ogre<br>of Ash", None),
        ("## Ogre of Ash[^1]", None),
        ("Ogre of Ash:", None),
    ],
)
def test_titles(title, challenge):
    ogre = only(block(name=title))
    assert (ogre["name"], ogre.get("challenge")) == ("Ogre of Ash", challenge)


def test_short_labels_and_long_numbers():
    details = "Immune poison, charmed\nResist fire\nInitiative 13 (+3)"
    thing = only(block(details=details, hp="1,250 (100d20 + 200)", speed="Desl. 12 m"))
    assert (thing["hp"], thing["speed"], thing["overrides"]) == (1250, 8, {"initiative": 3})
    assert (thing["immune"], thing["resistant"]) == ([{"type": "poison"}], [{"type": "fire"}])
    assert thing["immune_conditions"] == ["Charmed"]


def test_an_initiative_that_may_be_a_roll_is_in_doubt():
    assert "may be a roll" in doubts(block(details="Init 15"))


def test_a_line_that_is_given_again_with_more_is_no_fault():
    reading = block(speed="Speed 40 ft.\nSpeed 40 ft., swim 30 ft.")
    assert (only(reading)["speed"], doubts(reading)) == (8, "it is given twice")
    assert "swim 30" in only(reading)["notes"]


def column(tmp_path, header, *cells):
    rows = (f"M{n};12;9;{cell}" for n, cell in enumerate(cells))
    return read_file(saved(tmp_path, "\n".join((f"Name;AC;HP;{header}", *rows))), "d20")


@pytest.mark.parametrize(
    ("header", "cells", "key", "expected"),
    [
        ("Speed", ("F60 W30", "W 20, S 40", "S40, 10"), "speed", [6, 4, 2]),
        ("Desloc.", ("9", "12"), "speed", [6, 8]),
        ("Size", ("L", "G", "Sm"), "size", [2, 4, 1]),
        ("Tam.", ("G", "E", "P"), "size", [2, 3, 1]),
        ("HP Max", ("20",), "hp", [20]),
        ("Iniciativa", ("1d20+4", "13 (+3)"), "overrides", [{"initiative": n} for n in (4, 3)]),
        ("Inmunidades", ("veneno, envenenado",), "immune_conditions", [["Poisoned"]]),
    ],
)
def test_columns(tmp_path, header, cells, key, expected):
    assert [each[key] for each in column(tmp_path, header, *cells).campaign.characters] == expected


@pytest.mark.parametrize(("header", "cells"), [("Velocidad", ("6", "12")), ("Speed", ("5", "10"))])
def test_speeds_that_suit_another_unit_too_are_said_to_be_taken_for_cells(tmp_path, header, cells):
    (notice,) = column(tmp_path, header, *cells).notices
    assert "in cells" in str(notice)


def test_a_count_of_attacks_and_a_short_attack_line(tmp_path):
    archer = only(column(tmp_path, "Attack;# Attacks", "Bow +4 (1d6+2 P, 80/320);2"))
    (bow,) = archer["weapons"]
    assert (bow["type"], bow["range"], bow["long_range"]) == ("piercing", 16, 64)
    assert routines(archer) == [{"Bow": 2}]


@pytest.mark.parametrize("name", ["Claws x2", "Claws (x2)", "Claws (2 attacks)"])
def test_a_count_in_an_attacks_name_is_a_multiattack(name):
    assert routines(only(block(f"{name}. {HIT}."))) == [{name: 2}]


def test_a_block_in_one_line_keeps_its_attack():
    text = (
        "Bog Hag: AC 14, HP 52, Speed 30 ft. Str 16, Dex 13, Con 14, Int 12, Wis 12, Cha 13. "
        "CR 2. Claws +5 (2d6+3 slashing)."
    )
    (claws,) = only(read_text(text, "file"))["weapons"]
    assert (claws["name"], claws["to_hit"], claws["damage"]) == ("Claws", 5, "2d6+3")


@pytest.mark.parametrize(
    ("text", "level"),
    [("Lvl 9 (Paladin 6/Warlock 3)", 9), ("9th level: Bard 6, Monk 3", 9), ("Bard 2, Monk 2", 4)],
)
def test_a_total_level_is_not_added_to_its_parts(text, level):
    assert read_level(text) == level


def test_signed_scores_are_modifiers():
    text = "name: Imp\nac: 12\nhp: 9\nspeed: 30 ft.\nstats: [+2, +3, +1, +0, +0, -1]"
    reading = read_text(text, "file")
    assert list(only(reading)["attributes"].values()) == [14, 16, 12, 10, 10, 8]
    assert len(reading.doubts) == 6


def test_a_thrown_range_beside_a_reach_shows_a_column_to_be_in_feet(tmp_path):
    (spear,) = only(column(tmp_path, "Weapon;Weapon range", "Spear;5 or 20/60"))["weapons"]
    assert (spear["range"], spear["long_range"]) == (4, 12)


def cell(header, text):
    return read_text(f'Name,AC,HP,{header}\nThing,12,9,"{text}"\n', "file", ImportOptions("d20"))


@pytest.mark.parametrize(
    ("span", "dice"),
    [("1-6", "1d6"), ("2-8", "2d4"), ("2-7", "1d6+1"), ("3–18", "3d6"), ("5-8", "1d4+4")],
)
@pytest.mark.parametrize(
    "form", ["Damage|{} fire", "Attack|Bite +4 ({} fire)", "Attack|Bite {} fire"]
)
def test_damage_from_lowest_to_highest_is_no_subtraction(form, span, dice):
    reading = cell(*form.format(span).split("|"))
    (bite,) = only(reading)["weapons"]
    assert (bite["damage"], bite["type"]) == (dice, "fire")
    assert f"is taken to be {dice}" in doubts(reading)


def test_a_recharge_is_no_damage():
    assert "damage" not in only(cell("Attack", "Breath (Recharge 5-6)"))["weapons"][0]


@pytest.mark.parametrize(
    "text",
    ["Axe 1d12+3 (+5)", "Axe: 1d12+3, +5 to hit", "Axe (1d12+3, +5 to hit)", "1d12+3 (+5 to hit)"],
)
def test_a_bonus_may_follow_the_damage(text):
    (axe,) = only(cell("Attack", text))["weapons"]
    assert (axe["to_hit"], axe["damage"]) == (5, "1d12+3")


def test_a_long_range_before_the_dice_is_not_their_average():
    reading = cell("Attack", "Sling +3 30/120 (1d4+1)")
    (sling,) = only(reading)["weapons"]
    assert (sling["range"], sling["long_range"], doubts(reading)) == (6, 24, "")


def test_a_pair_is_two():
    text = "Multiattack. It makes a pair of claw attacks followed by a bite."
    assert routines(only(block(f"{text}\n{WEAPONS}"))) == [{"Claw": 2, "Bite": 1}]


@pytest.mark.parametrize("attacks", ["2x Club +4 (1d6+2)", "Attacks: 2x Club +4 (1d6+2)"])
def test_a_short_note_has_modifiers_with_bare_zeros_and_listed_attacks(attacks):
    head = "Thug\nAC 12 | HP 11 | Speed 30\nSTR +2 DEX +1 CON +1 INT 0 WIS 0 CHA -1"
    thug = only(read_text(f"{head}\n{attacks}\n", "file"))
    assert list(thug["attributes"].values()) == [14, 12, 12, 10, 10, 8]
    assert (thug["weapons"][0]["to_hit"], routines(thug)) == (4, [{"Club": 2}])


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        ("Name,AC,HP,STR,DEX,CON,INT,WIS,CHA\nA,12,9,2,1,0,0,1,3", "may be modifiers"),
        ('Name,AC,HP\nA,12,"7, 9, 11"', "the first counts"),
        ("Name,AC,HP,Damage\nA,12,9,1d6+2 / 1d4", "“/ 1d4” is not added"),
        ("Name,AC,HP,Resistances\nA,12,9,cold while asleep", "no rule covers"),
    ],
)
def test_a_cell_that_says_more_or_other_than_is_read_is_in_doubt(table, doubt):
    assert doubt in doubts(read_text(table, "file", ImportOptions("d20")))


def test_the_oldest_header_for_a_number_of_attacks():
    reading = read_text("Name,AC,HP,Damage,#AT\nA,12,9,1d6,2", "file", ImportOptions("d20"))
    assert routines(only(reading)) == [{"Weapon": 2}]


@pytest.mark.parametrize(
    ("speed", "walk", "moves"),
    [
        ("0 ft., fly 40 ft. (hover)", 0, 8),
        ("5 ft., swim 30 ft.", 1, 6),
        ("fly 18 m", 0, 12),
        ("30 ft., fly 60 ft.", 6, 6),
        ("0 ft.", 0, 0),
    ],
)
def test_one_that_can_hardly_walk_moves_by_its_other_speed(speed, walk, moves):
    thing = only(block(f"Bite. {HIT}.", speed=f"Speed {speed}"))
    assert (thing["speed"], movement.speed(alone(thing)).value) == (walk, moves)
