"""Laying an area on a grid where it is worth most."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import itemgetter, or_

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board import areas, reach
from broquel.core.board.cover import Cover
from broquel.core.board.floor import Cells, floor_of
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.fight.actions import Cast
from broquel.core.fight.effect_areas import Area, is_around_user, middle_beside, starts_at_user
from broquel.core.fight.events import Update, applied
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile

_MOST_CHECKED = 3
"""The best few by their shapes alone are put to the rules, which know about walls."""
_MOST_AIMED_AT = 4
_MOST_KNOWN = 50_000
_SHAPE_KEYS = [field.key for field in (*sheet.SHAPES, sheet.RANGE, fields.FROM_USER)]


def best_aim(
    fight: Fight,
    user: Combatant,
    places: Sequence[Body],
    effect: Profile,
    worth: Callable[[str], float],
    at_least: float,
) -> tuple[float, Body, Cast] | None:
    """Its worth, the one of `places` to use it from, and the cast.

    `worth` is that of catching the combatant with an id.
    """
    grid = fight.grid
    assert grid
    floor = floor_of(grid, 1)
    others = [c for c in fight.combatants.values() if c.body and not c.gone and c.id != user.id]
    valued = [(value, c.body) for c in others if c.body and (value := worth(c.id))]
    worths = [(floor.near(body, 0), value) for value, body in valued]
    valued.sort(key=itemgetter(0), reverse=True)
    marks = [body for value, body in valued[:_MOST_AIMED_AT] if value > 0]
    own, guesses, sums = worth(user.id), [], dict[Cells, float]()
    everyone = reduce(or_, map(itemgetter(0), worths), 0)
    for number, body in enumerate(places):
        me = floor.near(body, 0)
        for origin, cells in _layings(grid, body, effect, marks).items():
            caught = cells & everyone
            if caught not in sums:
                sums[caught] = sum([value for where, value in worths if where & caught])
            guess = sums[caught] + own if cells & me else sums[caught]
            if guess > at_least:
                guesses.append((-guess, number, origin))
    best = None
    for guess, number, origin in sorted(guesses)[:_MOST_CHECKED]:
        if -guess <= at_least:
            break
        body = places[number]
        there = fight if body.at == user.at else applied(fight, Update(user.id, at=body.at))
        area = Area(
            there, grid, there.combatants[user.id], body, effect, origin, by_creatures=False
        )
        if not any(area.objections()):
            value = sum(worth(c.id) for c, cover in area.caught({}) if cover.degree != Cover.TOTAL)
            if value > at_least:
                best, at_least = (value, body, Cast(user.id, effect.id, origin=origin)), value
    return best


def _layings(
    grid: Grid, user: Body, effect: Profile, targets: Sequence[Body]
) -> dict[Point, Cells]:
    """The cells of the area, by each origin that is worth trying."""
    if is_around_user(effect):
        return {user.at: _cells(grid, user, effect, user.at)}
    found: dict[Point, Cells] = {}
    known, shape = _known_layings(grid), tuple(map(effect.values.get, _SHAPE_KEYS))
    for target in targets:
        centre = target.nearest(user.at)
        if (key := (shape, user.at, user.size, centre)) not in known:
            if len(known) > _MOST_KNOWN:
                known.clear()
            origins = _origins(grid, user, effect, centre)
            known[key] = {origin: _cells(grid, user, effect, origin) for origin in origins}
        found |= known[key]
    return found


@lru_cache(maxsize=16)
def _known_layings(grid: Grid) -> dict[Hashable, dict[Point, Cells]]:
    return {}


def _origins(grid: Grid, user: Body, effect: Profile, centre: Point) -> Iterator[Point]:
    """A target's cell and, for a burst or a cube, those round it that still catch it."""
    values = effect.values
    if starts_at_user(effect):
        yield centre
        return
    radius = sheet.BURST.of(values) or ((sheet.CUBE.of(values) or 1) - 1) // 2
    slant, limit = int(radius / 2**0.5), sheet.RANGE.of(values)
    offsets = [(0, 0), (radius, 0), (-radius, 0), (0, radius), (0, -radius)]
    offsets += [(across, down) for across in (slant, -slant) for down in (slant, -slant)]
    for cell in ((centre[0] + across, centre[1] + down) for across, down in offsets):
        is_in_range = limit is None or reach.distance(user, Body("", cell)) <= limit
        if is_in_range and grid.contains(cell) and not grid.cell(cell).blocks:
            yield cell


def _cells(grid: Grid, user: Body, effect: Profile, origin: Point) -> Cells:
    burst, cone, line, cube = (shape.of(effect.values) for shape in sheet.SHAPES[:4])
    if is_around_user(effect):
        return floor_of(grid, 1).near(user, burst or 0)
    if cone or line:
        return _from_user(grid, Body("", user.at, user.size), origin, cone or 0, line or 0)
    if cube and starts_at_user(effect):
        origin = middle_beside(user, origin, cube)
    return _about(grid, origin, burst or 0, cube or 0)


@lru_cache(maxsize=20_000)
def _from_user(grid: Grid, user: Body, towards: Point, cone: int, line: int) -> Cells:
    cells = areas.cone(grid, user, towards, cone) if cone else areas.line(grid, user, towards, line)
    return floor_of(grid, 1).cells(cells)


@lru_cache(maxsize=20_000)
def _about(grid: Grid, origin: Point, burst: int, cube: int) -> Cells:
    cells = areas.cube(grid, origin, cube) if cube else areas.burst(grid, origin, burst)
    return floor_of(grid, 1).cells(cells)
