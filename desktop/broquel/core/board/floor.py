"""Where bodies of one size can walk, with a set of cells held as the bits of one integer.

A step in one direction is then a shift, for every cell of a set at once. The steps themselves
come from `paths.step_cost`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.paths import STEPS, step_cost

Cells = int
"""Bit `y * width + x` stands for the body's top left cell at (x, y)."""

_COSTS = (1, 2)
_MOST_KNOWN = 100_000


class Floor:
    def __init__(self, grid: Grid, size: int, like: "Floor | None" = None) -> None:
        """`like` is that of a grid with the same thin walls, which saves asking most steps."""
        self.grid, self.size, self._width = grid, size, (width := grid.width)
        self.everywhere = (1 << width * grid.height) - 1
        self._first_column = first_column = self.everywhere // ((1 << width) - 1)
        self._not_first = self.everywhere ^ first_column
        self._not_last = self.everywhere ^ (first_column << width - 1)
        self._near: dict[tuple[Point, int, int], Cells] = {}
        self._within: dict[tuple[Point, int], Cells] = {}
        asked = self._changed_from(like.grid) if like else self.everywhere
        self._starts: dict[tuple[Point, int], Cells] = {
            (step, cost): like._starts[step, cost] & ~asked if like else 0
            for cost in _COSTS
            for step in STEPS
        }
        """By direction and cost, the cells from which that step has that cost."""
        self._known: dict[tuple[int, Cells, Cells], list[int | None]] = like._known if like else {}
        """The costs of a place's steps, by the cells round it that block and that slow."""
        self._ask_about(asked)
        self._steps = {
            cost: [
                (down * width + across, starts)
                for across, down in STEPS
                if (starts := self._starts[(across, down), cost])
            ]
            for cost in _COSTS
        }
        self.ends = {cost: self.stepped(self.everywhere, cost) for cost in _COSTS}
        """By cost, the cells that any step of that cost leads to."""
        self.uneven = 0
        """The cells from which steps do not simply lead to all the `ends` beside them."""
        for ((across, down), cost), starts in self._starts.items():
            self.uneven |= starts ^ self._shifted(self.ends[cost], -across, -down)

    def _changed_from(self, other: Grid) -> Cells:
        """The places whose steps can differ on the two grids."""
        cells = self.cells(point for point, _ in set(self.grid.features()) ^ set(other.features()))
        for _ in range(self.size):
            cells = self.around(cells)
        return cells

    def _ask_about(self, places: Cells) -> None:
        grid, width, size = self.grid, self._width, self.size
        blocked = self.cells(point for point, cell in grid.features() if cell.blocks)
        slow = self.cells(point for point, cell in grid.features() if cell.slows)
        window = sum((1 << size + 2) - 1 << row * width for row in range(size + 2))
        blocked, slow = blocked << width + 1, slow << width + 1
        bits = {key: bytearray(b"0" * width * grid.height) for key in self._starts}
        if len(self._known) > _MOST_KNOWN:
            self._known.clear()
        for index in (index for index, bit in enumerate(f"{places:b}"[::-1]) if bit == "1"):
            key = index, blocked >> index & window, slow >> index & window
            if key not in self._known:
                y, x = divmod(index, width)
                self._known[key] = [step_cost(grid, (x, y), (x + a, y + b), size) for a, b in STEPS]
            for step, cost in zip(STEPS, self._known[key], strict=True):
                if cost:
                    bits[step, cost][~index] = ord("1")
        for kind, found in bits.items():
            self._starts[kind] |= int(found, 2)

    def _shifted(self, cells: Cells, across: int, down: int) -> Cells:
        """By at most one cell each way."""
        if across:
            cells = (cells & self._not_last) << 1 if across > 0 else (cells & self._not_first) >> 1
        if down:
            cells = cells << self._width if down > 0 else cells >> self._width
        return cells & self.everywhere

    def around(self, cells: Cells) -> Cells:
        """The cells and their neighbours, ignoring walls and terrain."""
        cells |= (cells & self._not_last) << 1 | (cells & self._not_first) >> 1
        return (cells | cells << self._width | cells >> self._width) & self.everywhere

    def overlapping(self, cells: Cells) -> Cells:
        """The places at which a body would fill any of those cells."""
        for _ in range(self.size - 1):
            cells |= self._shifted(cells, -1, 0)
            cells |= self._shifted(cells, 0, -1)
        return cells

    def within(self, start: Point, cost: int) -> Cells:
        """The places that cost no more than that, with nobody in the way."""
        if (start, cost) not in self._within:
            self._within[start, cost] = Flood(self, self.cell(start)).within(cost)
        return self._within[start, cost]

    def cell(self, point: Point) -> Cells:
        return 1 << (point[1] * self._width + point[0])

    def walk(self, route: Sequence[Point]) -> tuple[int, Cells, Cells]:
        """The route's cost, the places that it leaves, and its end. All are 0 if it is illegal."""
        (x, y), width, starts = route[0], self._width, self._starts
        cost, passed, cell = 0, 0, 1 << y * width + x
        for to_x, to_y in route[1:]:
            step = to_x - x, to_y - y
            if starts.get((step, 1), 0) & cell:
                cost += 1
            elif starts.get((step, 2), 0) & cell:
                cost += 2
            else:
                return 0, 0, 0
            x, y, passed, cell = to_x, to_y, passed | cell, 1 << to_y * width + to_x
        return cost, passed, cell

    def cells(self, points: Iterable[Point]) -> Cells:
        return sum(map(self.cell, set(points)))

    def near(self, body: Body, distance: int) -> Cells:
        """The places within so many cells of `body`. At 0, those that overlap it."""
        key = body.at, body.size, distance
        if (found := self._near.get(key)) is None:
            (x, y), before, after = body.at, distance + self.size - 1, distance + body.size
            left, right = max(0, x - before), min(self._width, x + after)
            row = ((1 << max(0, right - left)) - 1) << left
            top, bottom = max(0, y - before), min(self.grid.height, y + after)
            rows = self._first_column & (1 << max(0, bottom - top) * self._width) - 1
            if len(self._near) > _MOST_KNOWN:
                self._near.clear()
            found = self._near[key] = row * rows << top * self._width
        return found

    def stepped(self, cells: Cells, cost: int) -> Cells:
        """Where one step of that cost leads from any of `cells`."""
        reached = 0
        for shift, starts in self._steps[cost]:
            reached |= (cells & starts) << shift if shift > 0 else (cells & starts) >> -shift
        return reached

    def step_back(self, end: Cells, cost: int, among: Cells) -> Cells:
        """A cell from which one step of that cost leads to `end`, straight steps first."""
        for shift, starts in self._steps[cost]:
            if (start := (end >> shift if shift > 0 else end << -shift) & among) and start & starts:
                return start
        return 0


