"""What a stroke of a brush, a line or a rectangle does to a grid."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from broquel.core.board.grid import OPEN, Cell, FogMark, Point
from broquel.core.board.palette import Terrain, terrain_of
from broquel.core.fight.actions import Paint
from broquel.core.fight.state import Fight
from broquel.core.messages import Message, Words, msg, render


class Brush(Struct, frozen=True):
    terrain: Terrain | None
    """None paints the elevation, and leaves the terrain as it is."""
    difficult: bool = False
    elevation: int = 0
    fog: FogMark | None = None
    """If it is given, it is all that is painted."""

    @property
    def blocks(self) -> bool:
        return bool(self.terrain and self.terrain.cell.blocks)

    def over(self, ground: Cell) -> Cell:
        if self.fog is not None:
            return replace(ground, fog=self.fog)
        if self.terrain is None:
            return replace(ground, elevation=self.elevation)
        cell = self.terrain.over(ground)
        return replace(cell, difficult=True) if self.difficult else cell


def painting(fight: Fight, brush: Brush, points: Iterable[Point]) -> Paint:
    """Solid terrain skips occupied cells. If all are occupied, the engine refuses it."""
    grid = fight.grid
    if grid is None:
        return Paint(())
    inside = [point for point in dict.fromkeys(points) if grid.contains(point)]
    taken = {cell for c in fight.present if c.body and brush.blocks for cell in c.body.cells}
    free = [point for point in inside if point not in taken]
    results = {ground: brush.over(ground) for ground in (OPEN, *grid.kinds)}
    return Paint(tuple((point, results[grid.cell(point)]) for point in free or inside))


def line(start: Point, end: Point) -> list[Point]:
    """One cell for each step, a diagonal counting as one: such a wall has no gap."""
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(across), abs(down), 1)
    return [(x + round(across * n / steps), y + round(down * n / steps)) for n in range(steps + 1)]


def rectangle(a: Point, b: Point, filled: bool) -> list[Point]:
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    return [
        (x, y)
        for y in range(top, bottom + 1)
        for x in (range(left, right + 1) if filled or y in (top, bottom) else (left, right))
    ]


def described(cell: Cell) -> Message:
    """A cell in a GM's words, with what it does."""
    parts: list[Words] = [cell.degree.label]
    if cell.door:
        parts.append(msg("a click opens it") if cell.blocks else msg("a click closes it"))
    if cell.low and cell.degree:
        parts.append(msg("low"))
    if cell.blocks:
        parts.append(msg("cannot be entered"))
    elif cell.slows:
        parts.append(msg("costs double to enter"))
    if cell.elevation:
        parts.append(msg("elevation {n}", n=cell.elevation))
    effects = ", ".join(map(render, parts))
    return msg("{terrain}: {effects}.", terrain=terrain_of(cell).label, effects=effects)
