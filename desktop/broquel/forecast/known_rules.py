"""Attack rules that are built once, for all the attacks that their declared reads make alike.

They are the game's own rules, so a step gives the same events with them as without.
"""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from functools import partial

from broquel.core import sheet
from broquel.core.explained import Term
from broquel.core.fight import attacks
from broquel.core.fight.events import Event
from broquel.core.fight.situation import has_enemy_beside
from broquel.core.fight.state import Combatant, formulas_of
from broquel.core.formulas.formula import names_in
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import (
    AbilityRule,
    AttackContext,
    AttackRule,
    DamageStage,
    Game,
    Outcome,
    Resolution,
)
from broquel.core.items import Profile
from broquel.core.messages import Message
from broquel.core.rolling import RememberedDice, Roller
from broquel.forecast.dice_tree import DiceTree
from broquel.forecast.scoring import OptionScorer

_MOST_RULES = 20_000
_STEADY = (Reads.NOTHING, Reads.DISTANCE)

Harms = tuple[AbilityRule, Sequence[Term]]
"""A rule as it stood once its harm had been rolled, and that harm."""


class Known:
    """One rule, with what it has come to for each fall of the dice so far."""

    def __init__(self, rule: AttackRule) -> None:
        self.rule = rule
        self.announcement = attacks.announcement(rule.context, rule.context.weapon.title)
        self.tests = DiceTree(self._test)
        """Each gives an outcome, its line in the log, and the tree of its harm."""
        self._after: dict[Hashable, tuple[AbilityRule, Sequence[DamageStage], DiceTree[Harms]]] = {}

    def _test(self, roller: Roller) -> tuple[Outcome, Event, DiceTree[Harms]]:
        outcome = self.rule.test(RememberedDice(roller))
        return outcome, attacks.verdict(self.rule.context, outcome), self.after(outcome)[2]

    def after(self, outcome: Outcome) -> tuple[AbilityRule, Sequence[DamageStage], DiceTree[Harms]]:
        key = outcome.degree, outcome.variant
        if key not in self._after:
            rule = self.rule.given(outcome)
            stages = rule.stages(outcome.degree)
            self._after[key] = rule, stages, DiceTree(partial(_harms, rule, stages))
        return self._after[key]


def _harms(rule: AbilityRule, stages: Sequence[DamageStage], roller: Roller) -> Harms:
    roller = RememberedDice(roller)
    harms = [stage(roller) for stage in stages]
    return copy(rule), harms


class KnownRules:
    def __init__(self, game: Game, scorer: OptionScorer) -> None:
        self._game, self._scorer = game, scorer
        self._known: dict[Hashable, tuple[Known, tuple[Message, ...]]] = {}
        self._alike: dict[Hashable, Known] = {}
        self._reads: dict[tuple[int, str], Reads] = {}
        self._can_keep = not game.reads & (Reads.PLACES | Reads.TURN)
        self.reads_health = Reads.HEALTH in game.reads

    def __call__(self, context: AttackContext) -> AttackRule:
        if not self.is_steady(context.attacker, context.ability):
            return self._game.attack_rule(context)
        key = self._key(context)
        if (found := self._known.get((key, where := self._where(context)))) is None:
            if len(self._known) > _MOST_RULES:
                self._known.clear()
                self._alike.clear()
            rule = self._game.attack_rule(context)
            reads_distance = Reads.DISTANCE in self.reads(context.attacker, context.ability)
            alike = key, context.distance if reads_distance else rule.distance_class
            known = self._alike.get(alike) or self._alike.setdefault(alike, Known(rule))
            found = self._known[key, where] = known, tuple(rule.objections())
        return KnownRule(context, *found)

    def reads(self, attacker: Combatant, weapon: Profile) -> Reads:
        """What the weapon's own formulas read."""
        key, vocabulary = (self._scorer.kind(attacker), weapon.id), self._game.schema.vocabulary
        if key not in self._reads:
            self._reads[key] = Reads.NOTHING
            for text in formulas_of(weapon.values):
                for reads in names_in(text, vocabulary).values():
                    self._reads[key] |= reads
        return self._reads[key]

    def is_steady(self, attacker: Combatant, weapon: Profile) -> bool:
        """Whether its rule reads nothing that changes, but for what its key holds."""
        return self._can_keep and self.reads(attacker, weapon) in _STEADY

    def _where(self, context: AttackContext) -> Hashable:
        """What else the rule's objections depend on."""
        own, other = context.attacker.body, context.target.body
        if own and other and self._game.has_facing and is_melee(context.ability):
            return context.attacker.facing, own.at[0] - other.at[0], own.at[1] - other.at[1]
        return context.distance, context.cut_off

    def _key(self, context: AttackContext) -> Hashable:
        attacker, cover = context.attacker, context.cover_result
        is_shot = attacker.body and context.target.body and not is_melee(context.ability)
        return (
            context.action,
            self._state(attacker),
            self._state(context.target),
            is_shot and has_enemy_beside(context.fight, attacker),
            context.level,
            cover.degree,
            repr(cover.passed_over) if cover.passed_over else None,
        )

    def _state(self, f: Combatant) -> Hashable:
        health = (*f.health.values(), *f.spent.items()) if self.reads_health else None
        counting = tuple([not modifier.when for modifier in f.modifiers])
        return self._scorer.look(f), f.name, f.team, health, counting


def is_melee(weapon: Profile) -> bool:
    return sheet.KIND.of(weapon.values) == sheet.MELEE


class KnownRule(AttackRule):
    """A known rule, in the present context."""

    def __init__(self, context: AttackContext, known: Known, objections: tuple[Message, ...]):
        self.context, self.known, self._objections = context, known, objections
        rule = known.rule
        self.bonus, self.defence, self.advantage = rule.bonus, rule.defence, rule.advantage
        self._given: AbilityRule = rule
        self._stages: Sequence[DamageStage] = ()

    def objections(self) -> Iterable[Message]:
        return self._objections

    def test(self, roller: Roller) -> Outcome:
        return self.known.tests.roll(roller)[0]

    def given(self, outcome: Outcome) -> AbilityRule:
        self._given, self._stages, _ = self.known.after(outcome)
        return self

    def settled_by(self, rule: AbilityRule) -> "KnownRule":
        self._given = rule
        return self

    def stages(self, degree: int) -> Sequence[DamageStage]:
        return self._stages

    def harms(self, degree: int) -> Sequence[DamageStage]:
        return self._given.harms(degree)

    def further_effects(self, outcome: Outcome | None) -> Iterable[Profile]:
        return self._given.further_effects(outcome)

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        return self._given.types(harms)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        self._given.settle(resolution, degree, harms)
