"""Cover on a grid: lines from an origin to the corners of the target, and what they cross.

Only the cells and thin walls in the corridor between the two are looked at, and each line is
tested against those few. No line is traced cell by cell, and nothing depends on the board's size.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from broquel.core.board import standing
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.walls import Position, Wall, cells_touched, crossed

_UNIT = 1024
"""The width of a cell. Positions in these units are `_FinePoint`."""
_MOST_REMEMBERED = 100_000
_MIDDLE = _UNIT // 2
_NONE, _HALF, _THREE_QUARTERS, _TOTAL = map(int, Cover)

_FinePoint = tuple[int, int]
_Span = tuple[int, int, int]
"""Part of a row of cells: y, first x, last x."""
_End = tuple[_FinePoint, Position | None]
"""The end of a line: against cells and, where there are thin walls, against those."""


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
    others = list(others)
    between = tuple(_creature_cells(source, target, others, is_creature)) if others else ()
    key = (source.at, source.size, source.elevation, target.at, target.size, target.elevation)
    cover = grid.memo.get((key, between, is_creature))
    if not isinstance(cover, Cover):
        if len(grid.memo) > _MOST_REMEMBERED:
            grid.memo.clear()
        cover = _SightLines(grid, source, target, others, is_creature).cover()
        grid.memo[key, between, is_creature] = cover
    return cover


def walls_separate(grid: Grid, source: Body, target: Body) -> bool:
    """Whether there are thin walls between the two, and the target has total cover."""
    if not grid.walls:
        return False
    lines = _SightLines(grid, source, target, (), is_creature=True)
    return bool(lines.walls) and lines.cover() == Cover.TOTAL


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
    view = _SightLines(grid, attacker, target, others, is_creature=True)
    degrees = {origin: list(view.degrees(origin)) for origin in view.origins()}
    best = min(degrees, key=lambda origin: (view.cover_from(origin, _TOTAL), sum(degrees[origin])))
    return tuple(
        Line(_in_cells(best), _in_cells(end), Cover(degree))
        for end, degree in zip(view.ends, degrees[best], strict=True)
    )


def _in_cells(end: _End) -> Position:
    (x, y), position = end
    return position or (x / _UNIT, y / _UNIT)


class _SightLines:
    """What lies between a source and a target, less all that the rules ignore."""

    def __init__(
        self, grid: Grid, source: Body, target: Body, others: Iterable[Body], is_creature: bool
    ) -> None:
        self.grid, self.source, self.is_creature = grid, source, is_creature
        spans = list(corridor(source, target))
        self.terrain = _terrain(grid, spans, source, target, is_creature)
        self.walls = _walls(grid, spans, source, target, is_creature) if grid.walls else []
        degrees = dict.fromkeys(_creature_cells(source, target, others, is_creature), _HALF)
        degrees.update(self.terrain)
        # Highest first, so that the first one that a line crosses settles it.
        self.obstacles = sorted(
            [(d, x * _UNIT + _MIDDLE, y * _UNIT + _MIDDLE) for (x, y), d in degrees.items()],
            reverse=True,
        )
        self.ends = self._corners(target, inset=1)

    def _corners(self, body: Body, inset: int) -> list[_End]:
        near, far = inset, _UNIT - inset
        offsets = ((near, near), (near, far), (far, near), (far, far))
        if not self.walls:
            return [
                ((x * _UNIT + a, y * _UNIT + b), None) for x, y in body.cells for a, b in offsets
            ]
        return [
            ((x * _UNIT + across, y * _UNIT + down), position)
            for (x, y), positions in standing.points_of(self.grid, body).items()
            for (across, down), position in zip(offsets, positions, strict=True)
        ]

    def origins(self) -> list[_End]:
        if self.is_creature:
            corners = self._corners(self.source, inset=0)
            return corners if self.source.size == 1 else sorted(set(corners))
        x, y = self.source.at
        centre = standing.centre(self.grid, (x, y)) if self.walls else None
        return [((x * _UNIT + _MIDDLE, y * _UNIT + _MIDDLE), centre)]

    def cover(self) -> Cover:
        """From the best origin."""
        if not (self.obstacles or self.walls):
            return Cover.NONE
        best = _TOTAL
        for origin in self.origins():
            best = min(best, self.cover_from(origin, best))
            if best == _NONE:
                break
        return Cover(best)

    def cover_from(self, origin: _End, ceiling: int) -> int:
        """The cover from one origin, or `ceiling` as soon as it is known to be no less."""
        count = len(self.ends)
        # The lines that it takes, of each degree or more, for the target to have that degree.
        missing = [0, count // 2, count * 3 // 4, count]
        for degree in self.degrees(origin):
            while degree:
                missing[degree] -= 1
                degree -= 1
            if missing[ceiling] <= 0:
                return ceiling
        return _THREE_QUARTERS if missing[2] <= 0 else _HALF if missing[1] <= 0 else _NONE

    def degrees(self, origin: _End) -> Iterator[int]:
        """The degree of the line to each of the target's points."""
        start, start_position = origin
        for end, end_position in self.ends:
            found = _NONE
            if start_position and end_position:
                found = self._cover_of_walls(start, end, start_position, end_position)
            if found < _TOTAL:
                found = max(found, self._cover_of_cells(start, end))
            if found < _TOTAL and len(self.terrain) > 1:
                across, down = end[0] - start[0], end[1] - start[1]
                is_diagonal = abs(across) == abs(down)
                found = max(found, self._cover_at_corners(start, across, down, is_diagonal))
            yield found

    def _cover_of_walls(
        self, fine_start: _FinePoint, fine_end: _FinePoint, start: Position, end: Position
    ) -> int:
        wall = crossed(self.walls, start, end)
        degree = int(wall.degree) if wall else _NONE
        if wall and degree == _TOTAL:
            if wall is not self.walls[0]:  # It is likely to stop the next line too.
                self.walls.insert(0, wall)
            return _TOTAL
        if not self.obstacles or self.obstacles[0][0] < _TOTAL:
            return degree
        # The lines against cells and against walls differ a little. Where a wall joins a solid
        # cell, each could pass through the part of the joint that only the other is tested on.
        scaled = [(x * _UNIT, y * _UNIT) for x, y in (start, end)]
        if self._cover_of_cells(*scaled) == _TOTAL:
            wall = crossed(self.walls, _in_cells((fine_start, None)), _in_cells((fine_end, None)))
            if wall and wall.degree == Cover.TOTAL:
                return _TOTAL
        return degree

    def _cover_of_cells(self, start: tuple[float, float], end: tuple[float, float]) -> int:
        """The highest degree of the cells whose inside a line crosses. Its ends are in units."""
        (start_x, start_y), (end_x, end_y) = start, end
        across, down = end_x - start_x, end_y - start_y
        wide, tall = abs(across), abs(down)
        # The line crosses a cell's inside where it passes near enough to its centre, and the cell
        # overlaps the box that the line spans.
        near = (wide + tall) * _MIDDLE
        level = across * start_y - down * start_x
        low, high = level - near, level + near
        for degree, x, y in self.obstacles:
            if (
                low < across * y - down * x < high
                and abs(2 * x - start_x - end_x) < wide + _UNIT
                and abs(2 * y - start_y - end_y) < tall + _UNIT
            ):
                return degree
        return _NONE

    def _cover_at_corners(
        self, origin: _FinePoint, across: int, down: int, is_diagonal: bool
    ) -> int:
        """The highest degree that a line meets between two cells that touch by a corner."""
        ahead_x, ahead_y = across > 0, down > 0
        step_x, step_y = (1 if ahead_x else -1), (1 if ahead_y else -1)
        (x, inside), y = divmod(origin[0], _UNIT), origin[1] // _UNIT
        # An end lies 1 unit off a vertex, so on a board of under 256 cells a side only a true
        # diagonal meets a vertex after its start.
        vertices = (abs(across) + inside) // _UNIT if is_diagonal else 0
        if not inside:
            # From a corner, the start is a vertex to pass if the line has the source behind it.
            x, y = x - ahead_x, y - ahead_y
            if self.source.fills((x, y)):
                vertices += 1
            else:
                x, y = x + step_x, y + step_y
        found, terrain = _NONE, self.terrain
        for _ in range(vertices):
            if (x + step_x, y) in terrain and (x, y + step_y) in terrain:
                found = max(found, min(terrain[x + step_x, y], terrain[x, y + step_y]))
            x, y = x + step_x, y + step_y
        return found


