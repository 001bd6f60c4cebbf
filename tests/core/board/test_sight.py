import random
from pathlib import Path

import pytest
from msgspec.structs import replace

from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Cell, Grid
from broquel.core.board.palette import PALETTE, terrain
from broquel.core.board.sight import cover_between, cover_from_point, deciding_lines
from tests.core.board import oracle
from tests.core.board.maps import body_of, bystanders, grid_of

TABLE = (Path(__file__).parents[2] / "cases" / "cover.tsv").read_text("utf-8").splitlines()
CASES = [pytest.param(*row[1:], id=row[0]) for row in (line.split("\t") for line in TABLE[2:])]
SIDE = 8
WALL = terrain("wall").cell


def cover_in(drawing, grid=None, others=(), attacker_height=0, target_height=0):
    grid = grid or grid_of(drawing)
    target = body_of(drawing, "T", target_height)
    others = [*bystanders(drawing), *others, target]
    if "O" in drawing:
        return cover_from_point(grid, body_of(drawing, "O").at, target, others)
    attacker = body_of(drawing, "A", attacker_height)
    return cover_between(grid, attacker, target, [attacker, *others])


def scenes(seed, count):
    """Crowded boards. Bodies may overlap walls and each other, as a GM can force them to."""
    dice = random.Random(seed)

    def body(name):
        size = dice.choice((1, 1, 1, 1, 1, 2, 2, 3))
        at = (dice.randint(0, SIDE - size), dice.randint(0, SIDE - size))
        return Body(name, at, size, dice.choice((0, 0, 0, 1)))

    kinds = [*(entry.cell for entry in PALETTE), *[WALL] * 4, Cell(door="open"), Cell(elevation=1)]
    for _ in range(count):
        cells = [(body("").at, dice.choice(kinds)) for _ in range(dice.randint(0, 40))]
        yield Grid.blank(SIDE, SIDE).painted(cells), [body(name) for name in "ATcde"]


def both_covers(grid, bodies, origin):
    attacker, target = bodies[:2]
    from_area = cover_from_point(grid, origin, target, bodies)
    return cover_between(grid, attacker, target, bodies), from_area


@pytest.mark.parametrize(("drawing", "expected"), CASES)
def test_worked_maps(drawing, expected):
    assert cover_in(drawing).key == expected


def test_cover_equals_the_rules_followed_literally():
    seen = set()
    for grid, bodies in scenes(1, 100):
        attacker, target = bodies[:2]
        expected = (
            oracle.cover(grid, attacker, target, bodies),
            oracle.cover(grid, Body("", attacker.at), target, bodies, is_area=True),
        )
        assert both_covers(grid, bodies, attacker.at) == expected, (grid, bodies)
        seen.add(expected[0])
    assert seen == set(Cover)


@pytest.mark.parametrize(
    "move",
    [lambda x, y: (SIDE - 1 - y, x), lambda x, y: (SIDE - 1 - x, y)],
    ids=["turned", "mirrored"],
)
def test_turning_or_mirroring_a_map_changes_nothing(move):
    for grid, bodies in scenes(2, 400):
        moved = Grid.blank(SIDE, SIDE).painted((move(*at), cell) for at, cell in grid.features())
        carried = [replace(body, at=min(move(*at) for at in body.cells)) for body in bodies]
        origin = bodies[0].at
        assert both_covers(moved, carried, move(*origin)) == both_covers(grid, bodies, origin)


def test_a_new_wall_never_lowers_cover():
    dice = random.Random(3)
    for grid, bodies in scenes(3, 600):
        at = (dice.randrange(SIDE), dice.randrange(SIDE))
        walled = grid.painted([(at, terrain("wall").over(grid.cell(at)))])
        before, after = (both_covers(board, bodies, bodies[0].at) for board in (grid, walled))
        assert after[0] >= before[0]
        assert after[1] >= before[1]


def test_two_blocks_seal_a_diagonal_at_the_far_end_of_the_largest_board():
    grid = Grid.blank(250, 250).painted([((248, 249), WALL), ((249, 248), WALL)])
    target = Body("T", (249, 249))
    assert cover_between(grid, Body("A", (0, 0)), target, []) == Cover.TOTAL
    assert cover_from_point(grid, (0, 0), target, []) == Cover.TOTAL


def test_a_diagonal_gap_is_as_good_as_its_weaker_side():
    assert cover_in("A#/qT") == Cover.THREE_QUARTERS


def test_higher_ground_overcomes_only_low_terrain():
    hill = grid_of("A...hT").painted([((0, 0), Cell(elevation=1))])
    assert cover_in("A...hT", attacker_height=1) == Cover.NONE
    assert cover_in("A...hT", hill) == Cover.NONE
    assert cover_in("A...hT", hill, target_height=1) == Cover.HALF
    assert cover_in("A...qT", attacker_height=1) == Cover.THREE_QUARTERS


def test_a_door_is_total_cover_until_it_is_opened():
    drawing, door = "..#../A...T/..#..", terrain("door").cell
    assert cover_in(drawing, grid_of(drawing).painted([((2, 1), door)])) == Cover.TOTAL
    assert cover_in(drawing, grid_of(drawing).painted([((2, 1), door.toggled())])) == Cover.NONE


def test_a_creature_much_narrower_than_the_target_gives_no_cover():
    assert cover_in("...cTT/A..cTT") == Cover.HALF
    assert cover_in("...cTTT/A..cTTT/...cTTT") == Cover.NONE


def test_whoever_stands_in_an_origin_cell_gives_no_cover():
    assert cover_in("O..T/....", others=[Body("ogre", (0, 0), 2)]) == Cover.NONE
    assert cover_in("O..T/....", others=[Body("ogre", (1, 0), 2)]) == Cover.HALF


def test_cover_in_the_courtyard():
    grid = grid_of("......../.....#../....h.../........")
    aiko, *guards = bodies = [Body(str(at), at) for at in ((0, 1), (4, 0), (4, 3), (6, 1))]
    assert [cover_between(grid, aiko, guard, bodies) for guard in guards] == [0, 0, 3]
    assert [cover_from_point(grid, (4, 1), guard, bodies) for guard in guards] == [0, 1, 3]


def test_the_deciding_lines_start_at_the_corner_that_sees_past_the_pillar():
    drawing = "A#..../.....T"
    lines = deciding_lines(grid_of(drawing), body_of(drawing, "A"), body_of(drawing, "T"), [])
    assert {(line.start, line.degree) for line in lines} == {((0, 1), Cover.NONE)}
    corners = {(round(line.end[0]), round(line.end[1])) for line in lines}
    assert corners == {(5, 1), (6, 1), (5, 2), (6, 2)}


def test_the_deciding_lines_add_up_to_the_cover():
    for grid, bodies in scenes(4, 150):
        lines = sorted(line.degree for line in deciding_lines(grid, *bodies[:2], bodies))
        shares = (lines[0] == 3, lines[len(lines) // 4] >= 2, lines[len(lines) // 2] >= 1)
        assert sum(shares) == cover_between(grid, *bodies[:2], bodies)
