"""A d20 effect: one damage roll for all, and a save for each."""

from collections.abc import Sequence

from broquel.core.explained import Source, Term, half, plus, total
from broquel.core.fight.pair_cover import CoverResult
from broquel.core.fight.resolution import Resolution
from broquel.core.fight.state import Combatant
from broquel.core.game import EffectRule, SaveResult
from broquel.core.messages import msg
from broquel.core.rolling import PreparedRoll, Roller, RollRequest, rolled
from broquel.systems import shared
from broquel.systems.d20 import damage, hiding, numbers
from broquel.systems.d20 import sheet as s


class D20Effect(EffectRule):
    def roll_harm(self, roller: Roller) -> Sequence[Term]:
        rolls = []
        for position, (type, dice) in enumerate(damage.by_type(self.effect.values).items()):
            label = damage.label(type)
            throw = PreparedRoll(damage.roll_key(position), self.caster.who, label, dice)
            rolls.append(
                total(label, *throw.terms(roller), source=Source.GAME, owner=self.caster.id)
            )
        return rolls

    def meet(self, roller: Roller, target: Combatant, cover_result: CoverResult) -> SaveResult:
        ability = s.SAVE.of(self.effect.values)
        if not ability:
            return SaveResult()
        bonus = numbers.save(target, ability)
        if ability == s.DEX:
            bonus = plus(
                bonus, *cover_result.terms(lambda c: numbers.cover_bonus(self.fight.rulings, c))
            )
        ups, downs = (
            [modifier.label for modifier in target.modifying(key, f"{key}.{ability}")]
            for key in (s.SAVE_ADVANTAGE.key, s.SAVE_DISADVANTAGE.key)
        )
        advantage, reasons = numbers.advantage(ups, downs)
        ask = RollRequest(
            f"save.{target.id}", target.who, bonus.label, numbers.D20, bonus.value, advantage
        )
        givers = target.modifying(s.ALL_SAVES.key, f"{s.ALL_SAVES.key}.{ability}")
        added = shared.AddedDice(f"added.{target.id}", target, givers)
        parts = rolled(roller, ask), bonus, *added.terms(roller), *reasons
        roll = total(bonus.label, *parts, source=Source.GAME)
        dc = Term(s.DC.label, s.DC.of(self.effect.values), Source.GAME, self.caster.id)
        if roll.value >= dc.value:
            return SaveResult(False, msg("{who} saves.", who=target.who), (roll, dc))
        return SaveResult(True, msg("{who} fails to save.", who=target.who), (roll, dc))

    def harm(
        self, target: Combatant, save_result: SaveResult, rolled: Sequence[Term]
    ) -> Term | None:
        values = self.effect.values
        if not rolled or not (save_result.affected or s.HALF.of(values)):
            return None
        properties = [s.MAGICAL] * s.IS_MAGICAL.of(values)
        parts = []
        for type, roll in zip(damage.by_type(values), rolled, strict=True):
            dealt = (
                roll
                if save_result.affected
                else total(roll.label, half(msg("saved"), roll), source=Source.GAME)
            )
            parts.append(damage.resisting(target, type, properties)(dealt))
        return damage.summed(parts)

    def settle(self, resolution: Resolution, target: Combatant, harm: Term) -> None:
        super().settle(resolution, target, harm)
        hiding.reveal(resolution, self.caster.id)
