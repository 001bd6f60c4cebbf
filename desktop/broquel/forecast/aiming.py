"""Laying an area on a grid where it is worth most."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board import areas, reach
from broquel.core.board.cover import Cover
from broquel.core.board.floor import Cells, floor_of
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.fight.actions import Action, Cast
from broquel.core.fight.effect_areas import (
    Area,
    is_aimed_at_cell,
    is_around_user,
    middle_beside,
    starts_at_user,
)
from broquel.core.fight.events import Update, applied
from broquel.core.items import Profile
from broquel.forecast.lineup import Lineup, cells_of
from broquel.forecast.members import Member
from broquel.forecast.position import Position

_MOST_CHECKED = 3
"""The best few by their shapes alone are put to the rules, which know about walls."""
_MOST_AIMED_AT = 4
_MOST_KNOWN = 50_000
_SHAPE_KEYS = [field.key for field in (*sheet.SHAPES, sheet.RANGE, fields.FROM_USER)]


Aimed = tuple[tuple[Member, ...], tuple[Action, ...], float]
"""Those whom it reaches, the actions, and the share of its worth that the walk leaves."""


class Aims:
    """The ways to lay an area from one position, or from a place near a target."""

    def __init__(self, position: Position, effect: Profile, reach: int, target: Body | None):
        self._position, self._effect = position, effect
        spots = {position.body.at: position.here}
        is_short = not is_aimed_at_cell(effect) or not sheet.RANGE.of(effect.values)
        for near in dict.fromkeys((reach, 1 if is_short else reach)) if target else ():
            if target and (spot := position.spot(target, near)):
                spots[spot[0]] = spot
        self._spots = list(spots.values())
        self._shapes: dict[Hashable, dict[tuple[Member, ...], list[tuple[int, Point]]]] = {}
        self._checked: dict[tuple[int, Point], Aimed | None] = {}

    def best(
        self, lineup: Lineup, user: Member, worth: Callable[[Member], float], at_least: float
    ) -> tuple[float, tuple[Action, ...]] | None:
        """`worth` is that of catching someone."""
        everyone = [m for m in lineup.members.values() if m.body and not m.look.gone]
        worths = {member: worth(member) for member in everyone}
        marks = [m for m in everyone if worths[m] > 0 and m is not user]
        if len(marks) > _MOST_AIMED_AT:
            marks = sorted(marks, key=worths.__getitem__, reverse=True)[:_MOST_AIMED_AT]
        guesses = [
            (-guess, *way)
            for caught, ways in self._by_shape(user, everyone, marks).items()
            if (guess := sum(map(worths.__getitem__, caught))) > at_least
            for way in ways
        ]
        best = None
        for guess, number, origin in sorted(guesses)[:_MOST_CHECKED]:
            if -guess <= at_least:
                break
            if (number, origin) not in self._checked:
                self._checked[number, origin] = self._check(lineup, user, number, origin)
            found = self._checked[number, origin]
            if found and (value := sum(map(worths.__getitem__, found[0]))) > at_least:
                best, at_least = (value * found[2], found[1]), value
        return best

    def _by_shape(
        self, user: Member, everyone: list[Member], marks: list[Member]
    ) -> dict[tuple[Member, ...], list[tuple[int, Point]]]:
        """The first few places and origins, by those whom its shape covers from there."""
        if (key := frozenset(marks)) not in self._shapes:
            grid, found = self._position.grid, self._shapes.setdefault(key, {})
            others = [member for member in everyone if member is not user]
            taken, targets = cells_of(others), [mark.body for mark in marks if mark.body]
            for number, (point, _) in enumerate(self._spots):
                body, by_cells = self._position.at(point), dict[Cells, list[Point]]()
                own = floor_of(grid, 1).near(body, 0)
                for origin, cells in _layings(grid, body, self._effect, targets).items():
                    by_cells.setdefault(cells & (taken | own), []).append(origin)
                for cells, origins in by_cells.items():
                    caught = [member for member in others if member.cells & cells]
                    ways = found.setdefault((*caught, user) if cells & own else tuple(caught), [])
                    ways += [(number, origin) for origin in sorted(origins)[:_MOST_CHECKED]]
        return self._shapes[key]

    def _check(self, lineup: Lineup, user: Member, number: int, origin: Point) -> Aimed | None:
        position, spot, fight = self._position, self._spots[number], lineup.fight
        if spot[0] != user.at:
            fight = applied(fight, Update(user.id, at=spot[0]))
        me, body = fight.combatants[user.id], position.at(spot[0])
        area = Area(fight, position.grid, me, body, self._effect, origin, by_creatures=False)
        if any(area.objections()):
            return None
        ids = {each.id for each, cover in area.caught({}) if cover.degree < Cover.TOTAL}
        reached = [member for member in lineup.members.values() if member.id in ids]
        cast = Cast(user.id, self._effect.id, origin=origin)
        return tuple(reached), (*position.move(spot), cast), position.safety(spot)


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
