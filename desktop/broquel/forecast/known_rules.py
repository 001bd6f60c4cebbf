"""Attack rules that are built once, for all the attacks that their declared reads make alike.

They are the game's own rules, so a step gives the same events with them as without.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from broquel.core import sheet
from broquel.core.explained import Term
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
from broquel.core.rolling import Roller, RollRequest, RollResult

_MOST_RULES = 20_000
_MOST_BRANCHES = 500
"""For one roll of one rule. Many dice seldom fall the same way twice."""


class KnownRules:
    """For fights that begin alike: a combatant's id stands for its sheet."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[Hashable, _Known] = {}
        self._is_steady: dict[tuple[str, str], bool] = {}
        self._reads_health = Reads.HEALTH in game.reads
        self._can_keep = not game.reads & (Reads.PLACES | Reads.TURN)

    def __call__(self, context: AttackContext) -> AttackRule:
        if not (self._can_keep and self._steady(context.attacker, context.ability)):
            return self._game.attack_rule(context)
        key = self._key(context)
        if (known := self._known.get(key)) is None:
            if len(self._known) > _MOST_RULES:
                self._known.clear()
            known = self._known[key] = _Known(self._game.attack_rule(context))
        return _KnownRule(context, known)

    def _steady(self, attacker: Combatant, weapon: Profile) -> bool:
        """Whether the weapon's own formulas read nothing that changes."""
        key, vocabulary = (attacker.id, weapon.id), self._game.schema.vocabulary
        if key not in self._is_steady:
            found = (names_in(text, vocabulary).values() for text in formulas_of(weapon.values))
            self._is_steady[key] = not any(r & Reads.CHANGING for reads in found for r in reads)
        return self._is_steady[key]

    def _key(self, context: AttackContext) -> Hashable:
        attacker, target, action = context.attacker, context.target, context.action
        where: Hashable = context.distance
        if (own := attacker.body) and (other := target.body):
            if sheet.KIND.of(context.ability.values) != sheet.MELEE:
                where = where, has_enemy_beside(context.fight, attacker)
            elif self._game.has_facing:
                where = attacker.facing, own.at[0] - other.at[0], own.at[1] - other.at[1]
        cover = context.cover_result
        return (
            action,
            self._state(attacker),
            self._state(target),
            where,
            context.level,
            context.cut_off,
            cover.degree,
            repr(cover.passed_over) if cover.passed_over else None,
        )

    def _state(self, f: Combatant) -> Hashable:
        health = tuple(f.health.values()) if self._reads_health else None
        if not (f.conditions or f.lost or f.stances or f.overrides or f.is_situational or f.whens):
            return f.out, f.team, health, len(f.modifiers)
        counting = [not modifier.when for modifier in f.modifiers]
        lasting = f.states, f.lost, f.stances, tuple(f.overrides.items())
        return f.out, f.team, health, lasting, tuple(counting)


class _Known:
    """One rule, with what its test has come to for each fall of the dice so far."""

    def __init__(self, rule: AttackRule) -> None:
        self.rule = rule
        self.objections = tuple(rule.objections())
        self.first: list[Any] = []
        """Empty, an `Outcome`, or a roll and the same again for each of its results."""
        self.after: dict[Hashable, tuple[AbilityRule, Sequence[DamageStage]]] = {}

    def test(self, roller: Roller) -> Outcome:
        node, shown = self.first, []
        while len(node) == 2:
            ask, branches = node
            shown.append(result := roller.roll(ask))
            if result not in branches and len(branches) >= _MOST_BRANCHES:
                node = []
            else:
                node = branches.setdefault(result, [])
        if node:
            outcome: Outcome = node[0]
            return outcome
        recorder = _Recorder(roller, shown, node)
        outcome = self.rule.test(recorder)
        recorder.node.append(outcome)
        return outcome


class _Recorder:
    """Shows again what has been rolled, and then notes each further roll under `node`."""

    def __init__(self, roller: Roller, shown: list[RollResult], node: list[Any]) -> None:
        self._roller, self._shown, self.node = roller, shown[::-1], node

    def roll(self, ask: RollRequest) -> RollResult:
        if self._shown:
            return self._shown.pop()
        result, onward = self._roller.roll(ask), list[Any]()
        self.node += [ask, {result: onward}]
        self.node = onward
        return result


class _KnownRule(AttackRule):
    """A known rule, in the present context."""

    def __init__(self, context: AttackContext, known: _Known) -> None:
        self.context, self._known = context, known
        rule = known.rule
        self.bonus, self.defence, self.advantage = rule.bonus, rule.defence, rule.advantage
        self._given: tuple[AbilityRule, Sequence[DamageStage]] = rule, ()

    def objections(self) -> Iterable[Message]:
        return self._known.objections

    def test(self, roller: Roller) -> Outcome:
        return self._known.test(roller)

    def given(self, outcome: Outcome) -> AbilityRule:
        key, after = (outcome.degree, outcome.variant), self._known.after
        if key not in after:
            rule = self._known.rule.given(outcome)
            after[key] = rule, rule.stages(outcome.degree)
        self._given = after[key]
        return self

    def stages(self, degree: int) -> Sequence[DamageStage]:
        return self._given[1]

    def harms(self, degree: int) -> Sequence[DamageStage]:
        return self._given[0].harms(degree)

    def further_effects(self, outcome: Outcome | None) -> Iterable[Profile]:
        return self._given[0].further_effects(outcome)

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        return self._given[0].types(harms)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        self._given[0].settle(resolution, degree, harms)
