"""Rules that are built once, for all the uses that their declared reads make alike.

They are the game's own rules, and their tests and their harm are parts that are replayed.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import cast

from msgspec import Struct, json
from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.explained import Term
from broquel.core.fight.situation import Situation, has_enemy_beside
from broquel.core.fight.state import Combatant, formulas_of
from broquel.core.formulas.formula import names_in
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import (
    AbilityContext,
    AbilityRule,
    AttackContext,
    AttackRule,
    DamageStage,
    Dealt,
    Game,
    Outcome,
    Resolution,
)
from broquel.core.items import Profile
from broquel.core.messages import Message
from broquel.core.modifiers import Modifier
from broquel.core.notation.syntax import Name
from broquel.core.rolling import Roller
from broquel.forecast.replay.paths import Outlined
from broquel.forecast.replay.resolutions import Replaying, UseDice
from broquel.forecast.replay.stand_ins import plain
from broquel.forecast.scoring import OptionScorer

_MOST_RULES = 20_000
_OF_THE_CORE = {fields.WHEN.key, fields.ONLY.key, fields.TARGET_COUNT.key, fields.THEN}
"""The formulas that no game's rule reads."""


class _Harming:
    """The first rule that was found to do some harm, with its stages for each outcome."""

    def __init__(self, rule: AbilityRule) -> None:
        self.rule = rule
        self.stages: dict[Outcome, tuple[AbilityRule, Sequence[DamageStage]]] = {}


class Known(Struct, frozen=True, eq=False):
    rule: AbilityRule
    harming: _Harming


class KnownRules:
    def __init__(self, game: Game, scorer: OptionScorer) -> None:
        self._game, self._scorer = game, scorer
        self._placed: dict[Hashable, tuple[Known, tuple[Message, ...]]] = {}
        self._known: dict[Hashable, Known] = {}
        self._harming: dict[Hashable, _Harming] = {}
        self._formulas: dict[int, tuple[bytes, dict[Name, Reads], object]] = {}
        self.can_keep = not game.reads & (Reads.PLACES | Reads.TURN)
        self.reads_health = Reads.HEALTH in game.reads

    def attack(self, context: AttackContext) -> AttackRule:
        if type(distance := plain(context.distance)) is not type(context.distance):
            seen = replace(cast(Situation, context.formulas), distance=distance)
            context = replace(context, distance=distance, formulas=seen)
        if not self.can_keep:
            return self._game.attack_rule(context)
        attacker = context.attacker
        is_shot = not is_melee(context.ability) and attacker.body and context.target.body
        is_beside = is_shot and has_enemy_beside(context.fight, attacker)
        use = self._use(context), context.action
        key = use, self._states(context), is_beside
        if (found := self._placed.get((key, where := self._where(context)))) is None:
            rule = self._game.attack_rule(context)
            known = self._known.get(alike := (key, rule.distance_class)) or self._keep(
                alike, use, rule
            )
            found = self._placed[key, where] = known, tuple(rule.objections())
        return KnownAttack(context, *found)

    def effect(self, context: AbilityContext) -> AbilityRule:
        if not self.can_keep:
            return self._game.effect_rule(context)
        held = context.condition
        use = self._use(context), held and (held.by, held.lasting, held.level is None)
        known = self._known.get(key := (use, self._states(context)))
        return KnownRule(context, known or self._keep(key, use, self._game.effect_rule(context)))

    def _keep(self, key: Hashable, use: Hashable, rule: AbilityRule) -> Known:
        if len(self._known) + len(self._placed) > _MOST_RULES:
            self._known, self._placed, self._harming = {}, {}, {}
        harm, harming = rule.harm_class, _Harming(rule)
        if harm is not None:
            harming = self._harming.setdefault((use, harm), harming)
        known = self._known[key] = Known(rule, harming)
        return known

    def names(self, ability: Profile) -> dict[Name, Reads]:
        """Those in its own formulas."""
        return self._written(ability)[1]

    def _written(self, ability: Profile) -> tuple[bytes, dict[Name, Reads], object]:
        values = ability.values
        if id(values) not in self._formulas:
            if len(self._formulas) > _MOST_RULES:
                self._formulas.clear()
            vocabulary, names = self._game.schema.vocabulary, dict[Name, Reads]()
            for text in formulas_of({k: v for k, v in values.items() if k not in _OF_THE_CORE}):
                names |= names_in(text, vocabulary)
            self._formulas[id(values)] = json.encode(values), names, values
        return self._formulas[id(values)]

    def _use(self, context: AbilityContext) -> Hashable:
        """The ability, the two sheets, and what the ability's own formulas read."""
        written, names, _ = self._written(context.ability)
        assert isinstance(context.formulas, Situation)
        pair = [(f.id, self._scorer.kind(f)) for f in (context.attacker, context.target)]
        values = [plain(context.formulas.value_of(name)) for name in names]
        return context.ability.id, written, context.level, *pair, *values

    def _states(self, context: AbilityContext) -> Hashable:
        """All else that its rule reads, but for where the two stand."""
        degree = context.cover_result.degree
        return self._state(context.attacker), self._state(context.target), degree

    def _where(self, context: AttackContext) -> Hashable:
        """What else the rule's objections depend on."""
        if self._game.has_facing and is_melee(context.ability):
            own, other = context.attacker.body, context.target.body
            if own and other:
                return context.attacker.facing, own.at[0] - other.at[0], own.at[1] - other.at[1]
        return context.distance, context.cut_off

    def _state(self, f: Combatant) -> Hashable:
        health = self._game.health_read(f) if self.reads_health else None
        counting = tuple([not modifier.when for modifier in f.modifiers])
        return self._scorer.look(f), f.team, health, counting


