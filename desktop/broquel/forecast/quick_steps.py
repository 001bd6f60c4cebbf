"""The engine's rules, with shorter ways through the steps that many fights repeat.

They give the same events from the same dice, and a property test holds them to that.
"""

from collections.abc import Hashable, Sequence
from functools import partial

from broquel.core import ability_fields as fields
from broquel.core.board import paths
from broquel.core.fight import common_abilities, engine, walking
from broquel.core.fight.actions import Action, Attack, Move, Special
from broquel.core.fight.choices import Chooser
from broquel.core.fight.effect_areas import has_area
from broquel.core.fight.events import Event, Step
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
            Move: self._move,
            Special: self._special,
        }
        self._own_reads: dict[tuple[str, Look], Reads] = {}
        self._specials: dict[Hashable, tuple[tuple[Condition, ...], DiceTree[list[Event]]]] = {}

    def play(self, actions: Sequence[Action], roller: Roller, force: bool, choose: Chooser) -> Step:
        """On the lineup's fight, which then follows. Raises as `engine.resolve` does."""
        lineup = self._lineup
        resolution = Resolution(self._game, lineup.fight, roller, force, choose, self._attack_rules)
        step = engine.play(resolution, actions, self._rules)
        lineup.follow(resolution.fight)
        return step

    def _move(self, resolution: Resolution, action: Move) -> None:
        if walked := self._clear_route(resolution.fight, action):
            walking.arrive(resolution, action.who, walked.cells[-1], walked)
            walking.turn(resolution, action)
        else:
            walking.move(resolution, action)

    def _clear_route(self, fight: Fight, action: Move) -> paths.Route | None:
        """Its route, if that is legal, and passes nobody and no enemy's reach."""
        lineup, route = self._lineup, action.route
        me, floor = lineup.members[action.who], lineup.floor
        if not (fight is lineup.fight and floor and me.body and route[1:] and me.look.can_act):
            return None
        if route[-1] != action.to or any(self._game.move_objections(fight, me.fighter)):
            return None
        size, passed, last = me.body.size, 0, 0
        for point in route:
            passed |= last
            last = floor.square(point, size)
        if (passed | last) & lineup.taken_by_others(me):
            return None
        watched = lineup.enemy_cells(me.look.team)
        for _ in range(lineup.longest_reach(me.look.team)):
            watched = floor.around(watched)
        if passed & watched and any(m.look.watches for m in lineup.enemies(me.look.team)):
            return None
        return paths.along(floor.grid, me.body, route, ())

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
        key = action, me.look, fighter.name, health, *fighter.used.items()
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
