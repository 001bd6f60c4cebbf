"""A d20 effect on one target: its save or its user's check, and the damage that is left."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from broquel.core import sheet
from broquel.core.ability_fields import LIFE, ROLL, SPARES
from broquel.core.dice import ExplainedDice
from broquel.core.explained import Source, Term, half, multiplied, plus, replaced, total
from broquel.core.fight.state import Combatant
from broquel.core.game import AbilityContext, DamageStage, EffectRule, Outcome, Resolution
from broquel.core.messages import Message, Who, Words, msg
from broquel.core.modifiers import Modifier, Target
from broquel.core.rolling import PreparedRoll, Roller, RollRequest
from broquel.systems import shared
from broquel.systems.d20 import damage, numbers
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.abilities import STEALTH_ROLL
from broquel.systems.d20.health import health_of
from broquel.systems.d20.numbers import D20Numbers


class _Roll:
    """A save or a check, with the advantage and the dice that the roller's modifiers give."""

    def __init__(
        self,
        key: str,
        roller: Combatant,
        bonus: Term,
        targets: tuple[Target, Target, Target],
        narrowing: str = "",
        edge: Term | None = None,
    ) -> None:
        """`targets` are those for advantage, disadvantage and added dice.

        `edge` is the advantage or disadvantage that the ability itself gives.
        """
        ups, downs, givers = (_narrowed(roller, target, narrowing) for target in targets)
        ahead, behind = [m.label for m in ups], [m.label for m in downs]
        if edge and edge.value:
            (ahead if edge.value > 0 else behind).append(edge.label)
        advantage, self._reasons = numbers.advantage(ahead, behind)
        self._bonus = bonus
        self._ask = RollRequest(key, roller.who, bonus.label, numbers.D20, bonus.value, advantage)
        self.added = shared.AddedDice(f"added.{roller.id}", roller, givers)

    def roll(self, roller: Roller) -> tuple[Term, int]:
        """Its total, and what the die showed."""
        thrown = roller.roll(self._ask)
        bonus = (self._bonus,) if self._bonus.parts or self._bonus.value else ()
        parts = thrown.term(self._ask), *bonus, *self.added.terms(roller), *self._reasons
        return total(self._bonus.label, *parts, source=Source.GAME), thrown.natural(self._ask)


def _narrowed(fighter: Combatant, target: Target, narrowing: str) -> list[Modifier]:
    return fighter.modifying(target.key, f"{target.key}.{narrowing}")


def _own_verdict(who: Who, passes: bool) -> Message:
    return msg("{who} succeeds.", who=who) if passes else msg("{who} fails.", who=who)


def _hiding_verdict(who: Who, watcher: Who, passes: bool) -> Message:
    if who == watcher:
        return (
            msg("{who} goes unnoticed.", who=who) if passes else msg("{who} is noticed.", who=who)
        )
    if passes:
        return msg("{other} does not notice {who}.", who=who, other=watcher)
    return msg("{other} notices {who}.", who=who, other=watcher)


_OF_SAVES = (s.SAVE_ADVANTAGE, s.SAVE_DISADVANTAGE, s.ALL_SAVES)
_OF_CHECKS = (s.CHECK_ADVANTAGE, s.CHECK_DISADVANTAGE, s.CHECKS)


