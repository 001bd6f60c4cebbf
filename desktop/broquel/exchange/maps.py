"""Battle maps: Universal VTT files, and plain pictures."""

import base64
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from math import ceil, floor
from pathlib import Path, PureWindowsPath

from msgspec import Struct
from msgspec.structs import replace
from PIL import Image, ImageOps

from broquel.core import encounter, sheet
from broquel.core.board.cover import Cover
from broquel.core.board.files import read_position, write_board
from broquel.core.board.grid import MAX_SIDE, Grid, check_size, check_wall_count
from broquel.core.board.walls import (
    Position,
    Wall,
    WallIndex,
    cells_touched,
    clipped,
    nearest_wall,
)
from broquel.core.campaign import Campaign
from broquel.core.errors import BadInput, at
from broquel.core.fields import expected, place_of
from broquel.core.game import Game
from broquel.core.messages import Message, counted, msg
from broquel.core.names import new_id
from broquel.core.pictures import PICTURE_FORMATS, picture_id, read_picture_file
from broquel.exchange.pictures import checked_size
from broquel.exchange.report import Finding, Reading

_GAP = 0.02
"""In cells. A wall that ends this near to another was meant to join it."""
_SLACK = 0.1
"""In cells. A picture that is this near to a whole number of cells has that number."""
_LONGEST_PATH = 1000
_SIZE_IN_NAME = re.compile(r"(?<![0-9])([0-9]{1,3}) ?[x×] ?([0-9]{1,3})(?![0-9])", re.IGNORECASE)
_JPEG_QUALITY = 92


class BattleMap(Struct, frozen=True):
    """A picture and what stands on it. A plain picture has no size until it is given one."""

    name: str
    picture: bytes
    pixels: tuple[int, int]
    size: tuple[int, int] | None = None
    """Columns and rows."""
    is_plain: bool = True
    walls: tuple[Wall, ...] = ()
    objects: tuple[Wall, ...] = ()
    """The outlines of furniture, pillars and the like."""
    portals: tuple[Wall, ...] = ()
    left_out: int = 0
    """Walls that lie outside the picture."""

    @property
    def left_out_notice(self) -> Message:
        return counted(
            "{n} wall lies outside the picture, and is left out",
            "{n} walls lie outside the picture, and are left out",
            self.left_out,
        )

    def grid(
        self,
        objects: Cover = Cover.TOTAL,
        windows: Collection[int] = (),
        window_cover: Cover = Cover.NONE,
    ) -> Grid:
        """`windows` are positions in `portals`; the others are doors."""
        if self.size is None:
            no_size = msg("its name does not give its columns and rows, as in “cave 30x20.png”")
            raise BadInput(no_size)
        outlines = [replace(wall, cover=objects) for wall in self.objects if objects]
        portals = [
            replace(portal, door="", window=True, cover=window_cover) if n in windows else portal
            for n, portal in enumerate(self.portals)
        ]
        walls = tuple(dict.fromkeys((*self.walls, *outlines, *portals)))
        return replace(Grid.blank(*self.size), picture=picture_id(self.picture), walls=walls)

    def reading(self, game: Game, grid: Grid) -> Reading:
        """A campaign that holds only an encounter on `grid`."""
        if game.space != "grid":
            raise BadInput(
                msg("a map needs a game on a grid, and {game} has none", game=game.title)
            )
        record = {
            sheet.ID.key: new_id(),
            sheet.NAME.key: sheet.NAME.read(self.name),
            encounter.BOARD.key: write_board(grid),
        }
        pictures = {grid.picture: self.picture}
        campaign = Campaign(
            self.name, game.key, encounters=(record,), pictures=pictures, rules=game.rules
        )
        report = (Finding("rules", "", "", self.left_out_notice),) if self.left_out else ()
        return Reading(campaign, report, msg("Battle map"), is_game_open=True)


