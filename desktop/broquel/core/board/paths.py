"""Where a body can stand, and what it costs to walk there."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from heapq import heappop, heappush
from itertools import chain, count, pairwise, repeat
from typing import cast

from msgspec import Struct

from broquel.core.board.areas import DIAGONALS, SIDES
from broquel.core.board.grid import Body, Grid, Point, cell_name, square
from broquel.core.board.standing import is_astride, is_step_barred
from broquel.core.messages import Message, msg

STEPS = SIDES + DIAGONALS
_DIFFICULT = 2
"""What a step into difficult ground costs."""
_MAX_BEFORE_REVERSE_SEARCH = 200
"""After this many places, a second search starts from the destination."""


class Route(Struct, frozen=True):
    cost: int
    """In cells of speed."""
    cells: tuple[Point, ...]
    """Each place of the body's top left cell, from where it starts to where it ends."""


def obstruction(grid: Grid, body: Body, others: Iterable[Body]) -> Message | None:
    """Why the body cannot stand where it is, if it cannot. It is skipped among `others`."""
    taken = _taken(others, body.id)
    for point in body.cells:
        if not grid.contains(point):
            return msg("{cell} is off the board", cell=cell_name(point))
        if grid.cell(point).door == "closed":
            return msg("{cell} is a closed door", cell=cell_name(point))
        if grid.cell(point).blocks:
            return msg("{cell} is a wall or an obstacle", cell=cell_name(point))
        if point in taken:
            return msg("{cell} is taken by someone else", cell=cell_name(point))
    return None


def route(
    grid: Grid, body: Body, to: Point, others: Iterable[Body], passable: Set[str] = frozenset()
) -> Route | None:
    """The cheapest legal way to `to`, or None where there is none.

    `passable` are the ids of those others whose cells count only as difficult ground.
    """
    ground = _Walkable(grid, body, others, passable)
    if not ground.holds(to):
        return None
    onward, back = _Search(ground, body.at, to), _Search(ground, to, body.at)
    # A destination in a shut room would send the search over the whole board. Searching back from
    # it, once the way proves long, ends as soon as the smaller side is exhausted.
    backward = chain(repeat(None, _MAX_BEFORE_REVERSE_SEARCH), back.places())
    if _is_walled(grid, body.at, body.size):  # No search from the other end gets there.
        backward = chain(repeat(None))
    for place in onward.places():
        if place == to:
            return onward.route_to(to)
        if body.at not in back.costs and next(backward, False) is False:
            return None
    return None


def route_to_any(
    grid: Grid,
    body: Body,
    arrived: Callable[[Point], bool],
    others: Iterable[Body],
    most: int | None = None,
) -> Route | None:
    """The cheapest way, costing no more than `most`, to a place for which `arrived` is true."""
    search = _Search(_Walkable(grid, body, others), body.at)
    for place in search.places():
        if most is not None and search.costs[place] > most:
            break
        if arrived(place):
            return search.route_to(place)
    return None


def free_spot(grid: Grid, size: int, others: Iterable[Body], near: Point) -> Point | None:
    """The place nearest to `near` where a body of this size can stand, if the board has one.

    Among thin walls it is in the same room, while that has space.
    """
    taken = _taken(others, None)
    x = min(max(near[0], 0), grid.width - size)
    y = min(max(near[1], 0), grid.height - size)

    def is_free(place: Point) -> bool:
        cells = square(place, size)
        return all(grid.contains(p) and p not in taken and not grid.cell(p).blocks for p in cells)

    def anywhere() -> Iterator[Point]:
        for radius in range(max(grid.width, grid.height)):
            yield from ((x + across, y + down) for across, down in _ring(radius))

    if grid.walls:
        for place in chain(room(grid, (x, y)), anywhere()):
            if is_free(place) and not is_astride(grid, place, size):
                return place
    return next(filter(is_free, anywhere()), None)


def room(grid: Grid, start: Point) -> Iterator[Point]:
    """The cells that one can walk to from `start`, the nearest first, whoever stands in the way."""
    return _Search(_Walkable(grid, Body("", start), ()), start).places()


def rooms(grid: Grid) -> Iterator[list[Point]]:
    """The parts of the board that side-by-side steps do not join."""
    everywhere = ((x, y) for y in range(grid.height) for x in range(grid.width))
    left = dict.fromkeys(cell for cell in everywhere if not grid.cell(cell).blocks)
    while left:
        cells = [left.popitem()[0]]
        for x, y in cells:
            for across, down in SIDES:
                beside = x + across, y + down
                if beside in left and not is_step_barred(grid, (x, y), beside):
                    del left[beside]
                    cells.append(beside)
        yield cells


def _ring(radius: int) -> Iterator[Point]:
    """The offsets at one distance, the straightest first."""
    for aside in range(radius + 1):
        for along in dict.fromkeys((aside, -aside)):
            yield from ((radius, along), (along, radius), (-radius, along), (along, -radius))


