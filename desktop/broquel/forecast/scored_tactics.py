"""A whole turn by the scorer: the main action, closing in, and the other parts of the budget."""

from collections.abc import Callable, Iterator

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fight import budget
from broquel.core.fight.actions import Action, Attack, Cast, Move, RemoveCondition, Special
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Fight
from broquel.core.game import CommonAbility
from broquel.forecast.ground import Spot
from broquel.forecast.known_rules import is_melee
from broquel.forecast.lineup import Lineup
from broquel.forecast.members import Member
from broquel.forecast.pairings import Pairings
from broquel.forecast.planning import Plan
from broquel.forecast.position import Position
from broquel.forecast.replay.states import ROUND
from broquel.forecast.scored_turn import ScoredTurn
from broquel.forecast.values import CLOSING_IN, Valuer

_MOST_ACTIONS = 4
"""In one turn, for each part of the budget."""
_PATIENCE = 3
"""One round in this many it walks into an enemy's reach, so that two sides never only wait."""


class ScoredTactics:
    def __init__(self, valuer: Valuer, lineup: Lineup, fall_back: Callable[[str], Plan]) -> None:
        """`fall_back` plans a turn in which the scorer finds nothing to do."""
        self._game, self._valuer, self._lineup = valuer.game, valuer, lineup
        self._fall_back, self._pairings = fall_back, Pairings(valuer)
        own = (a for a in self._game.common.values() if fields.AFFECTS.of(a.values) == fields.SELF)
        self._common = [a for a in own if not a.values.keys() & {"save", "check"}]
        self._freeing = [
            ability
            for ability in self._common
            if fields.TAKES.of(ability.values) == fields.FREE
            if fields.ENDS.of(ability.values) and fields.WHEN.of(ability.values)
        ]
        self._guards: dict[object, str | None] = {}

    def _turn(self, me: Member, finishes: bool, stays: bool = False) -> ScoredTurn:
        return ScoredTurn(self._pairings, self._lineup, me, stays, finishes)

    def turn(self, me: Member, finishes: bool) -> Iterator[Plan]:
        """The lineup must follow each plan before the next is made."""
        repertoire = me.repertoire or self._lineup.repertoire(me)
        if me.status.is_plain and repertoire.is_plain:
            return self._main_action(me, repertoire.parts[0], finishes)
        return self._whole_turn(me, finishes)

    def _whole_turn(self, me: Member, finishes: bool) -> Iterator[Plan]:
        if me.look.conditions and (freeing := self._free_action(me.id)):
            yield Plan((freeing,), 1)
        if me.look.conditions and (release := self._release(me)):
            yield Plan((release,), 1)
        main, *others = (me.repertoire or self._lineup.repertoire(me)).parts
        if others:
            yield from self._prepare(me, others, finishes)
        taken = me.used.get(main, 0)
        for count in range(_MOST_ACTIONS):
            if count or self._can_go_on(me, main if me.look.conditions else ""):
                yield from self._main_action(me, main, finishes)
            for part in others:
                plan = self._turn(me, finishes).best(part) if self._can_go_on(me, part) else None
                if plan and not (part == fields.FREE and self._is_own_boost(me, plan)):
                    yield from self._one_by_one(me, plan, finishes)
            is_spent = me.used.get(main)  # If not, it found nothing to spend it on.
            if not (is_spent and self._has_another(me, main, taken + count + 1)):
                break

    def _has_another(self, me: Member, part: str, taken: int) -> bool:
        """`taken` is counted here, as the budget counts each attack of a multiattack as one."""
        if not (me.status.fighter.modifiers and self._can_go_on(me, fields.FREE)):
            return False
        known, key = me.status.known, (part, me.used, taken)
        if key not in known:
            fighter = me.fighter.updated({"used": {**me.used, part: taken}})
            known[key] = budget.left(self._game, fighter, part) > 0
        return bool(known[key])

    def _can_go_on(self, me: Member, part: str) -> bool:
        if not me.look.can_act or (part and self._lineup.decided):
            return False
        return part in ("", fields.FREE) or self._lineup.left(me, part) > 0

    def _prepare(self, me: Member, parts: list[str], finishes: bool) -> Iterator[Plan]:
        """What only helps itself, such as a rage, comes before its attacks.

        So does a spell that raises the fallen, which another spell would rule out.
        """
        for part in parts:
            if part in self._lineup.repertoire(me).support and self._can_go_on(me, part):
                plan = self._turn(me, finishes, stays=True).best(part)
                if plan and self._is_first(me, plan, part, finishes):
                    yield plan

    def _is_first(self, me: Member, plan: Plan, part: str, finishes: bool) -> bool:
        if not self._is_own_boost(me, plan):
            cast = plan.actions[-1]
            if not (isinstance(cast, Cast) and cast.targets):
                return False
            used = me.status.fighter.profile(cast.using)
            is_spell = used is not None and fields.LEVEL.of(used.values) is not None
            return is_spell and self._lineup.members[cast.targets[0]].look.out
        if part == fields.FREE:  # It is for the attacks that it was valued by.
            main = self._turn(me, finishes).best(self._lineup.repertoire(me).parts[0])
            attack = main.actions[-1] if main else None
            weapon = me.status.fighter.profile(attack.using) if isinstance(attack, Attack) else None
            near, far = self._valuer.harm_by_range(me.status.fighter)
            return weapon is not None and is_melee(weapon) == (near >= far)
        after_a_walk = self._turn(me, finishes).best(part)
        return after_a_walk is None or after_a_walk.worth <= plan.worth

    def _is_own_boost(self, me: Member, plan: Plan) -> bool:
        """An effect on itself, but for one that gives another action, which can wait."""
        cast = plan.actions[-1]
        if not isinstance(cast, Cast) or cast.targets not in ((), (me.id,)):
            return False
        used = me.status.fighter.profile(cast.using)
        if used is None or used.values.keys() & {sheet.DAMAGE.key, "save"}:
            return False
        given = {modifier["to"] for modifier in used.values.get(fields.GIVES, ())}
        return not any(part.target.key in given for part in self._game.schema.budget)

    def _free_action(self, id: str) -> Action | None:
        """One of the game's own that ends a condition at no cost, such as standing up."""

        def first(fight: Fight) -> Action | None:
            seen = Situation(self._game, fight, fight.combatants[id], fight.combatants[id])
            due = (each for each in self._freeing if seen.holds(fields.WHEN.of(each.values)))
            return next((Special(id, each.key) for each in due), None)

        return self._lineup.ask(("free action", id), first) if self._freeing else None

    def _release(self, me: Member) -> Action | None:
        """It ends a spell of its own that keeps the last enemies out of its team's reach."""
        enemies = self._lineup.enemies(me.look.team)
        for enemy in enemies:
            if not enemy.look.is_shut_off:
                return None
        held = (c for enemy in enemies for c in enemy.status.fighter.conditions)
        own = next((c.part_of for c in held if c.by == me.id and c.part_of), None)
        return RemoveCondition(me.id, own) if own else None

    def _main_action(self, me: Member, part: str, finishes: bool) -> Iterator[Plan]:
        turn = ScoredTurn(self._pairings, self._lineup, me, False, finishes)
        plan, position = turn.best(part), turn.position
        wants_more = position and (not plan or turn.unreached > CLOSING_IN * plan.worth)
        if position and wants_more and position.stride and not position.beside:
            plan = self._closing_in(me, position, part, plan, finishes)
        if plan is None and not (position and turn.unreached and not position.stride):
            yield self._fall_back(me.id)
        elif plan and not plan.later:
            yield plan
        elif plan:
            yield from self._one_by_one(me, plan, finishes)

    def _one_by_one(self, me: Member, plan: Plan | None, finishes: bool) -> Iterator[Plan]:
        """The attacks of a multiattack come one at a time, so that none is lost on the fallen."""
        while plan:
            if not plan.later:
                yield plan
                return
            attack, *later = plan.later
            target = self._lineup.members[attack.target]
            place = target.at
            yield plan
            if not self._can_go_on(me, fields.FREE):
                return
            if target.look.standing and target.at == place:
                plan = Plan((attack,), plan.worth, tuple(later))
            else:
                held = (me.status.fighter.profile(each.using) for each in plan.later)
                weapons = tuple(filter(None, held))
                plan = self._turn(me, finishes).go_on(weapons) if weapons else None

    def _closing_in(
        self,
        me: Member,
        position: Position,
        part: str,
        here: Plan | None,
        finishes: bool,
    ) -> Plan | None:
        """Walk towards the enemy, and use whatever reaches from there. `here` is its other choice.

        It stops short of an enemy's next move, to strike first, unless it is being shot at.
        """
        steps, door = position.way
        if not steps:
            return here
        is_shut_in = not (here or door) and len(steps) == 1
        if is_shut_in and (past := position.past_others(position.targets)):
            return self._through_others(me, part, finishes, *past)
        stride, cell = position.stride, position.floor.cell
        in_turn = [spot for spot in steps if spot[1] <= stride]
        if door and in_turn[-1] == steps[-1] and not here:
            return Plan((*position.move(steps[-1]), door), 1)
        is_patient = self._lineup.state[0][ROUND] % _PATIENCE and position.can_wait
        stop = in_turn[-1]
        if is_patient:
            safe = (spot for spot in in_turn[::-1] if not position.danger & cell(spot[0]))
            stop = next(safe, in_turn[0])
        if position.hazards & cell(stop[0]) and self._lineup.state[0][ROUND] % _PATIENCE:
            outside = (spot for spot in in_turn[::-1] if not position.hazards & cell(spot[0]))
            stop, is_patient = next(outside), True
        if here or me.look.harm_from_afar:
            there = ScoredTurn(self._pairings, self._lineup, me, True, finishes, stop[0])
            if shot := there.best(part):
                return Plan((*position.move(stop), *shot.actions), shot.worth, shot.later)
        if here:
            return here
        return self._without_attack(me, position, steps, stop, hurries=not is_patient)

    def _through_others(
        self, me: Member, part: str, finishes: bool, spot: Spot, is_forced: bool
    ) -> Plan:
        move = Move(me.id, spot[0])
        if is_forced:
            return Plan((move,), 1, is_forced=True)
        then = ScoredTurn(self._pairings, self._lineup, me, True, finishes, spot[0]).best(part)
        return Plan((move, *then.actions), then.worth, then.later) if then else Plan((move,), 1)

    def _without_attack(
        self,
        me: Member,
        position: Position,
        steps: list[Spot],
        stop: Spot,
        hurries: bool,
    ) -> Plan | None:
        """Its action goes on moving further or on its defence, where the game has such actions."""
        for ability in self._common if hurries and stop != steps[-1] else ():
            if (extra := self._valuer.extra_speed(me.status.fighter, ability)) > 0:
                far = [spot for spot in steps if spot[1] <= position.stride + extra][-1]
                return Plan((Special(me.id, ability.key), *position.move(far)), 1)
        walk = position.move(stop)
        if not walk and hurries:
            return Plan()
        if (guard := self._guard(me)) and position.is_exposed(stop):
            return Plan((*walk, Special(me.id, guard)), 1)
        return Plan(tuple(walk), 1)

    def _guard(self, me: Member) -> str | None:
        if me.look not in self._guards:
            found = (a.key for a in self._common if self._is_guard(me.fighter, a))
            self._guards[me.look] = next(found, None)
        return self._guards[me.look]

    def _is_guard(self, me: Combatant, ability: CommonAbility) -> bool:
        return self._valuer.of_effect(me, ability.profile({}), 0, me).gain > 0

    def between_turns(self, me: Member, finishes: bool) -> Plan | None:
        """A legendary action, or its like, as another's turn ends."""
        for part in self._lineup.repertoire(me).between_turns if me.look.can_act else ():
            left = self._lineup.left(me, part)
            if left and (plan := self._turn(me, finishes, stays=True).best(part, left)):
                return Plan((*plan.actions, *plan.later), plan.worth)
        return None