@lru_cache(maxsize=64)
def floor_of(grid: Grid, size: int) -> Floor:
    bare = Grid(grid.width, grid.height, walls=grid.walls)
    first = _first_floors(bare, size)
    first.append(Floor(grid, size, *first))
    return first.pop() if first[1:] else first[0]


@lru_cache(maxsize=16)
def _first_floors(bare: Grid, size: int) -> list[Floor]:
    """A cache of the first floor made for these walls, from which later ones are derived."""
    return []


class Flood:
    """The places that can be reached from `start`, by their cost, worked out as far as asked."""

    __slots__ = ("_free", "_layers", "_slow", "floor")

    def __init__(self, floor: Floor, start: Cells, taken: Cells = 0) -> None:
        self.floor, self._layers = floor, [start]
        self._free = floor.everywhere ^ (start | taken)
        self._slow = 0
        """Where a step of cost 2 leads from the layer before the last."""

    def _grow(self) -> bool:
        """Adds the next layer, unless there is nowhere further to go."""
        floor, last = self.floor, self._layers[-1]
        if not (last or self._slow):
            return False
        uneven = last & floor.uneven
        beside, ends = floor.around(last ^ uneven) if last != uneven else 0, floor.ends
        new, self._slow = beside & ends[1] | self._slow, beside & ends[2]
        if uneven:
            new |= floor.stepped(uneven, 1)
            self._slow |= floor.stepped(uneven, 2)
        new &= self._free
        self._free ^= new
        self._layers.append(new)
        return True

    def within(self, most: int) -> Cells:
        while len(self._layers) <= most and self._grow():
            pass
        return sum(self._layers[: most + 1])

    def nearest(self, goal: Cells, most: int) -> Iterator[tuple[Point, int]]:
        """The places of `goal` that cost no more than `most`, with their costs, cheapest first."""
        layers, width = self._layers, self.floor.grid.width
        for cost in range(most + 1):
            if cost == len(layers) and not self._grow():
                return
            found = layers[cost] & goal
            while found:
                lowest = found & -found
                y, x = divmod(lowest.bit_length() - 1, width)
                yield (x, y), cost
                found ^= lowest

    def steps_to(self, end: Point, cost: int) -> list[tuple[Point, int]]:
        """The places on a cheapest way to one that `nearest` gave, each with its cost."""
        floor, layers, steps = self.floor, self._layers, [(end, cost)]
        cell, width, step_back = floor.cell(end), floor.grid.width, floor.step_back
        while cost:
            before = step_back(cell, 1, layers[cost - 1])
            cost -= 1 if before else 2
            cell = before or step_back(cell, 2, layers[cost])
            y, x = divmod(cell.bit_length() - 1, width)
            steps.append(((x, y), cost))
        return steps[::-1]
