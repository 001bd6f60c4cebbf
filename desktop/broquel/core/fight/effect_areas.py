"""An effect's area on the grid: its cells, whom it catches, and their cover."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import dist
from typing import cast

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board import areas, reach, standing
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.sight import cover_between, cover_from_point
from broquel.core.fight.pair_cover import CoverResult, blockers, cover_result
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile
from broquel.core.lengths import length
from broquel.core.messages import Message, msg

_SHAPES = frozenset(shape.key for shape in sheet.SHAPES)


def has_area(effect: Profile) -> bool:
    values = effect.values
    return not _SHAPES.isdisjoint(values) and any(values.get(key) is not None for key in _SHAPES)


def is_around_user(effect: Profile) -> bool:
    """A trigger's burst always is."""
    if sheet.BURST.of(effect.values) is None:
        return False
    return effect.kind == sheet.TRIGGERS or fields.AROUND.of(effect.values)


def is_aimed_at_cell(effect: Profile) -> bool:
    """On a grid, the GM points at a cell for it."""
    return (has_area(effect) and not is_around_user(effect)) or is_aimed_at_place(effect)


def starts_at_user(effect: Profile) -> bool:
    """Only a direction is chosen for it."""
    values = effect.values
    is_beside = sheet.CUBE.of(values) and fields.FROM_USER.of(values)
    return bool(sheet.CONE.of(values) or sheet.LINE.of(values) or is_beside)


def is_aimed_at_place(effect: Profile) -> bool:
    """The cell that it is aimed at is where someone is to appear."""
    values = effect.values
    if fields.SUMMONS.key in values and fields.CREATURE.of(values):
        return fields.TARGET_COUNT.key not in values
    return fields.TELEPORTS.of(values)


def spread(cover: CoverResult) -> CoverResult:
    if cover.degree != Cover.TOTAL:
        return cover
    return cover.changed(Cover.THREE_QUARTERS, msg("the effect spreads round it"))


def middle_beside(body: Body, towards: Point, side: int) -> Point:
    """Where to aim a cube so that it touches the body, as near to `towards` as it can."""
    offsets = [2 * (towards[axis] - body.at[axis]) + 1 - body.size for axis in (0, 1)]
    ahead, half = int(abs(offsets[1]) > abs(offsets[0])), (side - 1) // 2
    middle = []
    for axis in (0, 1):
        first, last = body.at[axis] - side + half, body.at[axis] + body.size + half
        if axis == ahead:
            middle.append(first if offsets[axis] < 0 else last)
        else:
            middle.append(max(first, min(last, towards[axis])))
    return middle[0], middle[1]