class D20Effect(EffectRule):
    def __init__(self, context: AbilityContext, sheets: D20Numbers) -> None:
        super().__init__(context)
        self._numbers = sheets
        values = context.ability.values
        self._ability = s.SAVE.of(values)
        if self._ability and (other := s.OR_SAVE.of(values)):
            self._ability = max(
                self._ability, other, key=lambda a: sheets.save(context.target, a).value
            )
        self._is_hiding = ROLL.of(values) == STEALTH_ROLL
        self._die = "" if self._ability else s.DIE.of(values)
        self.is_check = bool(s.CHECK.of(values) or self._die) and not self._ability
        if (unless := s.NO_SAVE.of(values)) and context.formulas.holds(unless):
            self._ability = ""
        self.harms_anyway = s.HALF.of(values)
        self._roll = None
        if self._ability:
            self._roll = self._save()
        elif self.is_check and not self._die:
            self._roll = self._check()
            # One that the GM calls for has no user. Each target rolls it, as it would a save.
            self.is_check = context.ability.kind != sheet.HAZARD
        self.adds_dice = bool(self._roll and self._roll.added)

    def _save(self) -> _Roll:
        context, target = self.context, self.context.target
        bonus = self._numbers.save(target, self._ability)
        self.counts_cover = self._ability == s.DEX
        if self.counts_cover:
            rulings = context.fight.rulings
            bonus = plus(
                bonus, *context.cover_result.terms(lambda d: numbers.cover_bonus(rulings, d))
            )
        key = f"{ROLL.of(context.ability.values) or 'save'}.{target.id}"
        return _Roll(key, target, bonus, _OF_SAVES, self._ability, self._edge())

    def _check(self) -> _Roll:
        values = self.context.ability.values
        key, roller = ROLL.of(values) or "check", self.context.attacker
        if self.context.ability.kind == sheet.HAZARD:
            key, roller = f"check.{self.context.target.id}", self.context.target
        return self._checking(key, roller, s.CHECK.of(values), self._edge())

    def _edge(self) -> Term | None:
        formula = s.EDGE.of(self.context.ability.values)
        if not formula:
            return None
        return Term(self.context.ability.title, self.context.formulas.term(formula).value)

    def _checking(
        self, key: str, roller: Combatant, formula: str, edge: Term | None = None
    ) -> _Roll:
        label, term = self.context.ability.title, self.context.formulas.term(formula)
        if key == STEALTH_ROLL:
            label = msg("Stealth")
        bonus = total(label, term, source=Source.GAME, owner=roller.id)
        return _Roll(key, roller, roller.modified(bonus, s.CHECKS.key), _OF_CHECKS, edge=edge)

    @cached_property
    def _dc(self) -> Term:
        dc = self.context.formulas.explained(s.DC, self.context.ability.values)
        if self._is_hiding and dc.parts:
            return total(msg("Passive Perception"), *dc.parts, source=Source.GAME)
        if not dc.parts:
            return Term(dc.label, dc.value, Source.GAME, self.context.attacker.id)
        return total(dc.label, *dc.parts, source=Source.GAME, owner=self.context.attacker.id)

    def test(self, roller: Roller) -> Outcome:
        if self._die:
            return self._test_die(roller)
        if self._roll is None:
            return Outcome(1)
        if self.is_check:
            return self._test_check(roller, self._roll)
        who = self.context.target.who
        if failing := _narrowed(self.context.target, s.FAILS_SAVE, self._ability):
            return Outcome(1, msg("{who} cannot save: {why}.", who=who, why=failing[0].label))
        roll, natural = self._roll.roll(roller)
        margin = roll.value - self._dc.value
        text = msg("{who} saves.", who=who) if margin >= 0 else msg("{who} fails to save.", who=who)
        if not self._ability:
            text = _own_verdict(who, margin >= 0)
        return Outcome(int(margin < 0), text, (roll, self._dc), margin, natural=natural)

    def _test_die(self, roller: Roller) -> Outcome:
        context, dice = self.context, self.context.formulas.dice(self._die)
        who, label = context.attacker.who, context.ability.title
        throw = PreparedRoll(f"die.{context.target.id}", who, label, dice)
        shown = total(label, *throw.terms(roller)).value
        text = msg(
            "{dice} shows {n} for {who}.", dice=str(dice.whole), n=shown, who=context.target.who
        )
        margin = shown - self._dc.value
        return Outcome(int(margin >= 0), text, margin=margin, natural=shown)

    def _test_check(self, roller: Roller, check: _Roll) -> Outcome:
        """A contest needs strictly more."""
        target, opposed = self.context.target, s.OPPOSED.of(self.context.ability.values)
        (roll, natural), against = check.roll(roller), self._dc
        if opposed:
            against, _ = self._checking(f"opposed.{target.id}", target, opposed).roll(roller)
        margin = roll.value - against.value
        passes = margin > 0 if opposed else margin >= 0
        return Outcome(int(passes), self._verdict(passes), (roll, against), margin, natural=natural)

    def _verdict(self, passes: bool) -> Message:
        who, other = self.context.attacker.who, self.context.target.who
        if self._is_hiding:
            return _hiding_verdict(who, other, passes)
        if who == other:
            return _own_verdict(who, passes)
        if passes:
            return msg("{who} succeeds with {other}.", who=who, other=other)
        return msg("{who} fails with {other}.", who=who, other=other)

    @cached_property
    def _dice(self) -> dict[str, ExplainedDice]:
        return damage.by_type(self.context)

    @property
    def harm_class(self) -> Hashable:
        return damage.bearing_on_harm(self.context), self._ability

    def harms(self, degree: int) -> Sequence[DamageStage]:
        parts = enumerate(self._dice.items())
        return [self._stage(i, *part, has_saved=not degree) for i, part in parts]

    def _stage(self, position: int, type: str, dice: ExplainedDice, has_saved: bool) -> DamageStage:
        context, condition = self.context, self.context.condition
        label: Words = condition.label if condition and not type else damage.label(type)
        throw = PreparedRoll(
            damage.roll_key(position), context.attacker.who, damage.label(type), dice
        )
        is_natural = condition is not None and condition.level is None
        is_magical = s.IS_MAGICAL.of(context.ability.values) and not is_natural
        resisted = damage.resisting(context.target, type, [s.MAGICAL] if is_magical else [])
        taken = () if position else damage.taken_more(context.target)
        evading = _narrowed(context.target, s.EVASION, self._ability) if self.harms_anyway else []
        source = condition.source if condition else Source.GAME

        def stage(roller: Roller) -> Term:
            roll = total(label, *throw.terms(roller), source=source, owner=context.by)
            if evading and has_saved:
                roll = total(label, multiplied(evading[0].label, 0, roll), source=Source.GAME)
            elif evading or has_saved:
                why = evading[0].label if evading else msg("saved")
                roll = total(label, half(why, roll), source=Source.GAME)
            return resisted(plus(roll, *taken))

        return stage

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        return damage.types_dealt(self._dice, harms)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        if harms:
            target, harm = resolution[self.context.target.id], damage.summed(list(harms))
            spares = LIFE.of(self.context.ability.values) == SPARES
            if spares and harm.value > (most := max(0, health_of(resolution).reserve(target) - 1)):
                why = LIFE.label_of(SPARES)
                harm = replaced(harm, Term(self.context.ability.title, most), why)
            health_of(resolution).take(resolution, target, harm, self.context.by, self.types(harms))
