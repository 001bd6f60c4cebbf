import msgspec
import pytest

from broquel.core.board.files import Board
from broquel.core.board.grid import OPEN, Cell, Grid, square
from broquel.core.board.palette import PALETTE, terrain, terrain_of
from broquel.core.errors import BadInput
from tests.core.board.maps import grid_of

WALL, TREE = terrain("wall").cell, terrain("tree").cell


def test_equal_boards_are_equal_values_however_they_were_painted():
    blank = Grid.blank(4, 4)
    one = blank.painted([((0, 0), WALL), ((1, 1), TREE)])
    other = blank.painted([((1, 1), TREE), ((3, 3), Cell(elevation=2))])
    other = other.painted([((0, 0), WALL), ((3, 3), OPEN)])
    assert one == other
    assert hash(one) == hash(other)
    assert one.painted([((0, 0), OPEN), ((1, 1), OPEN)]) == blank


def test_painting_off_the_board_changes_nothing():
    assert Grid.blank(2, 2).painted([((-1, 0), WALL), ((0, 2), WALL)]) == Grid.blank(2, 2)


def test_what_resizing_cuts_off_does_not_come_back():
    assert grid_of("#.h/..q").resized(2, 1).resized(3, 2) == grid_of("#../...")


def test_a_board_past_the_largest_size_is_refused():
    with pytest.raises(BadInput, match="251 × 3"):
        Grid.blank(3, 3).resized(251, 3)


def test_a_full_board_is_stored_in_about_a_byte_a_cell():
    cells = [((x, y), PALETTE[(x + y) % len(PALETTE)].cell) for x, y in square((0, 0), 200)]
    grid = Grid.blank(200, 200).painted(cells)
    stored = msgspec.json.encode(grid)
    assert len(stored) < 45_000
    loaded = msgspec.json.decode(stored, type=Board)
    assert loaded == grid
    assert all(loaded.cell(point) == cell for point, cell in cells)


def test_every_terrain_is_recognised_from_its_cell_at_any_elevation():
    for entry in PALETTE:
        painted = entry.over(Cell(elevation=2))
        assert (terrain_of(painted), painted.elevation) == (entry, 2)


def test_an_unknown_terrain_is_refused_with_the_nearest_word():
    with pytest.raises(BadInput, match="did you mean “rubble”"):
        terrain("ruble")
