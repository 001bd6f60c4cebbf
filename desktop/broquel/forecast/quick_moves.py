"""Moves, of which most come to nothing but their arrival."""

from collections.abc import Hashable
from itertools import pairwise

from broquel.core.board import reach
from broquel.core.board.floor import Cells, Floor, floor_of
from broquel.core.board.grid import Body
from broquel.core.fight import walking
from broquel.core.fight.actions import Move
from broquel.core.fight.events import Event, Update, values_of
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.replay.memory import by_rules
from broquel.forecast.replay.states import BASE, COLUMNS, MOVED, RAN_FROM, Changes, changed

_MOST_KNOWN = 50_000

_Walk = tuple[int, Cells, Cells, list[Event], Changes]
"""Its cost, the places that it leaves, all that it enters, its events and its changes."""


class QuickMoves:
    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._walks: dict[Hashable, _Walk | None] = {}

    def move(self, action: Move) -> bool:
        """Its route must be legal and within its speed, and pass through nobody.

        One that an enemy can answer reads every place, so it is learnt where its layout recurs.
        """
        lineup = self._lineup
        me, floor = lineup.members[action.who], lineup.floor
        if floor is None:
            return lineup.attempt(by_rules, action)
        if not (me.body and me.look.can_act) or action.elevation is not None:
            return False
        own, row = floor if me.body.size == 1 else floor_of(floor.grid, me.body.size), me.row
        key = action, own, me.at, row[MOVED] and (row[MOVED], row[RAN_FROM]), me.number
        if (walk := self._walks.get(key)) is None:
            if len(self._walks) > _MOST_KNOWN:
                self._walks.clear()
            if (walk := _walk(me, own, action)) is None:
                return False
            self._walks[key] = walk
        cost, left, entered, events, changes = walk
        if cost:
            if row[MOVED] + cost > me.look.speed or not lineup.can_move(me):
                return False
            if entered & own.overlapping(lineup.taken_by_others(me)):
                return False
            is_watched = left & own.overlapping(lineup.watched_cells(me.look.team))
            if is_watched and self._can_be_answered(me, own, left, action):
                is_known, lineup.layout[action] = action in lineup.layout, True
                return is_known and lineup.attempt(by_rules, action)
        lineup.memory.events += events
        lineup.follow(changed(lineup.state, changes), (me.number,))
        return True

    def _can_be_answered(self, me: Member, floor: Floor, left: Cells, action: Move) -> bool:
        """Whether it steps away from within the reach of an enemy who watches."""
        bodies: list[Body] = list(map(me.row[BASE].body, action.route))
        for enemy in self._lineup.enemies(me.look.team):
            look, body = enemy.look, enemy.body
            if body and look.watches and look.standing and floor.near(body, look.reach) & left:
                distances = pairwise([reach.distance(body, each) for each in bodies])
                if floor.grid.walls or any(look.reach >= a < b for a, b in distances):
                    return True
        return False


def _walk(me: Member, floor: Floor, action: Move) -> _Walk | None:
    fighter, route, events = me.fighter, action.route, list[Event]()
    cost = left = last = 0
    if action.to is not None:
        if len(route) < 2 or (route[0], route[-1]) != (me.at, action.to):
            return None
        cost, left, last = floor.walk(route)
        if not cost:
            return None
        events.append(walking.arrival(fighter, route[-1], fighter.moved + cost, route))
    if action.facing:
        events.append(walking.facing_event(fighter, action.facing))
    updates = (values_of(event.change) for event in events if isinstance(event.change, Update))
    values = [(COLUMNS[name], value) for each in updates for name, value in each.items()]
    return cost, left, left | last, events, [(me.number, values)]
