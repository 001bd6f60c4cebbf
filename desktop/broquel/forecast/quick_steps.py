"""The engine's rules, with shorter ways through the steps that many fights repeat.

They give the same events from the same dice, and a property test holds them to that.
"""

from collections.abc import Hashable, Sequence
from functools import partial

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core.board.floor import floor_of
from broquel.core.fight import common_abilities, engine, turns, walking
from broquel.core.fight.actions import Action, Attack, Move, Next, Special
from broquel.core.fight.choices import Chooser
from broquel.core.fight.effect_areas import has_area
from broquel.core.fight.events import Event, Step, Update, values_of
from broquel.core.fight.state import Combatant, Condition, Fight, formulas_of
from broquel.core.formulas.formula import names_in
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import Resolution
from broquel.core.rolling import Roller
from broquel.forecast.dice_tree import DiceTree
from broquel.forecast.known_rules import KnownRules
from broquel.forecast.lineup import Lineup, Look
from broquel.forecast.quick_attacks import QuickAttacks
from broquel.forecast.scoring import OptionScorer

_MOST_KNOWN = 20_000
_OF_OTHERS = Reads.PLACES | Reads.TURN


class QuickSteps:
    def __init__(self, scorer: OptionScorer, lineup: Lineup) -> None:
        self._game, self._scorer, self._lineup = scorer.game, scorer, lineup
        self._attack_rules = KnownRules(self._game, scorer)
        self._rules: engine.Rules = {
            **engine.RULES,
            Attack: QuickAttacks(self._game, lineup, self._attack_rules).play,
            Special: self._special,
        }
        self._own_reads: dict[tuple[str, Look], Reads] = {}
        self._specials: dict[Hashable, tuple[tuple[Condition, ...], DiceTree[list[Event]]]] = {}

    def play(self, actions: Sequence[Action], roller: Roller, force: bool, choose: Chooser) -> Step:
        """On the lineup's fight, which then follows. Raises as `engine.resolve` does."""
        lineup, action = self._lineup, actions[0]
        if len(actions) == 1 and not (force or lineup.watched or lineup.fight.obstacles):
            if type(action) is Next and (events := self._next()):
                return Step(events)
            if type(action) is Move and (events := self._move(action)):
                return Step(events)
        resolution = Resolution(self._game, lineup.fight, roller, force, choose, self._attack_rules)
        step = engine.play(resolution, actions, self._rules)
        lineup.follow(resolution.fight)
        return step

    def _next(self) -> tuple[Event, ...]:
        """Where it only passes the turn on, and past none but the dead."""
        lineup, fight = self._lineup, self._lineup.fight
        members, waiting, timing = lineup.members, fight.waiting, lineup.timing
        if not fight.turn or fight.turn in timing or not members[fight.turn].look.has_plain_turns:
            return ()
        if waiting != fight.order[len(fight.order) - len(waiting) :]:
            return ()
        events: list[Event] = []
        number = fight.round
        while waiting or not (events or self._game.orders_each_round):
            if not waiting:
                number, waiting, events = number + 1, fight.order, [turns.next_round(fight)]
            member, waiting = members[waiting[0]], waiting[1:]
            fighter, look = member.fighter, member.look
            is_spent = fighter.moved or fighter.used
            if member.id in timing or fighter.delayed or not look.has_plain_turns:
                break
            if look.in_play or self._game.health.takes_turn(fighter, fight.rulings):
                lineup.fight = replace(fight, round=number, turn=member.id, waiting=waiting)
                events.append(turns.turn_of(fighter, waiting))
                if is_spent:
                    lineup.change(member, {"moved": 0, "used": {}})
                    events.append(turns.fresh_budget(member.id))
                return tuple(events)
            if is_spent:
                break
        return ()

    def _move(self, action: Move) -> tuple[Event, ...]:
        """Where its route is legal, within its speed, and passes nobody and no enemy's reach."""
        lineup, route = self._lineup, action.route
        me, floor = lineup.members[action.who], lineup.floor
        if not (floor and me.body and me.look.can_act) or action.elevation is not None:
            return ()
        if action.to is None and action.facing:
            lineup.change(me, {"facing": action.facing})
            return (walking.facing_event(me.fighter, action.facing),)
        if len(route) < 2 or (route[0], route[-1]) != (me.body.at, action.to):
            return ()
        size, fighter = me.body.size, me.fighter
        own = floor if size == 1 else floor_of(floor.grid, size)
        cost, passed, last = own.walk(route)
        if not cost or fighter.moved + cost > me.look.speed:
            return ()
        if (passed | last) & own.overlapping(lineup.taken_by_others(me)):
            return ()
        if passed & own.overlapping(lineup.watched_cells(me.look.team)):
            return ()
        if any(self._game.move_objections(lineup.fight, fighter)):
            return ()
        arrival = walking.arrival(fighter, route[-1], fighter.moved + cost, route)
        assert isinstance(arrival.change, Update)
        values = values_of(arrival.change)
        events: tuple[Event, ...] = (arrival,)
        if action.facing:
            values["facing"] = action.facing
            events += (walking.facing_event(fighter, action.facing),)
        lineup.change(me, values)
        return events

    def _special(self, resolution: Resolution, action: Special) -> None:
        """One that concerns its user alone, such as a death save, is played as it was before."""
        fight, me = resolution.fight, self._lineup.members[action.who]
        fighter, reads = me.fighter, _OF_OTHERS
        if fight is self._lineup.fight and fight.turn == me.id and resolution.action_count == 1:
            reads = self._reads(action.key, me.look, fighter)
        if reads & _OF_OTHERS or any(c.sustains or c.part_of for c in fighter.conditions):
            common_abilities.use(resolution, action)
            return
        health = tuple(fighter.health.items()) if reads & Reads.HEALTH else None
        held = [(c.id, c.name, c.timer, c.by, c.level) for c in fighter.conditions]
        key = action, me.look, fighter.name, health, *held, *fighter.used.items()
        found = self._specials.get(key)
        if found is None or found[0] != fighter.conditions:
            if len(self._specials) > _MOST_KNOWN:
                self._specials.clear()
            tree = DiceTree(partial(self._events, fight, action))
            found = self._specials[key] = fighter.conditions, tree
        for event in found[1].roll(resolution.roller):
            resolution.emit(event)

    def _events(self, fight: Fight, action: Special, roller: Roller) -> list[Event]:
        resolution = Resolution(self._game, fight, roller)
        common_abilities.use(resolution, action)
        return resolution.events

    def _reads(self, key: str, look: Look, fighter: Combatant) -> Reads:
        """What one of the game's abilities depends on, when this one uses it."""
        if (key, look) not in self._own_reads:
            ability, reads = self._game.common.get(key), _OF_OTHERS
            profile = ability and ability.profile(self._lineup.fight.rulings)
            is_own = profile and fields.AFFECTS.of(profile.values) == fields.SELF
            if profile and is_own and not (has_area(profile) or fighter.triggers):
                reads, vocabulary = self._game.reads, self._game.schema.vocabulary
                for text in (*formulas_of(profile.values), *fighter.whens):
                    for each in names_in(text, vocabulary).values():
                        reads |= each
                if not profile.values.keys() <= _ONLY_GIVES:
                    reads |= Reads.HEALTH
            self._own_reads[key, look] = reads
        return self._own_reads[key, look]


_ONLY_GIVES = {"affects", "takes", "when", "condition", "gives", "ends", "turns", "until"}
"""An ability with no other keys leaves health alone."""
