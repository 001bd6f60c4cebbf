"""What abilities have left on the grid, for a board to draw."""

from collections.abc import Iterator, Set

from msgspec import Struct

from broquel.core.board.grid import Cell, Point
from broquel.core.fight.effect_areas import Area, is_around_user
from broquel.core.fight.obstacle_cells import seen_through, standing_cells
from broquel.core.fight.state import Fight
from broquel.core.fight.staying_areas import staying
from broquel.core.messages import Words


class MarkedArea(Struct, frozen=True):
    name: Words
    cells: frozenset[Point]
    hp: int | None = None
    obscures: bool = False
    stays: bool = False
    """It acts on those who are in it."""
    shows_through: tuple[tuple[Point, Cell], ...] = ()
    """The ground under it, if it is transparent."""
    is_aura: bool = False


def marked_areas(
    fight: Fight, secret: Set[str] = frozenset(), unseen: Set[str] = frozenset()
) -> Iterator[MarkedArea]:
    """Of `secret` users only changes to the grid are given, unnamed; of `unseen` ones, no aura."""
    grid = fight.grid
    if grid is None:
        return
    for obstacle in fight.obstacles:
        if obstacle.cover or obstacle.difficult or obstacle.obscures:
            name = "" if obstacle.by in secret else obstacle.name
            cells = standing_cells(grid, obstacle)
            under = tuple(seen_through(fight, obstacle).items())
            yield MarkedArea(name, cells, obstacle.hp, obstacle.obscures, shows_through=under)
    for user, own, ability in staying(fight):
        if own.sustains is None or user.id in secret:
            continue
        cells = frozenset(filter(grid.contains, own.sustains.cells))
        if is_around_user(ability) and user.body and user.standing and user.id not in unseen:
            cells = Area(fight, grid, user, user.body, ability, user.body.at).reached()
        yield MarkedArea(ability.title, cells, stays=True, is_aura=own.is_aura)
