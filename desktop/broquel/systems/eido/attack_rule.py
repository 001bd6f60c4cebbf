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
        e = context
        self._is_shot = numbers.is_ranged(e.weapon)
        self._die = s.DIE.dice(e.fight.rulings)
        self.bonus = numbers.attack(e.attacker, e.weapon)
        if self._is_shot:
            distance = [Term(msg("distance"), e.distance, Source.TEXT)] if e.distance else []
            self.defence = plus(numbers.target(e.target), *distance)
        else:
            self.defence = _ANSWERS.get(e.action.answer, numbers.defence)(e.target)
        self._attack = RollRequest(
            "attack", e.attacker.who, shared.ATTACK_ROLL, self._die, self.bonus.value
        )
        self._defence = RollRequest(
            "defence", e.target.who, self.defence.label, self._die, self.defence.value
        )
        self._added = shared.attack_dice(e.attacker, e.weapon)
        self.adds_dice = bool(self._added)
        self._verdicts = [shared.verdict(hits, e.target) for hits in (False, True)]

    def objections(self) -> Iterator[Message]:
        e = self.context
        who, target = e.attacker.who, e.target.who
        if not e.target.is_player:
            yield msg(
                "{who} can attack only a PX, and {target} is a DX creature.", who=who, target=target
            )
        limit = s.RANGE.of(e.weapon.values) if self._is_shot else 0
        if e.cut_off:
            yield msg("No path joins the Eidos of {who} and {target}.", who=who, target=target)
        elif e.distance and not e.attacker.is_player:
            yield msg("{who} is a DX creature, and attacks only in its own Eido.", who=who)
        elif e.distance and e.distance > limit:
            yield attacks.out_of_range(e.weapon, e.target, e.distance, limit)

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
        e, label = self.context, msg("Damage roll")
        terms = numbers.attack_level(e.attacker, e.weapon), minus(numbers.resistance(e.target))
        dice = shared.damage_dice(e.attacker, e.weapon, self._die)
        roll = PreparedRoll("damage", e.attacker.who, label, dice, terms[0].value)
        return (lambda roller: total(label, *roll.terms(roller), *terms, source=Source.GAME),)

    def outcome(self, harm: int) -> int:
        return wounds.rank_of(self.context.fight.rulings, harm)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        e = self.context
        if degree:
            wound = wounds.HEALTH.outcome(self.outcome(harms[0].value))
            wounds.HEALTH.inflict(
                resolution, resolution[e.target.id], wound, e.attacker.id, tuple(harms)
            )
        if not e.attacker.is_player and not (degree and s.STAY_AFTER_HIT.of(e.fight.rulings)):
            roster.depart(resolution, e.attacker.id, msg("{who} vanishes.", who=e.attacker.who))