def _taken(others: Iterable[Body], but: str | None) -> set[Point]:
    return {point for other in others if other.id != but for point in other.cells}


def step_cost(grid: Grid, start: Point, end: Point, size: int) -> int | None:
    """What one step costs with nobody in the way, or None where it cannot be taken."""
    if _is_walled(grid, end, size) or not all(map(grid.contains, square(end, size))):
        return None
    corners = (end[0], start[1]), (start[0], end[1])
    if start not in corners and all(_is_walled(grid, corner, size) for corner in corners):
        return None
    if grid.walls and is_step_barred(grid, start, end, size):
        return None
    entered = set(square(end, size)).difference(square(start, size))
    return _DIFFICULT if any(grid.cell(point).slows for point in entered) else 1


def _is_walled(grid: Grid, place: Point, size: int) -> bool:
    if size == 1:
        return grid.cell(place).blocks
    return any(grid.cell(point).blocks for point in square(place, size))


def _steps_from(grid: Grid, start: Point, size: int) -> dict[Point, int]:
    """The places one step away, with their costs. The grid remembers them."""
    key = "steps", start, size
    if (steps := grid.memo.get(key)) is None:
        ends = ((start[0] + across, start[1] + down) for across, down in STEPS)
        costs = ((end, step_cost(grid, start, end, size)) for end in ends)
        steps = grid.memo[key] = {end: cost for end, cost in costs if cost}
    return cast(dict[Point, int], steps)


def along(grid: Grid, body: Body, cells: Sequence[Point], others: Iterable[Body]) -> Route | None:
    """The route through these places, from where the body is, if each step is legal."""
    ground, cost = _Walkable(grid, body, others), 0
    for start, end in pairwise(cells):
        step = _steps_from(grid, start, body.size).get(end)
        if step is None or not ground.is_free(end):
            return None
        cost += step
    return Route(cost, tuple(cells)) if cells[0] == body.at else None


class _Walkable:
    """Where one body can stand and step. Cells are examined only when asked about."""

    def __init__(
        self, grid: Grid, body: Body, others: Iterable[Body], passable: Set[str] = frozenset()
    ) -> None:
        self._grid, self._size, self._start = grid, body.size, body.at
        self._crowded: set[Point] = set()
        if passable:
            others = list(others)
            self._crowded = _taken((other for other in others if other.id in passable), body.id)
            others = (other for other in others if other.id not in passable)
        self._taken = _taken(others, body.id)

    def _is_crowded(self, place: Point) -> bool:
        return not self._crowded.isdisjoint(square(place, self._size))

    def is_free(self, place: Point) -> bool:
        """Of other bodies."""
        if self._size == 1:
            return place not in self._taken or place == self._start
        return self._taken.isdisjoint(square(place, self._size)) or place == self._start

    def holds(self, place: Point) -> bool:
        """One who was forced into a wall can still walk out of it."""
        if place == self._start:
            return True
        is_on_board = all(map(self._grid.contains, square(place, self._size)))
        return is_on_board and self.is_free(place) and not _is_walled(self._grid, place, self._size)

    def steps_from(self, start: Point) -> Iterable[tuple[Point, int]]:
        steps = _steps_from(self._grid, start, self._size).items()
        if not self._crowded:
            return steps
        return [(end, _DIFFICULT if self._is_crowded(end) else cost) for end, cost in steps]


class _Search:
    """A* towards a goal; with none, Dijkstra's search."""

    def __init__(self, ground: _Walkable, start: Point, goal: Point | None = None) -> None:
        self._ground = ground
        self._start = start
        self._goal = goal
        self._before: dict[Point, Point] = {}
        self.costs = {start: 0}

    def places(self) -> Iterator[Point]:
        """Each place that can be reached, once its cheapest cost is known."""
        order = count(1)
        queue = [(0, 0, 0, 0, self._start)]
        while queue:
            *_, cost, place = heappop(queue)
            if cost > self.costs[place]:
                continue
            yield place
            for end, step in self._ground.steps_from(place):
                known = self.costs.get(end)
                if (known is None or cost + step < known) and self._ground.is_free(end):
                    self.costs[end], self._before[end] = cost + step, place
                    least, straightest = self._estimate(end)
                    heappush(
                        queue, (cost + step + least, straightest, next(order), cost + step, end)
                    )

    def route_to(self, end: Point) -> Route:
        cells = [end]
        while cells[-1] != self._start:
            cells.append(self._before[cells[-1]])
        return Route(self.costs[end], tuple(reversed(cells)))

    def _estimate(self, place: Point) -> tuple[int, int]:
        """The least that the rest can cost, and a tie-break that keeps a path from zigzagging."""
        if self._goal is None:
            return 0, 0
        across, down = abs(self._goal[0] - place[0]), abs(self._goal[1] - place[1])
        return max(across, down), across + down
