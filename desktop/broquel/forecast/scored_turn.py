"""Spending one part of a turn on whatever is worth most. It knows no game, spell or trait."""

from collections.abc import Hashable
from heapq import nsmallest
from operator import attrgetter, itemgetter

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.floor import Cells
from broquel.core.board.grid import Body
from broquel.core.caching import cached
from broquel.core.fight import budget, conditions, effects
from broquel.core.fight.actions import Action, Attack, Cast, Move
from broquel.core.fight.effect_areas import is_aimed_at_cell
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile
from broquel.forecast import aiming
from broquel.forecast.ground import Ground, Spot
from broquel.forecast.lineup import Lineup, cells_of
from broquel.forecast.members import Member
from broquel.forecast.pairings import Option, Pairing, Pairings, harm_to
from broquel.forecast.planning import Plan
from broquel.forecast.reach import NO_PATH, Goal, reachability
from broquel.forecast.repertoire import Ready
from broquel.forecast.replay.states import AT, BASE, BOARD, changed
from broquel.forecast.scoring import Uses, crowd
from broquel.forecast.values import Effects

_MOST_TARGETS = 8
"""Only the nearest enemies are weighed, so that a turn costs little more in a large fight."""
_FRIENDLY_FIRE = 2
_PROVOKING = 0.6
"""What is left of a plan that draws an attack."""
_SHELTER = 0.06
"""What each degree of cover from its target adds to a shot's worth."""
_OUTSHOT = 1.5
_EXPOSED = 0.6
"""What is left of a plan that puts one who does better from afar in the way of a charge."""
_HELP = 0.6
"""Helping an ally is slower to tell than harming an enemy."""
_RAISING = 0.8
_BADLY_HURT = 0.35
_FREEING = 0.3

_WORTH, _RESERVE = itemgetter(0), attrgetter("reserve")


