"""Speeds, ranges, dice and hit points. Each is tried in a stat block and in a spreadsheet."""

import pytest

from broquel.core.errors import BadInput
from broquel.exchange.grammar.dice import read_dice
from broquel.exchange.grammar.lengths import FEET, Range, read_range
from broquel.exchange.grammar.speed import read_speed
from broquel.exchange.reading import read_text
from tests.exchange.dnd5e.blocks import PAGE, only


def in_block(old, new):
    return read_text(PAGE.replace(old, new), "file")


def in_sheet(header, *cells):
    rows = (f'Imp {n}\t12\t"{cell}"' for n, cell in enumerate(cells))
    return read_text("\n".join((f"Name\tAC\t{header}", *rows)), "file")


SPEEDS = {
    0: ("0 ft., fly 60 ft. (hover)", "40 swim, 0 walk"),
    2: ("50 fly, 10", "fly 50, walk 10", "swim 40 ft.; 10 ft.", "10/50 fly", "3 m, voo 18 m"),
    5: ("25", "7,5 m", "7.5m", "walk 25", "25'", "25’", "5 squares", "25-foot", "5 casillas"),
    6: (
        *("30 ft", "30ft.", "30 feet", "30 pés", "30 pies", "9 metros", "10 yards", "6q"),
        *("Walk: 30 ft., Fly: 60 ft.", "30 walk 60 fly", "30 fly 60", "walk 30 fly 60"),
        *("30 ft. fly 60 ft.", "30,60 fly", "30 ft. (6 squares)", "6 (30 ft)", "9m (6q)"),
        *("30 ft. (40 ft. in wolf form)", "30 ft. in scale mail; base speed 40 ft."),
        *("nadando 40 pies, caminando 30 pies", "natação 12 m e caminhada 9 m", "30 ft. walking"),
        *("{'fly': 60, 'walk': 30}", "fly 60 ft. (hover), land speed 30 ft.", "30 ft per round"),
        *("teleport 60 ft., 30 ft.", "walk=30; swim=20", "9, voo 18 m", "30 and climb 20"),
        *("30 ft., 40 ft. in bear form", "30 ft. in any form, fly 60 ft."),
    ),
}


@pytest.mark.parametrize(("text", "cells"), [(t, n) for n, texts in SPEEDS.items() for t in texts])
def test_a_speed_is_the_walking_speed_in_any_spelling_and_unit(text, cells):
    for reading in (in_block("30 ft., swim 40 ft.", text), in_sheet("Speed", text)):
        assert only(reading)["speed"] == cells
        assert [d for d in reading.doubts if str(d.field) == "Speed"] == []


@pytest.mark.parametrize(
    ("header", "cells", "speeds"),
    [
        ("Speed", ["walk 10", "walk 5"], [2, 1]),
        ("Speed", ["30", "25", "40", "30", "32"], [6, 5, 8, 6, 6]),
        ("Speed", ["30 ft.", "10"], [6, 2]),
        ("Speed", ["6", "5", "10"], [6, 5, 10]),
        ("Speed", ["9 m", "12"], [6, 8]),
        ("Deslocamento", ["9", "12", "6"], [6, 8, 4]),
        ("Velocidad", ["7,5", "6"], [5, 4]),
        ("Walking speed (ft)", ["10"], [2]),
        ("speed.walk", ["30"], [6]),
        ("walkspeed", ["30"], [6]),
        ("Speed (fly)", ["60"], [None]),
        ("Swim Speed", ["60"], [None]),
    ],
)
def test_a_column_shows_the_unit_of_its_bare_speeds(header, cells, speeds):
    assert [each.get("speed") for each in in_sheet(header, *cells).campaign.characters] == speeds


@pytest.mark.parametrize("text", ["fly 60 ft.", "40 swim", "Voo 18 m", "60 (fly)"])
def test_a_creature_that_does_not_walk_has_no_speed_and_that_is_said(text):
    for reading in (in_block("30 ft., swim 40 ft.", text), in_sheet("Speed", text)):
        assert only(reading)["speed"] == 0
        assert text in only(reading)["notes"]
        assert "no walking speed" in str(reading.doubts[0])


@pytest.mark.parametrize("text", ["30 mph", "brisk", "-30", "slither 30"])
def test_a_speed_that_may_be_anything_is_a_fault(text):
    with pytest.raises(BadInput, match="expected a speed"):
        read_speed(text, FEET)


@pytest.mark.parametrize(
    "text",
    [
        "20 ft. in bear form, 30 ft.",
        "20 ft. (bear form only), 30 ft.",
        "6 m em forma de urso, 9 m",
        "30 ft. in human form, 40 ft. in wolf form",
    ],
)
def test_the_speed_of_one_form_gives_way_to_that_of_any_and_the_choice_is_said(text):
    for reading in (in_block("30 ft., swim 40 ft.", text), in_sheet("Speed", text)):
        assert only(reading)["speed"] == 6
        assert text in only(reading)["notes"]
        assert "is taken to be the walking speed" in str(reading.doubts[0])


@pytest.mark.parametrize("text", ["30/60", "10 m", "30 ft. (8 squares)", "slither 30 ft."])
def test_a_speed_that_needs_a_guess_is_in_doubt_and_kept(text):
    read = read_speed(text, FEET)
    assert (read.value, read.left, len(read.doubts)) == (6, text, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("80/320", Range(16, 64)),
        ("80 ft./320 ft.", Range(16, 64)),
        ("thrown (range 6/18 m)", Range(4, 12)),
        ("5 ft. or 20/60 ft.", Range(4, 12)),
        ("1,200 feet", Range(240)),
        ("Self (15-foot cone)", None),
    ],
)
def test_a_range_has_a_normal_and_a_long_part(text, expected):
    assert read_range(text, FEET).value == expected


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("1d6 + -1", "1d6-1"),
        ("1d6+ −1", "1d6-1"),
        ("1d6 + (-1)", "1d6 + (-1)"),
        ("1d6 ++ 2", "1d6+2"),
        ("1d6 plus 2", "1d6+2"),
        ("1d6 menos 1", "1d6-1"),
        ("1 d 6", "1 d 6"),
    ],
)
def test_odd_dice_read_alike_everywhere(text, dice):
    assert read_dice(text).value.dice == dice
    block = in_block("7 (1d6 + 4) piercing", f"({text}) piercing")
    for reading in (block, in_sheet("Damage", text), in_sheet("Damage", f"({text}) fire")):
        assert only(reading)["weapons"][0]["damage"] == dice


@pytest.mark.parametrize(
    ("text", "points", "dice"),
    [
        ("58 (1d1+0)", 58, None),
        ("58 (0d0)", 58, None),
        ("58 (58d1)", 58, None),
        ("58 (0d8+58)", 58, None),
        ("58 ()", 58, None),
        ("9 (3d6 + -3)", 9, "3d6-3"),
        ("22 hp (4d8+4)", 22, "4d8+4"),
        ("22 [4d8+4]", 22, "4d8+4"),
        ("22, 4d8+4", 22, "4d8+4"),
        ("4d8+4 (22)", 22, "4d8+4"),
        ("4d8+4 (25 hp)", 25, "4d8+4"),
        ("4d8+4", 22, "4d8+4"),
        ("9/22 (4d8+4)", 22, "4d8+4"),
    ],
)
def test_hit_points_come_with_dice_that_can_give_them(text, points, dice):
    for reading in (in_block("45 (6d10 + 12)", text), in_sheet("HP", text)):
        assert (only(reading)["hp"], only(reading).get("hp_dice")) == (points, dice)
