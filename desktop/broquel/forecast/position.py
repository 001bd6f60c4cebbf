"""Where one combatant does best to stand on a grid, given where its enemies and allies are."""

from collections.abc import Hashable
from typing import Any

from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.floor import Cells, Flood
from broquel.core.board.grid import Body, Point
from broquel.core.board.sight import walls_separate
from broquel.core.caching import cached
from broquel.core.fight.actions import Action
from broquel.forecast.ground import Ground, Spot
from broquel.forecast.lineup import Lineup, cells_of
from broquel.forecast.members import Member
from broquel.forecast.pairings import Pairing
from broquel.forecast.replay.states import BASE, FACING, MOVED

MOST_TARGETS = 8
"""Only the nearest are weighed, so that a turn costs little more in a large fight."""
_PROVOKING = 0.6
"""What is left of a plan that draws an attack."""
_SHELTER = 0.06
"""What each degree of cover from its target adds to a shot's worth."""
_OUTSHOT = 1.5
_EXPOSED = 0.6
"""What is left of a plan that puts one who does better from afar in the way of a charge."""

Approach = tuple[tuple[Action, ...], Body, float]
"""Its moves, where they leave it, and the share of a use's worth that is left there."""


def position_of(
    lineup: Lineup, me: Member, enemies: list[Member], stays: bool, at: Point | None
) -> "Position":
    """The same one for as long as all that it depends on is. With `at`, it has walked there."""
    row = me.row
    stride = 0 if stays or not lineup.can_move(me) else max(0, me.look.speed - row[MOVED])
    busy = lineup.reacted
    chosen = enemies is not lineup.enemies(me.look.team) and tuple(enemies)
    layout, key = lineup.layout, (me, at, stride, row[FACING], busy, chosen)
    found: Position | None = layout.get(key)
    if found is None:
        body = row[BASE].body(at or me.at)
        found = layout[key] = Position(lineup, me, body, stride, enemies, busy)
    return found


