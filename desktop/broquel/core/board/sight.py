"""Cover on a grid: lines from an origin to the corners of the target, and what they cross.

Only the cells and thin walls in the corridor between the two are looked at, and the lines are
tested against those few. No line is traced cell by cell, and nothing depends on the board's size.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from broquel.core.board import standing
from broquel.core.board.cover import Cover
from broquel.core.board.fans import UNIT, FinePoint, Lines, Span, box, crosses, fans
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.walls import Position, Wall, cells_touched, crossed

_MOST_REMEMBERED = 100_000
_NONE, _HALF, _THREE_QUARTERS, _TOTAL = map(int, Cover)
_COVERS = tuple(Cover)

_Origin = tuple[FinePoint, Position | None]
"""Against cells, from the source's top left corner; and against thin walls, where there are any."""


class Line(Struct, frozen=True):
    """One line of sight. Its ends are in cells: (0.5, 0.5) is the centre of the top left one."""

    start: tuple[float, float]
    end: tuple[float, float]
    degree: Cover


def cover_between(grid: Grid, attacker: Body, target: Body, others: Iterable[Body]) -> Cover:
    """The target's cover from an attacker, before specific text and the GM's override.

    `others` may give cover; the attacker and the target are skipped if they are among them.
    """
    return _remembered(grid, attacker, target, others, is_creature=True)


def cover_from_point(grid: Grid, origin: Point, target: Body, others: Iterable[Body]) -> Cover:
    """The target's cover from an area's origin cell, which is as high as the ground there."""
    return _remembered(grid, Body("", origin), target, others, is_creature=False)


def _remembered(
    grid: Grid, source: Body, target: Body, others: Iterable[Body], is_creature: bool
) -> Cover:
    """The grid keeps its answers, by the two places and the creatures' cells between them."""
    between = tuple(_creature_cells(source, target, others, is_creature)) if others else ()
    key = (source.at, source.size, source.elevation, target.at, target.size, target.elevation)
    cover = grid.memo.get((key, between, is_creature))
    if not isinstance(cover, Cover):
        if len(grid.memo) > _MOST_REMEMBERED:
            grid.memo.clear()
        cover = _SightLines(grid, source, target, between, is_creature).cover()
        grid.memo[key, between, is_creature] = cover
    return cover


def walls_separate(grid: Grid, source: Body, target: Body) -> bool:
    """Whether there are thin walls between the two, and the target has total cover."""
    if not grid.walls:
        return False
    key = "separate", source.at, source.size, source.elevation, target.at, target.size
    if (key, target.elevation) not in grid.memo:
        lines = _SightLines(grid, source, target, (), is_creature=True)
        grid.memo[key, target.elevation] = bool(lines.walls) and lines.cover() == Cover.TOTAL
    return bool(grid.memo[key, target.elevation])


def centres_see_each_other(grid: Grid, first: Body, second: Body) -> bool:
    """Whether the line between their centres touches nothing that gives total cover."""
    start, end = (standing.centre(grid, body.at, body.size) for body in (first, second))
    cells = list(cells_touched(start, end))
    wall = crossed(grid.wall_index.touching(cells), start, end)
    is_walled_off = wall is not None and wall.degree == Cover.TOTAL
    return not is_walled_off and all(grid.cell(cell).degree < Cover.TOTAL for cell in cells)


def deciding_lines(
    grid: Grid, attacker: Body, target: Body, others: Iterable[Body]
) -> tuple[Line, ...]:
    """The lines from the attacker's best origin: among equals, the one with the clearest lines."""
    creatures = _creature_cells(attacker, target, others, is_creature=True)
    view = _SightLines(grid, attacker, target, creatures, is_creature=True)
    numbers = view.numbers
    found = {origin: view.lines(origin) for origin in view.origins()}
    degrees = {
        o: [sum(each >> n & 1 for each in lines) for n in numbers] for o, lines in found.items()
    }
    best = min(found, key=lambda origin: (view.degree(found[origin]), sum(degrees[origin])))
    start = best[1] or view.in_cells(best[0])
    ends = list(view.positions.values()) or map(view.in_cells, view.fans.ends)
    return tuple(Line(start, end, Cover(d)) for end, d in zip(ends, degrees[best], strict=True))


