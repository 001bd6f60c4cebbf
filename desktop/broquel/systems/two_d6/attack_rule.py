"""A 2d6 attack, and the harm that meets IP."""

from collections.abc import Iterator, Sequence

from broquel.core import sheet
from broquel.core.board.reach import faces
from broquel.core.dice import MAX_TOTAL, plain
from broquel.core.explained import Source, Term, at_least, minus, plus, total
from broquel.core.fight import attacks, conditions
from broquel.core.fight.state import Combatant, Condition, Timer
from broquel.core.game import (
    AttackContext,
    AttackRule,
    DamageStage,
    EffectRule,
    Harm,
    Outcome,
    Resolution,
)
from broquel.core.messages import Message, msg
from broquel.core.rolling import PreparedRoll, Roller, RollRequest, rolled
from broquel.systems import shared
from broquel.systems.hit_points import HitPoints
from broquel.systems.two_d6 import numbers
from broquel.systems.two_d6 import sheet as s

DICE = plain(2, 6)


def _ip_against(target: Combatant, type: str) -> tuple[Term, ...]:
    return (minus(numbers.protection(target, type)),) if type else ()


def _less_protection(amount: Term, ip: tuple[Term, ...], is_hit: bool) -> Term:
    """A hit always does at least 1."""
    damage = total(sheet.DAMAGE.label, amount, *ip, source=Source.TEXT)
    return at_least(1, damage, Source.TEXT) if is_hit else at_least(0, damage, Source.RULING)


class TwoD6Health(HitPoints):
    types = s.TYPE

    def protected(self, target: Combatant, harm: Harm) -> Term:
        return _less_protection(
            harm.amount, _ip_against(target, s.TYPE.read(harm.type)), harm.from_hit
        )


HEALTH = TwoD6Health()


class TwoD6Attack(AttackRule):
    def __init__(self, context: AttackContext) -> None:
        super().__init__(context)
        e = context
        cover = e.cover_result.terms(lambda degree: numbers.cover_bonus(e.fight.rulings, degree))
        self.bonus = numbers.attack_bonus(e.attacker, e.weapon)
        self.defence = plus(numbers.defence(e.target), *cover)
        self._kind = sheet.KIND.of(e.weapon.values)
        self._ask = RollRequest(
            "attack", e.attacker.who, shared.ATTACK_ROLL, DICE, self.bonus.value
        )
        self._added = shared.attack_dice(e.attacker, e.weapon)
        self.adds_dice = bool(self._added)
        self.only_harms = self._kind != sheet.MAGIC or s.DURATION.of(e.weapon.values) == 1
        self._verdicts = [shared.verdict(hits, e.target) for hits in (False, True)]

    def objections(self) -> Iterator[Message]:
        e = self.context
        limit = 1 if self._kind == sheet.MELEE else sheet.RANGE.of(e.weapon.values)
        if e.distance is not None and limit is not None and e.distance > limit:
            yield attacks.out_of_range(e.weapon, e.target, e.distance, limit)
        elif self._kind == sheet.MELEE and not self._in_front():
            yield msg("{target} is not in front of {who}.", target=e.target.who, who=e.attacker.who)

    def _in_front(self) -> bool:
        e = self.context
        if e.action.distance is not None or not (e.attacker.body and e.target.body):
            return True
        return faces(e.attacker.body, e.attacker.facing, e.target.body)

    def test(self, roller: Roller) -> Outcome:
        parts = rolled(roller, self._ask), self.bonus, *self._added.terms(roller)
        roll = total(shared.ATTACK_ROLL, *parts, source=Source.TEXT)
        margin = roll.value - self.defence.value
        hits = margin >= 0
        return Outcome(int(hits), self._verdicts[hits], (roll, self.defence), margin)

    def harms(self, degree: int) -> Sequence[DamageStage]:
        e = self.context
        bonuses = numbers.damage_bonuses(e.attacker, e.weapon)
        added = sum(bonus.value for bonus in bonuses)
        dice = shared.damage_dice(e.attacker, e.weapon, numbers.damage_dice(e.weapon))
        throw = PreparedRoll("damage", e.attacker.who, sheet.DAMAGE.label, dice, added)
        ip = _ip_against(e.target, s.TYPE.of(e.weapon.values))
        source = Source.RULING if self._kind == sheet.MAGIC else Source.TEXT

        def damage(roller: Roller) -> Term:
            amount = total(
                e.weapon.name, *throw.terms(roller), *bonuses, source=source, owner=e.attacker.id
            )
            return _less_protection(amount, ip, is_hit=True)

        return (damage,)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        if not degree:
            return
        e, (damage,) = self.context, harms
        HEALTH.take(resolution, resolution[e.target.id], damage, e.attacker.id, self.types(harms))
        repeats = s.DURATION.of(e.weapon.values) - 1
        if self._kind == sheet.MAGIC and repeats:
            # Stored as a dice expression, which must stay one that can be read back.
            before_ip = max(-MAX_TOTAL, min(MAX_TOTAL, damage.parts[0].value))
            rules = {sheet.DAMAGE.key: str(before_ip), s.TYPE.key: s.TYPE.of(e.weapon.values)}
            timer = Timer("start", e.target.id, repeats)
            name = e.weapon.name
            lasting = Condition("", name, name, rules, Source.RULING, timer, e.attacker.id, True)
            conditions.give(resolution, e.target.id, lasting)


class TwoD6Effect(EffectRule):
    """Its damage, which only a trigger has, is harm with no attack: it meets IP, and can be 0."""

    def harms(self, degree: int) -> Sequence[DamageStage]:
        c, values = self.context, self.context.ability.values
        if not sheet.DAMAGE.of(values):
            return ()
        dice, added = sheet.DAMAGE.dice(values), sum(term.value for term in c.plus)
        throw = PreparedRoll("damage", c.attacker.who, sheet.DAMAGE.label, dice, added)
        ip = _ip_against(c.target, s.TYPE.of(values))

        def damage(roller: Roller) -> Term:
            terms = *throw.terms(roller), *c.plus
            amount = total(c.ability.name, *terms, source=Source.GM, owner=c.attacker.id)
            return _less_protection(amount, ip, is_hit=False)

        return (damage,)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        c = self.context
        for harm in harms:
            HEALTH.take(resolution, resolution[c.target.id], harm, c.attacker.id, self.types(harms))
