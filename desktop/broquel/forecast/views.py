"""Cover, remembered by place. A `View` leaves out creatures, which never give total cover."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from broquel.core.board.cover import Cover
from broquel.core.board.fans import corridor
from broquel.core.board.floor import Cells, floor_of
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.sight import centres_see_each_other, cover_between
from broquel.core.board.walls import cells_touched
from broquel.core.caching import cached

_MOST_VIEWS = 20_000
_MOST_PATTERNS = 100_000


class View:
    """Between one body and the places where another could stand."""

    __slots__ = ("_from", "_of", "_other", "_views", "blind", "clear", "exposed")

    def __init__(self, views: "Views", other: Body) -> None:
        self._views, self._other = views, Body("other", other.at, other.size, other.elevation)
        self._of: dict[Point, Cover] = {}
        self._from: dict[Point, Cover] = {}
        self.clear = self.blind = 0
        """The places known to be in line with it, and known not to be."""
        self.exposed = 0
        """Those known to have no cover from it."""

    def is_in_line(self, point: Point) -> bool:
        """Whether nothing solid lies between their centres. It is quicker to tell than cover."""
        cell = self._views.floor.cell(point)
        if not cell & (self.clear | self.blind):
            if self._views.is_in_line(point, self._other):
                self.clear |= cell
            else:
                self.blind |= cell
        return bool(cell & self.clear)

    def cover_of_it(self, point: Point) -> Cover:
        found = self._of.get(point)
        if found is None:
            views = self._views
            found = self._of[point] = views.cover(views.at(point), self._other)
        return found

    def cover_from_it(self, point: Point) -> Cover:
        found = self._from.get(point)
        if found is None:
            views = self._views
            found = self._from[point] = views.cover(self._other, views.at(point))
            if not found:
                self.exposed |= views.floor.cell(point)
        return found


class Views:
    """Those of bodies of one size and elevation, on one grid."""

    def __init__(self, grid: Grid, size: int, elevation: int) -> None:
        self.grid, self.floor = grid, floor_of(grid, size)
        self._size, self._elevation = size, elevation
        self._patterns: dict[Hashable, Cover] = {}
        self._views: dict[tuple[Point, int, int], View] = {}

    def at(self, point: Point) -> Body:
        return Body("own", point, self._size, self._elevation)

    def of(self, other: Body) -> View:
        found = self._views.get(key := (other.at, other.size, other.elevation))
        if found is None:
            if len(self._views) > _MOST_VIEWS:
                self._views.clear()
            found = self._views[key] = View(self, other)
        return found

    def is_in_line(self, point: Point, other: Body) -> bool:
        if self.grid.walls:
            return centres_see_each_other(self.grid, self.at(point), other)
        (ax, ay), (bx, by), width = point, other.at, self.grid.width
        left, top = ax if ax < bx else bx, ay if ay < by else by
        line = _centre_line(width, ax - left, ay - top, self._size, bx - left, by - top, other.size)
        return not self._solid >> top * width + left & line

    @cached
    def _solid(self) -> Cells:
        return self.floor.cells(p for p, cell in self.grid.features() if cell.degree == Cover.TOTAL)

    def cover(self, source: Body, target: Body, others: Sequence[Body] = ()) -> Cover:
        """Among painted cells, it is the same wherever the same things lie between the two."""
        grid = self.grid
        if self._painted is None:
            return cover_between(grid, source, target, others)
        (ax, ay), (bx, by) = source.at, target.at
        left, top = ax if ax < bx else bx, ay if ay < by else by
        shape = ax - left, ay - top, source.size, bx - left, by - top, target.size
        lane, corner = _corridor(grid.width, *shape), top * grid.width + left
        pattern = [cells >> corner & lane for cells in self._painted]
        if not (others or any(pattern)):
            return Cover.NONE
        creatures = [(other.at[0] - left, other.at[1] - top, other.size) for other in others]
        key = shape, source.elevation > target.elevation, *pattern, *sorted(creatures)
        if key not in self._patterns:
            if len(self._patterns) > _MOST_PATTERNS:
                self._patterns.clear()
            self._patterns[key] = cover_between(grid, source, target, others)
        return self._patterns[key]

    @cached
    def _painted(self) -> list[Cells] | None:
        """The cells of each kind that gives cover. None with thin walls or raised ground."""
        grid = self.grid
        if grid.walls or any(kind.elevation for kind in grid.kinds):
            return None
        kinds: dict[tuple[Cover, bool], list[Point]] = {}
        for point, cell in grid.features():
            if cell.degree:
                kinds.setdefault((cell.degree, cell.low), []).append(point)
        return [self.floor.cells(points) for points in kinds.values()]

    @cached
    def by_cover(self) -> Cells:
        """The places beside anything that gives cover."""
        found, near = 0, self.floor.near
        for point, cell in self.grid.features():
            if cell.degree:
                found |= near(Body("", point), 1)
        for wall in self.grid.walls:
            if Cover.NONE < wall.degree < Cover.TOTAL:
                found |= near(Body("", (int(wall.middle[0]), int(wall.middle[1]))), 1)
        return found


@lru_cache(maxsize=64)
def views_on(grid: Grid, size: int, elevation: int) -> Views:
    return Views(grid, size, elevation)


def between(width: int, first: Body, second: Body) -> Cells:
    """All the cells that a line between the two can touch."""
    (ax, ay), (bx, by) = first.at, second.at
    left, top = ax if ax < bx else bx, ay if ay < by else by
    shape = _corridor(width, ax - left, ay - top, first.size, bx - left, by - top, second.size)
    return shape << top * width + left


@lru_cache(maxsize=20_000)
def _corridor(width: int, ax: int, ay: int, a_size: int, bx: int, by: int, b_size: int) -> Cells:
    spans = corridor(Body("", (ax, ay), a_size), Body("", (bx, by), b_size))
    return sum((1 << last - first + 1) - 1 << y * width + first for y, first, last in spans)


@lru_cache(maxsize=20_000)
def _centre_line(width: int, ax: int, ay: int, a_size: int, bx: int, by: int, b_size: int) -> Cells:
    ends = (ax + a_size / 2, ay + a_size / 2), (bx + b_size / 2, by + b_size / 2)
    return sum(1 << y * width + x for x, y in set(cells_touched(*ends)))
