"""Where one combatant can get to in its turn: on a grid, across zones, or with no board."""

from collections.abc import Callable

from broquel.core.board import paths, reach
from broquel.core.board.grid import Body, Grid, Point
from broquel.core.board.zones import Zones
from broquel.core.fight import movement
from broquel.core.fight.state import Combatant, Fight, Place
from broquel.core.game import Game

Spot = Place | None
Goal = Callable[[Spot], bool]

NO_PATH = 1_000_000
"""The distance between zones that no path joins."""


class Footing:
    """With no board, it stays where it is and reaches everyone."""

    def __init__(self, fighter: Combatant) -> None:
        self.here: Spot = fighter.at

    def distance(self, spot: Spot, other: Combatant) -> int | None:
        return None

    def within_turn(self, goal: Goal) -> list[Spot]:
        """The nearest spot that meets `goal` and can be reached in this turn, if there is one."""
        return [self.here] if goal(self.here) else []

    def towards(self, goal: Goal) -> Spot:
        """Where this turn's walk ends, on the way to the nearest spot that meets `goal`."""
        return self.here


class _InZones(Footing):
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
        return next(([zone] for zone in (self._zone, *onward) if goal(zone)), [])

    def towards(self, goal: Goal) -> Spot:
        zones = self._zones.distances(self._zone) if self._moves else {}
        end = next(filter(goal, zones), self._zone)
        if end == self._zone:
            return end
        return min(self._zones.neighbours(self._zone), key=self._zones.distances(end).__getitem__)


class _OnGrid(Footing):
    def __init__(self, fight: Fight, fighter: Combatant, grid: Grid, body: Body, moves: bool):
        super().__init__(fighter)
        self._fight, self._fighter, self._grid, self._body = fight, fighter, grid, body
        self._moves = moves
        self._in_reach: list[Point] | None = None if moves else [body.at]

    def distance(self, spot: Spot, other: Combatant) -> int | None:
        if other.body is None or not isinstance(spot, tuple):
            return None
        return reach.distance(Body("", spot, self._body.size), other.body)

    def within_turn(self, goal: Goal) -> list[Spot]:
        if self._in_reach is not None:
            return next(([cell] for cell in self._in_reach if goal(cell)), [])
        if goal(self.here):
            return [self.here]
        tried: list[Point] = []

        def arrived(cell: Point) -> bool:
            tried.append(cell)
            return goal(cell)

        left = max(0, movement.speed(self._fighter).value - self._fighter.moved)
        others = movement.other_bodies(self._fight, self._fighter)
        if route := paths.route_to_any(self._grid, self._body, arrived, others, left):
            return [route.cells[-1]]
        # A search that failed has been everywhere, so the next goal needs none.
        self._in_reach = tried
        return []

    def towards(self, goal: Goal) -> Spot:
        self.within_turn(lambda spot: False)
        in_reach = set(self._in_reach or ())
        if len(in_reach) == 1:
            return self.here
        # Where creatures stop the way, it queues behind them.
        for others in (movement.other_bodies(self._fight, self._fighter), []):
            if route := paths.route_to_any(self._grid, self._body, goal, others):
                return next(cell for cell in reversed(route.cells) if cell in in_reach)
        return self.here


def footing(game: Game, fight: Fight, fighter: Combatant) -> Footing:
    if fight.board is None or fighter.at is None:
        return Footing(fighter)
    moves = not any(game.move_objections(fight, fighter))
    if fight.grid and fighter.body:
        return _OnGrid(fight, fighter, fight.grid, fighter.body, moves)
    if isinstance(fight.board, Zones) and isinstance(fighter.at, str):
        return _InZones(fighter, fight.board, fighter.at, moves)
    return Footing(fighter)
