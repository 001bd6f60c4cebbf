"""Hit points, for the games that count them."""

from abc import abstractmethod
from collections.abc import Mapping

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.explained import Source, Term, total
from broquel.core.fields import MAX_NUMBER, DiceText, Record, Whole, changed
from broquel.core.fight.events import Event
from broquel.core.fight.state import Combatant, Health
from broquel.core.game import Harm, HealthGauge, HealthRules, Loss, Resolution
from broquel.core.messages import Message, counted, msg
from broquel.core.modifiers import Target
from broquel.core.rolling import PreparedRoll
from broquel.systems.shared import change_health, report_harm, set_out

HP = Whole("hp", msg("Hit points"), lowest=0, highest=MAX_NUMBER)
HP_DICE = DiceText("hp_dice", msg("Hit dice"), hint=msg("Lets each copy roll its own hit points"))
HP_TARGET = Target("hp", HP.label, takes_when=False)
HP_LIMIT = Target("max_hp", msg("Only the maximum of its hit points"), takes_when=False)

LEFT, FULL, TEMPORARY = "hp", "max", "temporary"
LOWERED = "lowered"
"""How far modifiers to `HP_LIMIT` have lowered `FULL`."""


def _refitted(health: Mapping[str, int], full: int) -> Health:
    """The same harm taken, against another maximum. One who was out stays out."""
    left, was = health.get(LEFT, 0), health.get(FULL, 0) + health.get(LOWERED, 0)
    left = 0 if was and not left else max(0, full - max(0, was - left))
    return {LEFT: left, FULL: full}


class HitPoints(HealthRules):
    can_be_rolled = True
    kept_when_standing: tuple[str, ...] = (LEFT, FULL, TEMPORARY, LOWERED)

    @abstractmethod
    def maximum(self, fighter: Combatant) -> Term: ...

    @abstractmethod
    def protected(self, target: Combatant, harm: Harm) -> Term:
        """What is left of harm of a type, once it has met the target's protection."""

    def entering(self, fighter: Combatant) -> Health:
        carried = sheet.HEALTH.of(sheet.PRESENT.of(fighter.sheet))
        return _refitted(carried, max(0, self.maximum(fighter).value))

    def is_out(self, health: Health) -> bool:
        return health[LEFT] == 0

    def gauge(self, fighter: Combatant) -> HealthGauge:
        health = fighter.health
        extra = f" +{health[TEMPORARY]}" if health.get(TEMPORARY) else ""
        return HealthGauge(health[LEFT], health[FULL], f"{health[LEFT]}/{health[FULL]}{extra}")

    def reserve(self, fighter: Combatant) -> int:
        left = fighter.health[LEFT]
        return left and left + fighter.health.get(TEMPORARY, 0)

    def drops(self, fighter: Combatant, outcome: int) -> bool:
        return 0 < self.reserve(fighter) <= outcome

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        return {"hp": fighter.health[LEFT]}

    def quick_sheet(self, name: str, amount: int) -> Record:
        return {sheet.NAME.key: name, HP.key: amount}

    def rolled_sheet(
        self, resolution: Resolution, fighter: Combatant
    ) -> tuple[Record, Term] | None:
        if not HP_DICE.of(fighter.sheet):
            return None
        throw = PreparedRoll(f"hp.{fighter.id}", fighter.who, HP.label, HP_DICE.dice(fighter.sheet))
        roll = total(HP.label, *throw.terms(resolution), source=Source.GM, owner=fighter.id)
        return changed(fighter.sheet, (HP.key,), max(1, roll.value)), roll

    def refit(self, resolution: Resolution, fighter: Combatant) -> None:
        if (key := (self, fighter.stances)) not in fighter.derived:
            most = self.maximum(fighter)
            fighter.derived[key] = most.value, max(0, fighter.modified(most, HP_LIMIT.key).value)
        whole, full = fighter.derived[key]
        lowered = max(0, whole - full)
        if (full, lowered) != (fighter.health[FULL], fighter.health.get(LOWERED, 0)):
            left = min(full, _refitted(fighter.health, max(0, whole))[LEFT])
            health = {**fighter.health, LEFT: left, FULL: full, LOWERED: lowered}
            if not lowered:
                del health[LOWERED]
            text = msg("The hit points of {who} change.", who=fighter.who)
            self._set(resolution, fighter, health, Event("health", text))

    def suffer(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        _no_wound(harm)
        damage = self.protected(target, harm) if harm.type else harm.amount
        self.take(resolution, target, damage, harm.by, (harm.type,))

    def take(
        self,
        resolution: Resolution,
        target: Combatant,
        damage: Term,
        by: str,
        types: tuple[str, ...] = (),
        critical: bool = False,
    ) -> None:
        """Lose hit points, temporary ones first."""
        amount = max(0, damage.value)
        text = msg("{who} takes {n} damage.", who=target.who, n=amount)
        if not amount:
            text = msg("{who} takes no damage.", who=target.who)
        event = Event("damage", text, working=(damage,) if damage.parts else (), by=by)
        is_out, excess = resolution.deduct(target.id, amount, self._loss, event)
        set_out(resolution, target, is_out)
        if excess:
            self.past_zero(resolution, target, excess, critical)
        if amount:
            report_harm(resolution, target, by, amount, types, critical)

    def _loss(self, before: Health, amount: int) -> Loss:
        absorbed = min(amount, before.get(TEMPORARY, 0))
        lost = min(amount - absorbed, before[LEFT])
        health = {**before, LEFT: before[LEFT] - lost}
        if absorbed:
            health[TEMPORARY] -= absorbed
        harm, health = absorbed + lost, self._kept(health)
        return Loss(health, harm, amount - harm, self.is_out(health), _left(health))

    def past_zero(
        self, resolution: Resolution, before: Combatant, excess: int, critical: bool
    ) -> None:
        """What damage does beyond the last hit point."""

    def heal(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        _no_wound(harm)
        amount, health = max(0, harm.amount.value), dict(target.health)
        text: Message
        if harm.temporary and self.has_temporary:
            health[TEMPORARY] = max(amount, health.get(TEMPORARY, 0))
            text = counted(
                "{who} has {n} temporary hit point.",
                "{who} has {n} temporary hit points.",
                health[TEMPORARY],
                who=target.who,
            )
        elif harm.temporary:
            raise BadInput(msg("this game has no temporary hit points"))
        else:
            health[LEFT] = min(health[FULL], health[LEFT] + amount)
            text = msg("{who} is healed by {n}.", who=target.who, n=amount)
        working = (harm.amount,) if harm.amount.parts else ()
        private = harm.temporary and not target.is_player  # The line gives how many it has.
        self._set(resolution, target, health, Event("heal", text, working=working, private=private))

    def _set(self, resolution: Resolution, target: Combatant, health: Health, event: Event) -> None:
        change_health(resolution, target, self._kept(health), event, _left(health))

    def _kept(self, health: Health) -> Health:
        """A game's counts for one who is out, such as death saves, start afresh once it stands."""
        if not health[LEFT]:
            return health
        return {key: n for key, n in health.items() if key in self.kept_when_standing}


def _left(health: Health) -> Message:
    return msg("{left} of {full} left.", left=health[LEFT], full=health[FULL])


def _no_wound(harm: Harm) -> None:
    if harm.wound:
        raise BadInput(msg("this game counts hit points: give an amount, not a wound"))
