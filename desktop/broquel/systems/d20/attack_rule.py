"""A d20 attack."""

from collections.abc import Iterator, Sequence

from broquel.core import sheet
from broquel.core.dice import Dice
from broquel.core.explained import Source, Term, plus, total
from broquel.core.fight import attacks
from broquel.core.game import AttackContext, AttackRule, DamageStage, Outcome, Resolution
from broquel.core.messages import Message, Words, msg
from broquel.core.rolling import PreparedRoll, Roller, RollRequest, rolled
from broquel.systems import shared
from broquel.systems.d20 import damage, numbers
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.health import HEALTH

MISS, HIT, CRITICAL = 0, 1, 2


class D20Attack(AttackRule):
    only_harms = True

    def __init__(self, context: AttackContext) -> None:
        super().__init__(context)
        cover = context.cover_result.terms(
            lambda degree: numbers.cover_bonus(context.fight.rulings, degree)
        )
        self._kind = sheet.KIND.of(context.weapon.values)
        advantage, reasons = numbers.advantage(*self._advantages())
        self.bonus = plus(numbers.attack_bonus(context.attacker, context.weapon), *reasons)
        self.defence = plus(numbers.armour_class(context.target), *cover)
        who = context.attacker.who
        self._ask = RollRequest(
            "attack", who, shared.ATTACK_ROLL, numbers.D20, self.bonus.value, advantage
        )
        self._added = shared.attack_dice(context.attacker, context.weapon)
        self.adds_dice = bool(self._added)
        self._verdicts = [shared.verdict(hits, context.target) for hits in (False, True)]

    def _advantages(self) -> tuple[list[Words], list[Words]]:
        """What gives advantage, and what gives disadvantage."""
        context = self.context
        is_near = self._kind == sheet.MELEE if context.distance is None else context.distance <= 1
        span = s.NEAR if is_near else s.FAR

        def givers(own: str, targets: str, by_gm: int) -> list[Words]:
            found = context.attacker.modifying(own, using=context.weapon)
            found += context.target.modifying(targets, f"{targets}.{span}")
            labels = [m.label for m in found]
            return [*labels, msg("the GM")] if context.action.advantage == by_gm else labels

        return givers(s.ADVANTAGE.key, s.ATTACKED_WITH_ADVANTAGE.key, 1), givers(
            s.DISADVANTAGE.key, s.ATTACKED_WITH_DISADVANTAGE.key, -1
        )

    def objections(self) -> Iterator[Message]:
        context = self.context
        limit = (s.REACH if self._kind == sheet.MELEE else sheet.RANGE).of(context.weapon.values)
        if context.distance is not None and limit is not None and context.distance > limit:
            yield attacks.out_of_range(context.weapon, context.target, context.distance, limit)

    def test(self, roller: Roller) -> Outcome:
        die = rolled(roller, self._ask)
        roll = total(
            shared.ATTACK_ROLL, die, self.bonus, *self._added.terms(roller), source=Source.GAME
        )
        working, target = (roll, self.defence), self.context.target.who
        margin = roll.value - self.defence.value
        if die.value == 20:
            return Outcome(
                CRITICAL, msg("A natural 20: a critical hit on {who}.", who=target), working, margin
            )
        if die.value == 1:
            return Outcome(MISS, msg("A natural 1: it misses {who}.", who=target), working, margin)
        hits = margin >= 0
        return Outcome(HIT if hits else MISS, self._verdicts[hits], working, margin)

    def harms(self, degree: int) -> Sequence[DamageStage]:
        values = self.context.weapon.values
        parts = damage.by_type(values) or {s.TYPE.of(values): Dice()}
        return [self._stage(i, *part, degree == CRITICAL) for i, part in enumerate(parts.items())]

    def _stage(self, position: int, type: str, dice: Dice, is_critical: bool) -> DamageStage:
        """One type of damage. Bonuses go to the first, and a critical doubles only the dice."""
        context = self.context
        bonuses = () if position else numbers.damage_bonuses(context.attacker, context.weapon)
        if not position:
            dice = shared.damage_dice(context.attacker, context.weapon, dice)
        if is_critical:
            dice += Dice(dice.groups)
        label, added = damage.label(type), sum(bonus.value for bonus in bonuses)
        throw = PreparedRoll(damage.roll_key(position), context.attacker.who, label, dice, added)
        properties = set(s.PROPERTIES.of(context.weapon.values))
        if self._kind == sheet.MAGIC:
            properties.add(s.MAGICAL)
        resisted = damage.resisting(context.target, type, properties)
        return lambda roller: resisted(
            total(
                label, *throw.terms(roller), *bonuses, source=Source.GAME, owner=context.attacker.id
            )
        )

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        return damage.types_dealt(self.context.weapon.values, harms)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        context = self.context
        if degree:
            harm, target = damage.summed(list(harms)), resolution[context.target.id]
            types = self.types(harms)
            HEALTH.take(resolution, target, harm, context.attacker.id, types, degree == CRITICAL)
