"""Where one combatant can get to in its turn: on a grid, across zones, or with no board."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from broquel.core.board import paths, reach
from broquel.core.board.grid import Body, Grid, Point, square
from broquel.core.board.zones import Zones
from broquel.core.fight import movement
from broquel.core.fight.state import Combatant, Fight, Place
from broquel.core.game import Game

Spot = Place | None

NO_PATH = 1_000_000
"""The distance between zones that no path joins."""
_MOST_LISTED = 4
"""The cells within this distance of a target are few enough to list."""


class Goal(Struct, frozen=True):
    """Somewhere from which to act on `target`."""

    target: Combatant
    allows: Callable[[int], bool]
    """Whether a distance could do. If one cannot, no greater one can."""
    is_met: Callable[[Spot], bool]


class Reachability:
    """With no board, it stays where it is and reaches everyone."""

    def __init__(self, fighter: Combatant) -> None:
        self.here: Spot = fighter.at

    def distance(self, spot: Spot, other: Combatant) -> int | None:
        return None

    def within_turn(self, goal: Goal) -> list[Spot]:
        """The nearest spot that meets `goal` and can be reached in this turn, if there is one."""
        return [self.here] if goal.is_met(self.here) else []

    def towards(self, goals: Sequence[Goal]) -> Spot:
        """Where this turn's walk ends, on the way to the nearest spot that meets any goal."""
        return self.here


class _InZones(Reachability):
    """It crosses one link a turn."""

    def __init__(self, fighter: Combatant, zones: Zones, zone: str, moves: bool) -> None:
        super().__init__(fighter)
        self._zones, self._zone, self._moves = zones, zone, moves

    def distance(self, spot: Spot, other: Combatant) -> int | None:
        if not isinstance(other.at, str):
            return None
        links = 0 if spot == other.at else self._zones.distance(str(spot), other.at)
        return NO_PATH if links is None else links

    def within_turn(self, goal: Goal) -> list[Spot]:
        onward = self._zones.neighbours(self._zone) if self._moves else ()
        return next(([zone] for zone in (self._zone, *onward) if goal.is_met(zone)), [])

    def towards(self, goals: Sequence[Goal]) -> Spot:
        zones = self._zones.distances(self._zone) if self._moves and goals else {}
        end = next((z for z in zones if any(goal.is_met(z) for goal in goals)), self._zone)
        if end == self._zone:
            return end
        return min(self._zones.neighbours(self._zone), key=self._zones.distances(end).__getitem__)


class _OnGrid(Reachability):
    def __init__(self, fight: Fight, fighter: Combatant, grid: Grid, body: Body, moves: bool):
        super().__init__(fighter)
        self._fight, self._fighter, self._grid, self._body = fight, fighter, grid, body
        self._moves = moves
        self._in_reach: dict[Point, None] | None = None

    @cached_property
    def _stride(self) -> int:
        return movement.left_to_move(self._fighter) * self._moves

    @cached_property
    def _others(self) -> list[Body]:
        return movement.other_bodies(self._fight, self._fighter)

    def distance(self, spot: Spot, other: Combatant) -> int | None:
        if other.body is None or not isinstance(spot, tuple):
            return None
        return reach.distance(Body("", spot, self._body.size), other.body)

    def within_turn(self, goal: Goal) -> list[Spot]:
        if goal.is_met(self.here):
            return [self.here]
        distance = self.distance(self.here, goal.target)
        if distance is None or not goal.allows(max(1, distance - self._stride)):
            return []
        return [cell] if (cell := self._nearest_in_reach(self._test([goal]))) else []

    def _nearest_in_reach(self, is_met: Callable[[Point], bool]) -> Point | None:
        if self._in_reach is not None:
            return next(filter(is_met, self._in_reach), None)
        tried: dict[Point, None] = {}

        def arrived(cell: Point) -> bool:
            tried[cell] = None
            return is_met(cell)

        if route := paths.route_to_any(self._grid, self._body, arrived, self._others, self._stride):
            return route.cells[-1]
        # A search that failed has been everywhere, so the next goal needs none.
        self._in_reach = tried
        return None

    def towards(self, goals: Sequence[Goal]) -> Spot:
        goals = [goal for goal in goals if goal.target.body]
        if not goals or not self._stride:
            return self.here
        is_met = self._test(goals)
        # Where creatures stop the way, it queues behind them.
        for others in (self._others, []):
            if route := paths.route_to_any(self._grid, self._body, is_met, others):
                self._nearest_in_reach(lambda cell: False)
                return next(cell for cell in route.cells[::-1] if cell in (self._in_reach or ()))
        return self.here

    def _test(self, goals: Sequence[Goal]) -> Callable[[Point], bool]:
        """Whether a cell meets any goal. Each is asked only about cells that are near enough."""
        near: dict[Point, list[Goal]] = {}
        anywhere = []
        for goal in goals:
            span = next((n for n in range(1, _MOST_LISTED + 1) if not goal.allows(n + 1)), None)
            if span is None or goal.target.body is None:
                anywhere.append(goal)
                continue
            (x, y), margin = goal.target.body.at, span + self._body.size - 1
            for cell in square((x - margin, y - margin), margin + goal.target.body.size + span):
                near.setdefault(cell, []).append(goal)
        if not anywhere:
            return lambda cell: cell in near and any(goal.is_met(cell) for goal in near[cell])
        return lambda cell: any(goal.is_met(cell) for goal in (*near.get(cell, ()), *anywhere))


@lru_cache(maxsize=4096)
def nearest_zone(zones: Zones, here: str, target: str, distance: int) -> str | None:
    """`here` or a neighbour of it, that is within so many links of the target's zone."""
    links = zones.distances(target)
    near = (here, *zones.neighbours(here))
    return next((zone for zone in near if links.get(zone, NO_PATH) <= distance), None)


def reachability(game: Game, fight: Fight, fighter: Combatant) -> Reachability:
    if fight.board is None or fighter.at is None:
        return Reachability(fighter)
    moves = not any(game.move_objections(fight, fighter))
    if fight.grid and fighter.body:
        return _OnGrid(fight, fighter, fight.grid, fighter.body, moves)
    if isinstance(fight.board, Zones) and isinstance(fighter.at, str):
        return _InZones(fighter, fight.board, fighter.at, moves)
    return Reachability(fighter)