class ScoredTurn:
    """With `stays`, it does not move. With `finishes`, it also attacks the dying.

    With `at`, it is taken to have walked there already.
    """

    def __init__(
        self,
        pairings: Pairings,
        lineup: Lineup,
        member: Member,
        stays: bool = False,
        finishes: bool = False,
        at: Spot | None = None,
    ) -> None:
        self._pairings, self._lineup, self._member, self._stays = pairings, lineup, member, stays
        self._valuer, self._game = pairings.valuer, pairings.valuer.game
        self._repertoire = member.repertoire or lineup.repertoire(member)
        self._state, self._team = lineup.state, member.look.team
        self._at, body, self.ground = member.at, member.body, None
        if at:
            self._state = changed(self._state, [(member.number, [(AT, at[0])])])
            self._at, body = at[0], member.row[BASE].body(at[0])
        if lineup.floor and body:
            self.ground = Ground(lineup, member, lineup.floor.grid, body, stays)
        enemies = self._with_the_dying() if finishes else lineup.enemies(self._team)
        self.enemies = self._nearest(enemies) if len(enemies) > _MOST_TARGETS else enemies
        self.unreached = 0.0
        """The worth of the best attack that it passed over, as it cannot make it in this turn."""

    @cached
    def _fight(self) -> Fight:
        return self._lineup.memory.states.fight(self._state)

    @cached
    def _me(self) -> Combatant:
        member = self._member
        return member.fighter if self._at is member.at else self._fight.combatants[member.id]

    def _with_the_dying(self) -> list[Member]:
        return [
            m
            for m in self._lineup.members.values()
            if m.look.team != self._team and not m.look.gone
            if not m.look.out or self._lineup.takes_turn(m)
        ]

    def _nearest(self, others: list[Member]) -> list[Member]:
        """With no grid, the most hurt of each kind, since no other is worth more."""
        if self.ground is None or self._lineup.floor is None:
            kinds: dict[Hashable, list[Member]] = {}
            for other in others:
                kinds.setdefault((other.look, other.at), []).append(other)
            most = _MOST_TARGETS if self._repertoire.has_several_targets else 1
            return [m for alike in kinds.values() for m in nsmallest(most, alike, _RESERVE)]
        body, near, radius = self.ground.body, self._lineup.floor.near, 2
        team, most = self._team, max(self.ground.grid.width, self.ground.grid.height)
        is_hostile = others[0].look.team != team
        cells = self._lineup.enemy_cells(team) if is_hostile else self._lineup.taken()
        while radius < most:
            if (cells & (box := near(body, radius))).bit_count() >= _MOST_TARGETS:
                inside = [m for m in others if m.cells & box or not m.cells]
                if len(inside) >= _MOST_TARGETS:
                    others = inside
                    break
            radius += 1 + radius // 3
        x, y = body.at

        def distance(other: Member) -> int:
            if other.body is None:
                return 0
            across, down = other.body.at
            across, down = abs(across - x), abs(down - y)
            return across if across > down else down

        return sorted(others, key=distance)[:_MOST_TARGETS]

    def best(self, part: str, left: int = 1) -> Plan | None:
        """`left` is how many of the part it has."""
        options = self._offence(part, left)
        if part in self._repertoire.support:
            options += self._support(part, left)
        options.sort(key=_WORTH, reverse=True)
        best, at_least, self.unreached = None, 0.0, 0.0
        for option in options:
            if option[0] <= at_least:
                break
            if self._member.used and self._is_ruled_out(option[1].ready):
                continue
            if option[1].does.shuts_off and self._is_last_enemy(option[2]):
                continue
            plan = self._placed(option, at_least)
            if plan is None:
                if not self.unreached and option[1].ready.is_attack:
                    self.unreached = option[0]
            elif plan.worth > at_least:
                best, at_least = plan, plan.worth
        return best

    def _is_ruled_out(self, ready: Ready) -> bool:
        """By a spell that it has already cast in this turn."""
        return budget.spell_warning(self._game, self._me, ready.weapon or ready.uses[0]) is not None

    def _is_last_enemy(self, target: Member) -> bool:
        """To put that one out of reach would only put off the end."""
        return all(e is target or e.look.is_shut_off or e.look.out for e in self.enemies)

    def _offence(self, part: str, left: int) -> list[Option]:
        options: list[Option] = []
        shared: dict[str, list[Option]] = {}
        key, varies = (self._repertoire, part, left), self._member.look.varies
        for target in self.enemies:
            found = None if varies or target.look.varies_as_target else target.known.get(key)
            plain, others = found or self._pairings.options(self._fight, self._me, key, target)
            options += plain
            for option in others:
                ready = option[1].ready
                if not ready.has_conditions or self._suits(ready, target):
                    listed = shared.setdefault(ready.uses[0].id, []) if ready.is_shared else options
                    listed.append(option)
        for caught in shared.values():
            caught.sort(key=_WORTH, reverse=True)
            most = self._most_caught(caught[0][1])
            options.append((sum(map(_WORTH, caught[:most])), caught[0][1], caught[0][2]))
        return options

    def _pairing(self, ready: Ready, target: Member) -> Pairing:
        return self._pairings.of_effect(self._me, self._member.look, ready, target)

    def _suits(self, ready: Ready, target: Member) -> bool:
        use, me = ready.weapon or ready.uses[0], self._me
        seen = Situation(self._game, self._fight, me, me, target.fighter, use, level=ready.level)
        if not seen.holds(fields.WHEN.of(use.values)):
            return False
        aim = effects.Aim(me, use, level=ready.level)
        if not effects.can_affect(self._game, self._fight, aim, target.fighter):
            return False
        if not fields.UP_TO_HP.of(use.values):
            return True
        return 2 * target.reserve <= self._valuer.affected_health(me, use)

    def _most_caught(self, pairing: Pairing) -> int:
        ready, use = pairing.ready, pairing.ready.uses[0]
        if fields.DIVIDED.of(use.values):
            return 1
        most = None
        if fields.TARGET_COUNT.key in use.values:
            aim = effects.Aim(self._me, use, level=ready.level)
            most = effects.most_targets(self._game, self._fight, aim)
        if ready.is_area and most is None:
            return _MOST_TARGETS if self.ground else crowd(use)
        return most or 1

    def _support(self, part: str, left: int) -> list[Option]:
        options = []
        for ready in self._repertoire.support[part]:
            is_own = fields.AFFECTS.of(ready.uses[0].values) == fields.SELF
            helped = []
            for ally in [self._member] if is_own else self._allies if ready.count <= left else ():
                found = ally.known.get(key := (self._member.look, ready.key))
                if found is None or ally.look.conditions:
                    pairing = self._pairing(ready, ally)
                    found = self._help(ready, ally, pairing.does) * ready.kept, pairing, ally
                    if not (ally.look.conditions or pairing.does.healing):
                        ally.known[key] = found
                if found[0] > 0 and (not ready.has_conditions or self._suits(ready, ally)):
                    helped.append(found)
            if helped:
                helped.sort(key=_WORTH, reverse=True)
                most = self._most_caught(helped[0][1])
                options.append((sum(map(_WORTH, helped[:most])), helped[0][1], helped[0][2]))
        return options

    @cached
    def _allies(self) -> list[Member]:
        allies = [m for m in self._lineup.allies(self._team) if not m.look.dead]
        return self._nearest(allies) if len(allies) > _MOST_TARGETS else allies

    def _help(self, ready: Ready, member: Member, does: Effects) -> float:
        ally, values = member.fighter, ready.uses[0].values
        if does.healing and not fields.TEMPORARY.of(values):
            gauge = self._game.health.gauge(ally)
            if ally.out:
                share = _RAISING / 2 + min(_RAISING / 2, does.healing / max(1, gauge.full))
            elif gauge.left > gauge.full * _BADLY_HURT:
                return 0
            else:
                share = _HELP * min(does.healing, gauge.full - gauge.left) / gauge.full
        elif not ally.standing:
            return 0
        elif ally.conditions and self._frees(ready.uses[0], member):
            share = _FREEING if ally.can_act else _RAISING
        elif does.gain <= 0 or not does.gives.isdisjoint(member.look.conditions):
            return 0
        else:
            share = _HELP * does.gain * ally.can_act
        return member.look.threat * share

    def _frees(self, use: Profile, ally: Member) -> bool:
        if fields.ENDS_ITSELF.of(use.values):
            own = ally.fighter.profile(use.id)  # `use` may be that of another of its kind.
            return bool(own and ally.fighter.condition_with(own))
        ended = [name.strip() for name in fields.ENDS.of(use.values).split(",") if name]
        names = (conditions.look_up(self._game, self._fight, name).name for name in ended)
        return any(map(ally.fighter.has_condition, names))

    # Where to do it from

    def _placed(self, option: Option, at_least: float) -> Plan | None:
        worth, pairing, target = option
        ready, ground, body = pairing.ready, self.ground, target.body
        if not ready.is_attack:
            if ground and ready.is_area:
                return self._area(ground, option, at_least)
            if target is self._member or not effects.needs_targets(ready.uses[0]):
                return Plan((self._cast(pairing, target, ground.body if ground else None),), worth)
        if ground is None or body is None:
            return self._off_grid(option)
        if reach.distance(ground.body, body) > pairing.reach + ground.stride:
            return None
        spot, share = self._best_spot(ground, pairing, target, body)
        if spot is None:
            return None
        if worth * share <= at_least:
            return _NOTHING
        return self._plan(ground.move(spot, body), option, ground.at(spot[0]), share)

    def _off_grid(self, option: Option) -> Plan | None:
        _, pairing, target = option
        here, there = self._at, target.at
        if self._state[0][BOARD] is None or here is None or here == there:
            return self._plan([], option, None)
        zones, distance = reachability(self._game, self._fight, self._me), pairing.reach

        def is_met(spot: object) -> bool:
            apart = zones.distance(str(spot), target.fighter)
            return apart is None or (apart != NO_PATH and apart <= distance)

        for zone in zones.within_turn(Goal(target.fighter, distance.__ge__, is_met)):
            if zone == here or not self._stays:
                return self._plan(
                    [] if zone == here else [Move(self._member.id, zone)], option, None
                )
        return None

    def _best_spot(
        self, ground: Ground, pairing: Pairing, target: Member, body: Body
    ) -> tuple[Spot | None, float]:
        """Where to use it from, and the share of its worth that is left there."""
        distance, closes_in = pairing.reach, self._member.look.closes_in
        first = ground.spot(body, distance)
        if first is None:
            return None, 0
        if not pairing.ready.is_shot:
            is_rash = first[1] and not closes_in and not self._beside
            return first, self._safety(ground, first) * (_EXPOSED if is_rash else 1)
        cell, others = ground.floor.cell(first[0]), []
        if self.danger & cell and not closes_in:
            others.append(ground.spot(body, distance, ~self.danger))
        if self._is_engaged(first):
            others.append(ground.spot(body, distance, ~self._engaged_cells))
        elif target.look.harm_from_afar and not ground.cover_from(body, first[0]):
            others.append(ground.shelter(body, distance))
        best, most = first, self._shot(ground, pairing, body, first)
        for spot in others:
            if spot and (share := self._shot(ground, pairing, body, spot)) > most:
                best, most = spot, share
        return best, min(1, most)

    def _shot(self, ground: Ground, pairing: Pairing, body: Body, spot: Spot) -> float:
        point = spot[0]
        distance = reach.distance(ground.at(point), body)
        share = pairing.share(distance, ground.cover(point, body), self._is_engaged(spot))
        if self.danger & ground.floor.cell(point):
            share *= 1 - _SHELTER * 3
        if shelter := ground.cover_from(body, point):
            share *= 1 + _SHELTER * min(Cover.THREE_QUARTERS, shelter)
        return share * self._safety(ground, spot) if spot[1] else share

    @property
    def is_engaged(self) -> bool:
        return bool(self._beside)

    @cached
    def danger(self) -> Cells:
        """The places that an enemy who closes in could attack after its next move."""
        assert self.ground
        return self.ground.threatened(self.enemies)

    @property
    def can_wait(self) -> bool:
        """An enemy will come to it, its team is not being outshot, and no ally needs it yet."""
        assert self._lineup.floor
        if not self.danger:
            return False
        allies = [ally for ally in self._allies if ally.look.standing]
        if self._lineup.floor.around(self._lineup.enemy_cells(self._team)) & cells_of(allies):
            return False
        ours, theirs = (
            sum([m.look.harm_from_afar for m in team]) for team in (allies, self.enemies)
        )
        return theirs <= _OUTSHOT * ours

    @cached
    def _beside(self) -> list[Member]:
        floor, body = self._lineup.floor, self.ground and self.ground.body
        if not (floor and body):
            return []
        near = floor.near(body, 1)
        found = [enemy for enemy in self.enemies if enemy.cells & near and enemy.look.can_act]
        if floor.grid.walls:
            return [e for e in found if e.body and reach.within_reach(floor.grid, body, e.body)]
        return found

    def _is_engaged(self, spot: Spot) -> bool:
        assert self.ground
        return bool(
            self._engaged_cells & self.ground.floor.cell(spot[0]) if spot[1] else self._beside
        )

    @cached
    def _engaged_cells(self) -> Cells:
        """The places beside a standing enemy."""
        assert self.ground
        floor = self.ground.floor
        return floor.overlapping(floor.around(self._lineup.enemy_cells(self._team)))

    def _safety(self, ground: Ground, spot: Spot) -> float:
        """Less for each enemy who could answer its walking away."""
        share = 1.0
        for enemy in self._beside if spot[1] else ():
            is_left = enemy.body and reach.distance(ground.at(spot[0]), enemy.body) > 1
            if is_left and enemy.look.watches and not enemy.used.get(fields.REACTION.key):
                share *= _PROVOKING
        return share

    def _area(self, ground: Ground, option: Option, at_least: float) -> Plan | None:
        _, pairing, target = option
        ready, me, members = pairing.ready, self._me, self._lineup.members
        use, is_kind = ready.uses[0], target.look.team == me.team
        aim, worths = effects.Aim(me, use, level=ready.level), dict[str, float]()

        def worth(id: str) -> float:
            if id not in worths:
                worths[id] = self._caught(ready, members[id], is_kind) * ready.kept / ready.count
                other = self._fight.combatants[id]
                if worths[id] and not effects.can_affect(self._game, self._fight, aim, other):
                    worths[id] = 0
            return worths[id]

        spots = {me.at: ground.here}
        if target.body:
            is_short = not is_aimed_at_cell(use) or not sheet.RANGE.of(use.values)
            for near in dict.fromkeys((pairing.reach, 1 if is_short else pairing.reach)):
                if spot := ground.spot(target.body, near):
                    spots[spot[0]] = spot
        places = [ground.at(spot[0]) for spot in spots.values()]
        found = aiming.best_aim(self._fight, me, places, use, worth, at_least)
        if found is None:
            return None
        value, body, action = found
        spot = spots[body.at]
        return Plan((*ground.move(spot), action), value * self._safety(ground, spot))

    def _caught(self, ready: Ready, other: Member, is_kind: bool) -> float:
        does, is_ally = self._pairing(ready, other).does, other.look.team == self._team
        if is_kind:
            return self._help(ready, other, does) * (1 if is_ally else -1)
        if other.look.out and (is_ally or not other.look.in_play):
            return -other.look.stake if is_ally and not other.look.dead else 0
        return harm_to(other, does) * (-_FRIENDLY_FIRE if is_ally else 1)

    # The actions themselves

    def _plan(
        self, first: list[Action], option: Option, there: Body | None, share: float = 1
    ) -> Plan:
        """Every attack after the first is left for later."""
        worth, pairing, target = option
        if not pairing.ready.is_attack:
            return Plan((*first, self._cast(pairing, target, there)), worth * share)
        who, id = self._member.id, target.id
        for use in pairing.effects:
            if self._is_worth_adding(use, target, there):
                is_around = there and fields.AROUND.of(use.values)
                first.append(Cast(who, use.id, () if is_around else (id,)))
        attack, *later = [Attack(who, id, use, None, None, a) for use, a in pairing.attacks]
        return Plan((*first, attack), worth * share, tuple(later))

    def _is_worth_adding(self, use: Profile, member: Member, there: Body | None) -> bool:
        """An effect that is part of a multiattack."""
        me, target, aim = self._me, member.fighter, effects.Aim(self._me, use)
        apart = reach.distance(there, target.body) if there and target.body else 0
        if apart > self._valuer.reach(me, use, target):
            return False
        if not effects.can_affect(self._game, self._fight, aim, target):
            return False
        return harm_to(member, self._valuer.of_effect(me, use, 0, target)) > 0

    def _cast(self, pairing: Pairing, first: Member, there: Body | None) -> Cast:
        """On the first target, and on as many more as it can have and reach."""
        ready, me, most = pairing.ready, self._me, self._most_caught(pairing)
        use = ready.uses[0]
        if fields.AFFECTS.of(use.values) != fields.OTHER:
            return Cast(me.id, use.id)
        is_kind = first.look.team == me.team
        worths = [
            (self._caught(ready, other, is_kind), other.id)
            for other in ((self._allies if is_kind else self.enemies) if most > 1 else ())
            if other is not first and (not ready.has_conditions or self._suits(ready, other))
            if self._is_in_reach(ready, other, there)
        ]
        more = [id for worth, id in sorted(worths, reverse=True) if worth > 0][: most - 1]
        return Cast(me.id, use.id, (first.id, *more))

    def _is_in_reach(self, ready: Ready, other: Member, there: Body | None) -> bool:
        if self.ground is None or there is None or other.body is None:
            return self._state[0][BOARD] is None or other.at == self._at
        if other is self._member:
            return True
        is_near = reach.distance(there, other.body) <= self._pairing(ready, other).reach
        return is_near and self.ground.cover(there.at, other.body) != Cover.TOTAL

    def go_on(self, weapons: Uses) -> Plan | None:
        """The rest of a multiattack whose target has fallen, on the best of those left."""
        options = []
        for target in self.enemies:
            pairing = self._pairings.of_rest(self._fight, self._me, weapons, target)
            options.append((harm_to(target, pairing.does), pairing, target))
        options.sort(key=_WORTH, reverse=True)
        plans = (self._placed(option, 0) for option in options if option[0] > 0)
        return next((plan for plan in plans if plan and plan.actions), None)


_NOTHING = Plan()