class Area:
    """A burst, cube or ring about `origin`, a cone or line towards it, or a burst round the caster.

    A wall runs from `origin` to `towards`. With no `towards` it is a ring, if the effect can be
    one, or else it lies across the caster's view with its middle at `origin`.
    """

    def __init__(
        self,
        fight: Fight,
        grid: Grid,
        caster: Combatant,
        body: Body,
        effect: Profile,
        origin: Point,
        towards: Point | None = None,
        by_creatures: bool = True,
    ) -> None:
        """Without `by_creatures`, they give no cover, which never changes who is reached."""
        self.fight, self.grid, self.caster, self.body = fight, grid, caster, body
        self.effect, self.origin = effect, origin
        self.blockers = blockers(fight) if by_creatures else []
        values = effect.values
        cone, line, cube = (f.of(values) for f in (sheet.CONE, sheet.LINE, sheet.CUBE))
        radius = sheet.BURST.of(values) or 0
        self.from_caster = starts_at_user(effect) or is_around_user(effect)
        self.is_wall = bool(sheet.WALL.of(values) or sheet.RING.of(values)) and not self.from_caster
        self.far_end = origin
        if self.is_wall:
            self.cells = areas.exposed(grid, origin, self._wall(towards))
        elif cone:
            self.cells = areas.cone(grid, body, origin, cone)
        elif line:
            cells = areas.line(grid, body, origin, line)
            self.cells = areas.widened(
                grid, cells, body.nearest(origin), origin, sheet.WIDTH.of(values)
            )
        elif cube:
            middle = middle_beside(body, origin, cube) if starts_at_user(effect) else origin
            self.cells = areas.cube(grid, middle, cube)
        elif self.from_caster:  # "Within so many cells", where a diagonal counts 1.
            side = body.size + 2 * radius
            corner = [body.at[axis] - radius + (side - 1) // 2 for axis in (0, 1)]
            self.cells = areas.cube(grid, (corner[0], corner[1]), side)
        else:
            self.cells = areas.burst(grid, origin, radius)

    def _wall(self, towards: Point | None) -> frozenset[Point]:
        grid, start, values = self.grid, self.origin, self.effect.values
        length, radius = sheet.WALL.of(values), sheet.RING.of(values)
        if length and towards is not None and towards != start:
            cells = areas.wall(grid, start, towards, length)
            self.far_end = max(areas.exposed(grid, start, cells), key=partial(dist, start))
        elif radius or not length:
            return areas.ring(grid, start, radius or 1)
        else:
            start, towards = areas.ends_across(self.body.nearest(start), start, length)
            cells = areas.wall(grid, start, towards, length)
        return areas.widened(grid, cells, start, towards, sheet.WIDTH.of(values))

    def leaves_something(self) -> bool:
        """Whether what it leaves on the grid must stop at walls.

        Cover is raised and destroyed past painted cells, but never in another room.
        """
        values = self.effect.values
        if sheet.CREATES.of(values):
            return bool(self.grid.walls)
        return any(field.of(values) for field in (fields.STAYS, sheet.DIFFICULT, sheet.OBSCURES))

    def _spread_to(self) -> frozenset[Point]:
        if not sheet.SPREADS.of(self.effect.values):
            return frozenset()
        starts = standing.cells_of(self.grid, self.body) if self.from_caster else [self.origin]
        key, memo = ("spread", self.cells, tuple(starts)), self.grid.memo
        if key not in memo:
            memo[key] = areas.spread(self.grid, self.cells, starts)
        return cast(frozenset[Point], memo[key])

    def reached(self) -> frozenset[Point]:
        """Its cells that no wall keeps it from."""
        return self._spread_to().union(filter(self._is_exposed, self.cells))

    def reaches(self, solid: Point) -> bool:
        """Whether it gets as far as a cell that it cannot enter."""
        if self._is_exposed(solid):
            return True
        beside = ((solid[0] + across, solid[1] + down) for across, down in areas.SIDES)
        spread_to = self._spread_to().intersection(beside)
        return any(not standing.is_walled_off(self.grid, cell, solid) for cell in spread_to)

    def _is_exposed(self, cell: Point) -> bool:
        return self._measure(Body("", cell), ()) != Cover.TOTAL

    def caught(self, by_hand: Mapping[str, Cover]) -> tuple[tuple[Combatant, CoverResult], ...]:
        caught = []
        for target in self.fight.present:
            if target.body and not self.cells.isdisjoint(target.body.cells):
                measured = self._measure(target.body, tuple(self.blockers))
                cover = cover_result(
                    self.fight, self.caster, target, self.effect, by_hand.get(target.id), measured
                )
                if cover.degree == Cover.TOTAL and not self._spread_to().isdisjoint(
                    standing.cells_of(self.grid, target.body)
                ):
                    cover = spread(cover)
                caught.append((target, cover))
        return tuple(caught)

    def _measure(self, target: Body, others: tuple[Body, ...]) -> Cover:
        if self.is_wall:  # It rises where they stand.
            is_in_it = not self.cells.isdisjoint(standing.cells_of(self.grid, target))
            return Cover.NONE if is_in_it else Cover.TOTAL
        if not self.from_caster:
            return cover_from_point(self.grid, self.origin, target, others)
        if target.at in self.body.cells:
            return Cover.NONE
        return cover_between(self.grid, self.body, target, others)

    def objections(self) -> Iterator[Message]:
        for point in () if self.from_caster else dict.fromkeys((self.origin, self.far_end)):
            if point not in self.body.cells:
                yield from self._objections_to(point)

    def _objections_to(self, point: Point) -> Iterator[Message]:
        spot, (x, y) = Body("", point), point
        distance, limit = reach.distance(self.body, spot), sheet.RANGE.of(self.effect.values)
        if limit is not None and distance > limit:
            yield msg(
                "[{x}, {y}] is {distance} away, and {spell} reaches {limit}.",
                x=x,
                y=y,
                distance=length(self.fight.rulings, distance),
                spell=self.effect.name,
                limit=length(self.fight.rulings, limit),
            )
        stand_in = Combatant("", "", {}, at=point)
        if cover_result(self.fight, self.caster, stand_in, self.effect).degree == Cover.TOTAL:
            yield msg("[{x}, {y}] has total cover from {who}.", x=x, y=y, who=self.caster.who)
