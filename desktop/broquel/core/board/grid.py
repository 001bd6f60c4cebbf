"""A square grid, its cells, and the bodies that stand on it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from broquel.core.board.cover import Cover
from broquel.core.board.walls import DOOR_COVER, MAX_WALLS, Door, Wall, WallIndex, clipped, indexed
from broquel.core.errors import BadInput
from broquel.core.messages import Message, msg

Point = tuple[int, int]
"""A cell as (x, y), from the top left."""

FogMark = Literal["", "revealed", "hidden"]

MAX_SIDE = 250
"""Below 256, which `sight` relies on to find the lines that pass through a vertex."""

_OPEN_MARK = "0"
_FIRST_MARK = ord(_OPEN_MARK) + 1


class Cell(Struct, frozen=True, omit_defaults=True):
    cover: Cover = Cover.NONE
    low: bool = False
    """One who stands higher than the target sees over it."""
    difficult: bool = False
    elevation: int = 0
    door: Door = ""
    look: str = ""
    """A palette key, for drawing. The rules never read it."""
    fog: FogMark = ""
    """Where the GM has overruled what the party sees. Only the players' view reads it."""

    @property
    def degree(self) -> Cover:
        """The cover that it gives now."""
        return DOOR_COVER.get(self.door, self.cover)

    @property
    def blocks(self) -> bool:
        """Whether nobody can enter it."""
        return self.degree >= Cover.THREE_QUARTERS

    @property
    def slows(self) -> bool:
        """Whether it costs double to enter."""
        return self.difficult or self.degree == Cover.HALF

    def toggled(self) -> "Cell":
        """With its door, if it has one, opened or closed."""
        if not self.door:
            return self
        return replace(self, door="open" if self.door == "closed" else "closed")


OPEN = Cell()


class Body(Struct, frozen=True):
    """The square that a creature fills, with `at` as its top left cell."""

    id: str
    at: Point
    size: int = 1
    elevation: int = 0
    """Its own, which is added to that of the ground."""

    @property
    def cells(self) -> tuple[Point, ...]:
        return square(self.at, self.size)

    def fills(self, point: Point) -> bool:
        return 0 <= point[0] - self.at[0] < self.size and 0 <= point[1] - self.at[1] < self.size

    def nearest(self, point: Point) -> Point:
        """Its cell that is nearest to `point`."""
        (x, y), last = self.at, self.size - 1
        return min(max(point[0], x), x + last), min(max(point[1], y), y + last)