def _walls(
    grid: Grid, corridor: list[_Span], source: Body, target: Body, is_creature: bool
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
    grid: Grid, corridor: list[_Span], source: Body, target: Body, is_creature: bool
) -> dict[Point, int]:
    """The degree of each cell in the corridor whose terrain counts."""
    found: dict[Point, int] = {}
    if not grid.kinds:
        return found
    (source_x, source_y), (target_x, target_y) = source.at, target.at
    sees_over = grid.height_of(source) > grid.height_of(target)
    for x, y, cell in grid.obstacles(corridor):
        degree = int(cell.degree)
        if sees_over and cell.low:
            continue
        if -1 <= x - target_x <= target.size and -1 <= y - target_y <= target.size:
            if target.fills((x, y)) or source.fills((x, y)):
                continue
        elif -1 <= x - source_x <= source.size and -1 <= y - source_y <= source.size:
            is_own_barricade = is_creature and degree < _TOTAL
            if is_own_barricade or source.fills((x, y)):
                continue
        found[x, y] = degree
    return found


def _creature_cells(
    source: Body, target: Body, others: Iterable[Body], is_creature: bool
) -> Iterator[Point]:
    """The cells of the creatures that count, among those near enough to matter."""
    left, top, right, bottom = _box(source, target)
    for other in others:
        (x, y), size = other.at, other.size
        if x > right or y > bottom or x + size <= left or y + size <= top:
            continue
        is_source = other.id == source.id if is_creature else other.fills(source.at)
        if not is_source and other.id != target.id and size >= target.size - 1:
            for point in other.cells:
                if not source.fills(point) and not target.fills(point):
                    yield point


def _box(a: Body, b: Body) -> tuple[int, int, int, int]:
    """The first and last columns and rows that hold both: left, top, right, bottom."""
    (ax, ay), (bx, by) = a.at, b.at
    return (
        min(ax, bx),
        min(ay, by),
        max(ax + a.size, bx + b.size) - 1,
        max(ay + a.size, by + b.size) - 1,
    )


def corridor(a: Body, b: Body) -> Iterator[_Span]:
    """Spans that hold every cell that a line between the two touches."""
    left, top, right, bottom = _box(a, b)
    start_x, start_y = a.at[0] + (a.size - 1) / 2, a.at[1] + (a.size - 1) / 2
    across = b.at[0] + (b.size - 1) / 2 - start_x
    down = b.at[1] + (b.size - 1) / 2 - start_y
    slope = across / down if down else 0
    # The last term keeps rounding from losing a cell that is only just touched.
    margin = (max(a.size, b.size) + 1) / 2 * (1 + abs(slope)) + 1e-6 if down else right - left
    for y in range(top, bottom + 1):
        middle = start_x + slope * (y - start_y)
        first, last = -int((margin - middle) // 1), int((middle + margin) // 1)
        yield y, first if first > left else left, last if last < right else right
