from fractions import Fraction
from itertools import product

from broquel.core.board.areas import burst, cone, line, spread
from broquel.core.board.grid import Body, Grid
from tests.core.board.maps import grid_of, points
from tests.core.board.oracle import crossed

FIELD = Grid.blank(21, 21)
CASTER = Body("A", (10, 10))


def drawn(drawing):
    return set(points(drawing, "x"))


def test_a_burst_is_round():
    assert burst(FIELD, (2, 2), 2) == drawn("..x../.xxx./xxxxx/.xxx./..x..")
    assert burst(FIELD, (2, 2), 0) == {(2, 2)}


def test_shapes_stop_at_the_edge_of_the_board():
    small, caster = Grid.blank(3, 2), Body("A", (0, 0))
    assert burst(small, (0, 0), 10**6) == drawn("xxx/xxx")
    assert line(small, caster, (1, 0), 10**6) == drawn(".xx")
    assert cone(small, caster, (1, 0), 10**6) == drawn(".xx/..x")


def test_a_line_runs_its_whole_length_past_the_cell_that_aims_it():
    assert line(FIELD, Body("A", (0, 0)), (1, 0), 4) == drawn(".xxxx")
    assert line(FIELD, Body("A", (0, 0)), (2, 1), 4) == drawn(".x.../.xxx./...xx")


def test_a_diagonal_line_leaves_out_the_cells_that_it_only_touches():
    assert line(FIELD, Body("A", (0, 0)), (5, 5), 3) == drawn(".../.x./..x")


def test_a_line_holds_the_cells_whose_inside_it_crosses():
    start = (Fraction(21, 2), Fraction(21, 2))
    for (a, b), sign_x, sign_y in product([(3, 4), (4, 3), (6, 8)], (1, -1), (1, -1)):
        across, down = a * sign_x, b * sign_y
        length = round((a * a + b * b) ** 0.5)
        expected = set(crossed(start, (start[0] + across, start[1] + down))) - {CASTER.at}
        assert line(FIELD, CASTER, (10 + across, 10 + down), length) == expected


def test_a_cone_is_as_wide_as_it_is_long():
    assert cone(FIELD, Body("A", (0, 2)), (9, 2), 4) == drawn("....x/..xxx/.xxxx/..xxx/....x")
    assert cone(FIELD, Body("A", (0, 0)), (1, 1), 3) == drawn("..../.xxx/.xx./.x..")


def test_a_large_caster_casts_from_its_nearest_cell():
    dragon = Body("A", (0, 0), 2)
    assert line(FIELD, dragon, (7, 1), 2) == drawn("..../..xx")
    assert cone(FIELD, dragon, (7, 1), 2) == drawn("...x/..xx/...x")


def test_a_shape_aimed_at_its_own_caster_is_empty():
    assert line(FIELD, CASTER, CASTER.at, 5) == cone(FIELD, CASTER, CASTER.at, 5) == frozenset()


def test_an_effect_spreads_round_a_corner_only_through_its_own_area():
    grid = grid_of("......../.....#../....h.../........")
    assert (6, 1) in burst(grid, (4, 1), 2)
    assert (6, 1) not in spread(grid, burst(grid, (4, 1), 2), [(4, 1)])
    assert (6, 1) in spread(grid, burst(grid, (4, 1), 3), [(4, 1)])


def test_an_effect_spreads_through_a_slit_but_not_a_diagonal_gap():
    slit, gap = grid_of(".q."), grid_of(".#/#.")
    assert spread(slit, burst(slit, (0, 0), 5), [(0, 0)]) == drawn("xxx")
    assert spread(gap, burst(gap, (0, 0), 5), [(0, 0)]) == drawn("x")


def test_a_diagonal_cone_spreads_from_its_caster_unless_the_corner_is_sealed():
    caster, sealed = Body("A", (0, 0)), grid_of(".#../#.../..../....")
    area = cone(FIELD, caster, (1, 1), 3)
    assert spread(FIELD, area, caster.cells) == area
    assert spread(sealed, area, caster.cells) == frozenset()