class Grid(Struct, frozen=True, tag="grid", omit_defaults=True, dict=True, cache_hash=True):
    """A board of cells. Make one with `blank` or `marked`, and change it with `painted`.

    A cell is stored as one character, so that logs stay small and a grid that was just loaded
    answers without building an index. The form is canonical: equal boards are equal values.
    """

    width: int
    height: int
    picture: str = ""
    """The id of a stored picture that lies under the cells."""
    kinds: tuple[Cell, ...] = ()
    """Each different cell in use, sorted, but for open ground."""
    rows: tuple[str, ...] = ()
    """A 0 is open ground, a 1 the first kind, and so on. Open ground at the ends is left out."""
    walls: tuple[Wall, ...] = ()
    fog: bool | None = None
    """Whether players see only what the party has seen. None leaves it to `has_fog`."""

    @property
    def has_fog(self) -> bool:
        return bool(self.walls) if self.fog is None else self.fog

    @cached_property
    def wall_index(self) -> WallIndex:
        return indexed(self.walls, self.width, self.height)

    @cached_property
    def memo(self) -> dict[Hashable, object]:
        """Steps and cover that have been worked out on it, or lately on an equal one."""
        return _memo_of(self)

    @staticmethod
    def blank(width: int, height: int) -> "Grid":
        check_size(width, height)
        return Grid(width, height)

    @staticmethod
    def marked(rows: Sequence[str], cells: Mapping[str, Cell]) -> "Grid":
        """From rows of equal length, in which each letter stands for a different cell."""
        grid = Grid.blank(len(rows[0]) if rows else 0, len(rows))
        own = {
            mark: _OPEN_MARK if cell == OPEN else chr(number)
            for number, (mark, cell) in enumerate(cells.items(), _FIRST_MARK)
        }
        table = str.maketrans(own)
        by_mark = {own[mark]: cell for mark, cell in cells.items()}
        return grid._with_rows([row.translate(table) for row in rows], by_mark)

    def contains(self, point: Point) -> bool:
        return 0 <= point[0] < self.width and 0 <= point[1] < self.height

    def cell(self, point: Point) -> Cell:
        """The cell at `point`. Off the board there is open ground."""
        x, y = point
        if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[y]):
            return self._by_mark[self.rows[y][x]]
        return OPEN

    def features(self) -> Iterator[tuple[Point, Cell]]:
        """Every cell that is not plain open ground, row by row."""
        for y, row in enumerate(self.rows):
            for x, mark in enumerate(row):
                if mark != _OPEN_MARK:
                    yield (x, y), self._by_mark[mark]

    def obstacles(self, spans: Iterable[tuple[int, int, int]]) -> Iterator[tuple[int, int, Cell]]:
        """The cells that give cover, as (x, y, cell), in spans given as (y, first x, last x)."""
        rows, covering = self.rows, self._cover_marks
        for y, first, last in spans:
            if 0 <= y < len(rows) and last >= 0:
                x = first if first > 0 else 0
                for mark in rows[y][x : last + 1]:
                    if mark in covering:
                        yield x, y, covering[mark]
                    x += 1

    def height_of(self, body: Body) -> int:
        """How high a body stands: on the highest ground under it, plus its own elevation."""
        return body.elevation + max(self.cell(point).elevation for point in body.cells)

    def painted(self, changes: Iterable[tuple[Point, Cell]]) -> "Grid":
        """With each cell replaced. Points off the board are ignored."""
        marks = {cell: mark for mark, cell in self._by_mark.items()}
        rows = [*self.rows, *[""] * (self.height - len(self.rows))]
        touched: dict[int, list[str]] = {}
        last, mark = OPEN, _OPEN_MARK
        for (x, y), cell in changes:
            if self.contains((x, y)):
                if y not in touched:
                    touched[y] = list(rows[y].ljust(self.width, _OPEN_MARK))
                if cell is not last:
                    last, mark = cell, marks.setdefault(cell, chr(ord(_OPEN_MARK) + len(marks)))
                touched[y][x] = mark
        for y, row in touched.items():
            rows[y] = "".join(row)
        return self._with_rows(rows, {mark: cell for cell, mark in marks.items()})

    def resized(self, width: int, height: int) -> "Grid":
        """Cut or widened at the right and at the bottom."""
        check_size(width, height)
        rows = [row[:width] for row in self.rows[:height]]
        walls = tuple(wall for wall in self.walls if clipped(wall, width, height))
        resized = replace(self, width=width, height=height, walls=walls)
        return resized._with_rows(rows, self._by_mark)

    def with_walls(self, removed: Sequence[Wall], added: Sequence[Wall]) -> "Grid":
        """Each new wall takes the place in the list of a removed one, while there are any."""
        gone, new = set(removed), iter(added)
        kept = [next(new, None) if wall in gone else wall for wall in self.walls]
        walls = tuple(dict.fromkeys((*filter(None, kept), *new)))
        check_wall_count(len(walls))
        return replace(self, walls=walls)

    def _with_rows(self, rows: list[str], by_mark: dict[str, Cell]) -> "Grid":
        used = sorted(set("".join(rows)) - {_OPEN_MARK}, key=lambda mark: astuple(by_mark[mark]))
        renumbered = {ord(mark): number for number, mark in enumerate(used, _FIRST_MARK)}
        rows = [row.rstrip(_OPEN_MARK).translate(renumbered) for row in rows]
        while rows and not rows[-1]:
            rows.pop()
        return replace(self, kinds=tuple(by_mark[mark] for mark in used), rows=tuple(rows))

    @cached_property
    def _by_mark(self) -> dict[str, Cell]:
        return {chr(n): cell for n, cell in enumerate((OPEN, *self.kinds), ord(_OPEN_MARK))}

    @cached_property
    def _cover_marks(self) -> dict[str, Cell]:
        return {mark: cell for mark, cell in self._by_mark.items() if cell.degree}


@lru_cache(maxsize=16)
def _memo_of(grid: Grid) -> dict[Hashable, object]:
    return {}


def square(corner: Point, size: int) -> tuple[Point, ...]:
    """The cells of a square, from its top left one."""
    if size == 1:
        return (corner,)
    x, y = corner
    return tuple((x + across, y + down) for down in range(size) for across in range(size))


def cell_name(point: Point) -> Message:
    """How a message names a cell: by the numbers that a file gives it."""
    return msg("cell [{x}, {y}]", x=point[0], y=point[1])


def check_wall_count(count: int) -> None:
    if count > MAX_WALLS:
        too_many = msg(
            "a board has at most {most} walls, and this one has {n}", most=MAX_WALLS, n=count
        )
        raise BadInput(too_many)


def check_size(width: int, height: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise BadInput(
            msg(
                "a board has from 1 to {most} cells a side, and this one is {width} × {height}",
                most=MAX_SIDE,
                width=width,
                height=height,
            )
        )
