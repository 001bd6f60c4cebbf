"""The lines from one body to another, and which of them each cell is in the way of.

That depends only on their sizes and on how far apart they are, so it is worked out once for every
board. A set of lines is an integer with a bit for each.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from broquel.core.board.grid import Body, Point

UNIT = 1024
"""The width of a cell. Positions in these units are `FinePoint`."""
MIDDLE = UNIT // 2

FinePoint = tuple[int, int]
Span = tuple[int, int, int]
"""Part of a row of cells: y, first x, last x."""
Lines = int
_Line = tuple[float, float, float, float, float]
"""Its start, how far it goes across and down, and how near a crossed cell's centre must be."""


class Fan:
    """The lines from one origin to each of the target's points."""

    def __init__(self, source: Body, origin: FinePoint, ends: list[FinePoint]) -> None:
        self._lines = [_line(origin, end) for end in ends]
        self._crossing: dict[Point, Lines] = {}
        squeezes: dict[tuple[Point, Point], Lines] = {}
        for number, end in enumerate(ends):
            for pair in _squeezes(source, origin, end):
                squeezes[pair] = squeezes.get(pair, 0) | 1 << number
        self.squeezes = [(*pair, lines) for pair, lines in squeezes.items()]
        """Two cells that touch by a corner, and the lines that pass through that corner."""

    def crossing(self, cell: Point) -> Lines:
        """The lines that cross the inside of a cell."""
        found = self._crossing.get(cell)
        if found is None:
            found = self._crossing[cell] = _crossing(self._lines, cell)
        return found


class Fans:
    """One for each origin. Cells are counted from the source's top left one."""

    def __init__(self, source: Body, target: Body, is_creature: bool) -> None:
        self.spans = list(corridor(source, target))
        self.ends = corners(target, inset=1)
        self.origins = corners(source, inset=0) if is_creature else [(MIDDLE, MIDDLE)]
        """In the order of the source's cells, so one that cells share is there for each."""
        self._source, self._fans = source, dict[FinePoint, Fan]()

    def at(self, origin: FinePoint) -> Fan:
        if origin not in self._fans:
            self._fans[origin] = Fan(self._source, origin, self.ends)
        return self._fans[origin]


@lru_cache(maxsize=16_384)
def fans(size: int, across: int, down: int, target_size: int, is_creature: bool) -> Fans:
    return Fans(Body("", (0, 0), size), Body("", (across, down), target_size), is_creature)


def corners(body: Body, inset: int) -> list[FinePoint]:
    near, far = inset, UNIT - inset
    offsets = ((near, near), (near, far), (far, near), (far, far))
    return [(x * UNIT + a, y * UNIT + b) for x, y in body.cells for a, b in offsets]


def crosses(start: tuple[float, float], end: tuple[float, float], cell: Point) -> bool:
    """Whether a line, with its ends in units, crosses a cell's inside."""
    return bool(_crossing([_line(start, end)], cell))


def _line(start: tuple[float, float], end: tuple[float, float]) -> _Line:
    across, down = end[0] - start[0], end[1] - start[1]
    return *start, across, down, (abs(across) + abs(down)) * MIDDLE


def _crossing(lines: Sequence[_Line], cell: Point) -> Lines:
    """Those that pass near enough to its centre, and span a box that it overlaps."""
    centre_x, centre_y, found, bit = cell[0] * UNIT + MIDDLE, cell[1] * UNIT + MIDDLE, 0, 1
    for start_x, start_y, across, down, near in lines:
        x, y = centre_x - start_x, centre_y - start_y
        if (
            -near < across * y - down * x < near
            and abs(2 * x - across) < abs(across) + UNIT
            and abs(2 * y - down) < abs(down) + UNIT
        ):
            found |= bit
        bit += bit
    return found


def _squeezes(source: Body, origin: FinePoint, end: FinePoint) -> Iterator[tuple[Point, Point]]:
    """The two cells on either side of each vertex that a line passes through."""
    across, down = end[0] - origin[0], end[1] - origin[1]
    ahead_x, ahead_y = across > 0, down > 0
    step_x, step_y = (1 if ahead_x else -1), (1 if ahead_y else -1)
    (x, inside), y = divmod(origin[0], UNIT), origin[1] // UNIT
    # An end lies 1 unit off a vertex, so on a board of under 256 cells a side only a true
    # diagonal meets a vertex after its start.
    vertices = (abs(across) + inside) // UNIT if abs(across) == abs(down) else 0
    if not inside:
        # From a corner, the start is a vertex to pass if the line has the source behind it.
        x, y = x - ahead_x, y - ahead_y
        if source.fills((x, y)):
            vertices += 1
        else:
            x, y = x + step_x, y + step_y
    for _ in range(vertices):
        yield (x + step_x, y), (x, y + step_y)
        x, y = x + step_x, y + step_y


def box(a: Body, b: Body) -> tuple[int, int, int, int]:
    """The first and last columns and rows that hold both: left, top, right, bottom."""
    (ax, ay), (bx, by) = a.at, b.at
    return (
        min(ax, bx),
        min(ay, by),
        max(ax + a.size, bx + b.size) - 1,
        max(ay + a.size, by + b.size) - 1,
    )


def corridor(a: Body, b: Body) -> Iterator[Span]:
    """Spans that hold every cell that a line between the two touches."""
    left, top, right, bottom = box(a, b)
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
