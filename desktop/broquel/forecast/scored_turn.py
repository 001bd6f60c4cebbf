"""Spending one part of a turn on whatever is worth most. It knows no game, spell or trait."""

from collections.abc import Callable, Hashable
from heapq import nsmallest
from math import inf
from operator import attrgetter, itemgetter
from typing import TypeVar

from broquel.core import ability_fields as fields
from broquel.core.board import reach
from broquel.core.board.cover import Cover
from broquel.core.board.grid import Body, Point
from broquel.core.caching import cached
from broquel.core.fight import budget, conditions, effects
from broquel.core.fight.actions import Action, Attack, Cast, Move
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Fight
from broquel.core.items import Profile
from broquel.forecast import aiming
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.pairings import Option, Options, Pairing, Pairings, harm_to
from broquel.forecast.planning import Plan
from broquel.forecast.position import MOST_TARGETS, Position, position_of
from broquel.forecast.reach import nearest_zone
from broquel.forecast.repertoire import Ready, Repertoire
from broquel.forecast.replay.states import AT, BOARD, HEALTH, SPENT, changed
from broquel.forecast.scoring import Uses
from broquel.forecast.values import Effects

T = TypeVar("T")

_FRIENDLY_FIRE = 2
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
        at: Point | None = None,
    ) -> None:
        self._pairings, self._lineup, self._member, self._stays = pairings, lineup, member, stays
        self._repertoire = member.repertoire or lineup.repertoire(member)
        self._state, self._at = lineup.state, at
        if at:
            self._state = changed(self._state, [(member.number, [(AT, at)])])
        enemies = self._with_the_dying() if finishes else lineup.enemies(member.look.team)
        self.position = None
        if member.body and lineup.floor:
            self.position = position_of(lineup, member, enemies, stays, at)
            enemies = self.position.enemies
        self.enemies = self._most_hurt(enemies) if len(enemies) > MOST_TARGETS else enemies
        self.unreached = 0.0
        """The worth of the best attack that it passed over, as it cannot make it in this turn."""

    @cached
    def _fight(self) -> Fight:
        return self._lineup.memory.states.fight(self._state)

    @cached
    def _me(self) -> Combatant:
        member = self._member
        return self._fight.combatants[member.id] if self._at else member.fighter

    def _ask(self, key: Hashable, question: Callable[[Fight], T]) -> T:
        return self._lineup.memory.ask(self._state, key, question)

    def _with_the_dying(self) -> list[Member]:
        return [
            m
            for m in self._lineup.members.values()
            if m.look.team != self._member.look.team and not m.look.gone
            if not m.look.out or self._lineup.takes_turn(m)
        ]

    def _most_hurt(self, others: list[Member]) -> list[Member]:
        """Those of each kind, since with no grid no other is worth more."""
        kinds: dict[Hashable, list[Member]] = {}
        for other in others:
            kinds.setdefault((other.look, other.at), []).append(other)
        most = MOST_TARGETS if self._repertoire.has_several_targets else 1
        return [m for alike in kinds.values() for m in nsmallest(most, alike, _RESERVE)]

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
        member, use = self._member, ready.weapon or ready.uses[0]
        known, key = member.status.known, (ready.key, member.used)
        if key not in known:
            known[key] = budget.spell_warning(self._pairings.valuer.game, member.fighter, use)
        return known[key] is not None

    def _is_last_enemy(self, target: Member) -> bool:
        """To put that one out of reach would only put off the end."""
        return all(e is target or e.look.is_shut_off or e.look.out for e in self.enemies)

    def _offence(self, part: str, left: int) -> list[Option]:
        options: list[Option] = []
        shared: dict[str, list[Option]] = {}
        key, varies = (self._repertoire, part, left), self._member.look.varies
        for target in self.enemies:
            found = None if varies or target.look.varies_as_target else target.known.get(key)
            plain, others = found or self._options(key, target)
            options += plain
            for option in others:
                ready = option[1].ready
                if not ready.has_conditions or self._suits(ready, target):
                    listed = shared.setdefault(ready.uses[0].id, []) if ready.is_shared else options
                    listed.append(option)
        if shared:
            options += map(self._together, shared.values())
        return options

    def _options(self, choice: tuple[Repertoire, str, int], target: Member) -> Options:
        key: Hashable = choice
        if self._member.look.varies or target.look.varies_as_target:
            scorer = self._pairings.valuer.scorer.during(self._fight)
            key = choice, scorer.pair(self._me, target.fighter)
        found: Options | None = target.known.get(key)
        if found is None:
            found = self._pairings.options(self._fight, self._me, choice, target)
            target.known[key] = found
        return found

    def _together(self, caught: list[Option]) -> Option:
        """One use, on as many of them as it can have."""
        caught.sort(key=_WORTH, reverse=True)
        _, pairing, first = caught[0]
        return sum(map(_WORTH, caught[: self._most_caught(pairing.ready)])), pairing, first

    def _suits(self, ready: Ready, target: Member) -> bool:
        use, valuer = ready.weapon or ready.uses[0], self._pairings.valuer
        game, ids = valuer.game, (self._member.id, target.id)

        def most_health(fight: Fight) -> float:
            """That of a target on which it is worth using."""
            me, other = map(fight.combatants.__getitem__, ids)
            seen = Situation(game, fight, me, me, other, use, level=ready.level)
            if not seen.holds(fields.WHEN.of(use.values)):
                return 0
            if not effects.can_affect(game, fight, effects.Aim(me, use, level=ready.level), other):
                return 0
            return valuer.affected_health(me, use) / 2 if fields.UP_TO_HP.of(use.values) else inf

        key = "suits", self._member.look, ready.key, ids
        return target.reserve <= self._ask(key, most_health)

    def _most_caught(self, ready: Ready) -> int:
        if not ready.is_shared or fields.DIVIDED.of((use := ready.uses[0]).values):
            return 1
        most = None
        if fields.TARGET_COUNT.key in use.values:
            game, id = self._pairings.valuer.game, self._member.id

            def count(fight: Fight) -> int | None:
                aim = effects.Aim(fight.combatants[id], use, level=ready.level)
                return effects.most_targets(game, fight, aim)

            most = self._ask(("most targets", self._member.look, ready.key, id), count)
        if ready.is_area and most is None:
            return MOST_TARGETS if self.position else ready.crowd
        return most or 1

    def _support(self, part: str, left: int) -> list[Option]:
        options, me = [], self._member
        for ready in self._repertoire.support[part]:
            helped = []
            for ally in [me] if ready.is_own else self._allies if ready.count <= left else ():
                found = self._helping(ready, ally)
                if found[0] > 0 and (not ready.has_conditions or self._suits(ready, ally)):
                    helped.append(found)
            if helped:
                worth, pairing, first = self._together(helped)
                is_boost = pairing.does.gain > 0 and not pairing.does.healing
                options.append((worth * self._need if is_boost else worth, pairing, first))
        return options

    @cached
    def _need(self) -> float:
        """A boost is worth less to a team that is the stronger already."""
        ours, theirs = (
            sum([m.look.threat for m in team if m.look.standing])
            for team in (self._allies, self.enemies)
        )
        return min(1, theirs / ours) if ours else 1

    @property
    def _allies(self) -> list[Member]:
        if self.position:
            return self.position.allies
        allies = [m for m in self._lineup.allies(self._member.look.team) if not m.look.dead]
        return self._most_hurt(allies) if len(allies) > MOST_TARGETS else allies

    def _helping(self, ready: Ready, ally: Member) -> Option:
        key = self._member.look, ready.key, ally.status, ally.row[HEALTH]
        found: Option | None = ally.known.get(key)
        if found is None:
            pairing = self._pairings.of_effect(self._member, ready, ally)
            worth = self._help(ready, ally, pairing.does) * ready.kept
            found = ally.known[key] = worth, pairing, ally
        return found

    def _help(self, ready: Ready, member: Member, does: Effects) -> float:
        ally, values = member.fighter, ready.uses[0].values
        if does.healing and not fields.TEMPORARY.of(values):
            gauge = self._pairings.valuer.game.health.gauge(ally)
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
        game = self._pairings.valuer.game
        names = (conditions.look_up(game, self._fight, name).name for name in ended)
        return any(map(ally.fighter.has_condition, names))

    # Where to do it from

    def _placed(self, option: Option, at_least: float) -> Plan | None:
        worth, pairing, target = option
        ready, position, body = pairing.ready, self.position, target.body
        if not ready.is_attack:
            if position and ready.is_area:
                return self._area(position, option, at_least)
            if target is self._member or not ready.needs_targets:
                return Plan(
                    (self._cast(pairing, target, position.body if position else None),), worth
                )
        if position is None or body is None:
            return self._off_grid(option)
        approach = position.approach(pairing, target, body)
        if approach is None:
            return None
        moves, there, share = approach
        return self._plan(moves, option, there, share) if worth * share > at_least else _NOTHING

    def _off_grid(self, option: Option) -> Plan | None:
        _, pairing, target = option
        me, board = self._member, self._state[0][BOARD]
        here, there = me.at, target.at
        if not (isinstance(here, str) and isinstance(there, str)) or here == there:
            return self._plan((), option, None)
        zone = nearest_zone(board, here, there, pairing.reach)
        if zone == here:
            return self._plan((), option, None)
        if zone is None or self._stays or not self._lineup.can_move(me):
            return None
        return self._plan((Move(me.id, zone),), option, None)

    def _area(self, position: Position, option: Option, at_least: float) -> Plan | None:
        _, pairing, target = option
        ready, use = pairing.ready, pairing.ready.uses[0]
        is_kind = target.look.team == self._member.look.team
        aims: aiming.Aims | None = position.known.get(key := (ready.key, target, "area"))
        if aims is None:
            aims = position.known[key] = aiming.Aims(position, use, pairing.reach, target.body)

        def worth(other: Member) -> float:
            found = self._caught(ready, other, is_kind) * ready.kept / ready.count
            is_filtered = found and (ready.has_conditions or other.look.passes_by)
            return 0 if is_filtered and not self._can_affect(use, ready.level, other) else found

        found = aims.best(self._lineup, self._member, worth, at_least)
        return found and Plan(found[1], found[0])

    def _can_affect(self, use: Profile, level: int, target: Member) -> bool:
        game, ids = self._pairings.valuer.game, (self._member.id, target.id)

        def can_affect(fight: Fight) -> bool:
            me, other = map(fight.combatants.__getitem__, ids)
            return effects.can_affect(game, fight, effects.Aim(me, use, level=level), other)

        return self._ask(("affects", self._member.look, use.id, level, ids), can_affect)

    def _caught(self, ready: Ready, other: Member, is_kind: bool) -> float:
        look, own = other.look, self._member.look
        is_ally = look.team == own.team
        if is_kind:
            return self._helping(ready, other)[0] / ready.kept * (1 if is_ally else -1)
        if look.out and (is_ally or not look.in_play):
            return -look.stake if is_ally and not look.dead else 0
        harm: float | None = other.known.get(key := (own, ready.key))
        if harm is None:
            does = self._pairings.of_effect(self._member, ready, other).does
            harm = other.known[key] = harm_to(other, does)
        return harm * (-_FRIENDLY_FIRE if is_ally else 1)

    # The actions themselves

    def _plan(
        self, first: tuple[Action, ...], option: Option, there: Body | None, share: float = 1
    ) -> Plan:
        """Every attack after the first is left for later."""
        worth, pairing, target = option
        if not pairing.ready.is_attack:
            return Plan((*first, self._cast(pairing, target, there)), worth * share)
        who, id = self._member.id, target.id
        for use in pairing.effects:
            if self._is_worth_adding(use, target, there):
                is_around = there and fields.AROUND.of(use.values)
                first += (Cast(who, use.id, () if is_around else (id,)),)
        if (found := pairing.actions.get((who, id))) is None:
            attack, *later = [Attack(who, id, use, None, None, a) for use, a in pairing.attacks]
            found = pairing.actions[who, id] = attack, tuple(later)
        return Plan((*first, found[0]), worth * share, found[1])

    def _is_worth_adding(self, use: Profile, member: Member, there: Body | None) -> bool:
        """An effect that is part of a multiattack."""
        me, target, valuer = (
            self._member.status.fighter,
            member.status.fighter,
            self._pairings.valuer,
        )
        apart = reach.distance(there, member.body) if there and member.body else 0
        if apart > valuer.reach(me, use, target) or not self._can_affect(use, 0, member):
            return False
        return harm_to(member, valuer.of_effect(me, use, 0, target)) > 0

    def _cast(self, pairing: Pairing, first: Member, there: Body | None) -> Cast:
        """On the first target, and on as many more as it can have and reach."""
        ready, me, use = pairing.ready, self._member, pairing.ready.uses[0]
        if fields.AFFECTS.of(use.values) != fields.OTHER:
            return Cast(me.id, use.id)
        is_kind, most = first.look.team == me.look.team, self._most_caught(ready)
        worths = [
            (self._caught(ready, other, is_kind), other.id)
            for other in ((self._allies if is_kind else self.enemies) if most > 1 else ())
            if other is not first and (not ready.has_conditions or self._suits(ready, other))
            if self._is_in_reach(ready, other, there)
        ]
        more = [id for worth, id in sorted(worths, reverse=True) if worth > 0][: most - 1]
        return Cast(me.id, use.id, (first.id, *more))

    def _is_in_reach(self, ready: Ready, other: Member, there: Body | None) -> bool:
        if self.position is None or there is None or other.body is None:
            return self._state[0][BOARD] is None or other.at == self._member.at
        if other is self._member:
            return True
        most = self._pairings.of_effect(self._member, ready, other).reach
        is_near = reach.distance(there, other.body) <= most
        return is_near and self.position.cover(there.at, other.body) != Cover.TOTAL

    def go_on(self, weapons: Uses) -> Plan | None:
        """The rest of a multiattack whose target has fallen, on the best of those left."""
        options, ids = [], tuple([weapon.id for weapon in weapons])
        for target in self.enemies:
            pairing = target.known.get(key := (self._member.status, self._member.row[SPENT], ids))
            if pairing is None or self._member.look.varies or target.look.varies_as_target:
                pairing = self._pairings.of_rest(self._fight, self._me, weapons, target)
                target.known[key] = pairing
            options.append((harm_to(target, pairing.does), pairing, target))
        options.sort(key=_WORTH, reverse=True)
        plans = (self._placed(option, 0) for option in options if option[0] > 0)
        return next((plan for plan in plans if plan and plan.actions), None)


_NOTHING = Plan()