class Position(Ground):
    def __init__(
        self,
        lineup: Lineup,
        me: Member,
        body: Body,
        stride: int,
        enemies: list[Member],
        busy: frozenset[Member],
    ) -> None:
        """`busy` are those who have used their reaction."""
        super().__init__(lineup, me, body, stride)
        self.enemies = self._nearest(enemies) if len(enemies) > MOST_TARGETS else enemies
        self._busy = busy
        self.known: dict[Hashable, Any] = {}

    @cached
    def allies(self) -> list[Member]:
        allies = [m for m in self._lineup.allies(self._me.look.team) if not m.look.dead]
        return self._nearest(allies) if len(allies) > MOST_TARGETS else allies

    def _nearest(self, others: list[Member]) -> list[Member]:
        """One who is not on the grid counts as nearest."""
        (x, y), apart = self.body.at, []
        for other in others:
            across, down = other.body.at if other.body else (x, y)
            across, down = abs(across - x), abs(down - y)
            apart.append(across if across > down else down)
        nearest = sorted(range(len(others)), key=apart.__getitem__)[:MOST_TARGETS]
        return [others[number] for number in nearest]

    def approach(self, pairing: Pairing, target: Member, body: Body) -> Approach | None:
        """The best way to use something on the target, if it can in this turn."""
        known, key = self.known, (pairing.ready.key, target)
        if key not in known:
            known[key] = None
            if reach.distance(self.body, body) <= pairing.reach + self.stride:
                spot, share = self._best_spot(pairing, target, body)
                known[key] = spot and (self.move(spot, body), self.at(spot[0]), share)
        found: Approach | None = known[key]
        return found

    def _best_spot(self, pairing: Pairing, target: Member, body: Body) -> tuple[Spot | None, float]:
        distance, closes_in = pairing.reach, self._me.look.closes_in
        first = self.spot(body, distance)
        if first is None:
            return None, 0
        if not pairing.ready.is_shot:
            if not first[1]:
                return first, 1
            return first, self.safety(first) * (1 if closes_in or self.beside else _EXPOSED)
        others = []
        if not closes_in and self.danger & self.floor.cell(first[0]):
            others.append(self.spot(body, distance, ~self.danger))
        if self._is_engaged(first):
            others.append(self.spot(body, distance, ~self._engaged_cells))
        elif target.look.harm_from_afar and not self.cover_from(body, first[0]):
            others.append(self.shelter(body, distance))
        best, most = first, self._shot(pairing, body, first)
        for spot in others:
            if spot and (share := self._shot(pairing, body, spot)) > most:
                best, most = spot, share
        return best, min(1, most)

    def _shot(self, pairing: Pairing, body: Body, spot: Spot) -> float:
        point = spot[0]
        distance = reach.distance(self.at(point), body)
        share = pairing.share(distance, self.cover(point, body), self._is_engaged(spot))
        if self.danger & self.floor.cell(point):
            share *= 1 - _SHELTER * 3
        if shelter := self.cover_from(body, point):
            share *= 1 + _SHELTER * min(Cover.THREE_QUARTERS, shelter)
        return share * self.safety(spot) if spot[1] else share

    @cached
    def danger(self) -> Cells:
        """The places that an enemy who closes in could attack after its next move."""
        found, floor = 0, self._lineup.floor
        for enemy in self.enemies:
            look, body = enemy.look, enemy.body
            if floor and body and look.can_act and look.closes_in:
                found |= floor.within(body.at, max(0, look.speed + look.reach + body.size - 1))
        return found

    def is_exposed(self, spot: Spot) -> bool:
        """To an enemy's next move, or to a shot."""
        if self.danger & self.floor.cell(spot[0]):
            return True
        shooters = (e.body for e in self.enemies if e.body and e.look.harm_from_afar)
        return any(self.views.of(body).is_in_line(spot[0]) for body in shooters)

    @cached
    def can_wait(self) -> bool:
        """An enemy will come to it, its team is not being outshot, and no ally needs it yet."""
        lineup = self._lineup
        if not (self.danger and lineup.floor):
            return False
        allies = [ally for ally in self.allies if ally.look.standing]
        if lineup.floor.around(lineup.enemy_cells(self._me.look.team)) & cells_of(allies):
            return False
        ours, theirs = (
            sum([m.look.harm_from_afar for m in team]) for team in (allies, self.enemies)
        )
        return theirs <= _OUTSHOT * ours

    @cached
    def beside(self) -> list[Member]:
        """The enemies beside it who can act."""
        floor, body = self._lineup.floor, self.body
        assert floor
        near = floor.near(body, 1)
        found = [enemy for enemy in self.enemies if enemy.cells & near and enemy.look.can_act]
        if floor.grid.walls:
            return [e for e in found if e.body and reach.within_reach(floor.grid, body, e.body)]
        return found

    def _is_engaged(self, spot: Spot) -> bool:
        return bool(self._engaged_cells & self.floor.cell(spot[0]) if spot[1] else self.beside)

    @cached
    def _engaged_cells(self) -> Cells:
        """The places beside a standing enemy."""
        floor = self.floor
        return floor.overlapping(floor.around(self._lineup.enemy_cells(self._me.look.team)))

    def _route(self, spot: Spot) -> tuple[Point, ...]:
        """It goes round the reach of enemies and round harmful areas, if it has the speed."""
        direct, floor = super()._route(spot), self.floor
        start, end = floor.cell(direct[0]), floor.cell(spot[0])
        avoided = self.hazards & ~end
        for cells in self._watched:
            avoided |= 0 if cells & (start | end) else cells
        if avoided and avoided & floor.cells(direct):
            flood = Flood(floor, start, self.taken | avoided)
            for found in flood.nearest(end, max(spot[1], self.stride)):
                return tuple([point for point, _ in flood.steps_to(*found)])
        return direct

    def safety(self, spot: Spot) -> float:
        """Less for each enemy whose reach it leaves on the way, and for a harmful area."""
        share, end = 1.0, self.floor.cell(spot[0])
        for cells in self._watched if spot[1] else ():
            if not cells & end and cells & self.floor.cells(self.route(spot)):
                share *= _PROVOKING
        if spot[1] and self.hazards and self.hazards & self.floor.cells(self.route(spot)):
            share *= _PROVOKING
        return share

    @cached
    def _watched(self) -> list[Cells]:
        """For each enemy who could answer its walking away, the places within its reach."""
        floor, found = self.floor, []
        around = floor.within(self.body.at, self.stride)
        for enemy in self.enemies:
            look, body = enemy.look, enemy.body
            if body and look.watches and look.can_act and enemy not in self._busy:
                cells = floor.near(body, look.reach)
                if cells & around and not walls_separate(self.grid, body, self.body):
                    found.append(cells)
        return found

    @cached
    def hazards(self) -> Cells:
        """The places in areas that stay and would harm it, but for any that it is in already."""
        found, floor, team = 0, self.floor, self._me.look.team
        for owner in self._lineup.restless:
            for cells, radius, spares_allies in owner.status.hazards:
                places = floor.overlapping(floor.cells(cells))
                if radius is not None and owner.body and owner.look.standing:
                    places = floor.near(owner.body, radius)
                is_spared = spares_allies and owner.look.team == team
                if not (is_spared or places & floor.cell(self.body.at)):
                    found |= places
        return found

    @cached
    def way(self) -> tuple[list[Spot], Action | None]:
        """As `way_to`, towards its enemies."""
        return self.way_to(self.targets)

    @property
    def targets(self) -> list[Body]:
        return [enemy.body for enemy in self.enemies if enemy.body and enemy.look.in_play]