class _SightLines:
    """What lies between a source and a target, less all that the rules ignore."""

    def __init__(
        self, grid: Grid, source: Body, target: Body, creatures: Iterable[Point], is_creature: bool
    ) -> None:
        """`creatures` are the cells of those that give cover."""
        self.grid, self.source, self.is_creature = grid, source, is_creature
        (left, top), (x, y) = source.at, target.at
        self.fans = fans(source.size, x - left, y - top, target.size, is_creature)
        spans = [(y + top, first + left, last + left) for y, first, last in self.fans.spans]
        self.terrain = _terrain(grid, spans, source, target, is_creature)
        self.walls = _walls(grid, spans, source, target, is_creature) if grid.walls else []
        self.obstacles = self.terrain
        """The degree of each cell, counted from the source's top left one."""
        if creatures:
            self.obstacles = {(x - left, y - top): _HALF for x, y in creatures} | self.terrain
        self.positions = _positions(grid, target) if self.walls else {}
        """The ends of the lines against thin walls."""
        self.numbers = self.positions or range(len(self.fans.ends))
        self._all = sum(1 << n for n in self.positions) or (1 << len(self.numbers)) - 1

    def in_cells(self, point: FinePoint) -> Position:
        return self.source.at[0] + point[0] / UNIT, self.source.at[1] + point[1] / UNIT

    def origins(self) -> list[_Origin]:
        grid, source, points = self.grid, self.source, self.fans.origins
        if not self.walls:
            found: list[_Origin] = [(point, None) for point in points]
        elif self.is_creature:
            found = [(points[n], point) for n, point in _positions(grid, source).items()]
        else:
            found = [(points[0], standing.centre(grid, source.at))]
        return found if source.size == 1 else sorted(set(found))

    def cover(self) -> Cover:
        """From the best origin."""
        if not (self.obstacles or self.walls):
            return Cover.NONE
        best = _TOTAL
        for origin in self.origins():
            best = min(best, self.degree(self.lines(origin)))
            if best == _NONE:
                break
        return _COVERS[best]

    def degree(self, lines: tuple[Lines, Lines, Lines]) -> int:
        """The cover that they come to."""
        count = len(self.numbers)
        if lines[2].bit_count() == count:
            return _TOTAL
        if lines[1].bit_count() >= count * 3 // 4:
            return _THREE_QUARTERS
        return _HALF if lines[0].bit_count() >= count // 2 else _NONE

    def lines(self, origin: _Origin) -> tuple[Lines, Lines, Lines]:
        """Those with at least half cover, with at least three quarters, and with total cover."""
        fan, terrain, found = self.fans.at(origin[0]), self.terrain, [0, 0, 0, 0]
        for cell, degree in self.obstacles.items():
            found[degree] |= fan.crossing(cell)
        for first, second, lines in fan.squeezes if len(terrain) > 1 else ():
            if first in terrain and second in terrain:
                found[min(terrain[first], terrain[second])] |= lines
        if start := origin[1]:
            for number, end in self.positions.items():
                if not found[_TOTAL] >> number & 1:
                    fine = origin[0], self.fans.ends[number]
                    found[self._cover_of_walls(fine, start, end)] |= 1 << number
        _, half, strong, total = found
        return (half | strong | total) & self._all, (strong | total) & self._all, total & self._all

    def _cover_of_walls(
        self, fine: tuple[FinePoint, FinePoint], start: Position, end: Position
    ) -> int:
        wall = crossed(self.walls, start, end)
        degree = int(wall.degree) if wall else _NONE
        if wall and degree == _TOTAL:
            if wall is not self.walls[0]:  # It is likely to stop the next line too.
                self.walls.insert(0, wall)
            return _TOTAL
        solid = [cell for cell, cover in self.terrain.items() if cover == _TOTAL]
        if not solid:
            return degree
        # The lines against cells and against walls differ a little. Where a wall joins a solid
        # cell, each could pass through the part of the joint that only the other is tested on.
        left, top = self.source.at
        first, last = (((x - left) * UNIT, (y - top) * UNIT) for x, y in (start, end))
        if any(crosses(first, last, cell) for cell in solid):
            wall = crossed(self.walls, self.in_cells(fine[0]), self.in_cells(fine[1]))
            if wall and wall.degree == Cover.TOTAL:
                return _TOTAL
        return degree


def _positions(grid: Grid, body: Body) -> dict[int, Position]:
    """Its points, by their numbers among all its cells' corners. One astride a wall has fewer."""
    cells = body.cells
    return {
        cells.index(cell) * len(points) + number: point
        for cell, points in standing.points_of(grid, body).items()
        for number, point in enumerate(points)
    }


def _walls(
    grid: Grid, corridor: list[Span], source: Body, target: Body, is_creature: bool
) -> list[Wall]:
    """The thin walls in the corridor that count, from the highest degree down."""
    index = grid.wall_index
    cells = [(x, y) for y, first, last in corridor for x in range(first, last + 1)]
    walls = [wall for wall in index.touching(cells) if wall.degree]
    if not (is_creature and walls and walls[-1].degree < Cover.TOTAL):
        return walls
    own = set(index.touching(standing.cells_of(grid, source)))
    own.difference_update(index.touching(standing.cells_of(grid, target)))
    return [wall for wall in walls if wall.degree == Cover.TOTAL or wall not in own]


def _terrain(
    grid: Grid, corridor: list[Span], source: Body, target: Body, is_creature: bool
) -> dict[Point, int]:
    """The degree of each cell in the corridor whose terrain counts, counted from the source."""
    found: dict[Point, int] = {}
    if not grid.kinds:
        return found
    (source_x, source_y), (target_x, target_y) = source.at, target.at
    is_above = None
    for x, y, cell in grid.obstacles(corridor):
        degree = int(cell.degree)
        if cell.low and is_above is None:
            is_above = grid.height_of(source) > grid.height_of(target)
        if cell.low and is_above:
            continue
        if -1 <= x - target_x <= target.size and -1 <= y - target_y <= target.size:
            if target.fills((x, y)) or source.fills((x, y)):
                continue
        elif -1 <= x - source_x <= source.size and -1 <= y - source_y <= source.size:
            is_own_barricade = is_creature and degree < _TOTAL
            if is_own_barricade or source.fills((x, y)):
                continue
        found[x - source_x, y - source_y] = degree
    return found


def _creature_cells(
    source: Body, target: Body, others: Iterable[Body], is_creature: bool
) -> Iterator[Point]:
    """The cells of the creatures that count, among those near enough to matter."""
    left, top, right, bottom = box(source, target)
    for other in others:
        (x, y), size = other.at, other.size
        if x > right or y > bottom or x + size <= left or y + size <= top:
            continue
        is_source = other.id == source.id if is_creature else other.fills(source.at)
        if not is_source and other.id != target.id and size >= target.size - 1:
            for point in other.cells:
                if not source.fills(point) and not target.fills(point):
                    yield point
