from itertools import product
from random import Random

import pytest

from broquel.core.board import paths
from broquel.core.board.files import read_board
from broquel.core.board.floor import Flood, floor_of
from broquel.core.board.grid import Body


@pytest.mark.parametrize("size", [1, 2])
def test_a_flood_costs_what_the_search_for_a_route_does_as_cells_are_repainted(size):
    random, cells = Random(size), list(product(range(7), range(6)))
    marks = dict.fromkeys(cells, ".")
    for _ in range(25):
        marks |= {cell: random.choice("...#,") for cell in random.sample(cells, 4)}
        marks |= dict.fromkeys(Body("", (0, 0), size).cells, ".")
        grid = read_board({"rows": ["".join(marks[x, y] for x in range(7)) for y in range(6)]})
        floor = floor_of(grid, size)
        routes = {cell: paths.route(grid, Body("a", (0, 0), size), cell, ()) for cell in cells}
        flooded = Flood(floor, floor.cell((0, 0))).nearest(floor.everywhere, 100)
        assert dict(flooded) == {cell: route.cost for cell, route in routes.items() if route}
