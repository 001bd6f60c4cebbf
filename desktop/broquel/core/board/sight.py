"""Cover on a grid: lines from an origin to the corners of the target, and what they cross.

Only the obstacles in the corridor between the two are looked at, and each line is tested against
those few. No line is traced cell by cell, and nothing depends on the size of the board.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Grid, Point

_UNIT = 1024
"""The width of a cell. Positions in these units are `_FinePoint`."""
_MIDDLE = _UNIT // 2
_NONE, _HALF, _THREE_QUARTERS, _TOTAL = map(int, Cover)

_FinePoint = tuple[int, int]


class Line(Struct, frozen=True):
    """One line of sight. Its ends are in cells: (0.5, 0.5) is the centre of the top left one."""

    start: tuple[float, float]
    end: tuple[float, float]
    degree: Cover


def cover_between(grid: Grid, attacker: Body, target: Body, others: Iterable[Body]) -> Cover:
    """The target's cover from an attacker, before specific text and the GM's override.

    `others` may give cover; the attacker and the target are skipped if they are among them.
    """
    view = _SightLines(grid, attacker, target, others, is_creature=True)
    if not view.obstacles:
        return Cover.NONE
    best = _TOTAL
    for origin in _corners(attacker):
        best = min(best, view.cover_from(origin, best))
        if best == _NONE:
            break
    return Cover(best)


def cover_from_point(grid: Grid, origin: Point, target: Body, others: Iterable[Body]) -> Cover:
    """The target's cover from an area's origin cell, which is as high as the ground there."""
    view = _SightLines(grid, Body("", origin), target, others, is_creature=False)
    return Cover(
        view.cover_from((origin[0] * _UNIT + _MIDDLE, origin[1] * _UNIT + _MIDDLE), _TOTAL)
    )


def deciding_lines(
    grid: Grid, attacker: Body, target: Body, others: Iterable[Body]
) -> tuple[Line, ...]:
    """The lines from the attacker's best origin: among equals, the one with the clearest lines."""
    view = _SightLines(grid, attacker, target, others, is_creature=True)
    degrees = {origin: list(view.degrees(origin)) for origin in _corners(attacker)}
    x, y = min(degrees, key=lambda origin: (view.cover_from(origin, _TOTAL), sum(degrees[origin])))
    return tuple(
        Line((x / _UNIT, y / _UNIT), (end_x / _UNIT, end_y / _UNIT), Cover(degree))
        for (end_x, end_y), degree in zip(view.ends, degrees[x, y], strict=True)
    )


class _SightLines:
    """What lies between a source and a target, less all that the rules ignore."""

    def __init__(
        self, grid: Grid, source: Body, target: Body, others: Iterable[Body], is_creature: bool
    ) -> None:
        self.source = source
        self.terrain = _terrain(grid, source, target, is_creature)
        degrees = dict.fromkeys(_creature_cells(source, target, others, is_creature), _HALF)
        degrees.update(self.terrain)
        # Highest first, so that the first one that a line crosses settles it.
        self.obstacles = sorted(
            [(d, x * _UNIT + _MIDDLE, y * _UNIT + _MIDDLE) for (x, y), d in degrees.items()],
            reverse=True,
        )
        self.ends = [
            (x * _UNIT + across, y * _UNIT + down)
            for x, y in target.cells
            for across in (1, _UNIT - 1)
            for down in (1, _UNIT - 1)
        ]

    def cover_from(self, origin: _FinePoint, ceiling: int) -> int:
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

    def degrees(self, origin: _FinePoint) -> Iterator[int]:
        """The degree of the line to each of the target's points."""
        start_x, start_y = origin
        for end_x, end_y in self.ends:
            across, down = end_x - start_x, end_y - start_y
            wide, tall = abs(across), abs(down)
            # The line crosses a cell's inside where it passes near enough to its centre, and the
            # cell overlaps the box that the line spans.
            near = (wide + tall) * _MIDDLE
            level = across * start_y - down * start_x
            low, high = level - near, level + near
            found = _NONE
            for degree, x, y in self.obstacles:
                if (
                    low < across * y - down * x < high
                    and abs(2 * x - start_x - end_x) < wide + _UNIT
                    and abs(2 * y - start_y - end_y) < tall + _UNIT
                ):
                    found = degree
                    break
            if found < _TOTAL and len(self.terrain) > 1:
                found = max(found, self._cover_at_corners(origin, across, down, wide == tall))
            yield found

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


def _corners(body: Body) -> Sequence[_FinePoint]:
    (x, y), edges = body.at, range(body.size + 1)
    return [((x + across) * _UNIT, (y + down) * _UNIT) for across in edges for down in edges]


def _terrain(grid: Grid, source: Body, target: Body, is_creature: bool) -> dict[Point, int]:
    """The degree of each cell in the corridor whose terrain counts."""
    found = {}
    (source_x, source_y), (target_x, target_y) = source.at, target.at
    sees_over = grid.height_of(source) > grid.height_of(target)
    for x, y, cell in grid.obstacles(_corridor(source, target)):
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


def _corridor(a: Body, b: Body) -> Iterator[tuple[int, int, int]]:
    """Spans, as (y, first x, last x), that hold every cell that a line between the two touches."""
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
