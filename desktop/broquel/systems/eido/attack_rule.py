"""An Eido attack: both roll, and the attack needs strictly more."""

from collections.abc import Iterator, Sequence

from broquel.core.explained import Source, Term, minus, plus, total
from broquel.core.fields import Option
from broquel.core.fight import attacks, roster
from broquel.core.game import AttackContext, AttackRule, DamageStage, Outcome, Resolution
from broquel.core.messages import Message, msg
from broquel.core.rolling import PreparedRoll, Roller, RollRequest, rolled
from broquel.systems import shared
from broquel.systems.eido import numbers, wounds
from broquel.systems.eido import sheet as s

DEFEND = Option("defend", msg("Defend"))
ESCAPE = Option("escape", msg("Escape"))
SHOOT = Option("shoot", msg("Shoot back"))
_ANSWERS = {ESCAPE.key: numbers.escape, SHOOT.key: numbers.ranged_defence}


class EidoAttack(AttackRule):
    def __init__(self, context: AttackContext) -> None:
        super().__init__(context)
        self._is_shot = numbers.is_ranged(context.weapon)
        self._die = s.DIE.dice(context.fight.rulings)
        self.bonus = numbers.attack(context.attacker, context.weapon)
        if self._is_shot:
            distance = (
                [Term(msg("distance"), context.distance, Source.TEXT)] if context.distance else []
            )
            self.defence = plus(numbers.target(context.target), *distance)
        else:
            self.defence = _ANSWERS.get(context.action.answer, numbers.defence)(context.target)
        self._attack = RollRequest(
            "attack", context.attacker.who, shared.ATTACK_ROLL, self._die, self.bonus.value
        )
        self._defence = RollRequest(
            "defence", context.target.who, self.defence.label, self._die, self.defence.value
        )
        self._added = shared.attack_dice(context.attacker, context.weapon)
        self.adds_dice = bool(self._added)
        self._verdicts = [shared.verdict(hits, context.target) for hits in (False, True)]

    def objections(self) -> Iterator[Message]:
        context = self.context
        who, target = context.attacker.who, context.target.who
        if not context.target.is_player:
            yield msg(
                "{who} can attack only a PX, and {target} is a DX creature.", who=who, target=target
            )
        limit = s.RANGE.of(context.weapon.values) if self._is_shot else 0
        if context.cut_off:
            yield msg("No path joins the Eidos of {who} and {target}.", who=who, target=target)
        elif context.distance and not context.attacker.is_player:
            yield msg("{who} is a DX creature, and attacks only in its own Eido.", who=who)
        elif context.distance and context.distance > limit:
            yield attacks.out_of_range(context.weapon, context.target, context.distance, limit)

    def test(self, roller: Roller) -> Outcome:
        target = self.context.target
        if target.has_condition(s.SHOCK):
            return Outcome(
                1, msg("{who} is in shock: straight to the damage roll.", who=target.who), ()
            )
        parts = rolled(roller, self._attack), self.bonus, *self._added.terms(roller)
        attack = total(shared.ATTACK_ROLL, *parts, source=Source.TEXT)
        die = rolled(roller, self._defence)
        defence = total(self.defence.label, die, self.defence, source=self.defence.source)
        margin = attack.value - defence.value
        hits = margin > 0
        return Outcome(int(hits), self._verdicts[hits], (attack, defence), margin)

    def harms(self, degree: int) -> Sequence[DamageStage]:
        context, label = self.context, msg("Damage roll")
        terms = (
            numbers.attack_level(context.attacker, context.weapon),
            minus(numbers.resistance(context.target)),
        )
        dice = shared.damage_dice(context.attacker, context.weapon, self._die)
        roll = PreparedRoll("damage", context.attacker.who, label, dice, terms[0].value)
        return (lambda roller: total(label, *roll.terms(roller), *terms, source=Source.GAME),)

    def outcome(self, harm: int) -> int:
        return wounds.rank_of(self.context.fight.rulings, harm)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        context = self.context
        if degree:
            wound = wounds.HEALTH.outcome(self.outcome(harms[0].value))
            wounds.HEALTH.inflict(
                resolution, resolution[context.target.id], wound, context.attacker.id, tuple(harms)
            )
        if not context.attacker.is_player and not (
            degree and s.STAY_AFTER_HIT.of(context.fight.rulings)
        ):
            roster.depart(
                resolution, context.attacker.id, msg("{who} vanishes.", who=context.attacker.who)
            )
