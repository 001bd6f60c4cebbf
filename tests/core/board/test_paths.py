import random
from itertools import pairwise

import pytest

from broquel.core.board.grid import Body, Cell, Grid, square
from broquel.core.board.palette import PALETTE, terrain
from broquel.core.board.paths import free_spot, obstruction, route, route_to_any
from tests.core.board.maps import body_of, bystanders, grid_of, points

WALL = terrain("wall").cell


@pytest.mark.parametrize(
    ("drawing", "cost"),
    [
        pytest.param("A.../..../...T", 3, id="a diagonal counts 1"),
        pytest.param("A,T", 3, id="difficult ground costs double"),
        pytest.param("AhT", 3, id="half cover costs double"),
        pytest.param("A,,T/....", 3, id="the cheaper way round"),
        pytest.param("AqT", None, id="three-quarters cover blocks"),
        pytest.param("AcT", None, id="a creature blocks"),
        pytest.param("A#/qT", None, id="two blocks seal a diagonal"),
        pytest.param("A#/.T", 1, id="one block does not"),
        pytest.param("Ac/cT", 1, id="nor do two creatures"),
        pytest.param("A#T/.#./...", 4, id="round a wall"),
        pytest.param("AA#T./AA.../..#..", None, id="a gap too narrow for a large creature"),
        pytest.param("AA,T./AA...", 4, id="a large creature pays once for a difficult cell"),
        pytest.param("AA#/AT./#..", None, id="a large creature between diagonal blocks"),
    ],
)
def test_the_cost_of_a_path(drawing, cost):
    body = Body("A", (0, 0), 2 if "AA" in drawing else 1)
    found = route(grid_of(drawing), body, points(drawing, "T")[0], [body, *bystanders(drawing)])
    assert (found and found.cost) == cost


def test_a_route_runs_straight_from_its_start_to_its_end():
    found = route(Grid.blank(9, 9), Body("A", (1, 4)), (4, 4), [])
    assert found.cells == ((1, 4), (2, 4), (3, 4), (4, 4))


def test_staying_put_costs_nothing():
    assert route(grid_of("."), Body("A", (0, 0)), (0, 0), []).cost == 0


def test_a_cell_that_is_both_cover_and_difficult_still_costs_double():
    grid = grid_of("..").painted([((1, 0), terrain("rubble").cell)])
    assert route(grid, Body("A", (0, 0)), (1, 0), []).cost == 2


def test_only_an_open_door_lets_one_through():
    shut, ajar = (grid_of("...").painted([((1, 0), Cell(door=d))]) for d in ("closed", "open"))
    assert route(shut, Body("A", (0, 0)), (2, 0), []) is None
    assert route(ajar, Body("A", (0, 0)), (2, 0), []).cost == 2


def test_one_who_was_forced_into_a_wall_can_walk_out():
    assert route(grid_of("#.."), Body("A", (0, 0)), (2, 0), []).cost == 2


def test_a_shut_room_has_no_route_and_its_back_door_is_found():
    ring = set(square((20, 20), 5)) - set(square((21, 21), 3))
    shut = Grid.blank(250, 250).painted((point, WALL) for point in ring)
    assert route(shut, Body("A", (0, 22)), (22, 22), []) is None
    # 20 steps to [20, 19], 4 along the wall, 3 to [25, 21] and through the door, and 2 inside.
    assert route(shut.painted([((24, 22), Cell())]), Body("A", (0, 22)), (22, 22), []).cost == 29


def test_a_guided_search_costs_the_same_as_an_unguided_one():
    dice = random.Random(1)
    cells = square((0, 0), 9)
    for _ in range(150):
        grid = Grid.blank(9, 9).painted(
            (p, dice.choice(PALETTE).cell) for p in dice.sample(cells, 25)
        )
        body, to = Body("A", (0, 0), dice.choice((1, 1, 2))), dice.choice(cells)
        guided, unguided = route(grid, body, to, []), route_to_any(grid, body, to.__eq__, [])
        assert (guided and guided.cost) == (unguided and unguided.cost)
        for (x, y), end in pairwise(guided.cells if guided else ()):
            assert max(abs(end[0] - x), abs(end[1] - y)) == 1
            assert end == body.at or obstruction(grid, Body("A", end, body.size), []) is None


def test_the_nearest_acceptable_place_is_found_within_the_limit():
    grid, body = grid_of(".,..."), Body("A", (0, 0))
    assert route_to_any(grid, body, lambda at: at[0] >= 2, [], most=3).cells[-1] == (2, 0)
    assert route_to_any(grid, body, lambda at: at[0] >= 2, [], most=2) is None


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (Body("A", (-1, 0)), "cell [-1, 0] is off the board"),
        (Body("A", (3, 0), 2), "cell [4, 0] is off the board"),
        (Body("A", (0, 0), 2), "cell [1, 1] is a wall or an obstacle"),
        (Body("A", (2, 0)), "cell [2, 0] is taken by someone else"),
    ],
)
def test_an_obstruction_names_its_cell(body, reason):
    assert str(obstruction(grid_of("..../.#.."), body, [Body("c", (2, 0))])) == reason


def test_nobody_obstructs_itself():
    body = body_of("A", "A")
    assert obstruction(grid_of("h"), body, [body]) is None


def test_a_free_spot_is_the_nearest_that_fits():
    drawing = "c.#../##..."
    grid, others = grid_of(drawing), bystanders(drawing)
    assert free_spot(grid, 1, others, (0, 0)) == (1, 0)
    assert free_spot(grid, 1, others, (99, 99)) == (4, 1)
    assert free_spot(grid, 2, others, (0, 0)) == (3, 0)
    assert free_spot(grid, 3, others, (0, 0)) is None
