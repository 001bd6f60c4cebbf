"""A d20 effect on one target: its save, and the damage that the save leaves."""

from collections.abc import Sequence

from broquel.core.dice import Dice
from broquel.core.explained import Source, Term, half, plus, total
from broquel.core.game import AbilityContext, DamageStage, EffectRule, Outcome, Resolution
from broquel.core.messages import msg
from broquel.core.rolling import PreparedRoll, Roller, RollRequest, rolled
from broquel.systems import shared
from broquel.systems.d20 import damage, numbers
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.health import HEALTH


class D20Effect(EffectRule):
    def __init__(self, context: AbilityContext) -> None:
        super().__init__(context)
        self.harms_anyway = s.HALF.of(context.ability.values)
        self._ability = s.SAVE.of(context.ability.values)
        if self._ability:
            self._prepare_save()

    def _prepare_save(self) -> None:
        context, ability = self.context, self._ability
        target = context.target
        bonus = numbers.save(target, ability)
        if ability == s.DEX:
            cover = context.cover_result.terms(
                lambda d: numbers.cover_bonus(context.fight.rulings, d)
            )
            bonus = plus(bonus, *cover)
        ups, downs, givers = (
            target.modifying(key, f"{key}.{ability}")
            for key in (s.SAVE_ADVANTAGE.key, s.SAVE_DISADVANTAGE.key, s.ALL_SAVES.key)
        )
        advantage, self._reasons = numbers.advantage(
            [m.label for m in ups], [m.label for m in downs]
        )
        self._bonus = bonus
        self._ask = RollRequest(
            f"save.{target.id}", target.who, bonus.label, numbers.D20, bonus.value, advantage
        )
        self._added = shared.AddedDice(f"added.{target.id}", target, givers)
        self.adds_dice = bool(self._added)

    def test(self, roller: Roller) -> Outcome:
        if not self._ability:
            return Outcome(1)
        context = self.context
        parts = rolled(roller, self._ask), self._bonus, *self._added.terms(roller), *self._reasons
        roll = total(self._bonus.label, *parts, source=Source.GAME)
        dc = Term(s.DC.label, s.DC.of(context.ability.values), Source.GAME, context.attacker.id)
        if roll.value >= dc.value:
            return Outcome(0, msg("{who} saves.", who=context.target.who), (roll, dc))
        return Outcome(1, msg("{who} fails to save.", who=context.target.who), (roll, dc))

    def harms(self, degree: int) -> Sequence[DamageStage]:
        parts = damage.by_type(self.context.ability.values).items()
        return [self._stage(i, *part, has_saved=not degree) for i, part in enumerate(parts)]

    def _stage(self, position: int, type: str, dice: Dice, has_saved: bool) -> DamageStage:
        context, label = self.context, damage.label(type)
        added = () if position else context.plus
        bonus = sum(term.value for term in added)
        throw = PreparedRoll(damage.roll_key(position), context.attacker.who, label, dice, bonus)
        condition = context.condition
        is_magical = condition is None and s.IS_MAGICAL.of(context.ability.values)
        properties = [s.MAGICAL] if is_magical else []
        source = condition.source if condition else Source.GAME
        if condition and not type:
            label = condition.label
        resisted = damage.resisting(context.target, type, properties)

        def stage(roller: Roller) -> Term:
            terms = throw.terms(roller)
            roll = total(label, *terms, *added, source=source, owner=context.by)
            if has_saved:
                roll = total(label, half(msg("saved"), roll), source=Source.GAME)
            return resisted(roll)

        return stage

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        return damage.types_dealt(self.context.ability.values, harms)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        if harms:
            target, harm = resolution[self.context.target.id], damage.summed(list(harms))
            HEALTH.take(resolution, target, harm, self.context.by, self.types(harms))
