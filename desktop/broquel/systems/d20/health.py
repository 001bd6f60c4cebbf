"""Hit points with resistances, temporary hit points and death saves."""

from collections.abc import Mapping

from broquel.core import modifiers, moments
from broquel.core.dice import plain
from broquel.core.errors import Refused
from broquel.core.explained import Source, Term, half, total
from broquel.core.fields import Record
from broquel.core.fight import conditions
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant, Fight, Health
from broquel.core.fight.step_builder import Occasion
from broquel.core.game import Harm, HealthGauge, HealthState, HitDice, Resolution
from broquel.core.messages import Message, Words, msg
from broquel.core.modifiers import CANNOT_HEAL
from broquel.core.names import fold
from broquel.systems.d20 import damage
from broquel.systems.d20 import sheet as s
from broquel.systems.d20.numbers import D20Numbers
from broquel.systems.hit_points import FULL, HP, HP_DICE, LEFT, LOWERED, TEMPORARY, HitPoints
from broquel.systems.shared import report_harm

SUCCESSES, FAILURES = s.SUCCESSES.key, s.FAILURES.key
ENOUGH = 3


def makes_death_saves(fighter: Combatant, rulings: Record) -> bool:
    return fighter.is_player and s.DEATH_SAVES.of(rulings)


def is_dying(fighter: Combatant, rulings: Record) -> bool:
    if not fighter.out or fighter.gone or not makes_death_saves(fighter, rulings):
        return False
    return max(fighter.health.get(SUCCESSES, 0), fighter.health.get(FAILURES, 0)) < ENOUGH


def counts_as_dead(fighter: Combatant, rulings: Record) -> bool:
    """One who makes no death saves counts as dead as soon as it is out of play."""
    return fighter.dead or (
        fighter.out and not (fighter.in_play or makes_death_saves(fighter, rulings))
    )


def _standing_of(successes: int, failures: int) -> Message:
    if failures >= ENOUGH:
        return msg("dead")
    if successes >= ENOUGH:
        return msg("stable")
    return msg("saved {successes}, failed {failures}", successes=successes, failures=failures)


def _barring(healing: Harm) -> tuple[str, ...]:
    """The modifiers that keep it from counting."""
    key = CANNOT_HEAL.key
    if healing.temporary:
        return (f"{key}.{modifiers.TEMPORARY}",)
    return (key, f"{key}.{modifiers.NATURAL}") if healing.is_natural else (key,)


def _sharing(fight: Fight, fighter: Combatant) -> tuple[Words, Combatant] | None:
    """What makes another take half of its damage, and who that is."""
    for modifier in fighter.modifiers:
        key, _, name = modifier.to.partition(".")
        for other in fight.present if key == s.SHARES_DAMAGE.key else ():
            given = (c for c in other.conditions if c.by == fighter.id and other.id != fighter.id)
            if any(fold(condition.name) == name for condition in given):
                return modifier.label, other
    return None


