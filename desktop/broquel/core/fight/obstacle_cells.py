"""The cells that an `Obstacle` holds, and what it makes of them."""

from msgspec.structs import replace

from broquel.core.board.cover import Cover
from broquel.core.board.grid import Cell, Grid, Point
from broquel.core.fight.state import Fight, Obstacle


def changed_by(obstacle: Obstacle, cell: Cell) -> Cell:
    """What it makes of a cell. It raises no cover where there is as much already."""
    cover = obstacle.cover
    if cover is not None and (cell.degree < cover or (not cover and (cell.cover or cell.door))):
        cell = replace(cell, cover=cover, low=cover == Cover.HALF, door="", look="")
    return replace(cell, difficult=True) if obstacle.difficult else cell


def standing_cells(grid: Grid, obstacle: Obstacle) -> frozenset[Point]:
    """Its cells, less those that have been cleared or painted over since."""
    cells = ((point, grid.cell(point)) for point, _ in obstacle.before)
    return frozenset(point for point, cell in cells if changed_by(obstacle, cell) == cell)


def obstacle_at(fight: Fight, point: Point, with_hp: bool = False) -> Obstacle | None:
    """The latest one there."""
    grid = fight.grid
    latest_first = (o for o in reversed(fight.obstacles) if o.hp or not with_hp)
    return next((o for o in latest_first if grid and point in standing_cells(grid, o)), None)


def sections(obstacle: Obstacle) -> list[tuple[tuple[Point, Cell], ...]]:
    """The parts of `before` that each have the obstacle's hit points."""
    cells, size = obstacle.before, obstacle.section or len(obstacle.before)
    return [cells[first : first + size] for first in range(0, len(cells), max(1, size))]


def seen_through(fight: Fight, obstacle: Obstacle) -> dict[Point, Cell]:
    """The cells that show through a transparent one, but for those that a later one has taken."""
    grid = fight.grid
    if grid is None or not obstacle.transparent:
        return {}
    own = set(standing_cells(grid, obstacle))
    for later in fight.obstacles[fight.obstacles.index(obstacle) + 1 :]:
        if later.cover and not later.transparent:
            own -= standing_cells(grid, later)
    return {p: replace(cell, fog=grid.cell(p).fog) for p, cell in obstacle.before if p in own}


def without_transparent(fight: Fight, grid: Grid) -> Grid:
    """The fight's grid as it is to the eye."""
    if not any(obstacle.transparent for obstacle in fight.obstacles):
        return grid
    key = "without transparent", fight.obstacles
    seen = grid.memo.get(key)
    if not isinstance(seen, Grid):
        found = (seen_through(fight, obstacle) for obstacle in reversed(fight.obstacles))
        seen = grid.memo[key] = grid.painted(entry for cells in found for entry in cells.items())
    return seen