def read_universal_vtt(data: object, name: str, folder: Path | None) -> BattleMap:
    """`folder` is the map's own: a picture that the map names is read only from inside it."""
    file = _object(data)
    resolution = _required(file, "resolution")
    with at("resolution"):
        resolution = _object(resolution)
        with at("map_origin"):
            origin = _position(resolution.get("map_origin", {"x": 0, "y": 0}))
        stated = _required(resolution, "map_size")
        with at("map_size"):
            cells = _position(stated)
            check_size(*(ceil(side - _SLACK) for side in cells))
    walls = [
        list(_walls(file, key, origin))
        for key in ("line_of_sight", "objects_line_of_sight", "portals")
    ]
    with at("image"):
        content = _picture(file.get("image"), folder)
        plain = BattleMap(name, content, checked_size(content), is_plain=False)
    sized = _sized(plain, cells, resolution.get("pixels_per_grid"))
    assert sized.size
    inside = [[wall for wall in kind if clipped(wall, *sized.size)] for kind in walls]
    check_wall_count(count := sum(map(len, inside)))
    solid, objects, portals = _joined(inside, sized.size)
    left_out = sum(map(len, walls)) - count
    return replace(sized, walls=solid, objects=objects, portals=portals, left_out=left_out)


def read_plain_picture(path: Path, name: str) -> BattleMap:
    content = read_picture_file(path)
    width, height = pixels = checked_size(content)
    named = [(int(a), int(b)) for a, b in _SIZE_IN_NAME.findall(name)]
    named = [size for size in named if all(1 <= side <= MAX_SIDE for side in size)]
    # Some map makers put the rows first.
    sizes = [*named, *(size[::-1] for size in named)]
    fitting = [size for size in sizes if _has_shape(pixels, size)]
    return BattleMap(name, content, (width, height), next(iter(fitting or named), None))


class PictureGrid(Struct, frozen=True):
    """Where a grid lies on a picture, in the picture's pixels."""

    corner: Position
    cell: tuple[float, float]
    size: tuple[int, int]

    @staticmethod
    def over(pixels: tuple[int, int], size: tuple[int, int]) -> "PictureGrid":
        """So many columns and rows over the whole picture."""
        check_size(*size)
        return PictureGrid((0, 0), (pixels[0] / size[0], pixels[1] / size[1]), size)

    @staticmethod
    def through(pixels: tuple[int, int], a: Position, b: Position, cells: int) -> "PictureGrid":
        """From two crossings of the drawn grid, `cells` apart across or down."""
        side = max(abs(a[0] - b[0]), abs(a[1] - b[1]), 1) / cells
        # Most maps are a whole number of cells wide, which is more exact than a click.
        for columns in sorted(range(1, MAX_SIDE + 1), key=lambda n: abs(pixels[0] / n - side))[:3]:
            exact = pixels[0] / columns
            lines = (length / exact for length in (*a, *b, pixels[1]))
            is_near = abs(exact - side) * cells <= 2 * _SLACK * exact
            if is_near and all(abs(line - round(line)) <= _SLACK for line in lines):
                return PictureGrid.over(pixels, (columns, max(1, round(pixels[1] / exact))))
        left, top = (start - side * ceil(start / side - _SLACK) for start in a)
        size = ceil((pixels[0] - left) / side - _SLACK), ceil((pixels[1] - top) / side - _SLACK)
        check_size(*size)
        return PictureGrid((left, top), (side, side), size)


def fitted(battle_map: BattleMap, picture_grid: PictureGrid) -> BattleMap:
    """With its picture cut or widened to whole cells."""
    (left, top), (columns, rows) = picture_grid.corner, picture_grid.size
    edges = (left, top, left + columns * picture_grid.cell[0], top + rows * picture_grid.cell[1])
    x1, y1, x2, y2 = (floor(edge + 0.5) for edge in edges)
    if (x1, y1, x2, y2) == (0, 0, *battle_map.pixels):
        return replace(battle_map, size=picture_grid.size)
    opened = Image.open(io.BytesIO(battle_map.picture), formats=PICTURE_FORMATS)
    image, written = ImageOps.exif_transpose(opened).convert("RGBA"), io.BytesIO()
    padded = Image.new("RGB", (max(1, x2 - x1), max(1, y2 - y1)), "white")
    padded.paste(image, (-x1, -y1), image)
    padded.save(written, "JPEG", quality=_JPEG_QUALITY)
    content = written.getvalue()
    return replace(
        battle_map, picture=content, pixels=checked_size(content), size=picture_grid.size
    )


def _has_shape(pixels: tuple[int, int], cells: tuple[float, float]) -> bool:
    return abs(pixels[1] * cells[0] / pixels[0] - cells[1]) <= 0.5