class D20Health(HitPoints):
    types = s.TYPE
    has_temporary = True

    def __init__(self, sheets: D20Numbers) -> None:
        self._numbers = sheets

    def maximum(self, fighter: Combatant) -> Term:
        return self._numbers.hit_points(fighter)

    def protected(self, target: Combatant, harm: Harm) -> Term:
        type = s.TYPE.read(harm.type)
        amount = total(damage.label(type), harm.amount, source=Source.GAME)
        return damage.resisting(target, type, ())(amount)

    def gauge(self, fighter: Combatant) -> HealthGauge:
        gauge = super().gauge(fighter)
        counts = fighter.health.get(SUCCESSES, 0), fighter.health.get(FAILURES, 0)
        return HealthGauge(gauge.left, gauge.full, _standing_of(*counts)) if any(counts) else gauge

    def report(self, fighter: Combatant) -> Mapping[str, object]:
        temporary, is_dead = fighter.health.get(TEMPORARY, 0), fighter.dead and fighter.is_player
        return {**super().report(fighter), "temporary_hp": temporary, "dead": is_dead}

    def state(self, fighter: Combatant, rulings: Record) -> HealthState:
        if fighter.out and not fighter.dead and makes_death_saves(fighter, rulings):
            if is_dying(fighter, rulings):
                return "dying"
            return "dead" if fighter.health.get(FAILURES, 0) >= ENOUGH else "stable"
        return super().state(fighter, rulings)

    def is_past_harm(self, fighter: Combatant, rulings: Record) -> bool:
        is_ruled = s.AUTOMATIC_CONDITIONS.of(rulings) and s.DEATH_SAVES.of(rulings)
        return is_ruled and counts_as_dead(fighter, rulings)

    def takes_turn(self, fighter: Combatant, rulings: Record) -> bool:
        return fighter.in_play or is_dying(fighter, rulings)

    def is_dead(self, health: Mapping[str, int]) -> bool:
        return health.get(FAILURES, 0) >= ENOUGH

    def hit_dice(self, fighter: Combatant) -> HitDice | None:
        """Where a sheet has several sizes, all count as the first."""
        groups = HP_DICE.dice(fighter.sheet).groups
        if not groups:
            return None
        count = sum(group.count for group in groups)
        return HitDice(count, plain(1, groups[0].sides), self._numbers.modifier(fighter, s.CON))

    def healed(self, health: Health, amount: int) -> Health:
        return {**health, LEFT: min(health[FULL], health[LEFT] + amount)}

    def take(
        self,
        resolution: Resolution,
        target: Combatant,
        harm: Term,
        by: str,
        types: tuple[str, ...] = (),
        critical: bool = False,
    ) -> None:
        kept, sharing = harm, _sharing(resolution.fight, target) if target.modifiers else None
        if sharing:
            kept = total(harm.label, half(sharing[0], harm), source=Source.GAME)
        form = target.true_form
        if form and form.health and 0 < self.reserve(target) <= kept.value:
            self._lose_form(resolution, target, kept, by, types, critical)
        else:
            super().take(resolution, target, kept, by, types, critical)
        if sharing:
            super().take(
                resolution, sharing[1], Term(sharing[0], harm.value - kept.value), by, types
            )
        if (
            target.modifiers
            and (amount := damage.absorbed(harm))
            and resolution[target.id].standing
        ):
            self.heal(resolution, resolution[target.id], Harm(Term(harm.label, amount)))

    def _lose_form(
        self,
        resolution: Resolution,
        target: Combatant,
        harm: Term,
        by: str,
        types: tuple[str, ...],
        critical: bool,
    ) -> None:
        """The form's hit points are gone, and the true form takes the rest of the same blow."""
        lost = self.reserve(target)
        text = msg("{who} takes {n} damage.", who=target.who, n=harm.value)
        change = Update(target.id, health={LEFT: 0, FULL: target.health[FULL]})
        working = (harm,) if harm.parts else ()
        resolution.emit(Event("damage", text, change, working, harm=lost, by=by))
        conditions.end(resolution, target.id, lambda condition: condition.is_form)
        own, reported = resolution[target.id], len(resolution.reported)
        if harm.value > lost:
            rest = total(msg("left over"), Term(harm.label, harm.value), Term(HP.label, -lost))
            super().take(resolution, own, rest, by, types, critical)
        del resolution.reported[reported:]
        report_harm(resolution, own, by, harm.value, types, critical)

    def refit(self, resolution: Resolution, fighter: Combatant) -> None:
        """One whose maximum is lowered to 0 dies."""
        super().refit(resolution, fighter)
        now = resolution[fighter.id]
        if fighter.health[FULL] and not now.health[FULL] and LOWERED in now.health and not now.dead:
            self.kill(resolution, now, "")

    def past_zero(
        self, resolution: Resolution, before: Combatant, excess: int, critical: bool
    ) -> None:
        """Damage past 0 kills if it reaches the maximum. Less, at 0, fails a death save or two."""
        fighter = resolution[before.id]
        if not makes_death_saves(fighter, resolution.fight.rulings):
            return
        failures = fighter.health.get(FAILURES, 0)
        # One who was stable starts its death saves again.
        successes = fighter.health.get(SUCCESSES, 0) % ENOUGH
        if excess >= fighter.health[FULL]:
            self._count(resolution, fighter, successes, ENOUGH)
        elif before.out:
            self._count(resolution, fighter, successes, failures + (2 if critical else 1))

    def bar_to_healing(self, target: Combatant, harm: Harm) -> Message | None:
        barred = () if harm.keeps_up else target.modifying(*_barring(harm))
        if not (barred or target.dead):
            return None
        why = barred[0].label if barred else msg("dead")
        return msg("{who} cannot be healed: {why}.", who=target.who, why=why)

    def heal(self, resolution: Resolution, target: Combatant, harm: Harm) -> None:
        if not harm.revives and (text := self.bar_to_healing(target, harm)):
            resolution.emit(Event("no_effect", text))
            return
        super().heal(resolution, target, harm)
        if target.dead and not resolution[target.id].out:
            resolution.emit(Event("health", change=Update(target.id, dead=False)))

    def tally(self, resolution: Resolution, fighter: Combatant, key: str, count: int) -> None:
        if not fighter.out:
            raise Refused(msg("{who} is not dying.", who=fighter.who), forceable=False)
        counts = {name: fighter.health.get(name, 0) for name in (SUCCESSES, FAILURES)}
        counts[key] += count
        self._count(resolution, fighter, counts[SUCCESSES], counts[FAILURES])

    def kill(self, resolution: Resolution, fighter: Combatant, by: str) -> None:
        health = {**fighter.health, LEFT: 0, FAILURES: ENOUGH}
        text = msg("{who} dies.", who=fighter.who)
        change = Update(fighter.id, health=health, out=True, dead=True)
        resolution.emit(Event("down", text, change, harm=fighter.health[LEFT], by=by))
        if not fighter.out:
            resolution.reported.append(Occasion(moments.FALLS, fighter.id, by, fighter.id))

    def _count(
        self, resolution: Resolution, fighter: Combatant, successes: int, failures: int
    ) -> None:
        successes, failures = min(successes, ENOUGH), min(failures, ENOUGH)
        health = {**fighter.health, SUCCESSES: successes, FAILURES: failures}
        state = _standing_of(successes, failures)
        text = msg("Death saves of {who}: {state}.", who=fighter.who, state=state)
        resolution.emit(
            Event("death_saves", text, Update(fighter.id, health=health, dead=failures == ENOUGH))
        )


def health_of(resolution: Resolution) -> D20Health:
    assert isinstance(resolution.game.health, D20Health)
    return resolution.game.health
