"""One combatant's turn on a grid: where it can get to, and what it can see from there."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.floor import Cells, Flood, floor_of
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.paths import step_cost
from broquel.core.board.reach import Facing
from broquel.core.caching import cached
from broquel.core.fight import movement
from broquel.core.fight.actions import Action, Move, SetDoor
from broquel.forecast.lineup import Lineup, cells_of
from broquel.forecast.members import Member
from broquel.forecast.replay.states import BASE, FACING
from broquel.forecast.views import views_on

Spot = tuple[Point, int]
"""A place, and what it costs to get there."""

_MOST_TRIED = 12
"""How many places are tried for a line of sight, before the target is given up."""
_ANY_COST = 10_000


class Ground:
    def __init__(self, lineup: Lineup, me: Member, body: Body, stride: int) -> None:
        """`body` may be in another place than the lineup has it. `stride` is how far it can go."""
        assert lineup.floor
        self._game, self._lineup, self._me = lineup.memory.game, lineup, me
        self.grid, self.body, self.stride = lineup.floor.grid, body, stride
        self.views = views_on(self.grid, body.size, body.elevation)
        self.floor, self.here, self._facing = self.views.floor, (body.at, 0), me.row[FACING]
        self._way_on: list[Spot] = []
        self._routes: dict[Spot, tuple[Point, ...]] = {}

    @cached
    def taken(self) -> Cells:
        """The places in which others are in its way."""
        return self.floor.overlapping(self._lineup.taken_by_others(self._me))

    @cached
    def flood(self) -> Flood:
        return Flood(self.floor, self.floor.cell(self.body.at), self.taken)

    def at(self, point: Point) -> Body:
        body: Body = self._me.row[BASE].body(point)
        return body

    def cover(self, point: Point, target: Body) -> Cover:
        """The target's, from terrain alone."""
        return self.views.of(target).cover_of_it(point) if self._game.has_cover else Cover.NONE

    def cover_from(self, enemy: Body, point: Point) -> Cover:
        """Its own, were it there."""
        return self.views.of(enemy).cover_from_it(point)

    def spot(self, target: Body, distance: int, among: Cells = -1) -> Spot | None:
        """The nearest place from which to act on the target, if it can get to one in this turn."""
        here = self.body.at
        is_near = self.floor.near(target, distance) & among & self.floor.cell(here)
        if is_near and self.cover(here, target) != Cover.TOTAL:
            return self.here
        return next(self._further(target, distance, among), None) if self.stride else None

    def _further(self, target: Body, distance: int, among: Cells) -> Iterator[Spot]:
        """The places that it can walk to, that near the target and in sight of it, nearest first.

        For a shot, only those in line with the target are tried.
        """
        goal = (
            self.floor.near(target, distance) & among & self.floor.within(self.body.at, self.stride)
        )
        view = self.views.of(target) if distance > 1 and self._game.has_cover else None
        if view:
            goal &= ~view.blind
        for tried, spot in enumerate(self.flood.nearest(goal, self.stride) if goal else ()):
            is_worth_trying = spot[1] and (view is None or view.is_in_line(spot[0]))
            if is_worth_trying and self.cover(spot[0], target) != Cover.TOTAL:
                yield spot
            elif tried >= _MOST_TRIED and distance <= 1:
                return

    def shelter(self, enemy: Body, distance: int) -> Spot | None:
        """The nearest other such place in which it has cover from that enemy."""
        view, among = self.views.of(enemy), self.views.by_cover
        if distance > 1:  # Nearer, tries are counted, so what is remembered must not spare any.
            among &= ~view.exposed
        for spot in self._further(enemy, distance, among):
            if view.cover_from_it(spot[0]):
                return spot
        return None

    def move(self, spot: Spot, target: Body | None = None) -> tuple[Action, ...]:
        """The move to `spot`, and the turn to face the target there."""
        (point, cost), facing = spot, None
        if self._game.has_facing and target:
            across, down = target.at[0] - point[0], target.at[1] - point[1]
            facing = _turning(self.body.size, self._facing, across, down, target.size)
        if not cost:
            return (Move(self._me.id, None, facing),) if facing else ()
        return (Move(self._me.id, point, facing, route=self.route(spot)),)

    def route(self, spot: Spot) -> tuple[Point, ...]:
        if spot not in self._routes:
            self._routes[spot] = self._route(spot)
        return self._routes[spot]

    def _route(self, spot: Spot) -> tuple[Point, ...]:
        steps = self._way_on
        steps = steps[: steps.index(spot) + 1] if spot in steps else self.flood.steps_to(*spot)
        return tuple([each[0] for each in steps])

    def way_to(self, targets: Sequence[Body]) -> tuple[list[Spot], SetDoor | None]:
        """The places on the way to beside the nearest of them, and a door that stops it there.

        Where creatures stop the way, it queues behind them.
        """
        floor, start = self.floor, self.floor.cell(self.body.at)
        if steps := self._way(self.flood, targets):
            self._way_on = steps
            return steps, None
        steps, door = self._way(Flood(floor, start), targets), None
        if not steps and (opened := _with_open_doors(self.grid)) != self.grid:
            steps = self._way(Flood(floor_of(opened, self.body.size), start), targets)
            for n, ((here, _), (there, _)) in enumerate(pairwise(steps)):
                if step_cost(self.grid, here, there, self.body.size) is None:
                    half = self.body.size / 2
                    middle = ((here[0] + there[0]) / 2 + half, (here[1] + there[1]) / 2 + half)
                    steps, door = steps[: n + 1], SetDoor(middle, True)
                    break
        if not steps:
            return [], None
        costs = dict(self.flood.nearest(floor.cells(point for point, _ in steps), steps[-1][1]))
        free = [(point, costs[point]) for point, cost in steps if costs.get(point) == cost]
        return free, door if free[-1][0] == steps[-1][0] else None

    def past_others(self, targets: Sequence[Body]) -> tuple[Spot, bool] | None:
        """A place towards them, past those in the way, and whether the GM must force the move.

        Where the rules let it walk through nobody, it steps over the fallen.
        """
        floor, lineup, me = self.floor, self._lineup, self._me
        everyone = self.taken
        passable = movement.passable(lineup.fight, me.fighter)
        solid = [
            m for m in lineup.members.values() if m.look.standing and m.id not in {me.id, *passable}
        ]
        flood = Flood(floor, floor.cell(self.body.at), floor.overlapping(cells_of(solid)))
        for point, cost in self._way(flood, targets, ~everyone)[::-1]:
            if 0 < cost <= self.stride and not everyone & floor.cell(point):
                if not passable:
                    return (point, cost), True
                route = movement.route(lineup.fight, me.fighter, point)
                if route and route.cost <= self.stride:
                    return (point, route.cost), False
        return None

    def _way(self, flood: Flood, targets: Sequence[Body], among: Cells = -1) -> list[Spot]:
        beside, grid = 0, flood.floor.grid
        for target in targets:
            beside |= self.floor.near(target, 1)
        for point, cost in flood.nearest(beside & among, _ANY_COST):
            if not grid.walls or any(reach.within_reach(grid, self.at(point), t) for t in targets):
                return flood.steps_to(point, cost)
        return []


@lru_cache(maxsize=4096)
def _turning(size: int, facing: Facing, across: int, down: int, other_size: int) -> Facing | None:
    """The way to turn to a neighbour that it does not face."""
    body, target = Body("", (0, 0), size), Body("", (across, down), other_size)
    is_due = reach.distance(body, target) == 1 and not reach.faces(body, facing, target)
    return reach.facing_towards(body, target) if is_due else None


@lru_cache(maxsize=64)
def _with_open_doors(grid: Grid) -> Grid:
    closed = [wall for wall in grid.walls if wall.door == "closed"]
    cells = [(point, cell.toggled()) for point, cell in grid.features() if cell.door == "closed"]
    opened = grid.with_walls(closed, [wall.toggled() for wall in closed]) if closed else grid
    return opened.painted(cells) if cells else opened