def _sized(battle_map: BattleMap, cells: Position, cell_pixels: object) -> BattleMap:
    """The picture may have been shrunk since the export; one of another shape was cut."""
    width, height = battle_map.pixels
    if not _has_shape((width, height), cells):
        with at("resolution", "pixels_per_grid"):
            if not (isinstance(cell_pixels, int | float) and cell_pixels >= 1):
                raise expected(msg("a number above 0"), cell_pixels)
        cells = width / cell_pixels, height / cell_pixels
    columns, rows = (ceil(side - _SLACK) for side in cells)
    check_size(columns, rows)
    return fitted(
        battle_map, PictureGrid((0, 0), (width / cells[0], height / cells[1]), (columns, rows))
    )


def _object(value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise expected(msg("an object"), value)
    return value


def _list(value: object) -> list[object]:
    if not isinstance(value, list):
        raise expected(msg("a list"), value)
    return value


def _required(record: Mapping[str, object], key: str) -> object:
    if key not in record:
        raise BadInput(msg("“{key}” is missing", key=key))
    return record[key]


def _position(value: object, origin: Position = (0, 0)) -> Position:
    point = _object(value)
    x, y = read_position([_required(point, "x"), _required(point, "y")])
    return read_position([round(x - origin[0], 6), round(y - origin[1], 6)])


def _walls(file: Mapping[str, object], key: str, origin: Position) -> Iterator[Wall]:
    with at(key):
        for number, entry in enumerate(_list(file.get(key) or [])):
            with at(place_of(entry, number)):
                wall = Wall((0, 0), (0, 0))
                if key == "portals":
                    portal = _object(entry)
                    wall = replace(wall, door="closed" if portal.get("closed", True) else "open")
                    entry = _required(portal, "bounds")
                points = [_position(point, origin) for point in _list(entry)]
            yield from (replace(wall, start=a, end=b) for a, b in pairwise(points) if a != b)


def _joined(kinds: list[list[Wall]], size: tuple[int, int]) -> list[tuple[Wall, ...]]:
    """With each loose end moved onto the wall that it just fails to reach."""
    now = {wall: wall for kind in kinds for wall in kind}
    index = WallIndex(list(now), *size)
    uses = Counter(end for wall in now for end in (wall.start, wall.end))
    for wall in now:
        for key, end, far in (("start", wall.start, wall.end), ("end", wall.end, wall.start)):
            if uses[end] > 1:
                continue
            (x, y), margins = end, (-_GAP, _GAP)
            corners = [(x + across, y + down) for across in margins for down in margins]
            near = index.touching(cell for at in corners for cell in cells_touched(at, at))
            other = nearest_wall((now[w] for w in near if far not in (w.start, w.end)), end)
            if other and 1e-9 < other.distance(end) <= _GAP:
                now[wall] = replace(now[wall], **{key: other.nearest(end)})
    return [tuple(dict.fromkeys(now[wall] for wall in kind)) for kind in kinds]


def _picture(value: object, folder: Path | None) -> bytes:
    if not value:
        raise BadInput(msg("the map has no picture"))
    if not isinstance(value, str):
        raise expected(msg("text"), value)
    if "." in value and len(value) < _LONGEST_PATH:  # Base64 has no full stop.
        with at(value):
            return read_picture_file(_path_inside(folder, value))
    try:
        return base64.b64decode("".join(value.rpartition("base64,")[2].split()), validate=True)
    except ValueError:
        raise BadInput(msg("it is not base64")) from None


def _path_inside(folder: Path | None, text: str) -> Path:
    outside = BadInput(msg("a map's picture must be in the map's own folder"))
    named = PureWindowsPath(text)  # It takes either kind of slash.
    if folder is None or named.anchor or ".." in named.parts or ":" in text or "\0" in text:
        raise outside
    try:
        path = folder.joinpath(*named.parts).resolve()
        is_inside, is_file = path.is_relative_to(folder.resolve()), path.is_file()
    except (OSError, RuntimeError):  # Too long a name, or links in a circle.
        is_inside, is_file = True, False
    if not is_inside:
        raise outside
    if not is_file:
        raise BadInput(msg("this picture is not beside the map"))
    return path
