"""A map at the size of miniatures, tiled over pages, after a page that shows how they join."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import ceil

from msgspec import Struct

from broquel.core.board.cell_sizes import CellSize
from broquel.core.board.grid import Grid
from broquel.core.board.walls import Wall
from broquel.core.campaign import Campaign
from broquel.core.fight.state import Fight
from broquel.core.messages import counted, render, tr
from broquel.core.phrases import joined
from broquel.pdf import boards, styles
from broquel.pdf.blocks import title_block
from broquel.pdf.marks import Box, Clipped, Flow, Group, Mark, Path, Pen, Strip
from broquel.pdf.pages import Pager
from broquel.pdf.painting import Printed, render_pdf
from broquel.pdf.pictures import PictureCache
from broquel.pdf.typesetting import label, paragraph, shrunk_to_fit

_POINTS_PER_MM = 72 / 25.4
_OVERLAP = 18
"""In points: the strip of the next page that each one repeats, to glue that page onto."""
_INTO_MARGIN = 12
_TICK = 9
_CUT = Pen(styles.BLACK, 0.6)
_JOIN = Pen(styles.BLACK, 0.6, dash=(4, 3))
_BACKING = Pen(styles.WHITE, 1.4)
_GRID_LINE = Pen(styles.GREY, 0.3)
_KEY_COLUMNS = 3


class _Tile(Struct, frozen=True):
    """The cells on one page."""

    name: str
    columns: range
    rows: range


def tiled_map(
    pager: Pager,
    campaign: Campaign,
    fight: Fight,
    grid: Grid,
    cell: CellSize,
    for_gm: bool,
    walls_over_picture: bool,
) -> Printed:
    """The GM's has the walls, the doors, the cells' numbers and where everyone starts.

    The players' has walls where there is no picture to show them, or with `walls_over_picture`.
    """
    side = cell.millimetres * _POINTS_PER_MM
    upright = len(_tiles(pager, grid, side))
    pager.turn()
    if len(_tiles(pager, grid, side)) >= upright:
        pager.turn()
    tiles, pictures = _tiles(pager, grid, side), PictureCache(campaign.pictures)
    kind = tr("GM's map") if for_gm else tr("Players' map")
    drawing = _Drawing(fight, grid, pictures, for_gm, walls_over_picture)
    pager.begin(joined(fight.name, kind))
    pager.add(title_block(campaign.name, fight.name, kind, pager.width))
    pager.add(_instructions(len(tiles), cell, side, pager.width))
    key = [*boards.legend(grid, pager.width), *_tokens(fight, pager.width)] if for_gm else []
    tallest = max(pager.room / 2, pager.room - sum(strip.height for strip in key) - 12)
    pager.add([drawing.overview(tiles, pager.width, tallest), *key])
    for done, tile in enumerate(tiles):
        pager.progress(done, len(tiles))
        pager.new_page()
        pager.pages[-1].foot = joined(tile.name, fight.name, kind)
        pager.pages[-1].marks.append(
            Group(-_INTO_MARGIN / 2, -_INTO_MARGIN, drawing.page(tile, side))
        )
    return render_pdf(pager, joined(fight.name, kind), pictures.warnings)


def _tiles(pager: Pager, grid: Grid, side: float) -> list[_Tile]:
    """Row by row. Pages are named as cells are in a spreadsheet."""
    across, down = (int((n + _INTO_MARGIN - _OVERLAP) // side) for n in (pager.width, pager.height))
    return [
        _Tile(
            f"{_letters(x)}{y + 1}",
            range(x * across, min(grid.width, (x + 1) * across)),
            range(y * down, min(grid.height, (y + 1) * down)),
        )
        for y in range(ceil(grid.height / down))
        for x in range(ceil(grid.width / across))
    ]


def _letters(number: int) -> str:
    more, last = divmod(number, 26)
    return (_letters(more - 1) if more else "") + chr(ord("A") + last)


def _instructions(pages: int, cell: CellSize, side: float, width: float) -> Flow:
    scale = counted(
        "The map takes {n} page, at {size} to a cell. Print at 100%, without fitting to the page.",
        "The map takes {n} pages, at {size} to a cell. Print at 100%, without fitting to the page.",
        pages,
        size=cell.label,
    )
    joining = tr(
        "Cut each page along its top and left edges, between the solid marks. Lay it over the "
        "pages above it and to its left, up to their dashed marks."
    )
    text = f"{render(scale)} {joining}" if pages > 1 else render(scale)
    check = tr("This line should measure {size}.", size=cell.label)
    ruler = Path(((0, 4), (0, 10), (side, 10), (side, 4)), styles.OUTLINE)
    marks: list[Mark] = [ruler, label(check, styles.QUIET, side + 8, 11, width - side - 8)]
    return [*paragraph([(text, styles.BODY)], width), Strip(24, marks)]


def _tokens(fight: Fight, width: float) -> Flow:
    placed = [(n, fighter) for n, fighter in enumerate(fight.present, 1) if fighter.body]
    step, flow = width / _KEY_COLUMNS, []
    for first in range(0, len(placed), _KEY_COLUMNS):
        marks: list[Mark] = []
        for column, (n, fighter) in enumerate(placed[first : first + _KEY_COLUMNS]):
            name = label(fighter.name, styles.SMALL, 17, 9, step - 21)
            marks.append(Group(column * step, 0, [*boards.token(fighter, n, 13), name]))
        flow.append(Strip(16, marks))
    return flow


def _without_closed_doors(walls: Iterable[Wall]) -> Iterator[Wall]:
    """Any of them may be a secret one. A gap would show it too, so each becomes a plain wall."""
    return (Wall(wall.start, wall.end) if wall.door == "closed" else wall for wall in walls)


class _Drawing:
    def __init__(
        self,
        fight: Fight,
        grid: Grid,
        pictures: PictureCache,
        for_gm: bool,
        walls_over_picture: bool,
    ) -> None:
        self._fight, self._grid, self._pictures, self._for_gm = fight, grid, pictures, for_gm
        self._walls_over_picture = walls_over_picture

    def overview(self, tiles: list[_Tile], width: float, tallest: float) -> Strip:
        grid = self._grid
        side = min(width / grid.width, tallest / grid.height)
        whole = _Tile("", range(grid.width), range(grid.height))
        marks = [self._cells(whole, side, grid.width * side, grid.height * side, is_small=True)]
        for tile in tiles:
            x, y = tile.columns.start * side, tile.rows.start * side
            wide, tall = len(tile.columns) * side, len(tile.rows) * side
            marks += [Box(x, y, wide, tall, pen) for pen in (Pen(styles.WHITE, 3), styles.OUTLINE)]
            plate = Box(x, y, min(wide, 20), min(tall, 14), Pen(styles.BLACK, 0.9, styles.WHITE))
            centre = x + plate.width / 2, y + plate.height / 2
            marks += [plate, shrunk_to_fit(tile.name, styles.BOLD, *centre, plate.width * 0.8)]
        return Strip(grid.height * side + 10, [Group((width - grid.width * side) / 2, 0, marks)])

    def page(self, tile: _Tile, side: float) -> list[Mark]:
        own_width, own_height = len(tile.columns) * side, len(tile.rows) * side
        goes_right = tile.columns.stop < self._grid.width
        goes_down = tile.rows.stop < self._grid.height
        width = own_width + (_OVERLAP if goes_right else 0)
        height = own_height + (_OVERLAP if goes_down else 0)
        marks = [self._cells(tile, side, width, height, is_small=False)]
        for x, pen in ((0, _CUT), (own_width, _JOIN if goes_right else _CUT)):
            marks += [Path(((x, y), (x, y + _TICK)), pen) for y in (-_TICK - 2, height + 2)]
        for y, pen in ((0, _CUT), (own_height, _JOIN if goes_down else _CUT)):
            marks += [Path(((x, y), (x + _TICK, y)), pen) for x in (-_TICK - 2, width + 2)]
        if goes_right:
            marks += [Path(((own_width, 0), (own_width, height)), pen) for pen in (_BACKING, _JOIN)]
        if goes_down:
            marks += [
                Path(((0, own_height), (width, own_height)), pen) for pen in (_BACKING, _JOIN)
            ]
        if self._for_gm:
            marks += self._axes(tile, side)
        return marks

    def _axes(self, tile: _Tile, side: float) -> Iterator[Mark]:
        for n, x in enumerate(tile.columns):
            yield shrunk_to_fit(str(x), styles.SMALL, (n + 0.5) * side, -6, 14)
        for n, y in enumerate(tile.rows):
            yield shrunk_to_fit(str(y), styles.SMALL, -8, (n + 0.5) * side, 14)

    def _cells(self, tile: _Tile, side: float, width: float, height: float, is_small: bool) -> Mark:
        """The part of the board that starts at the tile's first cell, and is of this size."""
        grid, left, top = self._grid, tile.columns.start, tile.rows.start
        columns = range(left, min(grid.width, tile.columns.stop + 1))
        rows = range(top, min(grid.height, tile.rows.stop + 1))
        right, bottom = left + width / side, top + height / side
        part = (left / grid.width, top / grid.height, right / grid.width, bottom / grid.height)
        picture = self._pictures.map_part(grid.picture, part, width, height)
        marks: list[Mark] = []
        if not is_small:
            marks += [Path(((x * side, 0), (x * side, bottom * side)), _GRID_LINE) for x in columns]
            marks += [Path(((0, y * side), (right * side, y * side)), _GRID_LINE) for y in rows]
        hidden = []
        for x, y in product(columns, rows):
            cell = grid.cell((x, y))
            if cell.fog == "hidden" and not self._for_gm:
                hidden.append(
                    Box(x * side, y * side, side, side, Pen(styles.WHITE, 0.5, styles.WHITE))
                )
                continue
            drawn = list(boards.terrain_marks(cell, side))
            if self._for_gm and x in tile.columns and y in tile.rows:
                drawn += boards.cell_label(cell, side)
            if drawn:
                marks.append(Group(x * side, y * side, drawn))
        walls = grid.wall_index.touching(product(columns, rows)) if grid.walls else ()
        if self._for_gm or not picture:
            marks += boards.wall_marks(walls, side)
        elif self._walls_over_picture:
            marks += boards.wall_marks(_without_closed_doors(walls), side)
        if self._for_gm:
            marks += self._starting_places(tile, side)
        shifted = Group(-left * side, -top * side, [*marks, *hidden])
        return Clipped(width, height, [*picture, shifted])

    def _starting_places(self, tile: _Tile, side: float) -> Iterator[Mark]:
        """A number in the first cell of each, small enough to leave the map in view."""
        size = min(side * 0.85, 26)
        for count, fighter in enumerate(self._fight.present, 1):
            if (body := fighter.body) and body.at[0] in tile.columns and body.at[1] in tile.rows:
                x, y = (n * side + (side - size) / 2 for n in body.at)
                yield Group(x, y, boards.token(fighter, count, size))
