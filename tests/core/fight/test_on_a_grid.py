"""The engine on a grid: movement, automatic cover, areas and obstacles."""

import pytest

from broquel.core.board.cover import Cover
from broquel.core.board.palette import terrain
from broquel.core.errors import BadInput, Refused
from broquel.core.fight.actions import Adjust, Paint
from tests.table import Table

BOW = {"name": "Bow", "kind": "ranged", "to_hit": 0}
EFFECTS = [
    {"name": "Blast", "save": "DEX", "dc": 14, "damage": "8", "half": True, "burst": 2, "range": 4},
    {
        "name": "Fog",
        "save": "DEX",
        "dc": 14,
        "damage": "8",
        "half": True,
        "burst": 3,
        "spreads": True,
    },
    {"name": "Ray", "damage": "5", "line": 6},
    {"name": "Wall", "burst": 0, "creates": "total", "lasts": 1},
    {"name": "Shatter", "burst": 0, "creates": "none"},
]


def yard(*rows, **archer):
    """A, T and c stand where the rows show them."""
    people = [
        {"name": "A", "side": "player", "hp": 20, "weapons": [BOW], "effects": EFFECTS, **archer},
        {"name": "T", "hp": 20, "ac": 15},
        {"name": "c", "hp": 20},
    ]
    places = [
        {"character": name, "at": [row.index(name), y]}
        for name in "ATc"
        for y, row in enumerate(rows)
        if name in row
    ]
    board = {"rows": [row.translate(str.maketrans("ATc", "...")) for row in rows]}
    table = Table("d20", *people, combatants=places, board=board)
    return table.do("start", dice={place["character"]: 15 - i for i, place in enumerate(places)})


def cover(table):
    return table.attack_odds("A", "T", "Bow").context.cover_result.degree


def test_a_creature_gives_cover_unless_it_is_out_or_the_gm_says_not():
    table = yard("A.c.T")
    assert cover(table) == Cover.HALF
    assert cover(table.do("damage", target="c", amount=20)) == Cover.NONE
    table.do("undo").act(Adjust(table["c"].id, gives_cover=False))
    assert cover(table) == Cover.NONE


def test_specific_text_applies_to_the_measure_and_the_gm_has_the_last_word():
    table = yard(
        "A..hT", traits=[{"name": "Keen", "modifiers": [{"to": "ignores_cover", "degree": "half"}]}]
    )
    assert cover(table) == Cover.NONE
    assert cover(table.do("cover", target="T", cover="half", against="A")) == Cover.HALF
    assert cover(table.do("cover", target="T")) == Cover.NONE


def test_a_trait_can_change_the_degree():
    piercing = {"name": "Drill", "modifiers": [{"to": "target_cover", "add": -1}]}
    assert cover(yard("A.#.T", traits=[piercing])) == Cover.THREE_QUARTERS


def test_higher_ground_overcomes_a_low_wall():
    assert cover(yard("A..hT").do("move", who="A", elevation=1)) == Cover.NONE


def test_moving_past_its_speed_is_a_warning_and_difficult_cells_cost_double():
    table = yard("A,,....T").do("move", who="A", to=[4, 0])
    assert "with a speed of" not in table.log()
    assert (
        "A has moved 7 cells, with a speed of 6 cells."
        in table.do("move", who="A", to=[5, 0]).log()
    )
    table.next(2)
    assert table["A"].moved == 0


@pytest.mark.parametrize(
    ("to", "reason"),
    [([2, 0], "[2, 0]"), ([3, 0], "No path"), ([4, 0], "[4, 0]"), ([9, 0], "off the board")],
)
def test_nobody_moves_into_a_wall_through_one_onto_another_or_off_the_board(to, reason):
    assert reason in yard("A.#.T").tries("move", who="A", to=to)


def test_the_gm_can_force_a_move_but_not_off_the_board():
    table = yard("A.#.T")
    assert table.do("move", who="A", to=[3, 0], force=True)["A"].at == (3, 0)
    assert table.tries("move", who="A", to=[9, 0], force=True)


def test_a_token_set_up_in_a_wall_is_bad_input_with_its_place():
    with pytest.raises(BadInput, match=r"combatants, no. 1 “A”: .*\[1, 0\]"):
        Table(
            "d20",
            {"name": "A"},
            combatants=[{"character": "A", "at": [1, 0]}],
            board={"rows": [".#"]},
        )


def test_a_wall_is_not_painted_over_someone():
    with pytest.raises(Refused, match="T cannot stand there"):
        yard("A...T").act(Paint((((4, 0), terrain("wall").cell),)))


def test_an_area_catches_the_caster_too_and_needs_a_clear_origin_in_range():
    saves = {"saves": {"A": 1, "T": 1}}
    table = yard("A..T.#.").do("effect", who="A", using="Blast", origin=[2, 0], dice=saves)
    assert (table.hp("A"), table.hp("T")) == (12, 12)
    assert "reaches 4" in table.tries("effect", who="A", using="Blast", origin=[6, 0])
    assert "total cover" in table.tries("effect", who="A", using="Fog", origin=[6, 0])


def test_a_spreading_effect_goes_round_a_wall_and_is_saved_as_in_three_quarters_cover():
    rows = (".......", "A....#T", ".......")
    step = {"who": "A", "origin": [4, 1], "dice": {"saves": {"T": 10}}}
    assert yard(*rows).do("effect", using="Blast", **step).hp("T") == 20
    assert yard(*rows).do("effect", using="Fog", **step).hp("T") == 16


def test_a_line_starts_at_the_caster_and_a_wall_stops_it():
    table = yard("A.c#T").do("effect", who="A", using="Ray", origin=[4, 0])
    assert [table.hp(name) for name in "AcT"] == [20, 15, 20]


def test_an_effect_raises_an_obstacle_for_a_time_or_destroys_one_for_good():
    table = yard("A...T").do("effect", who="A", using="Wall", origin=[2, 0])
    table.next()
    assert cover(table) == Cover.TOTAL
    table.next()
    assert cover(table) == Cover.NONE
    table = yard("A.#.T").do("effect", who="A", using="Shatter", origin=[2, 0])
    table.next(4)
    assert cover(table) == Cover.NONE


def test_losing_the_cover_ends_hiding():
    table = yard("A#...", "....T", ".....", ".....").do("hide", who="A", dice={"stealth": 20})
    assert table.conditions("A") == ["Hidden"]
    assert table.do("move", who="A", to=[0, 3]).conditions("A") == []
