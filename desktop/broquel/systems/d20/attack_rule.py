"""A d20 attack."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from broquel.core import sheet
from broquel.core.ability_fields import LEVEL, THEN
from broquel.core.dice import Dice, ExplainedDice
from broquel.core.explained import Source, Term, half, plus, total
from broquel.core.fight import attacks
from broquel.core.fight.situation import has_enemy_beside
from broquel.core.game import AttackContext, AttackRule, DamageStage, Outcome, Resolution
from broquel.core.messages import Message, Words, msg
from broquel.core.modifiers import MAGICAL_ATTACKS
from broquel.core.rolling import PreparedRoll, Roller, RollRequest
from broquel.systems import shared
from broquel.systems.d20 import damage, numbers
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.health import health_of
from broquel.systems.d20.numbers import D20Numbers

MISS, HIT, CRITICAL = 0, 1, 2
_MOST_TIMES = 5


class D20Attack(AttackRule):
    only_harms = True

    def __init__(self, context: AttackContext, sheets: D20Numbers) -> None:
        super().__init__(context)
        self._numbers = sheets
        cover = context.cover_result.terms(
            lambda degree: numbers.cover_bonus(context.fight.rulings, degree)
        )
        self.harms_anyway = s.HALF_ON_MISS.of(context.weapon.values)
        self._kind = sheet.KIND.of(context.weapon.values)
        is_near = self._kind == sheet.MELEE if context.distance is None else context.distance <= 1
        self._span = s.NEAR if is_near else s.FAR
        self.advantage, reasons = numbers.advantage(*self._advantages())
        self.bonus = plus(self._numbers.attack_bonus(context.attacker, context.weapon), *reasons)
        self.defence = plus(self._numbers.armour_class(context.target), *cover)
        who = context.attacker.who
        self._ask = RollRequest(
            "attack", who, shared.ATTACK_ROLL, numbers.D20, self.bonus.value, self.advantage
        )
        self._added = shared.attack_dice(context.attacker, context.weapon)
        self.adds_dice = bool(self._added)
        self._verdicts = [shared.verdict(hits, context.target) for hits in (False, True)]

    def _advantages(self) -> tuple[list[Words], list[Words]]:
        """What gives advantage, and what gives disadvantage."""
        context = self.context

        def givers(own: str, targets: str, by_gm: int) -> list[Words]:
            found = context.attacker.modifying(own, using=context.weapon)
            found += context.target.modifying(targets, f"{targets}.{self._span}")
            labels = [m.label for m in found]
            return [*labels, msg("the GM")] if context.action.advantage == by_gm else labels

        ups = givers(s.ADVANTAGE.key, s.ATTACKED_WITH_ADVANTAGE.key, 1)
        downs = givers(s.DISADVANTAGE.key, s.ATTACKED_WITH_DISADVANTAGE.key, -1)
        return ups, downs if self._kind == sheet.MELEE else [*downs, *self._hindrances_to_shot()]

    def _hindrances_to_shot(self) -> Iterator[Message]:
        context = self.context
        if self._is_at_long_range():
            yield msg("long range")
        is_ruled = context.fight.grid and s.SHOTS_IN_MELEE.of(context.fight.rulings)
        if is_ruled and has_enemy_beside(context.fight, context.attacker):
            yield msg("an enemy beside it")

    def _is_at_long_range(self) -> bool:
        values, distance = self.context.weapon.values, self.context.distance or 0
        usual = sheet.RANGE.of(values)
        return bool(s.LONG_RANGE.of(values)) and usual is not None and distance > usual

    @property
    def distance_class(self) -> Hashable:
        return self._span, self._is_at_long_range()

    @property
    def harm_class(self) -> Hashable:
        bonuses = self._numbers.damage_bonuses(self.context.attacker, self.context.weapon)
        return damage.bearing_on_harm(self.context), *[bonus.value for bonus in bonuses]

    def objections(self) -> Iterator[Message]:
        context, values = self.context, self.context.weapon.values
        limit = s.REACH.of(values) if self._kind == sheet.MELEE else sheet.RANGE.of(values)
        if self._kind != sheet.MELEE and limit is not None:
            limit = max(limit, s.LONG_RANGE.of(values) or 0)
        if context.distance is not None and limit is not None and context.distance > limit:
            yield attacks.out_of_range(
                context.fight.rulings, context.weapon, context.target, context.distance, limit
            )

    def test(self, roller: Roller) -> Outcome:
        if self._hits_surely:
            return Outcome(HIT, self._verdicts[HIT])
        thrown = roller.roll(self._ask)
        die, natural = thrown.term(self._ask), thrown.natural(self._ask)
        roll = total(
            shared.ATTACK_ROLL, die, self.bonus, *self._added.terms(roller), source=Source.GAME
        )
        working, target = (roll, self.defence), self.context.target.who
        margin = roll.value - self.defence.value
        degree = HIT if margin >= 0 else MISS
        text = self._verdicts[degree]
        if natural == 20:
            degree, text = CRITICAL, msg("A natural 20: a critical hit on {who}.", who=target)
        elif natural == 1:
            degree, text = MISS, msg("A natural 1: it misses {who}.", who=target)
        elif natural >= self._critical_on or (degree and self._hits_critically):
            degree, text = CRITICAL, msg("A critical hit on {who}.", who=target)
        return Outcome(degree, text, working, margin, natural=natural)

    @cached_property
    def _critical_on(self) -> int:
        attacker, weapon = self.context.attacker, self.context.weapon
        return attacker.modified(Term("", 20), s.CRITICAL_ON.key, using=weapon).value

    @cached_property
    def _hits_critically(self) -> bool:
        key = s.HIT_CRITICALLY.key
        own = self.context.attacker.modifying(s.HITS_CRITICALLY.key, using=self.context.weapon)
        return bool(own or self.context.target.modifying(key, f"{key}.{self._span}"))

    @cached_property
    def _hits_surely(self) -> bool:
        return bool(self.context.attacker.modifying(s.HITS_SURELY.key, using=self.context.weapon))

    @cached_property
    def _dice(self) -> dict[str, ExplainedDice]:
        attacker, weapon = self.context.attacker, self.context.weapon
        return damage.by_type(self.context, attacker.modifying(shared.DAMAGE.key, using=weapon))

    def harms(self, degree: int) -> Sequence[DamageStage]:
        parts = enumerate(self._dice.items())
        return [self._stage(i, *part, degree) for i, part in parts]

    def _stage(self, position: int, type: str, dice: ExplainedDice, degree: int) -> DamageStage:
        """One type of damage. Bonuses go to the first, and a critical doubles only the dice."""
        context, attacker = self.context, self.context.attacker
        bonuses = () if position else self._numbers.damage_bonuses(attacker, context.weapon)
        taken = () if position else damage.taken_more(context.target)
        if degree == CRITICAL:
            times = attacker.modified(Term("", 2), s.CRITICAL_DICE.key, using=context.weapon).value
            again = [Dice(dice.dice.groups)] * (min(times, _MOST_TIMES) - 1)
            dice = ExplainedDice(sum(again, dice.dice), dice.terms)
        label, added = damage.label(type), sum(bonus.value for bonus in bonuses)
        throw = PreparedRoll(damage.roll_key(position), attacker.who, label, dice, added)
        properties = set(s.PROPERTIES.of(context.weapon.values))
        is_spell = self._kind == sheet.MAGIC or LEVEL.of(context.weapon.values) is not None
        if is_spell or attacker.modifying(MAGICAL_ATTACKS.key, using=context.weapon):
            properties.add(s.MAGICAL)
        resisted = damage.resisting(context.target, type, properties)
        weakened = attacker.modifying(s.HALVES_DEALT.key, using=context.weapon)

        def stage(roller: Roller) -> Term:
            roll = total(
                label, *throw.terms(roller), *bonuses, source=Source.GAME, owner=attacker.id
            )
            if degree == MISS:
                roll = total(label, half(msg("a miss"), roll), source=Source.GAME)
            if weakened:
                roll = total(label, half(weakened[0].label, roll), source=Source.GAME)
            return resisted(plus(roll, *taken))

        return stage

    def types(self, harms: Sequence[Term]) -> tuple[str, ...]:
        return damage.types_dealt(self._dice, harms)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        context = self.context
        is_due = degree or self.harms_anyway
        if is_due and (context.ability.values.get(sheet.DAMAGE.key) or _is_harmful(context, harms)):
            harm, target = damage.summed(list(harms)), resolution[context.target.id]
            types = self.types(harms)
            health_of(resolution).take(
                resolution, target, harm, context.attacker.id, types, degree == CRITICAL
            )


def _is_harmful(context: AttackContext, harms: Sequence[Term]) -> bool:
    """An attack that has only further effects, such as a net, logs no damage of 0."""
    return any(harm.value for harm in harms) or not context.weapon.values.get(THEN)