def is_melee(weapon: Profile) -> bool:
    return sheet.KIND.of(weapon.values) == sheet.MELEE


class KnownRule(AbilityRule):
    """A known rule, in the present context."""

    def __init__(self, context: AbilityContext, known: Known) -> None:
        self.context, self.known, self.is_check = context, known, known.rule.is_check

    @property
    def attacker_modifiers(self) -> Sequence[Modifier]:
        return self.known.rule.attacker_modifiers

    def test(self, roller: Roller) -> Outcome:
        if not isinstance(roller, UseDice):
            return self.known.rule.test(roller)
        outcome: Outcome = roller.resolution.rolled(roller, _test, self.known.rule)
        return outcome

    def roll_harm(self, roller: Roller) -> None:
        assert isinstance(roller, UseDice)
        roller.resolution.rolled(roller, _roll_harm, self.known.harming.rule)

    def apply(self, resolution: Resolution, outcome: Outcome, roller: Roller) -> Dealt:
        assert isinstance(roller, UseDice)
        arguments = self.known.harming, outcome.degree, outcome.variant
        dealt: Dealt = roller.resolution.played(roller, _apply, *arguments)
        return dealt

    def harms(self, degree: int) -> Sequence[DamageStage]:
        return self.known.harming.rule.harms(degree)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        self.known.harming.rule.settle(resolution, degree, harms)


class KnownAttack(KnownRule, AttackRule):
    def __init__(self, context: AttackContext, known: Known, objections: Iterable[Message]) -> None:
        super().__init__(context, known)
        rule, self._objections = cast(AttackRule, known.rule), objections
        self.bonus, self.defence, self.advantage = rule.bonus, rule.defence, rule.advantage

    def objections(self) -> Iterable[Message]:
        return self._objections


def _test(resolution: Replaying, rule: AbilityRule) -> Outlined:
    outcome = rule.test(resolution.dice)
    outline = outcome.degree, outcome.variant, outcome.text is None, not outcome.working
    return Outlined(outcome, outline, ("margin", "natural"))


def _roll_harm(resolution: Replaying, rule: AbilityRule) -> None:
    rule.roll_harm(resolution.dice)


def _apply(resolution: Replaying, harming: _Harming, degree: int, variant: Hashable) -> Outlined:
    outcome = Outcome(degree, variant=variant)
    if outcome not in harming.stages:
        rule = harming.rule.given(outcome)
        harming.stages[outcome] = rule, rule.stages(degree)
    rule, stages = harming.stages[outcome]
    dealt = rule.deal(resolution, outcome, [stage(resolution.dice) for stage in stages])
    outline = dealt.has_harm, *[(effect.id, id(effect.values)) for effect in dealt.further]
    return Outlined(dealt, outline, ("damage", "types", "amounts"))
