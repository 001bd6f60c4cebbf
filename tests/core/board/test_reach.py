import pytest

from broquel.core.board.grid import Body
from broquel.core.board.reach import distance, faces, facing_towards, front_cells

IRIA = Body("Iria", (1, 1))
OGRE = Body("ogre", (1, 1), 2)


@pytest.mark.parametrize(
    ("a", "at", "cells"),
    [(IRIA, (2, 2), 1), (IRIA, (5, 3), 4), (IRIA, (1, 1), 0), (OGRE, (3, 3), 1), (OGRE, (0, 6), 4)],
)
def test_distance_is_between_the_nearest_cells_and_a_diagonal_counts_one(a, at, cells):
    assert distance(a, Body("b", at)) == distance(Body("b", at), a) == cells


def test_the_front_is_the_faced_cell_and_the_two_beside_it():
    assert front_cells(IRIA, "N") == {(0, 0), (1, 0), (2, 0)}
    assert front_cells(IRIA, "E") == {(2, 0), (2, 1), (2, 2)}


def test_a_large_front_runs_along_the_whole_edge():
    assert front_cells(OGRE, "S") == {(0, 3), (1, 3), (2, 3), (3, 3)}
    assert front_cells(OGRE, "W") == {(0, 0), (0, 1), (0, 2), (0, 3)}


def test_one_at_the_side_is_out_of_reach_until_the_attacker_turns():
    beside = Body("b", (1, 2))
    assert faces(IRIA, "E", Body("b", (2, 0)))
    assert not faces(IRIA, "E", beside)
    assert facing_towards(IRIA, beside) == "S"


def test_the_most_direct_facing_is_chosen():
    assert faces(IRIA, "N", Body("b", (2, 0), 2))
    assert facing_towards(IRIA, Body("b", (2, 0), 2)) == "E"


def test_no_facing_holds_one_who_is_not_adjacent():
    assert facing_towards(IRIA, Body("b", (3, 1))) is None
